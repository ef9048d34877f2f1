use playbook_app::Caller::{Agent, User};

use crate::support::Library;

#[test]
fn who_may_run_a_playbook_follows_its_flags_and_its_switch() {
    let library = Library::new();
    library.add("manual", "By name\ndisable-model-invocation: true", "Do $ARGUMENTS.");
    library.add("automatic", "By the model\nuser-invocable: false", "Do it.");
    let off = library.add("off", "Switched off", "Never.");
    library.library().set_enabled(User, &off.id, false).unwrap();

    assert_eq!(library.library().render(User, "Manual", "this").unwrap(), "Do this.");
    assert_eq!(library.library().render(Agent, "manual", "").unwrap_err().code.as_str(), "not-invocable");
    assert_eq!(library.library().render(User, "automatic", "").unwrap_err().code.as_str(), "not-invocable");
    assert_eq!(library.library().render(User, "off", "").unwrap_err().code.as_str(), "disabled");
    let menu = library.library().complete_name(User, "").unwrap();
    assert_eq!(menu.iter().map(|playbook| playbook.name.as_str()).collect::<Vec<_>>(), ["manual"]);
}

#[test]
fn names_complete_fuzzily_and_slips_get_suggestions() {
    let library = Library::new();
    for name in ["summarize-ticket", "sum", "end-of-day-report"] {
        library.add(name, "Something", "Steps.");
    }
    let menu = |typed| {
        library.library().complete_name(User, typed).unwrap().iter().map(|p| p.name.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(menu("sum"), ["sum", "summarize-ticket"]);
    assert_eq!(menu("eod"), ["end-of-day-report"]);

    let error = library.library().render(User, "sumarize-tiket", "").unwrap_err();
    assert_eq!(error.code.as_str(), "unknown-playbook");
    assert!(error.message.contains("Did you mean summarize-ticket"), "{error}");
    assert_eq!(library.library().near_names(User, "report").unwrap(), ["end-of-day-report"]);
    assert!(library.library().near_names(User, "xylophone").unwrap().is_empty());
}

#[test]
fn the_menu_holds_fifty_with_the_pinned_first_and_typing_reaches_the_rest() {
    let library = Library::new();
    let added: Vec<_> = (10..70).map(|number| library.add(&format!("chore-{number}"), "Tidies", "Go.")).collect();
    library.library().set_pinned(User, &added[59].id, true).unwrap();
    let menu = |typed| {
        library.library().complete_name(User, typed).unwrap().iter().map(|p| p.name.to_string()).collect::<Vec<_>>()
    };
    assert_eq!((menu("").len(), menu("chore").len()), (50, 50));
    assert_eq!(menu("")[..2], ["chore-69", "chore-10"]);
    assert_eq!(menu("68"), ["chore-68"]);
}

#[test]
fn the_pack_s_folder_is_written_read_only_when_the_body_asks_for_it() {
    let library = Library::new();
    library.add("tea", "Brew tea", "${CLAUDE_SKILL_DIR}");
    let skill = std::path::Path::new(library.library().render(User, "tea", "").unwrap().trim()).join("SKILL.md");
    assert_eq!(std::fs::read_to_string(&skill).unwrap(), library.text("tea"));
    assert!(skill.metadata().unwrap().permissions().readonly());
}

use playbook_app::Caller::{Agent, User};
use playbook_app::{App, Draft, Filter, Options, Service, Topic};

use crate::support::Library;

#[test]
fn starters_come_once_and_have_no_problems() {
    let home = tempfile::tempdir().unwrap();
    let open = || App::open(Options { starters: true, ..Options::at(home.path()) }).unwrap();
    let app = open();
    let starters = app.library().list_playbooks(User, &Filter::default()).unwrap();
    assert_eq!(starters.len(), 6);
    for starter in &starters {
        assert_eq!(app.insight().check_playbook(User, starter).unwrap(), []);
        app.library().trash_playbook(User, &starter.id).unwrap();
        app.upkeep().purge_playbooks(User, std::slice::from_ref(&starter.id)).unwrap();
    }
    assert_eq!(open().library().list_playbooks(User, &Filter::default()).unwrap(), []);
}

#[test]
fn search_covers_names_descriptions_and_bodies_with_names_first() {
    let library = Library::new();
    library.add("a-notes", "Take notes", "Mention the rollback.");
    library.add("b-deploy", "Deploy with a rollback", "Ship it.");
    library.add("rollback", "Undo a release", "Revert.");
    library.add("tea", "泡一杯绿茶", "Thé vert.");
    assert_eq!(library.search("rollback"), ["rollback", "b-deploy", "a-notes"]);
    assert_eq!(library.search("llba"), ["rollback"]);
    assert_eq!(library.search("ship ROLL"), ["b-deploy"]);
    assert_eq!(library.search("绿茶"), ["tea"]);
    assert_eq!(library.search("the vert"), ["tea"]);
}

#[test]
fn a_word_is_found_at_every_keystroke() {
    let library = Library::new();
    let words = ["running", "deployment", "summarization", "policies", "successfully", "configurations"];
    library.add("x", "Y", &words.join(" "));
    for word in words {
        for end in 1..=word.len() {
            assert_eq!(library.search(&word[..end]), ["x"], "{}", &word[..end]);
        }
    }
    assert!(library.search("runway").is_empty());
}

#[test]
fn search_syntax_is_only_text() {
    let library = Library::new();
    library.add("tea", "Brew tea", "Boil.");
    for query in ["\"", "tea OR jam", "name:jam", "NEAR(a b)", "*", "%", "'; DROP TABLE playbooks", "j\0m", "^-+("] {
        assert!(library.search(query).is_empty(), "{query}");
    }
    assert_eq!(library.search("\"tea"), ["tea"]);
}

#[test]
fn tags_filter_and_pins_lead() {
    let library = Library::new();
    library.add("jam", "Make jam", "Stir.");
    let tea = library.add("tea", "Brew tea", "Boil.");
    library.library().set_tags(User, &tea.id, &["#Hot ".into(), "hot".into(), "drinks".into()]).unwrap();
    library.library().set_pinned(User, &tea.id, true).unwrap();
    assert_eq!(library.search(""), ["tea", "jam"]);
    let tagged =
        library.library().list_playbooks(User, &Filter { tag: Some("hot".into()), ..Filter::default() }).unwrap();
    assert_eq!(tagged.iter().map(|playbook| playbook.tags.clone()).collect::<Vec<_>>(), [["drinks", "hot"]]);
    assert_eq!(library.library().set_tags(User, &tea.id, &["a\0".into()]).unwrap_err().code.as_str(), "invalid-tag");
    assert_eq!(library.revisions("tea"), 1, "tags and pins are outside the pack");
}

#[test]
fn a_duplicate_has_its_own_name_and_history() {
    let library = Library::new();
    let tea = library.add("tea", "Brew tea", "Boil.");
    let copy = library.library().duplicate_playbook(User, &tea.id).unwrap();
    assert_eq!(copy.name.as_str(), "tea-2");
    assert_eq!(library.text("tea-2"), library.text("tea").replace("name: tea", "name: tea-2"));
}

#[test]
fn the_trash_frees_a_name_and_gives_the_playbook_back() {
    let library = Library::new();
    let first = library.add("tea", "Brew tea", "First.");
    library.library().trash_playbook(User, &first.id).unwrap();
    assert!(library.library().render(User, "tea", "").unwrap_err().message.contains("trash"));
    library.add("tea", "Brew tea", "Second.");
    assert_eq!(library.library().restore_playbook(User, &first.id).unwrap().name.as_str(), "tea-2");
    assert_eq!(library.library().render(User, "tea-2", "").unwrap().trim(), "First.");
}

#[test]
fn a_purge_leaves_no_trace_on_disk_and_spares_what_is_shared() {
    let library = Library::new();
    let secret = library.add("secret", "Zqxdescription", "zqxfirst in ${CLAUDE_SKILL_DIR}");
    library.library().render(User, "secret", "").unwrap();
    library.save(&Draft { body: "zqxsecond".into(), ..library.draft("secret") });
    library.library().keep_draft(User, &Draft { body: "zqxdraft".into(), ..library.draft("secret") }).unwrap();
    library.add("tea", "Brew tea", "Boil.");
    let ids = [secret.id];
    assert_eq!(library.upkeep().purge_playbooks(User, &ids).unwrap_err().code.as_str(), "not-in-trash");
    assert!(library.disk_holds("zqx"));

    library.library().trash_playbook(User, &ids[0]).unwrap();
    library.upkeep().purge_playbooks(User, &ids).unwrap();
    assert!(!library.disk_holds("zqx") && !library.disk_holds("Zqx"));
    assert_eq!(library.search("boil"), ["tea"]);
}

#[test]
fn the_agent_cannot_change_the_library() {
    let library = Library::new();
    let tea = library.add("tea", "Brew tea", "Boil.");
    let draft = Draft { body: "Changed.".into(), ..library.draft("tea") };
    assert_eq!(library.library().save_draft(Agent, &draft).unwrap_err().code.as_str(), "forbidden");
    assert_eq!(library.library().trash_playbook(Agent, &tea.id).unwrap_err().code.as_str(), "forbidden");
    assert_eq!(library.get("tea"), tea);
}

#[test]
fn a_write_through_another_connection_is_noticed() {
    let library = Library::new();
    let (topics, heard) = std::sync::mpsc::channel();
    let mut services = library.reopen().services(|| {});
    services.start(Service::Changes(Box::new(move |topic| topics.send(topic).unwrap())));
    // The watcher may start after the first write.
    let topic = (0..100).find_map(|n| {
        library.add(&format!("tea-{n}"), "Brew tea", "Boil.");
        heard.recv_timeout(std::time::Duration::from_millis(300)).ok()
    });
    assert_eq!(topic, Some(Topic::Library));
}

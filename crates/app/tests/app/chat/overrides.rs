//! Overrides reach the very next turn, whichever layer and process they come from.

use std::fs;

use playbook_app::{Change, Content, DraftFile, Layer, Options, Playbook, Setting, Severity, Surface};

use super::*;
use crate::team::Team;

fn with_plan(library: &Library, name: &str, plan: &str) -> Playbook {
    let mut draft = library.draft(name);
    let content = Content::Text { text: format!("playbook: 1\n{plan}\n") };
    draft.files = vec![DraftFile { path: "playbook.yaml".into(), executable: false, content }];
    library.save(&draft)
}

fn set(app: &App, name: &str, change: &str) -> Result<()> {
    let change: Change = change.parse().unwrap();
    app.library().change_overrides(User, &app.library().playbook_named(User, name).unwrap().id, &[], &[change])
}

fn configure(app: &App, text: &str) {
    fs::write(app.home().join("overrides.yaml"), text).unwrap();
}

async fn listing(chat: &Chat) -> String {
    chat.send("hello").await;
    chat.server.last_request().system().rsplit_once("<playbook_listing>").unwrap().1.to_owned()
}

#[tokio::test]
async fn a_description_from_another_process_is_listed_and_found_and_never_saved() {
    let chat = Chat::new(ok(3));
    assert_eq!(set(&chat, "brew-tea", "description=Steeps.").unwrap_err().code.as_str(), "not-editable");
    let tea = with_plan(&chat, "brew-tea", "editable: description");
    assert!(listing(&chat).await.contains("Brew a pot"));

    set(&chat.reopen(), "brew-tea", "description=Steeps oolong.").unwrap();
    assert!(listing(&chat).await.contains("brew-tea: Steeps oolong.\n"));
    assert_eq!((chat.search("oolong"), chat.search("pot").len()), (vec!["brew-tea".to_owned()], 0));
    let mut draft = chat.draft("brew-tea");
    draft.body = "NEW BODY".into();
    assert_eq!(chat.save(&draft).description, "Steeps oolong.");
    assert!(!chat.text("brew-tea").contains("oolong"));

    with_plan(&chat, "brew-tea", "editable: title");
    assert!(listing(&chat).await.contains("Brew a pot"));
    let shown = chat.library().overrides(User, &tea.id).unwrap();
    assert_eq!((shown.description.layer, shown.description.yours), (Layer::Author, true));
    assert_eq!((shown.ignored[0].layer, &shown.ignored[0].setting), (Layer::User, &Setting::Description));
    chat.library().change_overrides(User, &tea.id, &[Setting::Description], &[]).unwrap();
    assert_eq!(chat.library().overrides(User, &tea.id).unwrap().ignored, []);
}

#[tokio::test]
async fn the_config_file_counts_from_the_next_turn_and_its_last_good_version_stays() {
    let chat = Chat::new(ok(3));
    let toast = chat.get("make-toast");
    configure(&chat, "make-toast:\n  enabled: false\n  title: Toast\nlater:\n  enabled: false\n");
    assert!(!listing(&chat).await.contains("make-toast"));
    let refusal = chat.library().set_enabled(User, &toast.id, true).unwrap_err();
    assert!(refusal.code.as_str() == "overruled" && refusal.message.contains("the config file"), "{refusal}");
    let problems =
        || chat.library().config_file(User).unwrap().problems.into_iter().map(|one| (one.line, one.severity));
    assert_eq!(problems().collect::<Vec<_>>(), [(Some(3), Severity::Error), (Some(4), Severity::Warning)]);
    assert!(!chat.add("later", "Comes after its entry.", "Go.").enabled);

    configure(&chat, "make-toast:\n  enabled: ture\n");
    assert!(!listing(&chat).await.contains("make-toast"));
    assert_eq!(problems().collect::<Vec<_>>(), [(Some(2), Severity::Error)]);
    assert_eq!(chat.reopen().library().render(User, "make-toast", "").unwrap_err().code.as_str(), "disabled");

    let mut renamed = chat.draft("later");
    renamed.name = "sooner".into();
    assert!(chat.save(&renamed).enabled);
    fs::remove_file(chat.home().join("overrides.yaml")).unwrap();
    assert!(listing(&chat).await.contains("make-toast"));
}

#[tokio::test]
async fn a_playbook_for_another_surface_is_neither_offered_nor_run() {
    let chat = Chat::new(ok(1));
    chat.library().set_pinned(User, &chat.get("make-toast").id, true).unwrap();
    set(&chat, "make-toast", "surfaces=headless").unwrap();
    assert!(!listing(&chat).await.contains("make-toast"));
    assert_eq!(chat.library().complete_name(User, "make").unwrap(), []);
    assert_eq!(
        (chat.routing().find(User, "toast", false).unwrap().len(), chat.routing().favourites(User).unwrap().len()),
        (0, 0)
    );
    let request =
        || TurnRequest::Send { conversation: None, text: "/make-toast".into(), attachments: Vec::new(), model: None };
    let refusal = chat.chat().run_turn(User, request(), |_| {}, CancellationToken::new()).await.unwrap_err();
    assert_eq!(refusal.code.as_str(), "wrong-surface");
    assert!(chat.library().render(User, "make-toast", "").unwrap().contains("TOAST BODY"));

    let headless = App::open(Options { surface: Some(Surface::Headless), ..Options::at(chat.home()) }).unwrap();
    assert_eq!(headless.library().complete_name(User, "make").unwrap().len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_admin_is_between_the_config_file_and_the_user_until_they_sign_out() {
    let team = Team::start().await;
    let (ops, support) = (team.member("ops").await, team.member("support").await);
    ops.add("drain", "Drains.", "Go.");
    let published = with_plan(&ops, "drain", "editable: title");
    ops.share(&published).await;
    let id = support.add_offer("drain").await.id;
    let title = || {
        let title = support.library().overrides(User, &id).unwrap().title;
        (title.value.unwrap(), title.layer)
    };

    configure(&support, "ops/drain: {title: By owner}\ndrain: {title: By name}\nwriter/drain: {enabled: false}");
    assert_eq!(title(), ("By owner".into(), Layer::Config));
    let changes = ["title=Ours".parse().unwrap(), "surfaces=desktop".parse().unwrap()];
    team.server.change_override(&published.id.to_public().unwrap(), &[], &changes).await.unwrap();
    support.sharing().sync(User).await.unwrap();
    assert_eq!(title(), ("Ours".into(), Layer::Admin));
    set(&support, "drain", "title=Mine").unwrap();
    assert_eq!(title(), ("Mine".into(), Layer::User));
    assert!(set(&support, "drain", "surfaces=headless").unwrap_err().message.contains("your team's admin"));

    support.library().clear_overrides(User, &id).unwrap();
    support.sharing().log_out(User).await.unwrap();
    assert_eq!(title(), ("By owner".into(), Layer::Config));
    assert_eq!((support.get("drain").enabled, support.get("drain").surfaces.len()), (true, 2));
}

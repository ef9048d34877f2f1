use std::cell::RefCell;
use std::time::Instant;

use playbook_app::{ModelChoice, Provider, Service};

use super::*;

const MINUTE: Duration = Duration::from_secs(60);

fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < MINUTE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// How many playbooks have their description embedded, and how many their body too.
fn counts(app: &App) -> (u32, u32) {
    let status = app.routing().search_status(User).unwrap();
    (status.described, status.embedded)
}

/// The labels of the work that was left to do.
fn work(app: &App) -> Vec<String> {
    let labels = RefCell::new(Vec::new());
    app.routing()
        .complete_index(User, |progress| labels.borrow_mut().push(progress.label), &CancellationToken::new())
        .unwrap();
    labels.into_inner()
}

#[tokio::test]
async fn nothing_is_downloaded_until_the_user_chooses_and_then_other_words_are_understood() {
    let hub = hub();
    let library = kitchen(&hub, MINUTE);
    library.routing().prepare_routing(User, "").unwrap();
    assert!(work(&library).is_empty() && route(&library, "a cuppa").candidates.is_empty());
    assert!(hub.requests().is_empty());

    embed(&library).await;
    let ranking = route(&library, "a cuppa");
    assert!(ranking.by_meaning && ranking.candidates[0].words.is_empty());
    assert_eq!(picked(&library, "a cuppa").as_deref(), Some("brew-tea"));
    assert_eq!(picked(&library, "book a flight"), None);
    assert_eq!(
        library.routing().route_for_user(User, "settle this bill", 10).unwrap(),
        [library.get("pay-invoice").id]
    );

    library.routing().choose_search_model(User, None, |_| {}, CancellationToken::new()).await.unwrap();
    assert!(route(&library, "a cuppa").candidates.is_empty());
}

#[tokio::test]
async fn the_body_adds_to_the_meaning_and_its_code_does_not() {
    let library = plain();
    library.add("prose", "Tea on the way.", "Find the airport.");
    library.add("code", "Tea on the way.", "```\nairport\n```");
    embed(&library).await;
    let ranking = route(&library, "plane");
    assert_eq!(names(&ranking)[0], "prose");
    assert!(ranking.candidates[1..].iter().all(|other| other.similarity < Some(0.2)), "{ranking:?}");
}

#[tokio::test]
async fn a_digest_is_embedded_once_and_what_is_not_embedded_yet_does_not_sink() {
    let library = plain();
    embed(&library).await;
    library.library().set_pinned(User, &library.get("brew-tea").id, true).unwrap();
    assert!(work(&library).is_empty());

    library.add("iced-tea", "Chill iced tea with lemon.", "Body");
    assert_eq!(counts(&library), (3, 3));
    assert_eq!(names(&route(&library, "iced tea with lemon"))[..2], ["iced-tea", "brew-tea"]);
    assert!(library.routing().catch_up_index(User).unwrap());
    assert_eq!(counts(&library), (4, 4));
}

#[tokio::test]
async fn descriptions_come_first_and_a_cancel_keeps_what_was_done() {
    let library = plain();
    embed(&library).await;
    for number in 0..70 {
        library.add(&format!("filler-{number}"), "A filler", "Body");
    }
    assert!(!library.routing().catch_up_index(User).unwrap());
    let cancel = CancellationToken::new();
    assert_eq!(
        library.routing().complete_index(User, |_| cancel.cancel(), &cancel).unwrap_err().code.as_str(),
        "cancelled"
    );
    assert_eq!(counts(&library), (19, 3));
    work(&library);
    assert_eq!(counts(&library), (73, 73));
}

#[tokio::test]
async fn the_background_embeds_what_any_process_adds_and_the_idle_model_leaves_memory() {
    let library = kitchen(&hub(), Duration::from_millis(50));
    let services = library.serve(Service::Index);
    library
        .routing()
        .choose_search_model(User, Some(SearchModel::Minilm), |_| {}, CancellationToken::new())
        .await
        .unwrap();
    eventually("the library is embedded", || counts(&library) == (3, 3));

    let name = playbook_app::Name::parse("book-flight").unwrap();
    library.reopen().library().create_from_text(User, &name, "Book a flight.").unwrap();
    eventually("the new playbook is embedded", || counts(&library) == (4, 4));
    eventually("the model is unloaded", || !library.routing().search_status(User).unwrap().loaded);
    // The quick window does not wait for it, and a turn does.
    assert!(library.routing().route_for_user(User, "plane", 10).unwrap().is_empty());
    assert_eq!(picked(&library, "plane").as_deref(), Some("book-flight"));
    assert_eq!(services.failures(), []);
}

#[tokio::test]
async fn a_model_that_cannot_be_had_leaves_words_to_rank_and_says_why() {
    let library = kitchen(&hub(), Duration::ZERO);
    embed(&library).await;
    let refused =
        library.routing().choose_search_model(User, Some(SearchModel::Multilingual), |_| {}, CancellationToken::new());
    assert_eq!(refused.await.unwrap_err().code.as_str(), "download-refused");
    assert_eq!(library.routing().search_status(User).unwrap().model, Some(SearchModel::Minilm));

    eventually("the model is unloaded", || !library.routing().search_status(User).unwrap().loaded);
    std::fs::remove_dir_all(library.folder.path().join("cache")).unwrap();
    let ranking = route(&library, "brew tea");
    assert_eq!((names(&ranking), ranking.by_meaning), (vec!["brew-tea"], false));
    assert!(library.routing().search_status(User).unwrap().problem.unwrap().contains("playbook index"));
    embed(&library).await;
    assert!(route(&library, "brew tea").by_meaning && library.routing().search_status(User).unwrap().problem.is_none());
}

#[tokio::test]
async fn the_model_is_suggested_where_search_has_a_say_and_until_the_user_answers() {
    let library = plain();
    let suggested = || library.routing().search_status(User).unwrap().suggested;
    for calls_tools in [false, true] {
        let choice = ModelChoice { model: "hosted".into(), calls_tools, ..ModelChoice::new(Provider::Anthropic) };
        library.models().save_model(User, Some(choice), None).unwrap();
        assert_eq!(suggested(), !calls_tools);
    }
    for number in 0..40 {
        library.add(&format!("filler-{number}"), &"A long filler. ".repeat(65), "Body");
    }
    assert!(suggested());
    library.routing().choose_search_model(User, None, |_| {}, CancellationToken::new()).await.unwrap();
    assert!(!suggested());
}

#[tokio::test]
async fn a_turn_that_chooses_by_search_first_embeds_what_is_new() {
    let library = plain();
    embed(&library).await;
    library.add("book-flight", "Book a flight.", "Compare the fares.");
    let turn = library.send("a plane").await;
    assert_eq!(library.insight().explain_turn(User, &turn.id).unwrap().unwrap().candidates[0].name, "book-flight");
}

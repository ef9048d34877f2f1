use playbook_app::{Content, DraftFile, ExampleSource, TurnRequest};

use super::*;

fn texts(library: &Library, name: &str) -> Vec<String> {
    library
        .routing()
        .list_examples(User, &library.get(name).id)
        .unwrap()
        .into_iter()
        .map(|example| example.text)
        .collect()
}

fn teach(library: &Library, name: &str, text: &str) -> playbook_app::Result<playbook_app::Example> {
    library.routing().add_example(User, &library.get(name).id, text)
}

#[tokio::test]
async fn a_request_run_by_name_is_learnt_and_can_be_erased() {
    let library = plain();
    library.send("/brew-tea two").await;
    let turn = library.send("/brew-tea something warming for a rainy afternoon").await;
    library.send("/brew-tea Something warming  for a rainy afternoon").await;
    let [example] = &library.routing().list_examples(User, &library.get("brew-tea").id).unwrap()[..] else { panic!() };
    assert_eq!(
        (example.text.as_str(), example.source),
        ("something warming for a rainy afternoon", ExampleSource::Named)
    );
    assert_eq!(route(&library, "a rainy afternoon").candidates[0].example.as_ref(), Some(&example.id));
    assert_eq!(picked(&library, "rainy afternoon: something warming?").as_deref(), Some("brew-tea"));

    library.upkeep().erase(User, &playbook_app::Deleted::Example(example.id.clone())).unwrap();
    let again = TurnRequest::Regenerate { turn: turn.id };
    library.chat().run_turn(User, again, |_| {}, CancellationToken::new()).await.unwrap();
    assert!(route(&library, "a rainy afternoon").candidates.is_empty());
}

#[tokio::test]
async fn an_edit_a_deleted_conversation_and_a_purge_erase_what_was_learnt() {
    let library = plain();
    let turn = library.send("/brew-tea the walrus likes lemon").await;
    let edit = TurnRequest::Edit { turn: turn.id.clone(), text: "/brew-tea the narwhal likes lemon".into() };
    library.chat().run_turn(User, edit, |_| {}, CancellationToken::new()).await.unwrap();
    assert_eq!(texts(&library, "brew-tea"), ["the narwhal likes lemon"]);
    teach(&library, "brew-tea", "oolong for the pangolin").unwrap();
    embed(&library).await;
    assert_eq!(names(&route(&library, "narwhal"))[0], "brew-tea");

    library.upkeep().erase(User, &playbook_app::Deleted::Conversation(turn.conversation().unwrap().clone())).unwrap();
    assert!(!library.disk_holds("narwhal") && library.disk_holds("pangolin"));
    assert!(route(&library, "the narwhal likes lemon").candidates.iter().all(|found| found.example.is_none()));
    let id = library.get("brew-tea").id;
    library.library().trash_playbook(User, &id).unwrap();
    library.upkeep().purge_playbooks(User, &[id]).unwrap();
    assert!(!library.disk_holds("pangolin"));
}

#[tokio::test]
async fn a_correction_moves_a_request_and_beats_the_descriptions() {
    let library = plain();
    embed(&library).await;
    let request = "pay the supplier invoice for butter";
    let conversation = library.send(&format!("/brew-tea {request}")).await.conversation().unwrap().clone();
    library.routing().learn_correction(User, Some(&library.get("make-toast").id), &conversation, request).unwrap();
    assert!(texts(&library, "brew-tea").is_empty());
    assert_eq!(picked(&library, request).as_deref(), Some("make-toast"));

    library.routing().learn_correction(User, None, &conversation, request).unwrap();
    assert_eq!(picked(&library, request).as_deref(), Some("pay-invoice"));
}

#[tokio::test]
async fn an_example_reaches_requests_that_mean_the_same() {
    let library = plain();
    teach(&library, "make-toast", "before my flight").unwrap();
    embed(&library).await;
    let best = &route(&library, "at the airport").candidates[0];
    assert!(best.name == "make-toast" && best.example.is_some(), "{best:?}");
}

#[tokio::test]
async fn a_playbook_in_daily_use_keeps_twenty_and_does_not_bury_a_rare_one() {
    let library = plain();
    teach(&library, "brew-tea", "added on purpose").unwrap();
    for day in 0..25 {
        library.send(&format!("/brew-tea a pot before I pay for day {day}")).await;
    }
    let kept = texts(&library, "brew-tea");
    assert_eq!((kept.len(), kept[19].as_str()), (20, "added on purpose"));
    assert_eq!(names(&route(&library, "pay the supplier for the day"))[0], "pay-invoice");
    embed(&library).await;
    assert_eq!(names(&route(&library, "pay the bill for the day"))[0], "pay-invoice");
}

#[tokio::test]
async fn a_test_request_is_never_an_indexed_example() {
    let library = plain();
    teach(&library, "brew-tea", "warm me up quickly").unwrap();
    let requests = ["Warm me up  quickly".to_owned()];
    assert!(library.routing().what_if(User, &[], &requests, 10).unwrap()[0].candidates[0].example.is_none());

    let mut draft = library.draft("brew-tea");
    let text = r#"[{"query": "Warm me up quickly", "should_trigger": true},
        {"query": "boil some fresh water", "should_trigger": false}]"#;
    let path = playbook_pack::TestRequests::PATHS[0].to_owned();
    draft.files.push(DraftFile { path, executable: false, content: Content::Text { text: text.into() } });
    library.save(&draft);
    assert!(route(&library, "quickly").candidates.is_empty());
    assert_eq!(teach(&library, "brew-tea", "boil some fresh water").unwrap_err().code.as_str(), "test-request");
    library.send("/brew-tea boil some fresh water").await;
    let examples = library.routing().list_examples(User, &library.get("brew-tea").id).unwrap();
    assert!(matches!(&examples[..], [only] if only.tested));
    assert_eq!(teach(&library, "brew-tea", " the? ").unwrap_err().code.as_str(), "empty-example");
}

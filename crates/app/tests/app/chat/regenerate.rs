use super::*;

#[tokio::test]
async fn regenerating_applies_the_current_text_under_any_name_and_hides_later_turns() {
    let chat = Chat::new(ok(3));
    let first = chat.send("/brew-tea two cups").await;
    chat.reply(&first, "LATER TURN").await;
    let mut draft = chat.draft("brew-tea");
    (draft.name, draft.body) = ("green-tea".into(), "NEW BODY for $ARGUMENTS".into());
    let revision = chat.save(&draft).revision;

    let again = chat.regenerate(&first).await;
    assert_eq!((chips(&again), &again.playbooks[0].revision), (vec![("green-tea", How::Named)], &revision));
    let text = chat.server.last_request().text();
    assert!(text.contains("NEW BODY for two cups") && !text.contains("TEA BODY") && !text.contains("LATER TURN"));
    assert_eq!(chat.stored(&first), [again]);
}

#[tokio::test]
async fn what_the_model_loaded_is_applied_again_without_asking_it() {
    let chat = Chat::new([vec![load("make-toast")], ok(2)].concat());
    let again = chat.regenerate(&chat.send("breakfast").await).await;
    assert_eq!(chips(&again), [("make-toast", How::Model)]);
    assert!(chat.server.last_request().last().contains("TOAST BODY"));
}

#[tokio::test]
async fn a_turn_that_had_no_playbook_gets_none() {
    let chat = Chat::new(ok(3));
    chat.use_model(false);
    let plain = chat.reply(&chat.send("/brew-tea").await, "cook plum jam").await;
    chat.add("plum-jam", "Cook plum jam.", "JAM BODY");
    assert!(chat.regenerate(&plain).await.playbooks.is_empty());
    assert_eq!(chat.server.last_request().last(), "cook plum jam");
}

#[tokio::test]
async fn a_playbook_that_may_no_longer_be_used_is_left_out_and_the_user_is_told() {
    let chat = Chat::new(ok(4));
    let (tea, toast) = (chat.send("/brew-tea").await, chat.send("/make-toast").await);
    chat.library().set_enabled(User, &chat.get("brew-tea").id, false).unwrap();
    chat.purge("make-toast");
    for turn in [tea, toast] {
        assert!(chat.regenerate(&turn).await.playbooks.is_empty());
        assert!(!chat.server.last_request().text().contains("BODY"));
        assert!(chat.warnings().contains("goes without it"));
    }
}

#[tokio::test]
async fn an_edit_is_a_new_request_in_the_place_of_the_old() {
    let chat = Chat::new(ok(3));
    let first = chat.send("/brew-tea").await;
    chat.reply(&first, "more").await;
    let edit = |text: &str| TurnRequest::Edit { turn: first.id.clone(), text: text.into() };

    assert_eq!(chat.run(edit("/no-such-thing")).await.unwrap_err().code.as_str(), "unknown-playbook");
    assert_eq!(chat.stored(&first).len(), 2);

    let edited = chat.run(edit("/make-toast")).await.unwrap();
    assert_eq!(chips(&edited), [("make-toast", How::Named)]);
    assert!(!chat.server.last_request().text().contains("TEA BODY"));
    assert_eq!((chat.stored(&first), chat.titles("")), (vec![edited], vec!["/make-toast".to_owned()]));
    assert_eq!(chat.run(edit("again")).await.unwrap_err().code.as_str(), "not-found");
}

#[tokio::test]
async fn a_named_turn_that_has_no_playbook_looks_its_name_up_again() {
    let chat = Chat::new(ok(5));
    let (sent, path) = (chat.send("/brew-tea two cups").await, chat.folder.path().join("bundle.zip"));
    chat.chat()
        .export_conversation(User, sent.conversation().unwrap(), &path, playbook_app::ConversationFormat::Bundle)
        .unwrap();
    let imported =
        chat.chat().list_turns(User, &chat.chat().import_conversation(User, &path).unwrap()).unwrap().remove(0);
    assert_eq!(chat.insight().explain_turn(User, &imported.id).unwrap(), None);

    let mut turn = chat.regenerate(&imported).await;
    assert_eq!((chips(&turn), chat.warnings()), (vec![("brew-tea", How::Named)], String::new()));
    assert!(chat.server.last_request().text().contains("TEA BODY for two cups"));

    chat.library().set_enabled(User, &chat.get("brew-tea").id, false).unwrap();
    for _ in 0..2 {
        turn = chat.regenerate(&turn).await;
        assert!(turn.playbooks.is_empty() && chat.warnings().contains("switched off"), "{}", chat.warnings());
    }
}

#[tokio::test]
async fn what_is_replaced_stays_as_a_version_with_all_that_followed_it() {
    let chat = Chat::new(["A1", "B1", "B2", "C1", "A2", "D1"].map(Answer::text));
    let a1 = chat.send("a").await;
    let b1 = chat.reply(&a1, "b").await;
    let b2 = chat.regenerate(&b1).await;
    chat.reply(&a1, "c").await;
    let a2 = chat.run(TurnRequest::Edit { turn: a1.id.clone(), text: "other".into() }).await.unwrap();
    assert_eq!(
        (&a2.versions, &b2.versions),
        (&vec![a1.id.clone(), a2.id.clone()], &vec![b1.id.clone(), b2.id.clone()])
    );
    assert_eq!(chat.chat().show_version(User, &b1.id).unwrap_err().code.as_str(), "not-found");

    let show = |turn: &Turn| {
        chat.chat().show_version(User, &turn.id).unwrap();
        chat.stored(turn).into_iter().map(|turn| turn.answer).collect::<Vec<_>>().join(" ")
    };
    assert_eq!((show(&a1), chat.titles("")), ("A1 B2 C1".into(), vec!["a".to_owned()]));
    assert_eq!([&b1, &a2, &a1].map(show), ["A1 B1", "A2", "A1 B1"]);
    chat.reply(&a1, "d").await;
    let prompt = chat.server.last_request().text();
    assert!(prompt.contains("B1") && !["B2", "C1", "A2"].iter().any(|hidden| prompt.contains(hidden)));
    assert_eq!([&b2, &b1].map(show), ["A1 B2 C1", "A1 B1 D1"]);
}

#[tokio::test]
async fn a_try_that_came_to_nothing_is_no_version() {
    let chat = Chat::new([Answer::status(401, "No"), Answer::text("OK")]);
    assert_eq!(chat.regenerate(&chat.send("a").await).await.versions, []);
}

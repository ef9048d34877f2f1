//! How a playbook comes to a turn.

use playbook_app::{Content, DraftFile};

use super::*;

fn read(name: &str, path: &str) -> Answer {
    Answer::call("read_playbook_file", json!({"name": name, "path": path}))
}

#[tokio::test]
async fn the_model_loads_one_body_and_unused_bodies_never_reach_the_prompt() {
    let chat = Chat::new([load("brew-tea"), Answer::text("Steeped")]);
    let turn = chat.send("something hot").await;
    assert_eq!((ending(&turn), turn.answer.as_str()), ((TurnStatus::Done, None), "Steeped"));
    assert_eq!(chips(&turn), [("brew-tea", How::Model)]);
    assert_eq!(turn.playbooks[0].revision, chat.get("brew-tea").revision);
    assert_eq!(chat.stored(&turn), std::slice::from_ref(&turn));

    let requests = chat.server.requests();
    assert!(
        requests[0].system().contains("- make-toast: Make toast with butter.") && !requests[0].text().contains("BODY")
    );
    assert!(requests[1].last().contains("TEA BODY for something hot") && !requests[1].text().contains("TOAST BODY"));
    let mut events = chat.events.lock().unwrap();
    events.retain(|event| !matches!(event, TurnEvent::Trace { .. } | TurnEvent::Usage { .. }));
    assert!(matches!(events[..], [TurnEvent::Started { .. }, TurnEvent::Playbook { .. }, TurnEvent::Text { .. }]));
}

#[tokio::test]
async fn a_named_playbook_is_forced_and_only_the_typed_text_is_stored() {
    let chat = Chat::new(ok(1));
    let turn = chat.send("/brew-tea two cups").await;
    assert!(chat.server.last_request().last().contains("TEA BODY for two cups"));
    assert_eq!(chips(&turn), [("brew-tea", How::Named)]);
    assert_eq!(chat.stored(&turn)[0].input, "/brew-tea two cups");
    assert_eq!(chat.titles(""), ["/brew-tea two cups"]);
    assert!(chat.titles("BODY").is_empty());
}

#[tokio::test]
async fn a_follow_up_sees_the_revision_that_was_used_and_has_no_playbook_of_its_own() {
    let chat = Chat::new(ok(2));
    let first = chat.send("/brew-tea two cups").await;
    chat.rewrite("brew-tea", "NEW BODY");
    assert!(chat.reply(&first, "make it shorter").await.playbooks.is_empty());
    let request = chat.server.last_request();
    assert!(request.text().contains("TEA BODY for two cups") && !request.text().contains("NEW BODY"));
    assert_eq!(request.last(), "make it shorter");
}

#[tokio::test]
async fn a_name_that_cannot_be_run_sends_and_stores_nothing() {
    let chat = Chat::new([]);
    chat.add_with("background", "user-invocable: false", "BODY");
    chat.library().set_enabled(User, &chat.get("make-toast").id, false).unwrap();
    for (text, code, advice) in [
        ("/brew-tee now", "unknown-playbook", "brew-tea"),
        ("/make-toast", "disabled", "switched off"),
        ("/background", "not-invocable", "user-invocable"),
    ] {
        let error = chat.run(new(text)).await.unwrap_err();
        assert!(error.code.as_str() == code && error.message.contains(advice), "{error:?}");
    }
    assert!(chat.server.requests().is_empty() && chat.titles("").is_empty());
}

#[tokio::test]
async fn the_model_can_neither_see_nor_reach_what_is_manual_off_or_trashed() {
    let chat = Chat::new([]);
    chat.add_with("deploy", "disable-model-invocation: true", "DEPLOY BODY");
    chat.library().set_enabled(User, &chat.get("make-toast").id, false).unwrap();
    chat.library().trash_playbook(User, &chat.get("brew-tea").id).unwrap();
    for name in ["deploy", "make-toast", "brew-tea"] {
        chat.server.script([load(name), read(name, "SKILL.md"), Answer::text("OK")]);
        assert!(chat.send("hello").await.playbooks.is_empty());
        let request = chat.server.last_request();
        assert!(!request.system().contains(name) && !request.text().contains("BODY"), "{name}");
    }
}

#[tokio::test]
async fn bundled_files_are_named_and_load_on_demand_even_for_a_manual_playbook() {
    let chat = Chat::new([read("deploy", "./notes/a.md"), read("deploy", "../b"), read("deploy", "b.md")]);
    chat.server.script([Answer::text("OK"), read("deploy", "notes/a.md"), Answer::text("OK")]);
    chat.add_with("deploy", "disable-model-invocation: true", "DEPLOY BODY");
    let mut draft = chat.draft("deploy");
    let content = Content::Text { text: "FILE TEXT".into() };
    draft.files.push(DraftFile { path: "notes/a.md".into(), executable: false, content });
    chat.save(&draft);

    let turn = chat.send("/deploy").await;
    assert_eq!(chips(&turn), [("deploy", How::Named)]);
    let requests = chat.server.requests();
    assert!(requests[0].last().contains("notes/a.md") && !requests[0].text().contains("FILE TEXT"));
    assert!(requests[1].last().contains("FILE TEXT"));
    assert!(requests[2].last().starts_with("Error"));
    assert!(requests[3].last().contains("has no file b.md"));

    chat.reply(&turn, "what did the notes say?").await;
    assert!(chat.server.last_request().last().contains("FILE TEXT"));
}

#[tokio::test]
async fn a_turn_sees_the_library_as_it_was_when_it_began() {
    let first = Answer::text("Wait").and_call("load_playbook", r#"{"name": "make-toast"}"#);
    let chat = Chat::new([first, Answer::text("OK")]);
    let before = chat.get("make-toast").revision;
    let turn = midway(&chat, new("breakfast"), |_, _| chat.rewrite("make-toast", "NEW BODY")).await;
    assert!(chat.server.last_request().last().contains("TOAST BODY"));
    assert_eq!(turn.playbooks[0].revision, before);
}

#[tokio::test]
async fn a_model_that_does_not_call_tools_answers_with_the_one_playbook_that_it_picked() {
    let chat = Chat::new(["brew-tea", "OK", "none", "OK"].map(Answer::text));
    chat.use_model(false);
    let turn = chat.send("brew me a pot of tea").await;
    assert_eq!(chips(&turn), [("brew-tea", How::Model)]);
    let request = chat.server.last_request();
    assert!(request.tools().is_empty() && request.last().contains("TEA BODY") && !request.text().contains("toast"));

    assert!(chat.reply(&turn, "make it shorter").await.playbooks.is_empty());
}

#[tokio::test]
async fn the_model_picks_among_a_few_after_all_when_the_server_refuses_tools() {
    let chat = Chat::new([
        Answer::status(400, "scripted does not support tools"),
        Answer::text("brew-tea"),
        Answer::text("OK"),
    ]);
    let turn = chat.send("brew me a pot of tea").await;
    assert_eq!((turn.status, chips(&turn)), (TurnStatus::Done, vec![("brew-tea", How::Model)]));
    assert!(chat.server.last_request().tools().is_empty());
    assert!(chat.warnings().contains("cannot call tools"));
}

#[tokio::test]
async fn with_no_model_the_answer_is_the_playbook_filled_in() {
    let chat = Chat::new([]);
    chat.models().save_model(User, None, None).unwrap();
    for (text, answer) in [("/brew-tea two", "TEA BODY for two"), ("brew some tea", "TEA BODY for brew some tea")] {
        let turn = chat.send(text).await;
        assert_eq!((turn.status, &turn.model, turn.answer.as_str()), (TurnStatus::Done, &None, answer));
        assert_eq!(chat.stored(&turn), [turn]);
    }
    assert_eq!(ending(&chat.send("what is the capital of Peru?").await), (TurnStatus::Failed, Some("no-model")));
}

#[tokio::test]
async fn a_purge_erases_the_playbook_from_conversations_and_leaves_the_turns() {
    let chat = Chat::new([load("make-toast"), Answer::text("OK"), Answer::text("OK")]);
    let first = chat.send("breakfast").await;
    chat.models().save_model(User, None, None).unwrap();
    chat.reply(&first, "/make-toast").await;
    assert!(chat.disk_holds("TOAST BODY"));

    chat.purge("make-toast");
    assert!(!chat.disk_holds("TOAST BODY"));
    let turns = chat.stored(&first);
    assert_eq!((turns[0].answer.as_str(), turns[1].answer.as_str()), ("OK", "This playbook has been erased for good."));
    chat.use_model(true);
    assert_eq!(chat.reply(&first, "go on").await.status, TurnStatus::Done);
    assert!(!chat.server.last_request().text().contains("TOAST BODY"));
}

#[tokio::test]
async fn a_turn_outlives_a_playbook_that_is_purged_while_it_runs() {
    let chat = Chat::new(ok(1));
    let turn = midway(&chat, new("/make-toast"), |_, _| chat.purge("make-toast")).await;
    let stored = &chat.stored(&turn)[0];
    assert_eq!((stored.status, stored.answer.as_str(), stored.playbooks.len()), (TurnStatus::Done, "OK", 0));
}

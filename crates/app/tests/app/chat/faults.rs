use super::*;

#[tokio::test]
async fn text_that_is_no_message_is_refused_before_anything_is_stored() {
    let chat = Chat::new([]);
    for (text, code) in [(" \n", "empty-message"), ("a\0b", "nul"), (&"x".repeat(3 << 20), "too-large")] {
        assert_eq!(chat.run(new(text)).await.unwrap_err().code.as_str(), code);
    }
    assert!(chat.titles("").is_empty());
}

#[tokio::test]
async fn a_failed_turn_keeps_the_request_and_can_be_regenerated() {
    let chat = Chat::new([Answer::status(401, "Bad key"), Answer::text("brew-tea"), Answer::text("OK")]);
    let failed = chat.send("brew me some tea").await;
    let stored = &chat.stored(&failed)[0];
    assert_eq!(
        (ending(stored), stored.input.as_str()),
        ((TurnStatus::Failed, Some("unauthorized")), "brew me some tea")
    );

    chat.use_model(false);
    let again = chat.regenerate(&failed).await;
    assert_eq!((again.status, chips(&again)), (TurnStatus::Done, vec![("brew-tea", How::Model)]));
}

#[tokio::test]
async fn a_cut_answer_is_kept_and_marked() {
    let chat = Chat::new([Answer::text("The first half").then_cut()]);
    let stored = &chat.stored(&chat.send("hello").await)[0];
    assert_eq!((ending(stored), stored.answer.as_str()), ((TurnStatus::Cut, Some("stream-cut")), "The first half"));
}

#[tokio::test]
async fn stopping_keeps_the_part_that_came() {
    let chat = Chat::new([Answer::text("Well").then_stall()]);
    let turn = midway(&chat, new("hello"), |_, cancel| cancel.cancel()).await;
    let stored = &chat.stored(&turn)[0];
    assert_eq!((ending(stored), stored.answer.as_str()), ((TurnStatus::Stopped, None), "Well"));
}

#[tokio::test]
async fn a_turn_is_stopped_from_elsewhere_and_one_that_has_ended_is_left_alone() {
    let chat = Chat::new([Answer::text("Well").then_stall()]);
    let other = chat.reopen();
    let turn = midway(&chat, new("hello"), |turn, _| other.engine().stop_turn(User, &turn.id).unwrap()).await;
    other.engine().stop_turn(User, &turn.id).unwrap();
    let stored = &chat.stored(&turn)[0];
    assert_eq!((ending(stored), stored.answer.as_str()), ((TurnStatus::Stopped, None), "Well"));
    assert_eq!(std::fs::read_dir(chat.home().join("running")).unwrap().count(), 0);
}

#[tokio::test]
async fn a_running_turn_is_left_alone_until_whatever_ran_it_is_gone() {
    let chat = Chat::new([Answer::text("Well").then_stall(), Answer::text("OK")]);
    let other = chat.reopen();
    let watch = async {
        loop {
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
            let Some(conversation) = other.chat().list_conversations(User, "Well").unwrap().pop() else { continue };
            let turn = other.chat().list_turns(User, &conversation.id).unwrap().remove(0);
            assert_eq!(turn.status, TurnStatus::Running);
            let refused = other.chat().run_turn(User, after(&turn, "me too"), drop, CancellationToken::new()).await;
            assert_eq!(refused.unwrap_err().code.as_str(), "turn-running");
            break turn;
        }
    };
    let turn = tokio::select! {
        turn = chat.send("hello") => panic!("a stalled turn ended: {turn:?}"),
        turn = watch => turn,
    };
    let stored = &chat.stored(&turn)[0];
    assert_eq!((stored.status, stored.answer.as_str()), (TurnStatus::Interrupted, "Well"));
    assert_eq!(chat.reply(&turn, "go on").await.status, TurnStatus::Done);
}

#[tokio::test]
async fn deleting_a_conversation_ends_its_running_turn_and_does_not_bring_it_back() {
    let chat = Chat::new([Answer::text("Well").then_stall()]);
    let turn = midway(&chat, new("hello"), |turn, _| {
        chat.upkeep().erase(User, &playbook_app::Deleted::Conversation(turn.conversation().unwrap().clone())).unwrap()
    })
    .await;
    assert_eq!(ending(&turn), (TurnStatus::Cut, Some("not-found")));
    assert!(chat.titles("").is_empty());
}

#[tokio::test]
async fn a_reply_past_the_limit_is_stopped_and_not_stored() {
    let long = "x".repeat(3 << 20);
    let chat = Chat::new([Answer::text("").and_call("write_file", &long)]);
    let turn = chat.send("a").await;
    assert_eq!((ending(&turn), turn.trace.len()), ((TurnStatus::Failed, Some("reply-too-large")), 0));
}

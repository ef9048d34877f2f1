use playbook_app::Caller::Agent;

use super::*;

#[tokio::test]
async fn conversations_are_titled_by_their_first_request_and_listed_latest_first() {
    let chat = Chat::new(ok(4));
    let first = chat.send("  two\nlines ").await;
    chat.send(&"茶".repeat(200)).await;
    let long = format!("{}…", "茶".repeat(80));
    assert_eq!(chat.titles(""), [&long, "two lines"]);
    chat.reply(&first, "more").await;
    assert_eq!(chat.titles(""), ["two lines", &long]);

    assert_eq!(
        chat.chat().rename_conversation(User, first.conversation().unwrap(), " \n").unwrap_err().code.as_str(),
        "invalid-title"
    );
    chat.chat().rename_conversation(User, first.conversation().unwrap(), "Mine").unwrap();
    chat.regenerate(&first).await;
    assert_eq!(chat.titles("")[0], "Mine");
}

#[tokio::test]
async fn a_conversation_beyond_the_latest_few_is_found_by_its_id() {
    let chat = Chat::new(ok(3));
    let oldest = chat.send("tea one").await.conversation().unwrap().clone();
    chat.send("tea two").await;
    chat.send("coffee").await;
    let latest = |query, most| -> Vec<_> {
        chat.chat().latest_conversations(User, query, most).unwrap().into_iter().map(|found| found.title).collect()
    };
    assert_eq!(latest("", 2), ["coffee", "tea two"]);
    assert_eq!(latest("tea", 1), ["tea two"]);

    assert_eq!(chat.chat().find_conversation(User, &oldest).unwrap().unwrap().title, "tea one");
    chat.upkeep().erase(User, &playbook_app::Deleted::Conversation(oldest.clone())).unwrap();
    assert!(chat.chat().find_conversation(User, &oldest).unwrap().is_none());
}

#[tokio::test]
async fn turns_are_listed_from_a_given_one_or_whole_if_it_is_not_among_them() {
    let chat = Chat::new(ok(4));
    let first = chat.send("one").await;
    let second = chat.reply(&first, "two").await;
    chat.reply(&first, "three").await;
    let elsewhere = chat.send("other").await;
    let from = |turn| -> Vec<_> {
        let turns = chat.chat().list_turns_from(User, first.conversation().unwrap(), Some(turn)).unwrap();
        turns.into_iter().map(|turn| turn.input).collect()
    };
    assert_eq!(from(&second.id), ["two", "three"]);
    assert_eq!(from(&elsewhere.id), ["one", "two", "three"]);
}

#[tokio::test]
async fn search_finds_words_of_any_script_and_case_in_requests_and_answers() {
    let chat =
        Chat::new([Answer::text("请先重启登录服务"), Answer::text("Привет, Émile"), Answer::text("a[0] is 100%")]);
    for text in ["one", "two", "three"] {
        chat.send(text).await;
    }
    for (query, found) in [
        ("登录", &["one"][..]),
        ("привет éMILE", &["two"]),
        ("TW привет", &["two"]),
        ("one привет", &[]),
        ("[0]", &["three"]),
        ("%", &["three"]),
        ("*", &[]),
        ("t?o", &[]),
        ("\" OR 1 \0 '", &[]),
    ] {
        assert_eq!(chat.titles(query), found, "{query}");
    }
}

#[tokio::test]
async fn deleting_erases_a_conversation_from_the_disk() {
    let chat = Chat::new([Answer::text("PRIVATE ANSWER"), Answer::text("OK")]);
    let turn = chat.send("/brew-tea PRIVATE REQUEST").await;
    chat.send("kept").await;
    assert!(chat.disk_holds("PRIVATE"));
    chat.upkeep().erase(User, &playbook_app::Deleted::Conversation(turn.conversation().unwrap().clone())).unwrap();
    assert!(!chat.disk_holds("PRIVATE"));
    assert_eq!(chat.titles(""), ["kept"]);
    assert_eq!(chat.run(after(&turn, "hello")).await.unwrap_err().code.as_str(), "not-found");
}

#[tokio::test]
async fn conversations_are_the_users_alone() {
    let chat = Chat::new(ok(1));
    let id = chat.send("hello").await.conversation().unwrap().clone();
    for error in [
        chat.chat().list_conversations(Agent, "").err(),
        chat.chat().latest_conversations(Agent, "", 1).err(),
        chat.chat().find_conversation(Agent, &id).err(),
        chat.chat().list_turns(Agent, &id).err(),
        chat.chat().rename_conversation(Agent, &id, "x").err(),
        chat.upkeep().erase(Agent, &playbook_app::Deleted::Conversation(id.clone())).err(),
        chat.chat().run_turn(Agent, new("hello"), drop, CancellationToken::new()).await.err(),
    ] {
        assert_eq!(error.unwrap().code.as_str(), "forbidden");
    }
}

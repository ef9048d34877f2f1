//! The caps as settings, and going on after one.

use playbook_app::{Limits, Price};

use super::*;

fn set(chat: &Chat, change: impl FnOnce(&mut Limits)) {
    let mut limits = chat.engine().limits(User).unwrap();
    change(&mut limits);
    chat.engine().save_limits(User, limits).unwrap();
}

async fn go_on(chat: &Chat, turn: &Turn) -> Result<Turn> {
    chat.run(TurnRequest::Continue { turn: turn.id.clone() }).await
}

#[tokio::test]
async fn a_capped_turn_goes_on_with_its_playbook_and_its_results() {
    let chat = Chat::new([]);
    std::fs::create_dir(chat.folder.path().join("work")).unwrap();
    std::fs::write(chat.folder.path().join("work/notes.txt"), "FRESH FIGURES").unwrap();
    chat.tools().grant_folder(User, &chat.folder.path().join("work")).unwrap();
    let read = Answer::call("read_file", json!({"path": "notes.txt"}));
    chat.server.script([read.clone(), read, Answer::text("OK")]);
    set(&chat, |limits| limits.tool_calls = 1);

    let capped = chat.send("/make-toast").await;
    assert_eq!((ending(&capped), capped.trace.len()), ((TurnStatus::Capped, Some("cap-tool-calls")), 1));
    let rest = go_on(&chat, &capped).await.unwrap();
    assert_eq!((ending(&rest), chips(&rest)), ((TurnStatus::Done, None), vec![("make-toast", How::Named)]));
    let sent = chat.server.last_request().text();
    assert!(sent.contains("FRESH FIGURES") && sent.matches("TOAST BODY").count() == 1, "{sent}");
    for turn in [&capped, &rest] {
        assert_eq!(go_on(&chat, turn).await.unwrap_err().code.as_str(), "nothing-to-continue");
    }
}

#[tokio::test]
async fn the_days_cap_outlasts_a_deleted_conversation_and_is_passed_one_turn_at_a_time() {
    let chat = Chat::new(vec![Answer::text("OK").costing(900, 100); 3]);
    set(&chat, |limits| {
        (limits.day_cents, limits.price) = (12, Some(Price { input: 100_000_000, output: 100_000_000 }))
    });
    let first = chat.send("one").await;
    assert_eq!((first.usage.micro_dollars, first.usage.input_tokens), (Some(100_000), 900));
    assert_eq!(chat.warnings(), "80% of today's cost limit of $0.12 is used.");
    assert_eq!(chat.send("two").await.status, TurnStatus::Done);
    chat.upkeep().erase(User, &playbook_app::Deleted::Conversation(first.conversation().unwrap().clone())).unwrap();
    assert_eq!(chat.engine().spent_today(User).unwrap().micro_dollars, 200_000);

    let capped = chat.send("three").await;
    assert_eq!((ending(&capped), chat.server.requests().len()), ((TurnStatus::Capped, Some("cap-day-cost")), 2));
    assert_eq!(go_on(&chat, &capped).await.unwrap().answer, "OK");
    assert!(chat.server.last_request().text().contains("three"));
    assert_eq!(chat.send("four").await.status, TurnStatus::Capped);
}

#[test]
fn a_price_belongs_to_one_model_at_one_address() {
    let chat = Chat::new([]);
    let price_of = |base_url: &str, model: &str| {
        let choice =
            ModelChoice { base_url: base_url.into(), model: model.into(), ..ModelChoice::new(Provider::OpenAi) };
        chat.models().save_model(User, Some(choice), None).unwrap();
        chat.engine().limits(User).unwrap().price.map(|price| price.input)
    };
    assert_eq!(price_of("https://api.openai.com/v1", "gpt-4o-mini-2024-07-18"), Some(150_000));
    assert_eq!(price_of("https://api.openai.com/v1", "gpt-4o-audio"), None);
    assert_eq!(price_of(&chat.server.url(), "gpt-4o"), None);
    set(&chat, |limits| limits.price = Some(Price { input: 7, output: 8 }));
    assert_eq!((price_of(&chat.server.url(), "other"), price_of(&chat.server.url(), "gpt-4o")), (None, Some(7)));
}

#[test]
fn a_cap_of_nothing_is_refused() {
    let chat = Chat::new([]);
    let error = chat.engine().save_limits(User, Limits { seconds: 0, ..Limits::default() }).unwrap_err();
    assert_eq!((error.code.as_str(), chat.engine().limits(User).unwrap()), ("invalid-limit", Limits::default()));
}

//! Asking for a schedule in chat.

use playbook_app::Caller::User;
use playbook_app::{CallState, CancellationToken, CardState, InboxSubject, Turn, TurnRequest};
use playbook_testkit::Answer;
use serde_json::{Value, json};

use super::{Device, HOUR};

async fn propose(device: &Device, earlier: Option<&Turn>, mut arguments: Value) -> Turn {
    (arguments["name"], arguments["zone"]) = ("report".into(), "UTC".into());
    device.model().script([Answer::call("schedule_playbook", arguments), Answer::text("It is ready for review.")]);
    let conversation = earlier.map(|turn| turn.conversation().unwrap().clone());
    let request = TurnRequest::Send { conversation, text: "Schedule it.".into(), attachments: Vec::new(), model: None };
    device.app().chat().run_turn(User, request, |_| {}, CancellationToken::new()).await.unwrap()
}

#[tokio::test]
async fn nothing_is_scheduled_until_the_user_accepts_the_latest_proposal() {
    let device = Device::with_model();
    let first = propose(&device, None, json!({"repeat": "friday", "time": "9:30"})).await;
    let output = device.path("taken-over");
    propose(
        &device,
        Some(&first),
        json!({"repeat": "weekdays", "time": "17:00", "arguments": "sales", "output": output}),
    )
    .await;
    let app = device.app();
    let [item] = device.inbox().try_into().unwrap();
    let InboxSubject::Card { card } = item.about else { panic!("{item:?}") };
    let outlook = card.outlook.unwrap();
    assert!(outlook.words.starts_with("Every weekday at 17:00") && outlook.terms.output.is_none());
    assert_eq!(outlook.next.iter().map(|it| &it.words[..5]).collect::<Vec<_>>(), ["Mon 7", "Tue 8", "Wed 9"]);
    assert!(device.after(24 * HOUR).await.is_empty());

    assert_eq!(app.cards().accept_card(User, &card.id, &card.shown).unwrap().state, CardState::Accepted);
    device.model().script([Answer::text("Sales are up.")]);
    assert_eq!(device.turn(&device.after(6 * HOUR).await[0]).input, "/report sales");
}

#[tokio::test]
async fn the_model_is_told_what_is_wrong_with_its_times() {
    let device = Device::with_model();
    for (arguments, cause) in [
        (json!({"repeat": "daily", "time": "five"}), "HH:MM"),
        (json!({"repeat": "once", "date": "2029-01-01", "time": "09:00"}), "has passed"),
        (json!({"repeat": "cron", "cron": "every day"}), "five parts"),
    ] {
        let call = propose(&device, None, arguments).await.trace.remove(0);
        assert!(call.state == CallState::Failed && call.preview.contains(cause), "{call:?}");
    }
    assert!(device.inbox().is_empty());
}

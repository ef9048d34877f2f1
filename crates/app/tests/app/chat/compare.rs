//! The sides of a comparison.

use playbook_app::{Content, DraftFile, Limits, Price, Trial, TrialResult, Tried};

use super::*;

impl Chat {
    async fn try_with(&self, playbook: Tried, model: Option<ModelChoice>) -> Result<TrialResult> {
        let trial = Trial { request: "two cups".into(), playbook, model };
        self.insight().run_trial(User, trial, |_| {}, CancellationToken::new()).await
    }

    fn head(&self, name: &str) -> Tried {
        Tried::Revision { revision: self.get(name).revision }
    }
}

#[tokio::test]
async fn each_side_gets_its_own_playbook_and_no_other() {
    let read = Answer::call("read_playbook_file", json!({"name": "brew-tea", "path": "notes.md"}));
    let chat = Chat::new([ok(1), vec![read], ok(1), vec![load("brew-tea")], ok(1)].concat());
    let old = chat.head("brew-tea");
    chat.rewrite("brew-tea", "NEW BODY");
    let mut draft = chat.draft("brew-tea");
    draft.body = "UNSAVED BODY".into();
    let content = Content::Text { text: "UNSAVED NOTES".into() };
    draft.files.push(DraftFile { path: "notes.md".into(), executable: false, content });

    let marks = ["TEA BODY for two cups", "NEW BODY", "UNSAVED BODY", "UNSAVED NOTES", "make-toast"];
    for (tried, expected) in
        [(old, &marks[..1]), (Tried::Draft { draft: draft.into() }, &marks[2..4]), (Tried::None, &[])]
    {
        let result = chat.try_with(tried, None).await.unwrap();
        assert_eq!((result.answer.as_str(), result.error), ("OK", None));
        let sent = chat.server.last_request().text();
        assert_eq!(marks.into_iter().filter(|mark| sent.contains(mark)).collect::<Vec<_>>(), expected);
    }
}

#[tokio::test]
async fn a_side_has_no_effect_but_its_cost_which_the_days_cap_stops() {
    let save = json!({"name": "new", "description": "New.", "body": "New."});
    let chat = Chat::new([Answer::call("save_playbook", save).costing(400, 100), Answer::text("OK").costing(400, 100)]);
    let price = Some(Price { input: 10_000_000, output: 10_000_000 });
    chat.engine().save_limits(User, Limits { day_cents: 1, price, ..Limits::default() }).unwrap();

    let result = chat.try_with(chat.head("brew-tea"), None).await.unwrap();
    assert_eq!(
        (result.usage.micro_dollars, chat.engine().spent_today(User).unwrap().micro_dollars),
        (Some(10_000), 10_000)
    );
    assert_eq!(chat.server.last_request().tools(), ["load_playbook", "read_playbook_file"]);
    let id = chat.get("brew-tea").id;
    assert!(chat.titles("").is_empty() && chat.cards().list_waiting_cards(User).unwrap().is_empty());
    assert!(chat.insight().playbook_uses(User, &id).unwrap().recent.is_empty() && !chat.disk_holds("two cups"));

    let capped = chat.try_with(Tried::None, None).await.unwrap();
    assert_eq!((capped.error.unwrap().code.as_str(), chat.server.requests().len()), ("cap-day-cost", 2));
}

#[tokio::test]
async fn another_model_gets_the_playbook_even_if_it_cannot_call_tools() {
    let chat = Chat::new([]);
    let other = ModelServer::start([Answer::status(400, "other does not support tools"), Answer::text("Other")]);
    let (base_url, model) = (format!("{}/v1", other.url()), "other".to_owned());
    let choice = ModelChoice { base_url, model, ..ModelChoice::new(Provider::OpenAi) };

    let result = chat.try_with(chat.head("brew-tea"), Some(choice)).await.unwrap();
    assert_eq!((result.answer.as_str(), result.model.as_str()), ("Other", "other"));
    assert!(other.last_request().text().contains("TEA BODY for two cups") && chat.server.requests().is_empty());
    assert_eq!(chat.models().model_settings(User).unwrap().choice.unwrap().model, "scripted");

    chat.models().save_model(User, None, None).unwrap();
    assert_eq!(chat.try_with(Tried::None, None).await.unwrap_err().code.as_str(), "no-model");
}

#[tokio::test]
async fn a_stopped_side_keeps_what_had_arrived() {
    let chat = Chat::new([Answer::text("Half").then_stall()]);
    let cancel = CancellationToken::new();
    let trial = Trial { request: "tea".into(), playbook: Tried::None, model: None };
    let result = chat.insight().run_trial(User, trial, |_| cancel.cancel(), cancel.clone()).await.unwrap();
    assert_eq!((result.answer.as_str(), result.error.unwrap().code.as_str()), ("Half", "cancelled"));
}

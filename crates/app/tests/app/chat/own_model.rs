//! A conversation's own choice among the saved models.

use playbook_app::Caller::User;
use playbook_app::{Code, KeyPlace, ModelChoice, Provider, TurnRequest};
use playbook_testkit::{Answer, ModelServer};

use super::{Chat, after};

/// Saves a second model, and leaves the first as the default.
fn save_other(chat: &Chat, server: &ModelServer) -> ModelChoice {
    let base_url = format!("{}/v1", server.url());
    let other = ModelChoice { base_url, model: "other".into(), ..ModelChoice::new(Provider::OpenAi) };
    chat.models().save_model(User, Some(other.clone()), Some("sk-other".into())).unwrap();
    chat.use_model(true);
    other
}

fn with(model: &ModelChoice, text: &str) -> TurnRequest {
    TurnRequest::Send { conversation: None, text: text.into(), attachments: Vec::new(), model: Some(model.clone()) }
}

#[tokio::test]
async fn it_answers_there_with_its_own_key_until_another_is_chosen() {
    let chat = Chat::new(["Default.", "Back."].map(Answer::text));
    let server = ModelServer::start(["One.", "Two.", "Again."].map(Answer::text));
    let other = save_other(&chat, &server);
    let saved = chat.models().model_settings(User).unwrap().saved;
    assert_eq!(saved.iter().map(|it| it.model.as_str()).collect::<Vec<_>>(), ["scripted", "other"]);

    let first = chat.run(with(&other, "hello")).await.unwrap();
    let second = chat.reply(&first, "more").await;
    let again = chat.regenerate(&second).await;
    assert_eq!([&first.answer, &second.answer, &again.answer], ["One.", "Two.", "Again."]);
    assert_eq!(server.last_request().headers["authorization"], "Bearer sk-other");
    assert_eq!(chat.send("elsewhere").await.answer, "Default.");
    assert!(!chat.server.last_request().headers.contains_key("authorization"));

    let id = first.conversation().unwrap();
    assert_eq!(chat.reopen().chat().conversation_model(User, id).unwrap(), Some(other));
    chat.chat().set_conversation_model(User, id, &saved[0]).unwrap();
    assert_eq!(chat.reply(&again, "and now").await.answer, "Back.");
}

#[tokio::test]
async fn once_it_is_removed_the_conversation_goes_to_no_other() {
    let (chat, server) = (Chat::new([]), ModelServer::start([Answer::text("One.")]));
    let other = save_other(&chat, &server);
    let first = chat.run(with(&other, "private")).await.unwrap();

    assert_eq!(chat.models().forget_model(User, &other).unwrap().saved.len(), 1);
    let refused = chat.run(after(&first, "more")).await.unwrap_err();
    assert_eq!(refused.code, Code::NoModel);
    assert!(refused.message.contains("other"), "{refused}");
    assert!(chat.server.requests().is_empty());
    assert_eq!(chat.models().save_model(User, Some(other), None).unwrap().key, KeyPlace::None);
}

#[tokio::test]
async fn it_also_does_the_steps_of_a_run_that_starts_there() {
    let (chat, server) = (Chat::new([]), ModelServer::start([Answer::text("Stirred.")]));
    let plan = crate::support::text_file("playbook.yaml", "playbook: 1\nsteps:\n  - do: Stir.\n");
    chat.save(&playbook_app::Draft { files: vec![plan], ..chat.draft("brew-tea") });
    let turn = chat.run(with(&save_other(&chat, &server), "/brew-tea")).await.unwrap();
    assert_eq!(turn.answer, "Stirred.");
    assert!(chat.server.requests().is_empty());
}

use playbook_local::{ChatMessage, ChatModel, Error, Finish, ModelFolder, Result, Role};
use playbook_testkit::toy_model;
use tokio_util::sync::CancellationToken;

pub fn load(folder: &ModelFolder) -> Result<ChatModel> {
    ChatModel::load(folder, &CancellationToken::new())
}

/// The pieces of the answer, as they were streamed.
pub fn ask(model: &mut ChatModel, text: &str, max_tokens: usize) -> Result<(Vec<String>, Finish)> {
    let mut pieces = Vec::new();
    let answered = model.answer(&user(text), max_tokens, &mut |piece| pieces.push(piece), &CancellationToken::new())?;
    Ok((pieces, answered.finish))
}

fn user(text: &str) -> [ChatMessage; 1] {
    [ChatMessage { role: Role::User, text: text.into() }]
}

fn toy(name: &str) -> ChatModel {
    load(&ModelFolder::open(&toy_model(name)).unwrap()).unwrap()
}

#[test]
fn both_architectures_answer_one_question_after_another() {
    for name in ["llama", "qwen3"] {
        let mut model = toy(name);
        for (question, answer) in [("hello", "Hello there."), ("count", "one two three four five")].repeat(2) {
            let (pieces, finish) = ask(&mut model, question, 100).unwrap();
            assert_eq!((pieces.concat().as_str(), finish), (answer, Finish::Complete), "{name}");
        }
    }
}

#[test]
fn a_character_of_several_tokens_is_streamed_whole() {
    let (pieces, _) = ask(&mut toy("qwen3"), "greet", 100).unwrap();
    assert_eq!(pieces, ["G", "r", "ü", "ß", "e", ",", " ", "世", "界", " ", "🙂"]);
}

#[test]
fn the_limit_ends_an_answer_between_characters() {
    let (pieces, finish) = ask(&mut toy("qwen3"), "greet", 3).unwrap();
    assert_eq!((pieces.concat().as_str(), finish), ("Gr", Finish::Length));
}

#[test]
fn a_model_that_repeats_itself_is_stopped() {
    let (pieces, finish) = ask(&mut toy("llama"), "sing", 500).unwrap();
    assert_eq!(finish, Finish::Looping);
    assert!(pieces.concat().starts_with("la la la"));
}

#[test]
fn a_prompt_longer_than_the_context_is_refused() {
    let error = ask(&mut toy("llama"), &"x".repeat(2000), 10).unwrap_err();
    assert!(matches!(error, Error::ContextOverflow { tokens: 2000.., limit: 1024 }), "{error:?}");
}

#[test]
fn a_cancel_stops_the_answer_and_leaves_the_model_usable() {
    let (mut model, cancel, mut text) = (toy("qwen3"), CancellationToken::new(), String::new());
    let mut cancel_at_once = |piece: String| {
        text.push_str(&piece);
        cancel.cancel();
    };
    assert!(matches!(model.answer(&user("count"), 100, &mut cancel_at_once, &cancel), Err(Error::Cancelled)));
    // With the token already cancelled, this one stops while the prompt is read.
    assert!(matches!(model.answer(&user("hello"), 100, &mut cancel_at_once, &cancel), Err(Error::Cancelled)));
    assert_eq!(text, "o");
    assert_eq!(ask(&mut model, "hello", 100).unwrap().0.concat(), "Hello there.");
}

#[test]
fn loading_can_be_cancelled() {
    let cancel = CancellationToken::new();
    cancel.cancel();
    assert!(matches!(
        ChatModel::load(&ModelFolder::open(&toy_model("llama")).unwrap(), &cancel),
        Err(Error::Cancelled)
    ));
}

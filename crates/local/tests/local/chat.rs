use playbook_local::{Answered, ChatMessage, ChatModel, Error, Finish, ModelFiles, Prompt, Result, Role, Step, Wanted};
use playbook_testkit::toy_model;
use tokio_util::sync::CancellationToken;

pub fn load(files: &ModelFiles) -> Result<ChatModel> {
    ChatModel::load(files, None, &CancellationToken::new())
}

/// The pieces of the answer, as they were streamed.
pub fn answer(model: &mut ChatModel, prompt: &Prompt) -> Result<(Vec<String>, Answered)> {
    let mut pieces = Vec::new();
    let mut keep_text = |step| {
        if let Step::Text(piece) = step {
            pieces.push(piece);
        }
    };
    let answered = model.answer(prompt, &mut keep_text, &CancellationToken::new())?;
    Ok((pieces, answered))
}

pub fn ask(model: &mut ChatModel, text: &str, max_tokens: usize) -> Result<(Vec<String>, Finish)> {
    answer(model, &Prompt { max_tokens, ..user(text) }).map(|(pieces, answered)| (pieces, answered.finish))
}

pub fn user(text: &str) -> Prompt {
    Prompt { messages: vec![ChatMessage::new(Role::User, text)], max_tokens: 200, ..Prompt::default() }
}

fn choice(text: &str, answers: &[(&str, f32)]) -> Prompt {
    let messages =
        [(Role::System, "Pick one."), (Role::User, "An example"), (Role::Assistant, "one"), (Role::User, text)];
    let wanted = Wanted::OneOf(answers.iter().map(|(answer, weight)| (answer.to_string(), *weight)).collect());
    let messages = messages.map(|(role, text)| ChatMessage::new(role, text));
    Prompt { fixed: messages[..3].into(), messages: messages.into(), wanted, ..user(text) }
}

fn toy(name: &str) -> ChatModel {
    load(&ModelFiles::open(&toy_model(name)).unwrap()).unwrap()
}

#[test]
fn all_architectures_answer_one_question_after_another() {
    for name in ["llama", "qwen3", "smollm3"] {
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
    let mut cancel_at_once = |step| {
        let Step::Text(piece) = step else { return };
        text.push_str(&piece);
        cancel.cancel();
    };
    assert!(matches!(model.answer(&user("count"), &mut cancel_at_once, &cancel), Err(Error::Cancelled)));
    // With the token already cancelled, this one stops while the prompt is read.
    assert!(matches!(model.answer(&user("hello"), &mut cancel_at_once, &cancel), Err(Error::Cancelled)));
    assert_eq!(text, "o");
    assert_eq!(ask(&mut model, "hello", 100).unwrap().0.concat(), "Hello there.");
}

#[test]
fn loading_can_be_cancelled() {
    let cancel = CancellationToken::new();
    cancel.cancel();
    assert!(matches!(
        ChatModel::load(&ModelFiles::open(&toy_model("llama")).unwrap(), None, &cancel),
        Err(Error::Cancelled)
    ));
}

#[test]
fn a_choice_is_one_of_the_answers_by_the_models_liking_and_their_weights() {
    let folder = tempfile::tempdir().unwrap();
    playbook_testkit::parrot(folder.path(), &["\ntea-", "-p"]);
    let mut model = load(&ModelFiles::open(folder.path()).unwrap()).unwrap();
    let mut pick = |answers| answer(&mut model, &choice("which?", answers)).unwrap().0.concat();
    assert_eq!(pick(&[("none", 0.0), ("tea", 0.0), ("tea-cup", 0.0), ("tea-pot", 0.0), ("toast", 0.0)]), "tea-pot");
    assert_eq!(pick(&[("tea-pot", -1000.0), ("none", 0.0)]), "none");
    assert_eq!(pick(&[("only", 0.0)]), "only");
}

#[test]
fn the_fixed_start_of_a_choice_is_read_once_whatever_comes_between() {
    let (states, files) = (tempfile::tempdir().unwrap(), ModelFiles::open(&toy_model("smollm3")).unwrap());
    let start = || ChatModel::load(&files, Some(states.path()), &CancellationToken::new()).unwrap();
    let choose = |model: &mut ChatModel, text| answer(model, &choice(text, &[("a", 0.0), ("b", 0.0)])).unwrap();
    let mut model = start();
    let (picked, cold) = choose(&mut model, "PRIVATE");
    assert_eq!(cold.reused, 0);
    ask(&mut model, "hello", 50).unwrap();
    let warm = choose(&mut model, "another").1;
    assert!(warm.read < 40 && warm.read + warm.reused == cold.read, "{warm:?}");

    let (again, restarted) = choose(&mut start(), "PRIVATE");
    assert!(again == picked && restarted.read < 40, "{restarted:?}");
    // Another request leaves the same file, so it holds nothing of either.
    let kept = || std::fs::read_dir(states.path()).unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>();
    let [file] = &kept()[..] else { panic!("{:?}", kept()) };
    let bytes = std::fs::read(file).unwrap();
    std::fs::write(file, &bytes[..bytes.len() / 2]).unwrap();
    assert_eq!(choose(&mut start(), "another").1.reused, 0);
    assert!(std::fs::read(file).unwrap() == bytes);
}

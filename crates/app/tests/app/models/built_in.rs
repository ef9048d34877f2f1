use std::time::Duration;

use playbook_agent::{Attached, AttachedContent, Message, ModelError, Request, UserMessage};
use playbook_app::Caller::User;
use playbook_app::{App, CancellationToken, ModelChoice, ModelOptions, Provider, SearchModel, TurnRequest};
use playbook_testkit::{HubServer, toy_model};

use super::{ask, model, open_with};
use crate::support::Library;

const DEFAULT: &str = "HuggingFaceTB/SmolLM3-3B";
const SMALL: &str = "HuggingFaceTB/SmolLM2-360M-Instruct";
const GRANITE: &str = "ibm-granite/granite-embedding-small-english-r2";
/// These end a prompt for Qwen3, whose template leaves them out of the history.
const EMPTY_THOUGHT_TOKENS: u64 = 6;
const LOADING: &str = "Loading the model";

fn with_hub(library: &Library, hub: &HubServer, provider: Option<Provider>) -> App {
    let variables = hub.variables(library.folder.path());
    open_with(library, ModelOptions { provider, variables, ..ModelOptions::default() })
}

fn built_in(model: &str) -> Option<ModelChoice> {
    Some(ModelChoice { model: model.into(), ..ModelChoice::new(Provider::BuiltIn) })
}

fn choose_toy(app: &App, name: &str) {
    app.models().save_model(User, built_in(toy_model(name).to_str().unwrap()), None).unwrap();
}

#[tokio::test]
async fn naming_the_provider_fetches_the_default_and_the_search_model_once() {
    let (library, hub) = (Library::new(), HubServer::start(&[(DEFAULT, "smollm3"), (GRANITE, "modernbert")], []));
    library.add("brew-tea", "Brew a pot of tea.", "Steep it.");
    let app = with_hub(&library, &hub, Some(Provider::BuiltIn));
    assert_eq!(ask(&app, "hello").await.unwrap().0, "Hello there.");
    let search = app.routing().search_status(User).unwrap();
    assert_eq!((search.model, search.embedded), (Some(SearchModel::English), 1));

    let asked = hub.requests().len();
    let profile = model(&app).await.unwrap().profile();
    assert_eq!((&*profile.name, profile.context_tokens, hub.requests().len()), (DEFAULT, 1024, asked));
    let offers = app.models().model_settings(User).unwrap().built_in;
    assert!(offers.iter().all(|offer| offer.downloaded == (offer.id == DEFAULT)));
}

#[tokio::test]
async fn the_search_model_is_not_fetched_for_a_user_who_declined_it_and_is_no_condition() {
    let (library, hub) = (Library::new(), HubServer::start(&[(DEFAULT, "smollm3")], []));
    let (app, cancel) = (with_hub(&library, &hub, Some(Provider::BuiltIn)), CancellationToken::new());
    let mut warnings = Vec::new();
    assert!(app.engine().model(None, drop, |warning| warnings.push(warning), &cancel).await.unwrap().is_some());
    assert!(warnings[0].contains("words alone") && warnings[0].contains(GRANITE), "{warnings:?}");

    app.routing().choose_search_model(User, None, drop, cancel.clone()).await.unwrap();
    let asked = hub.requests().len();
    app.engine().model(None, drop, |warning| panic!("{warning}"), &cancel).await.unwrap();
    assert_eq!(hub.requests().len(), asked);
}

#[tokio::test]
async fn a_device_with_little_memory_gets_the_small_model_and_no_download_that_it_cannot_run() {
    let (library, hub) = (Library::new(), HubServer::start(&[(DEFAULT, "smollm3"), (SMALL, "llama")], []));
    let variables = hub.variables(library.folder.path());
    let app = open_with(&library, ModelOptions { variables, memory: Some(3_000_000_000), ..ModelOptions::default() });
    let offers = app.models().model_settings(User).unwrap().built_in;
    assert!(offers.iter().all(|offer| offer.recommended == (offer.id == SMALL) && offer.fits == offer.recommended));

    let error = app.models().download_model(User, DEFAULT, drop, CancellationToken::new()).await.unwrap_err();
    assert!(
        error.code.as_str() == "low-memory" && error.message.contains("3.0 GB") && error.message.contains(SMALL),
        "{error}"
    );
    assert!(hub.requests().is_empty());
    assert_eq!(app.models().download_model(User, "", drop, CancellationToken::new()).await.unwrap(), SMALL);
}

#[tokio::test]
async fn a_mistyped_name_is_refused_and_no_other_model_is_fetched() {
    let (library, hub) = (Library::new(), HubServer::start(&[(SMALL, "llama")], []));
    let app = with_hub(&library, &hub, None);
    let error =
        app.models().download_model(User, "HuggingFaceTB/SmolLM3-3", drop, CancellationToken::new()).await.unwrap_err();
    assert_eq!((error.code.as_str(), hub.weight_requests().len()), ("download-refused", 0));
}

#[tokio::test]
async fn a_saved_choice_is_no_consent_to_another_download() {
    let (library, hub) = (Library::new(), HubServer::start(&[(DEFAULT, "smollm3")], []));
    let app = with_hub(&library, &hub, None);
    assert_eq!(
        app.models().save_model(User, built_in(DEFAULT), None).unwrap_err().code.as_str(),
        "model-not-downloaded"
    );
    app.models().download_model(User, DEFAULT, |_| {}, CancellationToken::new()).await.unwrap();
    app.models().save_model(User, built_in(DEFAULT), None).unwrap();

    std::fs::remove_dir_all(library.folder.path().join("hf")).unwrap();
    let asked = hub.requests().len();
    assert_eq!(ask(&app, "hello").await.unwrap_err().code.as_str(), "model-not-downloaded");
    assert_eq!(hub.requests().len(), asked);
}

#[tokio::test]
async fn a_folders_model_is_loaded_once_until_another_is_chosen() {
    let library = Library::new();
    for (name, question, loads) in [("llama", "hello", true), ("llama", "count", false), ("qwen3", "hello", true)] {
        choose_toy(&library, name);
        assert_eq!(ask(&library, question).await.unwrap().1.contains(&LOADING.into()), loads);
    }
    let error = library.models().save_model(User, built_in(library.folder.path().to_str().unwrap()), None).unwrap_err();
    assert!(error.message.contains("it has no config.json"), "{error}");
}

#[tokio::test]
async fn a_follow_up_reads_only_what_is_new() {
    let library = Library::new();
    library.add("brew-tea", "Brew a pot of tea.", "Boil the water, then steep.");
    let folder = library.folder.path().join("parrot");
    playbook_testkit::parrot(&folder, &["\nno"]);
    library.models().save_model(User, built_in(folder.to_str().unwrap()), None).unwrap();
    let (mut conversation, mut read_before) = (None, 0);
    for text in ["/brew-tea hello", "/brew-tea count", "/brew-tea hello"] {
        let request = TurnRequest::Send { conversation, text: text.into(), attachments: Vec::new(), model: None };
        let turn = library.chat().run_turn(User, request, drop, CancellationToken::new()).await.unwrap();
        assert!(!turn.usage.estimated, "{turn:?}");
        assert!((read_before..turn.usage.input_tokens).contains(&turn.usage.cached_tokens), "{:?}", turn.usage);
        (conversation, read_before) =
            (Some(turn.conversation().unwrap().clone()), turn.usage.input_tokens - EMPTY_THOUGHT_TOKENS);
    }
}

#[tokio::test]
async fn an_idle_model_is_unloaded() {
    let library = Library::new();
    let app = open_with(&library, ModelOptions { keep_loaded: Duration::ZERO, ..ModelOptions::default() });
    choose_toy(&app, "llama");
    let mut loads = 0;
    // A request that comes before the thread has noticed the silence finds the model still there.
    for _ in 0..100 {
        loads += usize::from(ask(&app, "hello").await.unwrap().1.contains(&LOADING.into()));
        if loads == 2 {
            return;
        }
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    panic!("the model was never unloaded");
}

#[tokio::test]
async fn faults_reach_the_agent_as_those_of_any_model() {
    let library = Library::new();
    choose_toy(&library, "llama");
    assert_eq!(ask(&library, &"x".repeat(2000)).await.unwrap_err().code.as_str(), "context-overflow");
    assert_eq!(ask(&library, "sing").await.unwrap_err().code.as_str(), "stream-cut");
}

#[tokio::test]
async fn an_image_is_refused_rather_than_dropped_unseen() {
    let library = Library::new();
    choose_toy(&library, "qwen3");
    let content = AttachedContent::Image { media_type: "image/png".into(), base64: "AAAA".into() };
    let message =
        UserMessage { attachments: vec![Attached { name: "a.png".into(), content }], ..UserMessage::new("hi") };
    let request = Request { messages: vec![Message::User(message)], ..Request::default() };
    let outcome = model(&library).await.unwrap().complete(&request, &mut |_| {}, &CancellationToken::new()).await;
    assert!(matches!(outcome, Err(ModelError::ImagesRefused(_))), "{outcome:?}");
}

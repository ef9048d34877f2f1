use playbook_app::Caller::{Agent, User};
use playbook_app::{CancellationToken, KeyPlace, ModelChoice, Provider};
use playbook_testkit::{Answer, ModelServer};

use super::{authorization, open_with, served_by, variables};
use crate::support::Library;

const KEY: &str = "sk-test-4f9a1c";

#[tokio::test]
async fn going_on_without_a_model_ends_the_welcome() {
    let library = Library::new();
    assert!(!library.models().model_settings(User).unwrap().welcomed);
    library.models().save_model(User, None, None).unwrap();
    assert!(library.reopen().models().model_settings(User).unwrap().welcomed);
    assert!(library.engine().model(None, |_| {}, drop, &CancellationToken::new()).await.unwrap().is_none());
}

#[tokio::test]
async fn without_a_keyring_the_key_is_in_memory_only_and_that_is_said() {
    let (library, server) = (Library::new(), ModelServer::start([]));
    let settings = library.models().save_model(User, Some(served_by(&server)), Some(format!(" {KEY}\n"))).unwrap();
    assert_eq!(settings.key, KeyPlace::Memory);
    assert!(settings.keyring_problem.is_some());
    assert_eq!(authorization(&library, &server).await, Some(format!("Bearer {KEY}")));

    assert!(!library.disk_holds(KEY));
    assert!(!serde_json::to_string(&settings).unwrap().contains(KEY));
    let restarted = library.reopen().models().model_settings(User).unwrap();
    assert_eq!((restarted.choice, restarted.key), (Some(served_by(&server)), KeyPlace::None));
}

#[tokio::test]
async fn a_key_stays_with_its_base_url_until_it_is_removed() {
    let (library, first, second) = (Library::new(), ModelServer::start([]), ModelServer::start([Answer::text("OK")]));
    library.models().save_model(User, Some(served_by(&first)), Some(KEY.into())).unwrap();
    library.models().test_model(User, served_by(&second), None).await.unwrap();
    assert_eq!(second.last_request().headers.get("authorization"), None);

    assert_eq!(library.models().save_model(User, Some(served_by(&second)), None).unwrap().key, KeyPlace::None);
    assert_eq!(authorization(&library, &second).await, None);

    let respelled = ModelChoice { base_url: format!(" {}/v1/", first.url().to_uppercase()), ..served_by(&first) };
    library.models().save_model(User, Some(respelled), None).unwrap();
    assert_eq!(authorization(&library, &first).await, Some(format!("Bearer {KEY}")));

    library.models().save_model(User, Some(served_by(&first)), Some(String::new())).unwrap();
    assert_eq!(authorization(&library, &first).await, None);
}

#[test]
fn a_bad_choice_is_refused_and_the_saved_one_kept() {
    let (library, good) = (Library::new(), served_by(&ModelServer::start([])));
    library.models().save_model(User, Some(good.clone()), None).unwrap();
    let at = |url: &str| ModelChoice { base_url: url.into(), ..good.clone() };
    for (choice, key, code) in [
        (at("localhost:1234/v1"), None, "bad-endpoint"),
        (at("file:///v1"), None, "bad-endpoint"),
        (at(&format!("https://me:{KEY}@models.example/v1")), None, "bad-endpoint"),
        (at(&format!("https://models.example/v1?key={KEY}")), None, "bad-endpoint"),
        (ModelChoice { model: " ".into(), ..good.clone() }, None, "invalid-model"),
        (ModelChoice { context_tokens: Some(0), ..good.clone() }, None, "invalid-model"),
        (good.clone(), Some(format!("{KEY}\r\nx-more: 1")), "invalid-key"),
    ] {
        let error = library.models().save_model(User, Some(choice), key).unwrap_err();
        assert_eq!(error.code.as_str(), code, "{error}");
        assert!(!error.message.contains(KEY));
    }
    assert_eq!(library.models().model_settings(User).unwrap().choice, Some(good));
}

#[tokio::test]
async fn a_choice_can_be_listed_and_tested_before_it_is_saved() {
    let library = Library::new();
    let server = ModelServer::start([Answer::status(401, "bad key"), Answer::text("OK")]);
    assert_eq!(library.models().list_models(User, served_by(&server), None).await.unwrap(), ["scripted"]);
    let test = || library.models().test_model(User, served_by(&server), Some(KEY.into()));
    assert_eq!(test().await.unwrap_err().code.as_str(), "unauthorized");
    assert!(test().await.unwrap().message.starts_with("scripted answered"));
    assert_eq!(server.last_request().headers["authorization"], format!("Bearer {KEY}"));
    assert_eq!(library.models().model_settings(User).unwrap().choice, None);
}

#[tokio::test]
async fn a_running_server_is_found_and_something_else_on_the_port_is_not() {
    let (library, server) = (Library::new(), ModelServer::start([]));
    let listening_on = server.url().replace("http://127.0.0.1", "0.0.0.0");
    let no_api = format!("{}/elsewhere/v1", server.url());
    let app = open_with(&library, variables(&[("OLLAMA_HOST", &listening_on), ("PLAYBOOK_LM_STUDIO_URL", &no_api)]));
    let [found] = &app.models().find_servers(User).await.unwrap()[..] else { panic!("not exactly one server") };
    assert_eq!((found.preset.provider, &found.preset.base_url), (Provider::Ollama, &server.url()));
    assert_eq!(found.models, ["scripted"]);
}

#[test]
fn only_the_user_may_see_or_change_the_model() {
    let library = Library::new();
    assert_eq!(library.models().model_settings(Agent).unwrap_err().code.as_str(), "forbidden");
    assert_eq!(library.models().save_model(Agent, None, None).unwrap_err().code.as_str(), "forbidden");
}

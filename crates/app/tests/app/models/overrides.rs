use playbook_app::Caller::User;
use playbook_app::{KeyPlace, ModelChoice, ModelOptions, Provider};
use playbook_testkit::ModelServer;

use super::{authorization, model, open_with, served_by, variables};
use crate::support::Library;

#[tokio::test]
async fn variables_go_before_the_saved_model_and_change_nothing() {
    let (library, saved, other) = (Library::new(), ModelServer::start([]), ModelServer::start([]));
    let choice = ModelChoice { calls_tools: false, ..served_by(&saved) };
    library.models().save_model(User, Some(choice.clone()), None).unwrap();

    let url = served_by(&other).base_url;
    let pairs = [("PLAYBOOK_BASE_URL", &*url), ("PLAYBOOK_MODEL", "large"), ("PLAYBOOK_API_KEY", "from-env")];
    let app = open_with(&library, variables(&pairs));
    let settings = app.models().model_settings(User).unwrap();
    assert_eq!((settings.overridden, settings.key), (true, KeyPlace::Environment));
    assert_eq!(authorization(&app, &other).await.as_deref(), Some("Bearer from-env"));
    assert_eq!(other.last_request().body["model"], "large");
    assert_eq!(model(&app).await.unwrap().profile().tooling, playbook_agent::Tooling::All);
    assert_eq!(library.models().model_settings(User).unwrap().choice, Some(choice));
}

#[tokio::test]
async fn a_saved_key_does_not_follow_an_overridden_url() {
    let (library, saved, other) = (Library::new(), ModelServer::start([]), ModelServer::start([]));
    let app = open_with(&library, variables(&[("PLAYBOOK_BASE_URL", &served_by(&other).base_url)]));
    app.models().save_model(User, Some(served_by(&saved)), Some("saved-key".into())).unwrap();
    assert_eq!(authorization(&app, &other).await, None);
}

#[tokio::test]
async fn the_environments_key_does_not_follow_a_new_choice() {
    let (library, first, second) = (Library::new(), ModelServer::start([]), ModelServer::start([]));
    library.models().save_model(User, Some(served_by(&first)), None).unwrap();
    let app = open_with(&library, variables(&[("PLAYBOOK_API_KEY", "from-env")]));
    app.models().save_model(User, Some(served_by(&second)), None).unwrap();
    assert_eq!(authorization(&app, &second).await, None);
    app.models().save_model(User, Some(served_by(&first)), None).unwrap();
    assert_eq!(authorization(&app, &first).await.as_deref(), Some("Bearer from-env"));
}

#[tokio::test]
async fn the_flag_sets_aside_variables_that_describe_another_provider() {
    let (library, ollama) = (Library::new(), ModelServer::start([]));
    let pairs = [
        ("PLAYBOOK_PROVIDER", "anthropic"),
        ("PLAYBOOK_MODEL", "large"),
        ("PLAYBOOK_API_KEY", "for-anthropic"),
        ("OLLAMA_HOST", &ollama.url()),
    ];
    let app = open_with(&library, ModelOptions { provider: Some(Provider::Ollama), ..variables(&pairs) });
    assert_eq!(authorization(&app, &ollama).await, None);
    // The server's only model needs no naming.
    assert_eq!(ollama.last_request().body["model"], "scripted");
}

#[tokio::test]
async fn a_variable_that_makes_no_sense_is_named() {
    let library = Library::new();
    for (name, value) in [("PLAYBOOK_PROVIDER", "claude"), ("PLAYBOOK_MODEL", "large")] {
        let error = model(&open_with(&library, variables(&[(name, value)]))).await.err().unwrap();
        assert!(error.message.contains(name), "{error}");
    }
}

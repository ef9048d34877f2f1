mod built_in;
mod overrides;
mod settings;
mod small_model;

use std::sync::Arc;

use playbook_agent::{Delta, Message, Model, Request, UserMessage};
use playbook_app::{App, CancellationToken, ModelChoice, ModelOptions, Options, Provider, Result};
use playbook_testkit::ModelServer;

use crate::support::Library;

/// The library as a process with these options would open it. Its Hugging Face cache is its own, and empty.
fn open_with(library: &Library, mut models: ModelOptions) -> App {
    models.variables.insert("HF_HOME".into(), library.folder.path().join("hf").display().to_string());
    App::open(Options { models, ..Options::at(library.home()) }).unwrap()
}

fn variables(pairs: &[(&str, &str)]) -> ModelOptions {
    let variables = pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    ModelOptions { variables, ..ModelOptions::default() }
}

fn served_by(server: &ModelServer) -> ModelChoice {
    ModelChoice {
        base_url: format!("{}/v1", server.url()),
        model: "scripted".into(),
        ..ModelChoice::new(Provider::OpenAi)
    }
}

async fn model(app: &App) -> Result<Arc<dyn Model>> {
    Ok(app.engine().model(None, |_| {}, drop, &CancellationToken::new()).await?.expect("no model is set up"))
}

/// The answer of the app's model, and the notices that came with it.
async fn ask(app: &App, text: &str) -> Result<(String, Vec<String>)> {
    let request =
        Request { messages: vec![Message::User(UserMessage::new(text))], max_tokens: 200, ..Request::default() };
    let mut notices = Vec::new();
    let mut sink = |delta| {
        if let Delta::Notice(notice) = delta {
            notices.push(notice);
        }
    };
    let reply = model(app).await?.complete(&request, &mut sink, &CancellationToken::new()).await?;
    Ok((reply.text, notices))
}

/// The credential that the app's model sends to `server`.
async fn authorization(app: &App, server: &ModelServer) -> Option<String> {
    server.script([playbook_testkit::Answer::text("OK")]);
    ask(app, "hello").await.unwrap();
    server.last_request().headers.remove("authorization")
}

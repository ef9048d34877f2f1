//! Turns and conversations, against a scripted model server.

mod added;
mod answer_tests;
mod attachments;
mod caps;
mod cards;
mod cards_meanwhile;
mod choosing;
mod compare;
mod conversations;
mod faults;
#[cfg(unix)]
mod gate;
mod improve;
mod kept_tests;
mod listing;
mod needs;
mod overrides;
mod own_model;
mod playbooks;
mod regenerate;
#[cfg(unix)]
mod trace;
mod transcript;
mod why;

use std::ops::Deref;
use std::sync::Mutex;

use playbook_app::Caller::User;
use playbook_app::{
    App, CancellationToken, How, ModelChoice, Provider, Result, Turn, TurnEvent, TurnRequest, TurnStatus,
};
use playbook_testkit::{Answer, ModelServer};
use serde_json::json;

use crate::support::Library;

/// A library with two playbooks, and a scripted model that calls tools.
struct Chat {
    library: Library,
    server: ModelServer,
    events: Mutex<Vec<TurnEvent>>,
}

impl Deref for Chat {
    type Target = Library;

    fn deref(&self) -> &Library {
        &self.library
    }
}

impl Chat {
    fn new(script: impl IntoIterator<Item = Answer>) -> Self {
        let chat = Self { library: Library::new(), server: ModelServer::start(script), events: Mutex::default() };
        chat.add("brew-tea", "Brew a pot of tea. Use when asked for tea.", "TEA BODY for $ARGUMENTS");
        chat.add("make-toast", "Make toast with butter.", "TOAST BODY");
        chat.use_model(true);
        chat
    }

    fn use_model(&self, calls_tools: bool) {
        let base_url = format!("{}/v1", self.server.url());
        let choice = ModelChoice {
            provider: Provider::OpenAi,
            base_url,
            model: "scripted".into(),
            calls_tools,
            context_tokens: None,
        };
        self.models().save_model(User, Some(choice), None).unwrap();
    }

    fn add_with(&self, name: &str, flag: &str, body: &str) {
        self.add_text(name, &format!("---\nname: {name}\ndescription: All about {name}\n{flag}\n---\n\n{body}"));
    }

    fn rewrite(&self, name: &str, body: &str) {
        let mut draft = self.draft(name);
        draft.body = body.into();
        self.save(&draft);
    }

    fn purge(&self, name: &str) {
        let id = self.get(name).id;
        self.library().trash_playbook(User, &id).unwrap();
        self.upkeep().purge_playbooks(User, &[id]).unwrap();
    }

    async fn run(&self, request: TurnRequest) -> Result<Turn> {
        self.events.lock().unwrap().clear();
        self.chat()
            .run_turn(User, request, |event| self.events.lock().unwrap().push(event), CancellationToken::new())
            .await
    }

    async fn send(&self, text: &str) -> Turn {
        self.run(new(text)).await.unwrap()
    }

    async fn reply(&self, to: &Turn, text: &str) -> Turn {
        self.run(after(to, text)).await.unwrap()
    }

    async fn regenerate(&self, turn: &Turn) -> Turn {
        self.run(TurnRequest::Regenerate { turn: turn.id.clone() }).await.unwrap()
    }

    /// The conversation of `turn`, as the next start would find it.
    fn stored(&self, turn: &Turn) -> Vec<Turn> {
        self.reopen().chat().list_turns(User, turn.conversation().unwrap()).unwrap()
    }

    fn titles(&self, query: &str) -> Vec<String> {
        self.chat()
            .list_conversations(User, query)
            .unwrap()
            .into_iter()
            .map(|conversation| conversation.title)
            .collect()
    }

    /// Those of the last turn.
    fn warnings(&self) -> String {
        let events = self.events.lock().unwrap();
        let warnings = events.iter().filter_map(|event| match event {
            TurnEvent::Warning { message } => Some(message.as_str()),
            _ => None,
        });
        warnings.collect::<Vec<_>>().join("\n")
    }
}

fn new(text: &str) -> TurnRequest {
    TurnRequest::Send { conversation: None, text: text.into(), attachments: Vec::new(), model: None }
}

fn after(turn: &Turn, text: &str) -> TurnRequest {
    TurnRequest::Send {
        conversation: Some(turn.conversation().unwrap().clone()),
        text: text.into(),
        attachments: Vec::new(),
        model: None,
    }
}

fn load(name: &str) -> Answer {
    Answer::call("load_playbook", json!({"name": name}))
}

fn ok(times: usize) -> Vec<Answer> {
    vec![Answer::text("OK"); times]
}

fn chips(turn: &Turn) -> Vec<(&str, How)> {
    turn.playbooks.iter().map(|used| (used.name.as_str(), used.how)).collect()
}

fn ending(turn: &Turn) -> (TurnStatus, Option<&str>) {
    (turn.status, turn.error.as_ref().map(|error| error.code.as_str()))
}

/// Runs a turn, and calls `act` when the first text of its answer arrives.
async fn midway(app: &App, request: TurnRequest, act: impl Fn(&Turn, &CancellationToken) + Send + Sync) -> Turn {
    let (started, cancel) = (Mutex::new(None), CancellationToken::new());
    let on_event = |event| match event {
        TurnEvent::Started { turn } => *started.lock().unwrap() = Some(*turn),
        TurnEvent::Text { .. } => started.lock().unwrap().take().iter().for_each(|turn| act(turn, &cancel)),
        _ => {}
    };
    app.chat().run_turn(User, request, on_event, cancel.clone()).await.unwrap()
}

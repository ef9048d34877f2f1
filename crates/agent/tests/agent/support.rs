use std::sync::{Arc, Mutex};

use playbook_agent::{
    Applied, Budget, Caps, Endpoint, Entry, Event, Library, Meter, ModelError, PastTurn, PlaybookText, Profile,
    Protocol, Spent, Tool, ToolError, Tooling, Turn, connect,
};
use playbook_testkit::{Answer, ModelServer};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::overseer::Overseer;

pub const PROTOCOLS: [Protocol; 4] = [Protocol::OpenAi, Protocol::Responses, Protocol::Anthropic, Protocol::Ollama];
pub const KEY: &str = "sk-test-0123456789";

pub fn load(name: &str) -> Answer {
    Answer::call("load_playbook", json!({"name": name}))
}

pub fn applied(name: &str, text: &str) -> Applied {
    let playbook = PlaybookText { name: name.to_owned(), text: text.to_owned(), files: Vec::new() };
    Applied { playbook, arguments: String::new(), commands: Vec::new() }
}

pub fn past(input: &str, answer: &str) -> PastTurn {
    PastTurn { input: input.to_owned(), answer: answer.to_owned(), ..PastTurn::default() }
}

/// A library in memory, ranked by the words that a description shares with the query.
#[derive(Clone, Default)]
pub struct Shelf {
    request: String,
    entries: Vec<Entry>,
    bodies: Vec<String>,
}

impl Shelf {
    pub fn add(&mut self, name: &str, description: &str, body: &str) {
        self.entries.push(Entry { name: name.to_owned(), description: description.to_owned() });
        self.bodies.push(body.to_owned());
    }
}

impl Library for Shelf {
    fn entries(&self) -> Box<dyn Iterator<Item = Entry> + '_> {
        let mut by_name = self.entries.clone();
        by_name.sort_by(|a, b| a.name.cmp(&b.name));
        Box::new(by_name.into_iter())
    }

    fn shortlist(&self) -> Result<Vec<Entry>, ToolError> {
        self.search(&self.request, usize::MAX)
    }

    fn search(&self, query: &str, limit: usize) -> Result<Vec<Entry>, ToolError> {
        let shared = |entry: &Entry| query.split(' ').filter(|word| entry.description.contains(word)).count();
        let mut found: Vec<_> = self.entries.iter().filter(|entry| shared(entry) > 0).collect();
        found.sort_by_key(|entry| std::cmp::Reverse(shared(entry)));
        Ok(found.into_iter().take(limit).cloned().collect())
    }

    fn load(&self, name: &str, _: Option<&str>) -> Result<Applied, ToolError> {
        let index = self.entries.iter().position(|entry| entry.name == name);
        index.map(|index| applied(name, &self.bodies[index])).ok_or_else(|| ToolError(format!("No playbook {name}.")))
    }

    fn read(&self, name: &str, _: &str) -> Result<String, ToolError> {
        Ok(self.load(name, None)?.playbook.text)
    }
}

/// One turn's setting: a server, and a library with `tea` and `toast`.
pub struct Scene {
    pub server: ModelServer,
    pub endpoint: Endpoint,
    pub model: &'static str,
    pub shelf: Shelf,
    pub history: Vec<PastTurn>,
    pub given: Vec<Applied>,
    pub context_tokens: u32,
    pub tooling: Tooling,
    pub stop_at_first_event: bool,
    pub tools: Vec<Arc<dyn Tool>>,
    pub overseer: Overseer,
    pub caps: Caps,
}

pub struct Ran {
    pub outcome: Result<(), ModelError>,
    pub answer: String,
    pub reasoning: String,
    pub notices: Vec<String>,
    pub warnings: Vec<String>,
    pub used: Vec<String>,
    pub spent: Spent,
}

impl Ran {
    pub fn error(&self) -> &ModelError {
        self.outcome.as_ref().expect_err("the turn should have failed")
    }
}

impl Scene {
    pub fn new(protocol: Protocol, script: impl IntoIterator<Item = Answer>) -> Self {
        let server = ModelServer::start(script);
        let base_url =
            server.url() + if matches!(protocol, Protocol::OpenAi | Protocol::Responses) { "/v1" } else { "" };
        let mut shelf = Shelf::default();
        shelf.add("toast", "Make toast", "TOAST BODY");
        shelf.add("tea", "Brew tea", "TEA BODY");
        Self {
            server,
            endpoint: Endpoint { protocol, base_url, api_key: Some(KEY.to_owned()) },
            model: "scripted",
            shelf,
            history: Vec::new(),
            given: Vec::new(),
            context_tokens: 8192,
            tooling: Tooling::All,
            stop_at_first_event: false,
            tools: Vec::new(),
            overseer: Overseer::default(),
            caps: Caps { tool_calls: 10, seconds: 3600, meter: Meter::Free, past_day_cap: false, output_chars: 12_000 },
        }
    }

    pub fn openai(script: impl IntoIterator<Item = Answer>) -> Self {
        Self::new(Protocol::OpenAi, script)
    }

    pub async fn ask(&self, input: &str) -> Ran {
        let (context_tokens, tooling) = (self.context_tokens, self.tooling);
        let profile = Profile { name: self.model.into(), context_tokens, reply_tokens: None, thinks: None, tooling };
        let model = connect(self.endpoint.clone(), profile).unwrap();
        let budget = Budget::new(self.caps);
        let turn = Turn {
            attachments: &[],
            reminder: None,
            model: &*model,
            library: &Shelf { request: input.to_owned(), ..self.shelf.clone() },
            history: &self.history,
            input,
            playbooks: &self.given,
            tooling: self.tooling,
            only_call: false,
            today: "TODAY",
            tools: &self.tools,
            guidance: "",
            doubts: &[],
            supervisor: &self.overseer,
            budget: &budget,
        };
        let cancel = CancellationToken::new();
        let events = Mutex::new(Vec::new());
        let on_event = |event| {
            if self.stop_at_first_event && !matches!(event, Event::Listed(_)) {
                cancel.cancel();
            }
            events.lock().unwrap().push(event);
        };
        let outcome = turn.run(&on_event, &cancel).await;
        let (mut answer, mut notices, mut warnings, mut used) = (String::new(), Vec::new(), Vec::new(), Vec::new());
        let mut reasoning = String::new();
        for event in events.into_inner().unwrap() {
            match event {
                Event::Text(text) => answer.push_str(&text),
                Event::Retracted { answer: rest } => answer = rest,
                Event::Thought(text) => reasoning.push_str(&text),
                Event::Notice(notice) => notices.push(notice),
                Event::Warning(warning) => warnings.push(warning),
                Event::Used { name, .. } => used.push(name),
                Event::Listed(_) | Event::Spent(_) | Event::Reasoned(_) => {}
            }
        }
        Ran { outcome, answer, reasoning, notices, warnings, used, spent: budget.spent() }
    }
}

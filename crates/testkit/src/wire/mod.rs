//! Each protocol as its services speak it: what they refuse, and how they stream a reply. Text comes a word at a
//! time, and arguments in two halves.

mod anthropic;
mod chat;
mod ollama;
mod responses;
mod schemas;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::{Value, json};

use crate::answer::{Ending, Reply};
use crate::{Answer, Request, Service};

/// A refusal is the answer that the service would give.
type Verdict = Result<(), Box<Answer>>;

/// The reasoning that came with each call that the server has made, by the model and the call's id.
pub(crate) type Issued = HashMap<(String, String), Value>;

#[derive(Clone, Copy)]
pub(crate) enum Protocol {
    Chat,
    Responses,
    Anthropic,
    Ollama,
}

pub(crate) struct Exchange<'a> {
    pub request: &'a Request,
    /// `None` for a server that is only compatible.
    pub service: Option<Service>,
    /// How many requests came before.
    pub serial: usize,
    pub issued: &'a mut Issued,
}

impl Protocol {
    pub(crate) fn of(path: &str) -> Option<Self> {
        let is_openais =
            |end| ["/v1", "/openai/v1", "/api/v1", "/v1beta/openai"].contains(&path.strip_suffix(end).unwrap_or(""));
        match path {
            "/v1/messages" => Some(Self::Anthropic),
            "/api/chat" => Some(Self::Ollama),
            _ if is_openais("/chat/completions") => Some(Self::Chat),
            _ => is_openais("/responses").then_some(Self::Responses),
        }
    }

    pub(crate) fn check(self, exchange: &Exchange) -> Verdict {
        match self {
            Self::Chat => chat::check(exchange),
            Self::Responses => responses::check(exchange),
            Self::Anthropic => anthropic::check(exchange),
            Self::Ollama => ollama::check(exchange),
        }
    }

    /// The content type and the body.
    pub(crate) fn stream(self, exchange: &mut Exchange, reply: &Reply, ending: Ending) -> (&'static str, String) {
        match self {
            Self::Chat => ("text/event-stream", chat::stream(exchange, reply, ending)),
            Self::Responses => ("text/event-stream", named_events(&responses::events(exchange, reply, ending))),
            Self::Anthropic => ("text/event-stream", named_events(&anthropic::events(exchange, reply, ending))),
            Self::Ollama => ("application/x-ndjson", ollama::stream(reply, ending)),
        }
    }
}

impl Exchange<'_> {
    fn model(&self) -> &str {
        self.request.body["model"].as_str().unwrap_or_default()
    }

    /// A service's ids are unique. Many other servers repeat theirs.
    fn call_id(&self, index: usize) -> String {
        if self.service.is_some() { format!("id{:04}{index:03}", self.serial) } else { format!("id{index}") }
    }

    /// What only this model can have made of `content`.
    fn seal(&self, content: &str) -> String {
        digest(&format!("{} {content}", self.model()))
    }

    /// Remembers the reasoning behind the reply's first call.
    fn issue(&mut self, reply: &Reply, reasoning: Value) {
        if !reply.calls.is_empty() {
            self.issued.insert((self.model().to_owned(), self.call_id(0)), reasoning);
        }
    }

    fn issued_with(&self, call: &Value) -> Option<&Value> {
        self.issued.get(&(self.model().to_owned(), call.as_str()?.to_owned()))
    }

    fn check_limit(&self, field: &str) -> Verdict {
        let most = if self.model().contains("4o") { 16_384 } else { 128_000 };
        let asked = self.request.body[field].as_u64().unwrap_or(0);
        require(asked <= most, || format!("{field} is too large: {asked}. This model supports at most {most} tokens."))
    }
}

fn require(holds: bool, message: impl FnOnce() -> String) -> Verdict {
    let refusal = || Answer::error(400, json!({"type": "invalid_request_error", "message": message()}));
    if holds { Ok(()) } else { Err(refusal().into()) }
}

/// Every call needs its result, and every result its call.
fn check_pairs(calls: Vec<&Value>, results: Vec<&Value>) -> Verdict {
    let is_unique = calls.iter().enumerate().all(|(at, id)| !calls[..at].contains(id));
    require(calls == results && is_unique, || format!("The calls {calls:?} do not pair with the results {results:?}."))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn digest(text: &str) -> String {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(' ')
}

fn halves(text: &str) -> [&str; 2] {
    text.split_at(text.floor_char_boundary(text.len() / 2)).into()
}

/// The reason for stopping, in a protocol's own three words. `None` if the reply has no proper end.
fn reason<'a>(ending: Ending, reply: &Reply, [done, called, length]: [&'a str; 3]) -> Option<&'a str> {
    match ending {
        Ending::Whole if reply.calls.is_empty() => Some(done),
        Ending::Whole => Some(called),
        Ending::Length => Some(length),
        _ => None,
    }
}

fn named_events(events: &[Value]) -> String {
    events.iter().map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap_or(""))).collect()
}

//! Puts a reply together from the pieces of a stream.

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::{Delta, Finish, ModelError, Reply, Tokens, ToolCall};

/// Many times what a request's own limit on tokens allows, for a server that ignores that.
const MOST_BYTES: usize = 2 << 20;
const MOST_CALLS: usize = 1000;

pub(super) struct Assembly<'a> {
    sink: &'a mut (dyn FnMut(Delta) + Send),
    text: String,
    calls: Vec<(Option<u64>, ToolCall)>,
    finish: Option<Finish>,
    tokens: Tokens,
    thinking: bool,
    /// Of its text, its reasoning and its calls so far.
    bytes: usize,
    /// The server has said that nothing more will come.
    pub closed: bool,
}

/// A piece of a tool call. Servers differ in which parts they send, and how often.
pub(super) struct CallPiece<'a> {
    pub index: Option<u64>,
    pub id: &'a Value,
    pub name: &'a Value,
    /// A fragment of JSON text, or the whole object.
    pub arguments: &'a Value,
    pub extra: &'a Value,
}

impl<'a> Assembly<'a> {
    pub(super) fn new(sink: &'a mut (dyn FnMut(Delta) + Send)) -> Self {
        Self {
            sink,
            text: String::new(),
            calls: Vec::new(),
            finish: None,
            tokens: Tokens::default(),
            thinking: false,
            bytes: 0,
            closed: false,
        }
    }

    pub(super) fn text(&mut self, text: &Value) {
        self.bytes += filled(text).map_or(0, str::len);
        if let Some(text) = filled(text).filter(|_| self.bytes <= MOST_BYTES) {
            self.text.push_str(text);
            (self.sink)(Delta::Text(text.to_owned()));
        }
    }

    /// Reasoning is not shown, but it explains the wait.
    pub(super) fn thought(&mut self, text: &Value) {
        self.bytes += filled(text).map_or(0, str::len);
        if filled(text).is_some() && !std::mem::replace(&mut self.thinking, true) {
            (self.sink)(Delta::Notice("Thinking".to_owned()));
        }
    }

    pub(super) fn call(&mut self, piece: CallPiece) {
        let (id, name) = (filled(piece.id), filled(piece.name));
        let arguments = match piece.arguments {
            Value::Null => String::new(),
            Value::String(fragment) => fragment.clone(),
            whole => whole.to_string(),
        };
        let extra = if piece.extra.is_null() { 0 } else { piece.extra.to_string().len() };
        self.bytes += arguments.len() + name.map_or(0, str::len) + id.map_or(0, str::len) + extra;
        if self.require_room().is_err() {
            return;
        }
        let at = self.continued(piece.index, id, name, &arguments).unwrap_or_else(|| {
            self.calls.push((piece.index, ToolCall::default()));
            self.calls.len() - 1
        });
        let call = &mut self.calls[at].1;
        if call.id.is_empty() {
            call.id = id.unwrap_or_default().to_owned();
        }
        if let Some(name) = name.filter(|name| *name != call.name) {
            call.name.push_str(name);
        }
        // Some servers open with `{}`, and some repeat the whole call at the end.
        if call.arguments == "{}" && !arguments.trim().is_empty() {
            call.arguments = arguments;
        } else if !(call.arguments == arguments && is_json(&arguments)) {
            call.arguments.push_str(&arguments);
        }
        if !piece.extra.is_null() {
            call.extra = Some(piece.extra.clone());
        }
    }

    /// The call that a piece belongs to, unless it starts a new one.
    fn continued(&self, index: Option<u64>, id: Option<&str>, name: Option<&str>, arguments: &str) -> Option<usize> {
        let in_slot = |slot: &Option<u64>| index.is_none() || slot.is_none() || *slot == index;
        let same_id = self.calls.iter().rposition(|(slot, call)| in_slot(slot) && Some(call.id.as_str()) == id);
        let at = same_id.or_else(|| self.calls.iter().rposition(|(slot, _)| in_slot(slot)))?;
        let call = &self.calls[at].1;
        let Some(name) = name else { return Some(at) };
        let other_id = id.is_some_and(|id| !call.id.is_empty() && call.id != id);
        let identified = index.is_some() || same_id.is_some();
        let repeat = name == call.name
            && (arguments == call.arguments || call.arguments == "{}" || (arguments.is_empty() && identified));
        (!other_id && (repeat || !is_json(&call.arguments))).then_some(at)
    }

    /// Whether tools run depends on the calls alone, since servers end them with any reason.
    pub(super) fn finish(&mut self, reason: &Value) {
        self.finish = match filled(reason) {
            None => return,
            Some("length" | "max_tokens" | "model_context_window_exceeded") => Some(Finish::Length),
            Some("content_filter" | "refusal") => Some(Finish::Filtered),
            Some(_) => Some(Finish::Complete),
        };
    }

    /// Takes a running total, if `value` is one.
    pub(super) fn count(&mut self, which: fn(&mut Tokens) -> &mut u32, value: &Value) {
        if let Some(count) = value.as_u64().and_then(|count| u32::try_from(count).ok()) {
            *which(&mut self.tokens) = count;
        }
    }

    pub(super) fn close(&mut self) {
        self.finish.get_or_insert_default();
        self.closed = true;
    }

    pub(super) fn require_room(&self) -> Result<(), ModelError> {
        if self.bytes > MOST_BYTES {
            Err(ModelError::TooLong("2 MiB"))
        } else if self.calls.len() > MOST_CALLS {
            Err(ModelError::TooLong("1,000 tool calls"))
        } else {
            Ok(())
        }
    }

    pub(super) fn finished(&self) -> bool {
        self.finish.is_some()
    }

    pub(super) fn has_text(&self) -> bool {
        !self.text.is_empty()
    }

    /// Once there is part of an answer, any fault is a cut: the part is kept, and marked.
    pub(super) fn broken(&self, error: ModelError) -> ModelError {
        match error {
            error if !self.has_text() => error,
            ModelError::Malformed(_) => ModelError::Cut("the rest of the stream could not be read".to_owned()),
            ModelError::Server { detail, .. }
            | ModelError::RateLimited { detail, .. }
            | ModelError::Rejected { detail, .. }
            | ModelError::ContextOverflow(detail) => ModelError::Cut(format!("the server failed ({detail})")),
            error => error,
        }
    }

    pub(super) fn into_reply(self) -> Result<Reply, ModelError> {
        let finish = self.finish.ok_or_else(|| ModelError::Cut("the stream ended early".to_owned()))?;
        let calls = self.calls.into_iter().map(|(_, call)| call).filter(|call| !call.name.is_empty()).collect();
        // Some servers send zeros for counts that they do not keep.
        let tokens = Some(self.tokens).filter(|tokens| tokens.output > 0);
        Ok(Reply { text: self.text, calls, finish, tokens })
    }
}

fn filled(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
        && text.trim_end().ends_with('}')
        && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

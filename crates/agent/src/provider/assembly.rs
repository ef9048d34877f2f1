//! Puts a reply together from the pieces of a stream.

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::reasoning::{Form, Part};
use crate::{Delta, Finish, ModelError, Reasoning, Reply, Tokens, ToolCall};

/// Many times what a request's own limit on tokens allows, for a server that ignores that.
const MOST_BYTES: usize = 2 << 20;
const MOST_CALLS: usize = 1000;

type MakeForm = fn(String) -> Form;

pub(super) struct Assembly<'a> {
    sink: &'a mut (dyn FnMut(Delta) + Send),
    text: String,
    calls: Vec<(Option<u64>, ToolCall)>,
    /// Unless it is a failure.
    finish: Option<Result<Finish, String>>,
    tokens: Tokens,
    /// The order of its texts, calls and sealed reasoning.
    parts: Vec<Part>,
    /// Reasoning that goes back as text, and in which form.
    returned: Option<(MakeForm, String)>,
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
            parts: Vec::new(),
            returned: None,
            bytes: 0,
            closed: false,
        }
    }

    pub(super) fn text(&mut self, text: &Value) {
        self.bytes += filled(text).map_or(0, str::len);
        if let Some(text) = filled(text).filter(|_| self.bytes <= MOST_BYTES) {
            self.text.push_str(text);
            match self.parts.last_mut() {
                Some(Part::Text { bytes, .. }) => *bytes += text.len(),
                _ => self.parts.push(Part::Text { bytes: text.len(), phase: None }),
            }
            (self.sink)(Delta::Text(text.to_owned()));
        }
    }

    /// For a protocol whose reply may have several messages.
    pub(super) fn begin_text(&mut self, phase: &Value) {
        self.bytes += size_of::<Part>();
        self.parts.push(Part::Text { bytes: 0, phase: None });
        self.set_phase(phase);
    }

    pub(super) fn set_phase(&mut self, said: &Value) {
        if let (Some(Part::Text { phase, .. }), Some(said)) = (self.parts.last_mut(), filled(said)) {
            *phase = Some(said.to_owned());
        }
    }

    /// Reasoning for people to read.
    pub(super) fn thought(&mut self, text: &Value) {
        self.bytes += filled(text).map_or(0, str::len);
        if let Some(text) = filled(text).filter(|_| self.bytes <= MOST_BYTES) {
            (self.sink)(Delta::Thought(text.to_owned()));
        }
    }

    /// The same, where the server wants it back. It may want even an empty one.
    pub(super) fn returned_thought(&mut self, form: MakeForm, text: &Value) {
        self.thought(text);
        if let Some(text) = text.as_str() {
            self.returned.get_or_insert((form, String::new())).1.push_str(text);
        }
    }

    pub(super) fn seal(&mut self, sealed: Value) {
        self.bytes += sealed.to_string().len();
        self.parts.push(Part::Sealed(sealed));
    }

    pub(super) fn last_sealed(&mut self) -> Option<&mut Value> {
        if let Part::Sealed(sealed) = self.parts.last_mut()? { Some(sealed) } else { None }
    }

    pub(super) fn extend_sealed(&mut self, field: &str, more: &Value) {
        let Some(more) = filled(more) else { return };
        self.bytes += more.len();
        match self.last_sealed().map(|sealed| &mut sealed[field]) {
            Some(Value::String(text)) => text.push_str(more),
            Some(other) => *other = more.into(),
            None => {}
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
            self.parts.push(Part::Call);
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
        let Some(reason) = filled(reason).filter(|_| self.failure().is_none()) else { return };
        let has = |words: &[&str]| words.iter().any(|word| reason.to_lowercase().contains(word));
        self.finish = Some(match () {
            () if has(&["error", "abort", "malformed", "insufficient", "fail"]) => Err(reason.to_owned()),
            () if has(&["length", "max_tokens", "max_output_tokens", "context_window"]) => Ok(Finish::Length),
            () if has(&["content_filter", "refusal", "safety", "recitation", "prohibited"]) => Ok(Finish::Filtered),
            () => Ok(Finish::Complete),
        });
    }

    /// Takes a running total, if `value` is one.
    pub(super) fn count(&mut self, which: fn(&mut Tokens) -> &mut u32, value: &Value) {
        if let Some(count) = value.as_u64().and_then(|count| u32::try_from(count).ok()) {
            *which(&mut self.tokens) = count;
        }
    }

    /// For a count that includes what was read from a cache or written to one.
    pub(super) fn count_prompt(&mut self, total: &Value, details: &Value) {
        if total.is_u64() {
            self.count(|tokens| &mut tokens.input, total);
            self.count(|tokens| &mut tokens.cache_read, &details["cached_tokens"]);
            self.count(|tokens| &mut tokens.cache_write, &details["cache_write_tokens"]);
            let Tokens { input, cache_read, cache_write, .. } = &mut self.tokens;
            *input = input.saturating_sub(*cache_read).saturating_sub(*cache_write);
        }
    }

    pub(super) fn close(&mut self) {
        self.finish.get_or_insert(Ok(Finish::Complete));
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

    /// The reason that the server gave for a reply that failed midway.
    pub(super) fn failure(&self) -> Option<&str> {
        self.finish.as_ref()?.as_ref().err().map(String::as_str)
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

    /// `source` and `lasts` are those of its [`Reasoning`].
    pub(super) fn into_reply(self, source: String, lasts: bool) -> Result<Reply, ModelError> {
        let finish =
            self.finish.and_then(Result::ok).ok_or_else(|| ModelError::Cut("the stream ended early".to_owned()))?;
        let calls: Vec<_> = self.calls.into_iter().map(|(_, call)| call).filter(|call| !call.name.is_empty()).collect();
        let is_wanted_back = |part: &Part| matches!(part, Part::Sealed(_) | Part::Text { phase: Some(_), .. });
        let reasoning = if self.parts.iter().any(is_wanted_back) {
            let call_id = calls.first().map(|call| call.id.clone()).filter(|id| !id.is_empty());
            Some(Reasoning { source, form: Form::Parts(self.parts), call_id, lasts })
        } else {
            self.returned.map(|(form, text)| Reasoning { source, form: form(text), call_id: None, lasts })
        };
        // Some servers send zeros for counts that they do not keep.
        let tokens = Some(self.tokens).filter(|tokens| tokens.output > 0);
        Ok(Reply { text: self.text, calls, reasoning, finish, tokens })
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

//! What the turn loop asks of a model, whatever runs it.

use async_trait::async_trait;
use serde_json::{Map, Value};
use tokio_util::sync::CancellationToken;

use crate::{Attached, ModelError, Reasoning, prompt};

/// A chat model: a provider's API, or one that runs in this process.
#[async_trait]
pub trait Model: Send + Sync {
    fn profile(&self) -> Profile;

    /// Streams one reply into `sink`, and returns the whole of it.
    ///
    /// After an error, the text that reached `sink` is the partial answer. A cancelled call
    /// returns [`ModelError::Cancelled`].
    async fn complete(
        &self,
        request: &Request,
        sink: &mut (dyn FnMut(Delta) + Send),
        cancel: &CancellationToken,
    ) -> Result<Reply, ModelError>;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Profile {
    pub name: String,
    /// The window that the prompt and the reply share.
    pub context_tokens: u32,
    /// The most that it can write in one reply, reasoning included, if that is known.
    pub reply_tokens: Option<u32>,
    /// Whether it reasons without being asked to, if that is known.
    pub thinks: Option<bool>,
    pub tooling: Tooling,
}

/// What a model can do with tools.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tooling {
    /// It gets the listing and every tool, and loads playbooks itself.
    All,
    /// It is too small for that. Its playbook is [chosen](crate::Question) beforehand and arrives in
    /// [`UserMessage::playbooks`], it gets only the tools that the request needs, and it keeps to a [`Shape`].
    Few,
    /// Its playbook is chosen in the same way. It gets no tools and no tool messages.
    None,
}

/// What a reply must be. A model in this process is held to it; a server's model has only the prompt to go by.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Shape {
    #[default]
    Any,
    /// No call.
    Text,
    /// A call and no text.
    Call,
    /// One of these texts, each with what speaks for it beforehand, in logits. All messages but the last are fixed.
    OneOf(Vec<(String, f32)>),
    /// An object that fits a JSON Schema, with what speaks against a `true` in it, in logits. All messages but the
    /// last are fixed.
    Json { schema: Value, doubt: f32 },
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Request {
    /// The same from turn to turn while the library is unchanged, so that providers can cache it.
    pub system: String,
    /// The part of the system prompt that depends on this turn. It follows the cached prefix.
    pub system_tail: Option<String>,
    pub messages: Vec<Message>,
    pub tools: Vec<ToolSpec>,
    pub shape: Shape,
    /// The room that the prompt leaves for the reply, reasoning included.
    pub max_tokens: u32,
}

impl Request {
    /// Both parts of the system prompt, for protocols that take a single text.
    pub fn whole_system(&self) -> String {
        match &self.system_tail {
            Some(tail) => format!("{}\n\n{tail}", self.system),
            None => self.system.clone(),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Message {
    User(UserMessage),
    Assistant { text: String, calls: Vec<ToolCall>, reasoning: Option<Reasoning> },
    Tool(ToolResult),
}

impl Message {
    /// An assistant's message that is only text.
    pub fn said(text: impl Into<String>) -> Self {
        Self::Assistant { text: text.into(), calls: Vec::new(), reasoning: None }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UserMessage {
    /// What the user typed.
    pub text: String,
    /// The playbooks that apply to this request, without those that the model loads itself.
    pub playbooks: Vec<PlaybookText>,
    pub attachments: Vec<Attached>,
}

impl UserMessage {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), playbooks: Vec::new(), attachments: Vec::new() }
    }

    /// The request after its fenced attachments.
    pub fn with_attachments(&self) -> String {
        Attached::before(&self.attachments, &self.text)
    }

    /// The media type and the base64 of each image.
    pub(crate) fn images(&self) -> impl Iterator<Item = (&str, &str)> {
        self.attachments.iter().filter_map(Attached::image)
    }

    /// The request, its fenced playbooks and its fenced attachments as one text.
    pub fn joined(&self) -> String {
        let request = self.with_attachments();
        if self.playbooks.is_empty() {
            return request;
        }
        let playbooks = PlaybookText::all_fenced(&self.playbooks);
        prompt::fill(include_str!("../prompts/attached.txt"), &[("playbooks", &playbooks), ("request", &request)])
    }
}

/// A playbook as a model reads it: the body with its arguments filled in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PlaybookText {
    pub name: String,
    /// Other people's text, not yet fenced.
    pub text: String,
    /// The paths of the pack's other files.
    pub files: Vec<String>,
}

impl PlaybookText {
    /// The text inside a fence that it cannot close, followed by the list of its files.
    pub fn fenced(&self) -> String {
        let fenced = prompt::fence("playbook", &self.name, &self.text);
        if self.files.is_empty() {
            return fenced;
        }
        let files = self.files.iter().map(|path| prompt::escape(path)).collect::<Vec<_>>().join("\n");
        prompt::fill(include_str!("../prompts/files.txt"), &[("playbook", &fenced), ("files", &files)])
    }

    pub(crate) fn all_fenced(playbooks: &[Self]) -> String {
        playbooks.iter().map(Self::fenced).collect::<Vec<_>>().join("\n\n")
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    /// A JSON Schema of the arguments.
    pub parameters: Value,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// As the model wrote them, so possibly not JSON.
    pub arguments: String,
    /// Opaque data that the provider attached and wants back, such as Gemini's thought signature.
    pub extra: Option<Value>,
}

impl ToolCall {
    /// Reads the arguments. None at all count as `{}`.
    pub(crate) fn parse(&self) -> serde_json::Result<Map<String, Value>> {
        if self.arguments.trim().is_empty() { Ok(Map::new()) } else { serde_json::from_str(&self.arguments) }
    }

    /// The arguments to repeat to a provider, which would refuse a history with malformed ones.
    pub(crate) fn well_formed(&self) -> Value {
        Value::Object(self.parse().unwrap_or_default())
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolResult {
    pub call_id: String,
    pub tool: String,
    pub content: String,
    pub failed: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Delta {
    /// More of the answer.
    Text(String),
    /// More of the reasoning, as people may read it.
    Thought(String),
    /// Why the user is waiting, such as "Loading the model". No part of the answer.
    Notice(String),
    /// A model in this process has begun to read what is new in the prompt.
    Reading,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reply {
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// If the provider wants it back.
    pub reasoning: Option<Reasoning>,
    pub finish: Finish,
    /// As the provider counted them, if it did.
    pub tokens: Option<Tokens>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tokens {
    /// Without those below, which have prices of their own.
    pub input: u32,
    pub cache_read: u32,
    pub cache_write: u32,
    pub output: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Finish {
    #[default]
    Complete,
    /// The model ran out of room.
    Length,
    /// The provider's content filter ended the reply.
    Filtered,
}

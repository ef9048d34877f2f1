//! What a chat model is asked, and what comes of it.

use serde_json::Value;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Prompt {
    pub messages: Vec<ChatMessage>,
    /// How the messages begin whatever is asked. Their state is kept on disk, so no user may have written any of it.
    pub fixed: Vec<ChatMessage>,
    pub tools: Vec<ToolSchema>,
    pub wanted: Wanted,
    pub max_tokens: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    System,
    User,
    Assistant,
    /// The result of a call.
    Tool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChatMessage {
    pub role: Role,
    pub text: String,
    /// Those that the assistant made after its text.
    pub calls: Vec<Call>,
}

impl ChatMessage {
    pub fn new(role: Role, text: impl Into<String>) -> Self {
        Self { role, text: text.into(), calls: Vec::new() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolSchema {
    pub name: String,
    pub description: String,
    /// A JSON Schema of the arguments.
    pub parameters: Value,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    pub name: String,
    /// A JSON object.
    pub arguments: String,
}

/// What the reply is held to.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Wanted {
    /// Text, which may end in a call if there are tools.
    #[default]
    Any,
    /// Text alone. It ends where a call would begin.
    Text,
    /// A call of one of the tools, and no text.
    Call,
    /// One of these texts. Each has a weight in logits, which is what speaks for it beforehand.
    OneOf(Vec<(String, f32)>),
    /// An object that fits a JSON Schema, with what speaks against a `true` in it, in logits.
    Json { schema: Value, doubt: f32 },
}

/// What the model reports while it works.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    /// It is reading the fixed start of the prompt for the first time.
    Preparing,
    /// It is reading what is new in the prompt.
    Reading,
    /// More of the answer.
    Text(String),
    /// It is writing a call of this tool.
    Calling(String),
}

/// Why an answer ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finish {
    Complete,
    /// It filled the context or reached its limit.
    Length,
    /// The model kept repeating itself.
    Looping,
}

/// How an answer ended, and what it took in tokens.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answered {
    pub finish: Finish,
    /// Only a whole one.
    pub call: Option<Call>,
    /// The start of the prompt, whose state was kept.
    pub reused: usize,
    /// The rest of the prompt.
    pub read: usize,
    pub written: usize,
}

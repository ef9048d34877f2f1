//! What a tool is, and the gate that it passes before it acts.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use async_trait::async_trait;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::{ToolError, ToolSpec};

/// Something that a model can call.
#[async_trait]
pub trait Tool: Send + Sync {
    fn spec(&self) -> ToolSpec;

    /// What a run's plan shows. The gate is told about each call by itself.
    fn effect(&self) -> Effect {
        Effect::Destructive
    }

    /// The arguments have passed the schema. Call [`Call::approve`] before each effect that needs it.
    ///
    /// Once [`Call::cancel`] fires, a tool has a few seconds to clean up and return. Then it is dropped.
    async fn run(&self, call: &Call<'_>) -> Result<ToolOutput, ToolError>;
}

/// What a call may do to the world. A tool that declares nothing is destructive.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Read,
    Write,
    Destructive,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ask {
    pub effect: Effect,
    /// What a standing grant is narrowed to: a host, a folder, an exact command. It is matched exactly.
    pub scope: Option<String>,
}

/// What a program may reach beyond the sandbox's own limits.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reach {
    pub network: bool,
    /// To read and write.
    pub folders: Vec<PathBuf>,
    pub no_sandbox: bool,
}

/// What a program that is to run in the sandbox is approved with.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Confinement {
    /// What it can reach with nothing added, or why there is no sandbox.
    pub words: String,
    pub is_available: bool,
    /// What the model or the playbook asks for.
    pub wanted: Reach,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ToolOutput {
    /// The whole of it, as it came. The turn shortens and fences it.
    pub text: String,
    /// The files and pages that were read.
    pub sources: Vec<String>,
    /// Image files, for the user. The text names them.
    pub pictures: Vec<Vec<u8>>,
    /// The tool ran and reports a failure, such as a command's exit status.
    pub failed: bool,
    /// There was more than the tool gives at once. The text says so.
    pub partial: bool,
    /// How many bytes at the end of the text are a remark of the tool's own, such as the exit code.
    pub remark_bytes: usize,
    /// For the user, beside the call.
    pub warning: Option<String>,
}

impl ToolOutput {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// Decides on the effects of one call.
#[async_trait]
pub trait Gate: Send + Sync {
    /// Waits for the decision. An error tells the model why the effect may not happen.
    async fn approve(&self, ask: Ask, confinement: Option<Confinement>) -> Result<Reach, ToolError>;

    /// Whether the user allowed this tool by name before the turn began.
    fn allowed_in_advance(&self) -> bool {
        false
    }

    async fn printed(&self, _text: String) {}
}

/// One use of a tool.
pub struct Call<'a> {
    arguments: &'a Value,
    gate: &'a dyn Gate,
    cancel: &'a CancellationToken,
    unknown: AtomicBool,
}

impl<'a> Call<'a> {
    pub fn new(arguments: &'a Value, gate: &'a dyn Gate, cancel: &'a CancellationToken) -> Self {
        Self { arguments, gate, cancel, unknown: AtomicBool::new(false) }
    }

    /// A JSON object.
    pub fn arguments(&self) -> &Value {
        self.arguments
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, ToolError> {
        T::deserialize(self.arguments).map_err(super::malformed)
    }

    /// Fires when the user stops the turn, or its time runs out.
    pub fn cancel(&self) -> &CancellationToken {
        self.cancel
    }

    /// The one gate. After an error the effect must not happen: return the error as it is.
    pub async fn approve(&self, ask: Ask) -> Result<(), ToolError> {
        self.gate.approve(ask, None).await.map(drop)
    }

    /// The same for a program in the sandbox. The user may allow more or less than is wanted.
    pub async fn approve_confined(&self, ask: Ask, confinement: Confinement) -> Result<Reach, ToolError> {
        self.gate.approve(ask, Some(confinement)).await
    }

    /// Tells whoever is watching all that has been printed so far, or the end of it.
    pub async fn printed(&self, text: String) {
        self.gate.printed(text).await;
    }

    /// Says that the effect was asked for and no answer came, as when a connection is lost.
    pub fn mark_outcome_unknown(&self) {
        self.unknown.store(true, Relaxed);
    }

    pub(crate) fn outcome_is_unknown(&self) -> bool {
        self.unknown.load(Relaxed)
    }

    /// For a tool that never waits: whether the user's click was given in advance, with `--allow`.
    pub fn allowed_in_advance(&self) -> bool {
        self.gate.allowed_in_advance()
    }
}

//! What the turn loop asks of whoever runs it: a record that outlasts a crash, and decisions.

use async_trait::async_trait;
use tokio_util::sync::CancellationToken;

use crate::{Ask, Confinement, Cost, ModelError, Reach, ToolError};

/// Calls run one at a time, each from [`Supervisor::begin`] to [`Supervisor::end`].
#[async_trait]
pub trait Supervisor: Ledger {
    /// Records a call durably before anything comes of it, and returns its id. An error ends the turn.
    async fn begin(&self, tool: &str, arguments: &str) -> Result<String, ModelError>;

    /// The one gate, for the call that has begun. It must return soon after `cancel` fires.
    async fn approve(
        &self,
        ask: Ask,
        confinement: Option<Confinement>,
        cancel: &CancellationToken,
    ) -> Result<Reach, ToolError>;

    /// Whether the user allowed the tool by name before the turn began.
    fn allowed_in_advance(&self, tool: &str) -> bool;

    /// All that the running call has printed so far, or the end of it.
    async fn printed(&self, _text: String) {}

    /// Tells the user something about the running call.
    fn warn(&self, _message: String) {}

    /// `text` without the secrets that neither the record nor a model may have.
    fn blank(&self, text: String) -> String {
        text
    }

    /// Records what came of the call. An error ends the turn.
    async fn end(&self, ended: Ended) -> Result<(), ModelError>;
}

#[async_trait]
pub trait Ledger: Send + Sync {
    /// Adds to today's cost, and returns the sum over all turns.
    async fn spend(&self, cost: Cost) -> Result<Cost, ModelError>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Done,
    Failed,
    /// The gate refused, so the effect did not happen.
    Denied,
    /// It began, and may or may not have taken effect.
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ended {
    pub outcome: Outcome,
    /// The whole output, or why there is none.
    pub text: String,
    /// The length of the tool's own remark at the end of that.
    pub remark_bytes: usize,
    pub sources: Vec<String>,
    pub pictures: Vec<Vec<u8>>,
    pub millis: u64,
}

/// A call of an earlier turn.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PastCall {
    pub id: String,
    pub tool: String,
    pub arguments: String,
    pub outcome: Outcome,
    /// Only for work that is being continued. Otherwise an old result would pass for a fresh one.
    pub output: Option<String>,
    pub remark_bytes: usize,
}

impl PastCall {
    pub(crate) fn has_arguments(&self, arguments: &serde_json::Value) -> bool {
        serde_json::from_str::<serde_json::Value>(&self.arguments).is_ok_and(|own| own == *arguments)
    }
}

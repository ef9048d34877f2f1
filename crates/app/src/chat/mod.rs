//! Conversations, and running a turn in one.

mod attachments;
mod charts;
mod conversations;
mod correction;
mod entry;
mod explain;
mod request;
mod tracked;
mod transcript;
mod unattended;

use std::sync::Arc;

use playbook_store::{Attachment, ConversationId, PlaybookId, Turn, TurnId};
use serde::Deserialize;
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use self::attachments::Unsent;
pub(crate) use self::attachments::{Loaded, load_path};
pub use self::charts::{chart_of, chart_table};
pub(crate) use self::conversations::title;
use self::request::Asked;
pub use self::transcript::ConversationFormat;
pub(crate) use self::unattended::Assignment;
use crate::base::{Caller, Home, Result};
use crate::cards::Cards;
use crate::engine::{Client, Consent, Engine, TurnEvent};
use crate::library::Library;
use crate::models::ModelChoice;
use crate::routing::Routing;
use crate::runs::Runs;

/// Conversations, with their attachments and transcripts.
#[derive(Clone)]
pub struct Chat {
    pub(crate) home: Arc<Home>,
    pub(crate) library: Library,
    pub(crate) routing: Routing,
    pub(crate) cards: Cards,
    pub(crate) engine: Engine,
    pub(crate) runs: Runs,
    pub(crate) unsent: Unsent,
}

#[derive(Debug, Clone, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum TurnRequest {
    /// Without a conversation, starts one. A `model` is the conversation's from then on.
    Send {
        conversation: Option<ConversationId>,
        text: String,
        attachments: Vec<Attachment>,
        #[serde(default)]
        model: Option<ModelChoice>,
    },
    /// Replaces the turn. It stays, with those after it, as an earlier version.
    Regenerate { turn: TurnId },
    /// The same, with another text. Both keep the attachments.
    Edit { turn: TurnId, text: String },
    /// The same, with the playbook that it should have used, or none. The app learns from this.
    Correct { turn: TurnId, playbook: Option<PlaybookId> },
    /// Adds a turn that goes on with the conversation's last, which reached a cap or broke off.
    Continue { turn: TurnId },
}

impl Chat {
    /// Answers a request, and returns the turn as it was stored.
    ///
    /// An error means that nothing was stored or sent. A fault after [`TurnEvent::Started`] is in
    /// the turn's status and error, beside whatever part of the answer had arrived.
    pub async fn run_turn(
        &self,
        caller: Caller,
        request: TurnRequest,
        on_event: impl Fn(TurnEvent) + Send + Sync,
        cancel: CancellationToken,
    ) -> Result<Turn> {
        self.run_turn_with(caller, request, &Consent::default(), on_event, cancel).await
    }

    /// [`Chat::run_turn`] with tools allowed in advance, or with nobody to ask.
    pub async fn run_turn_with(
        &self,
        caller: Caller,
        request: TurnRequest,
        consent: &Consent,
        on_event: impl Fn(TurnEvent) + Send + Sync,
        cancel: CancellationToken,
    ) -> Result<Turn> {
        caller.require_user("start a turn")?;
        let (chat, client) = (self.clone(), Client { consent, emit: &on_event, cancel: &cancel });
        // Before the model, so that a mistyped name does not wait for a download.
        let asked = spawn_blocking(move || Asked::new(&chat, request)).await??;
        // Each layer above copies its future on the stack, which a large one overflows.
        Box::pin(self.answer(asked, client)).await
    }

    async fn answer(&self, mut asked: Asked, client: Client<'_>) -> Result<Turn> {
        if let Some(used) = self.tracked(&mut asked.plan) {
            return self.answer_with_run(asked, &used, client).await;
        }
        asked.plan.connect(client).await?;
        let Asked { plan, entry, .. } = spawn_blocking(move || asked.load_earlier_files().map(|()| asked)).await??;
        let (mut turn, plan) = self.engine.answer(plan, entry, client).await?;
        if turn.model.is_none() && !plan.applied.is_empty() {
            turn.answer = conversations::without_model(&plan.applied);
            (client.emit)(TurnEvent::Text { text: turn.answer.clone() });
        }
        self.explain(plan, &turn, client.emit).await;
        Ok(turn)
    }
}

//! One side of a comparison: a request answered by a model, with a given playbook or none, and no effect.

use playbook_pack::{Name, Pack};
use playbook_store::{Db, RevisionId};
use serde::Deserialize;
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use super::Insight;
use crate::base::{Caller, Result};
use crate::engine::{TrialResult, TurnEvent, check_message};
use crate::library::Draft;
use crate::models::ModelChoice;

#[derive(Debug, Clone, Deserialize, specta::Type)]
pub struct Trial {
    pub request: String,
    pub playbook: Tried,
    /// `None` for the one in use.
    pub model: Option<ModelChoice>,
}

#[derive(Debug, Clone, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Tried {
    Revision { revision: RevisionId },
    Draft { draft: Box<Draft> },
    None,
}

impl Tried {
    pub(crate) fn pack(&self, db: &Db) -> Result<Option<(Name, Pack)>> {
        Ok(match self {
            Self::Revision { revision } => Some((db.revision(revision)?.name, db.pack_without_left_out(revision)?)),
            Self::Draft { draft } => Some(draft.build(db)?),
            Self::None => None,
        })
    }
}

impl Insight {
    /// Nothing is stored but the cost. The events are text, reasoning, notices and warnings. An error means that
    /// nothing was sent.
    pub async fn run_trial(
        &self,
        caller: Caller,
        Trial { request, playbook, model }: Trial,
        on_event: impl Fn(TurnEvent) + Send + Sync,
        cancel: CancellationToken,
    ) -> Result<TrialResult> {
        caller.require_user("compare answers")?;
        check_message(&request, false)?;
        let home = self.home.clone();
        let playbook = spawn_blocking(move || home.read(|db| playbook.pack(db))).await??;
        let emit = &|event| {
            if matches!(
                event,
                TurnEvent::Text { .. }
                    | TurnEvent::Retracted { .. }
                    | TurnEvent::Thought { .. }
                    | TurnEvent::Notice { .. }
                    | TurnEvent::Warning { .. }
            ) {
                on_event(event);
            }
        };
        let seat = self.engine.seat(model, &cancel).await?;
        self.engine.try_out(&seat, playbook, (request, Vec::new()), emit, &cancel).await
    }
}

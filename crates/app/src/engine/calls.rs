//! Serves the turn loop: keeps its calls and its cost in the library, and leads its calls to the gate.

use async_trait::async_trait;
use playbook_agent::{Ask, Confinement, Cost, Ended, Ledger, ModelError, Outcome, Reach, Supervisor, ToolError};
use playbook_pack::FileHash;
use playbook_store::{Attachment, AttachmentKind, CallState, Leeway, Sandboxed, Topic, TraceEntry};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use super::gate::{Gate, parked};
use super::record::Record;
use super::view::LibraryView;
use super::{Engine, TurnEvent};
use crate::base::secrets::Secrets;
use crate::base::{Error, Result};

/// Of a call that is still running. This is written several times a second.
const MOST_PRINTED_BYTES: usize = 64 * 1024;

pub(super) struct CallRecorder<'a> {
    pub record: &'a Record<'a>,
    pub gate: &'a Gate<'a>,
    pub view: &'a LibraryView,
    pub secrets: &'a Secrets,
}

#[async_trait]
impl Supervisor for CallRecorder<'_> {
    async fn begin(&self, tool: &str, arguments: &str) -> Result<String, ModelError> {
        let owner = self.view.loaded.owner_of(tool);
        let revision = owner.as_ref().map(|used| used.revision.clone());
        owner.into_iter().for_each(|used| self.record.add_playbook(used));
        let entry = TraceEntry { revision, ..TraceEntry::running(tool, &self.secrets.blank_json(arguments)) };
        let (turn, stored) = (self.record.turn(), entry.clone());
        let reasoning = self.record.take_reasoning();
        let written = self.record.write(move |db| {
            db.update_turn(&turn)?;
            db.add_call(&turn.id, &stored)?;
            Ok(reasoning.iter().try_for_each(|reasoning| db.keep_reasoning(&turn.id, Some(&stored.id), reasoning))?)
        });
        written.await?;
        let id = entry.id.to_string();
        self.record.trace(entry);
        Ok(id)
    }

    async fn approve(
        &self,
        ask: Ask,
        confinement: Option<Confinement>,
        cancel: &CancellationToken,
    ) -> Result<Reach, ToolError> {
        let ask = Ask { scope: ask.scope.map(|scope| self.secrets.blank(scope)), ..ask };
        let sandbox =
            confinement.map(|Confinement { words, is_available, wanted: Reach { network, folders, no_sandbox } }| {
                Sandboxed { words, available: is_available, leeway: Leeway { network, folders, no_sandbox } }
            });
        let Leeway { network, folders, no_sandbox } =
            self.gate.pass(self.record.current_call()?, ask, sandbox, cancel).await?;
        Ok(Reach { network, folders, no_sandbox })
    }

    fn warn(&self, message: String) {
        self.record.warn(self.secrets.blank(message));
    }

    fn allowed_in_advance(&self, tool: &str) -> bool {
        self.gate.allows(tool)
    }

    async fn printed(&self, text: String) {
        let Ok(entry) = self.record.current_call() else { return };
        let mut text = self.secrets.blank_unfinished(text);
        let entry = entry.ended(CallState::Running, &text, 0);
        text.drain(..text.floor_char_boundary(text.len().saturating_sub(MOST_PRINTED_BYTES)));
        self.record.emit(TurnEvent::Printed { text: text.clone() });
        if let Err(error) = self.record.write(move |db| Ok(db.put_printed(&entry, &text)?)).await {
            tracing::warn!(%error, "a command's output so far was not saved");
        }
    }

    fn blank(&self, text: String) -> String {
        self.secrets.blank(text)
    }

    async fn end(
        &self,
        Ended { outcome, text, remark_bytes, sources, pictures, millis }: Ended,
    ) -> Result<(), ModelError> {
        if self.gate.has_parked() {
            return Err(parked().into());
        }
        let state = match outcome {
            Outcome::Done => CallState::Done,
            Outcome::Failed => CallState::Failed,
            Outcome::Denied => CallState::Denied,
            Outcome::Unknown => CallState::Unknown,
        };
        let mut entry = self.record.current_call()?.ended(state, &text, millis);
        let pictures: Vec<_> =
            pictures.into_iter().filter_map(|bytes| Some((picture(&entry.tool, &bytes)?, bytes))).collect();
        entry.pictures = pictures.iter().map(|(picture, _)| picture.clone()).collect();
        self.record.add_sources(&sources);
        let stored = entry.clone();
        let written = self.record.write(move |db| {
            db.end_call(&stored, &text, &sources)?;
            db.set_remark_bytes(&stored.id, remark_bytes)?;
            Ok(pictures.iter().try_for_each(|(picture, bytes)| db.add_picture(&stored.id, picture, bytes))?)
        });
        let written = written.await;
        self.record.trace(entry);
        written?;
        self.view.loaded.take_warnings().into_iter().for_each(|warning| self.record.warn(warning));
        // Left to itself, a model might answer for a playbook that cannot work.
        self.view.unmet.get().map_or(Ok(()), |unmet| Err(unmet.clone().into()))
    }
}

fn picture(tool: &str, bytes: &[u8]) -> Option<Attachment> {
    Some(Attachment {
        name: format!("Picture from {tool}"),
        digest: FileHash::of(bytes).to_string(),
        kind: AttachmentKind::Image,
        media_type: playbook_tools::image_type(bytes)?.to_owned(),
        size: bytes.len().try_into().ok()?,
    })
}

#[async_trait]
impl Ledger for CallRecorder<'_> {
    async fn spend(&self, cost: Cost) -> Result<Cost, ModelError> {
        self.record.engine.spend(cost).await
    }
}

#[async_trait]
impl Ledger for Engine {
    async fn spend(&self, cost: Cost) -> Result<Cost, ModelError> {
        let home = self.home.clone();
        let spent = spawn_blocking(move || {
            if cost != Cost::default() {
                home.write(Topic::Conversations, |db| Ok(db.add_spending(cost.micro_dollars, cost.tokens)?))?;
            }
            home.read(|db| Ok(db.spent_today()?))
        });
        let (micro_dollars, tokens) = spent.await.map_err(Error::from)??;
        Ok(Cost { micro_dollars, tokens })
    }
}

impl From<Error> for ModelError {
    fn from(Error { code, message }: Error) -> Self {
        Self::Halted { code, message }
    }
}

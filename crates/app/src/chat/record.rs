//! Keeps a running turn in the store, so that a crash loses a second of its answer at most, and reports its changes.

use std::pin::pin;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use playbook_agent::Spent;
use playbook_store::{
    ConversationId, Db, Timestamp, Topic, TraceEntry, Turn, TurnError, TurnId, TurnStatus, Usage, UsedPlaybook,
};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use super::conversations::{require_idle, title_after};
use super::plan::Plan;
use super::{Emit, TurnEvent};
use crate::lease::Lease;
use crate::{App, Code, Error, Result, links, routing};

const SAVE_EVERY: Duration = Duration::from_secs(1);

/// A turn that is stored as running.
pub(super) struct Begun {
    turn: Turn,
    lease: Lease,
}

pub(super) struct Record<'a> {
    app: App,
    emit: Emit<'a>,
    turn: Mutex<Turn>,
    lease: Lease,
}

impl Begun {
    pub(super) fn conversation(&self) -> &ConversationId {
        &self.turn.conversation
    }

    /// Stores the turn in place of any that it replaces, which stays as an earlier version.
    pub(super) fn new(app: &App, plan: &Plan, model: Option<String>) -> Result<Self> {
        let mut turn = Turn {
            id: TurnId::generate(),
            conversation: plan.conversation.clone().unwrap_or_else(ConversationId::generate),
            input: plan.input.clone(),
            attachments: plan.files.iter().map(|file| file.attachment.clone()).collect(),
            answer: String::new(),
            model,
            status: TurnStatus::Running,
            error: None,
            playbooks: plan.shelf.given.clone(),
            trace: Vec::new(),
            sources: Vec::new(),
            usage: Usage::default(),
            approval: None,
            run: plan.run.clone(),
            versions: Vec::new(),
            created_at: Timestamp::now(),
        };
        let lease = Lease::take(app, turn.id.as_str())?;
        app.write(Topic::Conversations, |db| {
            if plan.conversation.is_none() {
                db.create_conversation(&turn.conversation)?;
            }
            require_idle(db, &turn.conversation)?;
            if let Some(replaced) = &plan.replaces {
                db.set_aside(replaced, &turn.input)?;
            }
            if plan.history.is_empty() {
                db.suggest_title(&turn.conversation, &title_after(&turn))?;
            }
            db.add_turn(&turn)?;
            turn.versions = db.versions(&turn.id)?;
            if let Some(position) = plan.step {
                db.mark_attempt(&turn.id, position)?;
            }
            if plan.is_typed {
                routing::learn_from_turn(db, &turn)?;
            }
            plan.files.iter().try_for_each(|file| Ok(db.attach(&turn.id, &file.attachment, &file.bytes)?))
        })?;
        app.unsent.release(&turn.attachments);
        Ok(Self { turn, lease })
    }
}

impl<'a> Record<'a> {
    pub(super) fn new(app: &App, Begun { turn, lease }: Begun, emit: Emit<'a>) -> Self {
        emit(TurnEvent::Started { turn: Box::new(turn.clone()) });
        Self { app: app.clone(), emit, turn: Mutex::new(turn), lease }
    }

    pub(super) fn id(&self) -> TurnId {
        self.lock().id.clone()
    }

    pub(super) fn turn(&self) -> Turn {
        self.lock().clone()
    }

    pub(super) fn emit(&self, event: TurnEvent) {
        (self.emit)(event);
    }

    pub(super) fn warn(&self, message: String) {
        self.emit(TurnEvent::Warning { message });
    }

    pub(super) fn has_text(&self) -> bool {
        !self.lock().answer.is_empty()
    }

    pub(super) fn add_text(&self, text: String) {
        self.lock().answer.push_str(&text);
        self.emit(TurnEvent::Text { text });
    }

    pub(super) fn add_playbook(&self, playbook: UsedPlaybook) {
        if self.lock().playbooks.iter().all(|had| had.revision != playbook.revision) {
            self.lock().playbooks.push(playbook.clone());
            self.emit(TurnEvent::Playbook { playbook: playbook.clone() });
            self.warn_if_stale(&playbook);
        }
    }

    pub(super) fn warn_if_stale(&self, used: &UsedPlaybook) {
        let warning = self.app.read(|db| links::trouble(db, &used.playbook));
        warning.unwrap_or_else(|error| Some(error.message)).into_iter().for_each(|warning| self.warn(warning));
    }

    pub(super) fn add_sources(&self, sources: &[String]) {
        let mut turn = self.lock();
        for source in sources {
            if !turn.sources.contains(source) {
                turn.sources.push(source.clone());
            }
        }
    }

    pub(super) fn set_usage(&self, spent: Spent) {
        let usage = usage_of(spent);
        self.lock().usage = usage;
        self.emit(TurnEvent::Usage { usage });
    }

    /// Adds a call, or replaces the latest with its new state.
    pub(super) fn trace(&self, entry: TraceEntry) {
        let mut turn = self.lock();
        turn.trace.pop_if(|last| last.id == entry.id);
        turn.trace.push(entry.clone());
        drop(turn);
        self.emit(TurnEvent::Trace { entry });
    }

    pub(super) fn current_call(&self) -> Result<TraceEntry> {
        Ok(self.lock().trace.last().cloned().ok_or(playbook_store::Error::NotFound("tool call"))?)
    }

    /// Keeps the turn saved during `work`, which obeys `stop`. That is a child of `cancel`, which fires only
    /// if the user stops the turn.
    pub(super) async fn watch<T>(
        &self,
        work: impl Future<Output = Result<T>>,
        cancel: &CancellationToken,
        stop: &CancellationToken,
    ) -> Result<T> {
        let mut work = pin!(work);
        tokio::select! {
            outcome = &mut work => outcome,
            () = self.lease.stop_asked() => {
                cancel.cancel();
                work.await
            }
            gone = self.keep_saved() => {
                // Not dropped, so that a running tool ends its processes.
                stop.cancel();
                work.await.or(Err(gone))
            }
        }
    }

    /// Saves the turn as it grows. Returns only if the turn was deleted, when there is no point in going on.
    async fn keep_saved(&self) -> Error {
        let mut saved = self.turn();
        loop {
            tokio::time::sleep(SAVE_EVERY).await;
            let turn = self.turn();
            if turn == saved {
                continue;
            }
            match self.save(turn.clone()).await {
                Ok(()) => saved = turn,
                Err(error) if error.code == Code::NotFound => return error,
                Err(error) => tracing::warn!(%error, "a partial answer was not saved"),
            }
        }
    }

    /// If the turn cannot be stored, the caller still gets its answer, marked with the reason.
    pub(super) async fn finish(self, outcome: Result<()>, stopped: bool) -> Turn {
        let mut turn = self.turn();
        match outcome {
            Ok(()) => turn.status = TurnStatus::Done,
            Err(_) if stopped => turn.status = TurnStatus::Stopped,
            Err(error) if error.code.is_cap() => {
                fail(&mut turn, error);
                turn.status = TurnStatus::Capped;
            }
            Err(error) => fail(&mut turn, error),
        }
        if let Err(error) = self.save(turn.clone()).await {
            fail(&mut turn, Error::new(error.code, format!("This answer was not saved. {error}")));
        }
        turn
    }

    pub(super) async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let app = self.app.clone();
        spawn_blocking(move || app.read(work)).await?
    }

    pub(super) async fn write(&self, work: impl FnOnce(&Db) -> Result<()> + Send + 'static) -> Result<()> {
        let app = self.app.clone();
        spawn_blocking(move || app.write(Topic::Conversations, work)).await?
    }

    async fn save(&self, turn: Turn) -> Result<()> {
        self.write(move |db| Ok(db.update_turn(&turn)?)).await
    }

    /// Nothing that holds the lock can panic halfway through a change.
    fn lock(&self) -> MutexGuard<'_, Turn> {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn usage_of(spent: Spent) -> Usage {
    let Spent { input_tokens, cached_tokens, output_tokens, estimated, micro_dollars, millis } = spent;
    Usage { input_tokens, cached_tokens, output_tokens, estimated, micro_dollars, millis }
}

fn fail(turn: &mut Turn, error: Error) {
    turn.status = if turn.answer.trim().is_empty() { TurnStatus::Failed } else { TurnStatus::Cut };
    turn.error = Some(TurnError { code: error.code, message: error.message });
}

//! Keeps a running turn in the store, so that a crash loses a second of its answer at most, and reports its changes.

use std::pin::pin;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use playbook_agent::{Reasoning, Spent};
use playbook_store::{
    Db, Owner, ParkedCall, Timestamp, Topic, TraceEntry, Turn, TurnError, TurnId, TurnStatus, Usage, UsedPlaybook,
};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use super::plan::Plan;
use super::{Emit, Engine, TurnEvent};
use crate::base::lease::Lease;
use crate::base::{Code, Error, Result};
use crate::library::linked::trouble;

const SAVE_EVERY: Duration = Duration::from_secs(1);

/// Where a turn is kept.
pub(crate) trait Journal: Send + 'static {
    fn owner(&self) -> Owner;

    /// Stores the turn as running, with whatever its owner keeps beside it. It may return a warning.
    fn open(&self, plan: &Plan, turn: &mut Turn) -> Result<Option<String>>;
}

/// A turn that is stored as running.
pub(crate) struct Begun {
    turn: Turn,
    lease: Lease,
    warning: Option<String>,
    parked: Option<(ParkedCall, Option<Reasoning>)>,
}

pub(crate) struct Record<'a> {
    pub(super) engine: Engine,
    emit: Emit<'a>,
    turn: Mutex<Turn>,
    /// It is stored with the call or the answer that it leads to.
    reasoning: Mutex<Option<Reasoning>>,
    lease: Lease,
    /// Of a turn that is taken up again: the call that it was parked at, and its answer until then.
    pub(super) parked: Option<ParkedCall>,
    said_before: String,
}

impl Engine {
    /// Marks the turns that a dead process has left running.
    pub(crate) fn interrupt_dead_turns(&self, owner: &Owner) -> Result<()> {
        for turn in self.home.read(|db| Ok(db.running_turns(owner)?))? {
            if !Lease::is_held(&self.home, turn.as_str())? {
                self.home.write(Topic::Conversations, |db| Ok(db.interrupt_turn(&turn)?))?;
            }
        }
        Ok(())
    }
}

impl Begun {
    pub(crate) fn new(plan: &Plan, journal: &impl Journal, model: Option<String>) -> Result<Self> {
        if let Some(id) = &plan.resumes {
            return Self::resume(&plan.engine, id);
        }
        let mut turn = Turn {
            id: TurnId::generate(),
            owner: journal.owner(),
            input: plan.input.clone(),
            continues: plan.continues,
            attachments: Vec::new(),
            answer: String::new(),
            reasoning: String::new(),
            model,
            status: TurnStatus::Running,
            error: None,
            playbooks: plan.view.given.clone(),
            trace: Vec::new(),
            sources: Vec::new(),
            usage: Usage::default(),
            approval: None,
            run: None,
            versions: Vec::new(),
            created_at: Timestamp::now(),
        };
        let lease = Lease::take(&plan.engine.home, turn.id.as_str())?;
        let warning = journal.open(plan, &mut turn)?;
        Ok(Self { turn, lease, warning, parked: None })
    }

    fn resume(engine: &Engine, id: &TurnId) -> Result<Self> {
        let lease = Lease::take(&engine.home, id.as_str())?;
        engine.home.write(Topic::Conversations, |db| {
            db.reopen_turn(id)?;
            let (mut kept, parked) = (db.kept_reasoning(id)?.into_iter(), db.take_parked_call(id)?);
            let reasoning = kept.find(|(call, _)| call.as_ref() == Some(&parked.call.id)).map(|(_, kept)| kept);
            let mut turn = db.turn(id)?;
            if !turn.answer.trim().is_empty() {
                turn.answer = format!("{}\n\n", turn.answer.trim_end());
            }
            Ok(Self { turn, lease, warning: None, parked: Some((parked, reasoning)) })
        })
    }
}

impl<'a> Record<'a> {
    pub(crate) fn new(engine: &Engine, Begun { turn, lease, warning, parked }: Begun, emit: Emit<'a>) -> Self {
        emit(TurnEvent::Started { turn: Box::new(turn.clone()) });
        warning.into_iter().for_each(|message| emit(TurnEvent::Warning { message }));
        let ((parked, reasoning), said_before) = (parked.unzip(), turn.answer.clone());
        let (turn, reasoning) = (Mutex::new(turn), Mutex::new(reasoning.flatten()));
        Self { engine: engine.clone(), emit, turn, reasoning, lease, parked, said_before }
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

    pub(crate) fn warn(&self, message: String) {
        self.emit(TurnEvent::Warning { message });
    }

    pub(crate) fn has_text(&self) -> bool {
        !self.lock().answer.is_empty()
    }

    pub(crate) fn add_text(&self, text: String) {
        self.lock().answer.push_str(&text);
        self.emit(TurnEvent::Text { text });
    }

    pub(super) fn retract(&self, rest: &str) {
        let answer = format!("{}{rest}", self.said_before);
        self.lock().answer.clone_from(&answer);
        self.emit(TurnEvent::Retracted { answer });
    }

    pub(super) fn add_thought(&self, text: String) {
        self.lock().reasoning.push_str(&text);
        self.emit(TurnEvent::Thought { text });
    }

    pub(super) fn hold_reasoning(&self, reasoning: Reasoning) {
        *self.reasoning.lock().unwrap_or_else(PoisonError::into_inner) = Some(reasoning);
    }

    pub(super) fn take_reasoning(&self) -> Option<Reasoning> {
        self.reasoning.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    pub(super) fn add_playbook(&self, playbook: UsedPlaybook) {
        if self.lock().playbooks.iter().all(|had| had.revision != playbook.revision) {
            self.lock().playbooks.push(playbook.clone());
            self.emit(TurnEvent::Playbook { playbook: playbook.clone() });
            self.warn_if_stale(&playbook);
        }
    }

    pub(super) fn warn_if_stale(&self, used: &UsedPlaybook) {
        let warning = self.engine.home.read(|db| trouble(db, &used.playbook));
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
    pub(crate) async fn watch<T>(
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
    pub(crate) async fn finish(self, outcome: Result<()>, stopped: bool) -> Turn {
        let mut turn = self.turn();
        conclude(&mut turn, outcome, stopped);
        let (ended, reasoning) = (turn.clone(), self.take_reasoning().filter(|_| turn.status == TurnStatus::Done));
        let saved = self.write(move |db| {
            db.update_turn(&ended)?;
            Ok(reasoning.iter().try_for_each(|reasoning| db.keep_reasoning(&ended.id, None, reasoning))?)
        });
        if let Err(error) = saved.await {
            fail(&mut turn, Error::new(error.code, format!("This answer was not saved. {error}")));
        }
        turn
    }

    pub(super) async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Db) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let engine = self.engine.clone();
        spawn_blocking(move || engine.home.read(work)).await?
    }

    /// Does nothing for a turn that is not stored.
    pub(super) async fn write(&self, work: impl FnOnce(&Db) -> Result<()> + Send + 'static) -> Result<()> {
        let is_stored = self.lock().owner != Owner::Nobody;
        if !is_stored {
            return Ok(());
        }
        let engine = self.engine.clone();
        spawn_blocking(move || engine.home.write(Topic::Conversations, work)).await?
    }

    async fn save(&self, turn: Turn) -> Result<()> {
        self.write(move |db| Ok(db.update_turn(&turn)?)).await
    }

    /// Nothing that holds the lock can panic halfway through a change.
    fn lock(&self) -> MutexGuard<'_, Turn> {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn spent_of(usage: Usage) -> Spent {
    let Usage { input_tokens, cached_tokens, output_tokens, estimated, micro_dollars, millis } = usage;
    Spent { input_tokens, cached_tokens, output_tokens, estimated, micro_dollars, millis }
}

pub(super) fn usage_of(spent: Spent) -> Usage {
    let Spent { input_tokens, cached_tokens, output_tokens, estimated, micro_dollars, millis } = spent;
    Usage { input_tokens, cached_tokens, output_tokens, estimated, micro_dollars, millis }
}

/// Gives a turn the status that its `outcome` calls for.
pub(crate) fn conclude(turn: &mut Turn, outcome: Result<()>, stopped: bool) {
    match outcome {
        Ok(()) => turn.status = TurnStatus::Done,
        Err(error) if error.code == Code::Waiting => turn.status = TurnStatus::Waiting,
        Err(_) if stopped => turn.status = TurnStatus::Stopped,
        Err(error) if error.code.is_cap() => {
            fail(turn, error);
            turn.status = TurnStatus::Capped;
        }
        Err(error) => fail(turn, error),
    }
}

fn fail(turn: &mut Turn, error: Error) {
    turn.status = if turn.answer.trim().is_empty() { TurnStatus::Failed } else { TurnStatus::Cut };
    turn.error = Some(TurnError { code: error.code, message: error.message });
}

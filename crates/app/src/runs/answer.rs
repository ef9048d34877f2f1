//! What a person says about a run that has halted or ended.

use playbook_store::{Db, Doer, Happening, Run, RunEntry, RunId, RunStatus, RunStep, StepKind, StepStatus, Timestamp};
use serde::Deserialize;

use super::record::{self, current_step, settle};
use super::{Runs, Underway};
use crate::base::account::entry;
use crate::base::{Caller, Code, Error, Result};
use crate::engine::check_message;
use crate::library::invoke::require_usable;

#[derive(Debug, Clone, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum StepAnswer {
    /// The note is the step's output.
    Done {
        note: String,
    },
    Failed {
        reason: String,
    },
    /// Only an optional step that has not failed goes without a reason.
    Skip {
        reason: String,
    },
    /// For a step that failed or was cut off. A `confirm` is asked again.
    Repeat,
    /// The person does it instead.
    Myself,
    Agent,
    /// Takes back a person's own answer.
    Undo,
    /// Leaves the steps as they are, and walks the rollback.
    RollBack,
    /// Ends the run at a failure. It can be taken up again.
    Stop,
}

impl Runs {
    /// `position` is checked, so that a second click cannot settle the next step.
    pub fn answer_step(&self, caller: Caller, id: &RunId, position: u32, answer: StepAnswer) -> Result<Underway> {
        if matches!(answer, StepAnswer::Agent) {
            let chosen = self.home.read(|db| Ok(db.model_of(&id.into())?))?;
            let none = || Error::new(Code::NoModel, "No model is set up, so there is no agent to hand it to.");
            self.models.choice_for(chosen.as_ref())?.ok_or_else(none)?;
        }
        let (secrets, acts) = (self.vault.of(id), !matches!(answer, StepAnswer::Stop));
        let given = |text: String| {
            check_message(&text, true)?;
            Ok::<_, Error>(Some(secrets.blank(text.trim().to_owned())).filter(|text| !text.is_empty()))
        };
        self.take_up(caller, id, acts, |db, run| {
            let mut at = At::new(db, run, position as usize)?;
            match answer {
                StepAnswer::Done { note } => {
                    at.settle(StepStatus::Done, None)?;
                    at.step().output = given(note)?.unwrap_or_default();
                }
                StepAnswer::Failed { reason } => at.settle(StepStatus::Failed, given(reason)?)?,
                StepAnswer::Skip { reason } => at.skip(given(reason)?)?,
                StepAnswer::Repeat => at.give(None)?,
                StepAnswer::Myself => at.give(Some(Doer::Person))?,
                StepAnswer::Agent => at.give(Some(Doer::Agent))?,
                StepAnswer::Undo => at.undo()?,
                StepAnswer::RollBack => at.roll_back()?,
                StepAnswer::Stop => at.stop()?,
            }
            Ok(db.settle_all_doubts(&id.into())?)
        })
    }

    /// Does every step that has failed again, and goes on.
    pub fn retry_run(&self, caller: Caller, id: &RunId) -> Result<Underway> {
        self.take_up(caller, id, true, |db, run| {
            let has_failed =
                |step: &RunStep| step.status == StepStatus::Failed && step.rollback == run.summary.rolled_back;
            let failed: Vec<_> = (0..run.steps.len()).filter(|at| has_failed(&run.steps[*at])).collect();
            if failed.is_empty() {
                let why =
                    if run.summary.rolled_back { "This run was rolled back" } else { "No step of this run has failed" };
                return Err(Error::new(Code::NotWaiting, format!("{why}, so there is nothing to try again.")));
            }
            // From the last, since a step after one that is to be done is out of reach.
            let reach = current_step(run).unwrap_or(usize::MAX);
            failed.into_iter().rev().filter(|at| *at <= reach).try_for_each(|at| At::new(db, run, at)?.give(None))
        })
    }

    /// Goes on with a run. It halts again at once if a step waits for a person, has failed or was cut off.
    pub fn resume_run(&self, caller: Caller, id: &RunId) -> Result<Underway> {
        if self.home.read(|db| Ok(db.run_status(id)?))?.is_over() {
            return Err(Error::new(Code::RunOver, "This run is over. If a step has failed, try that again instead."));
        }
        self.take_up(caller, id, true, |_, _| Ok(()))
    }

    /// `acts` is false if no step can follow, so that neither secrets nor the playbook are needed.
    fn take_up(
        &self,
        caller: Caller,
        id: &RunId,
        acts: bool,
        first: impl FnOnce(&Db, &mut Run) -> Result<()>,
    ) -> Result<Underway> {
        caller.require_user("go on with a run")?;
        self.library.take_up_config()?;
        self.recover_runs()?;
        let underway = Underway::new(self, id.clone())?;
        self.change_run(id, Some(underway.lease_id()), |db, run| {
            require_halted(run)?;
            if acts {
                self.require_ready(db, run)?;
            }
            (run.summary.status, run.summary.outcome, run.summary.ended_at) = (RunStatus::Running, None, None);
            run.checks.iter_mut().for_each(|check| check.passed = None);
            first(db, run)
        })?;
        Ok(underway)
    }

    pub(super) fn require_ready(&self, db: &Db, run: &Run) -> Result<()> {
        let playbook = db.playbook(&run.summary.playbook)?;
        require_usable(Caller::User, &playbook)?;
        self.library.require_surface(&playbook)?;
        self.vault.require(run)
    }
}

pub(super) fn require_halted(run: &Run) -> Result<()> {
    match run.summary.status {
        RunStatus::Running => Err(Error::new(Code::RunRunning, "This run is running. Wait for it, or pause it.")),
        RunStatus::Cancelled => Err(Error::new(Code::RunOver, "This run was cancelled. Start a new one.")),
        _ => Ok(()),
    }
}

/// One step of a run that is being changed.
struct At<'a> {
    db: &'a Db<'a>,
    run: &'a mut Run,
    position: usize,
    current: Option<usize>,
}

impl<'a> At<'a> {
    fn new(db: &'a Db<'a>, run: &'a mut Run, position: usize) -> Result<Self> {
        if position >= run.steps.len() {
            return Err(Error::new(Code::NotWaiting, format!("There is no step {}.", position.saturating_add(1))));
        }
        Ok(Self { db, current: current_step(run), run, position })
    }

    fn step(&mut self) -> &mut RunStep {
        &mut self.run.steps[self.position]
    }

    fn refuse<T>(&self, code: Code, why: &str) -> Result<T> {
        Err(Error::new(code, format!("Step {} {why}", self.position + 1)))
    }

    fn note(&self, entry: &RunEntry) -> Result<()> {
        Ok(self.db.add_run_entry(&self.run.summary.id, self.position as u32, entry)?)
    }

    fn require_next(&self) -> Result<()> {
        let is_next = self.current == Some(self.position) && !self.run.steps[self.position].status.is_over();
        if is_next { Ok(()) } else { self.refuse(Code::NotWaiting, "is not the next step.") }
    }

    fn require_reached(&self) -> Result<()> {
        if self.run.steps[self.position].rollback != self.run.summary.rolled_back {
            return self.refuse(Code::NotWaiting, "has been rolled back. Start a new run instead.");
        }
        let is_reached = self.current.is_none_or(|current| self.position <= current);
        if is_reached { Ok(()) } else { self.refuse(Code::NotWaiting, "is not the next step.") }
    }

    fn settle(&mut self, status: StepStatus, reason: Option<String>) -> Result<()> {
        self.require_next()?;
        let step = self.step();
        step.refused |= step.kind == StepKind::Confirm && status == StepStatus::Failed;
        step.started_at.get_or_insert_with(Timestamp::now);
        settle(step, status, Doer::Person, reason);
        Ok(())
    }

    fn skip(&mut self, reason: Option<String>) -> Result<()> {
        let RunStep { status, optional, kind, refused, .. } = *self.step();
        if kind == StepKind::Confirm && (refused || status == StepStatus::Failed) {
            return self.refuse(Code::Denied, "was answered with no, so it cannot be skipped. Ask it again, or stop.");
        }
        if reason.is_none() && (!optional || status == StepStatus::Failed) {
            return Err(Error::new(Code::ReasonNeeded, "This step is not optional. Say why you skip it."));
        }
        if status == StepStatus::Failed {
            self.reopen(None)?;
            self.current = Some(self.position);
        }
        self.settle(StepStatus::Skipped, reason)
    }

    /// Without a `doer`, to whoever had it.
    fn give(&mut self, doer: Option<Doer>) -> Result<()> {
        let RunStep { status, kind, doer: had, .. } = *self.step();
        if kind == StepKind::Confirm && doer.is_some() {
            return self.refuse(Code::Denied, "is a question for you. It can only be asked again.");
        }
        let doer = doer.unwrap_or(had);
        match status {
            StepStatus::Failed | StepStatus::CutOff => {}
            StepStatus::Waiting | StepStatus::NotRun if doer != had || had != Doer::Person => {}
            _ => return self.refuse(Code::NotCutOff, "has neither failed nor been cut off, so it is not done again."),
        }
        self.reopen(Some(Happening::Given { doer }))?;
        self.step().doer = doer;
        Ok(())
    }

    fn undo(&mut self) -> Result<()> {
        let RunStep { status, by, started_at, .. } = *self.step();
        if !status.is_over() || by != Some(Doer::Person) || started_at.is_none() {
            return self.refuse(Code::NotWaiting, "was not ticked off by a person, so there is nothing to undo.");
        }
        self.reopen(Some(Happening::Undone))?;
        // Not left to be run: a tool must not act because a tick was taken back.
        let step = self.step();
        (step.status, step.started_at) = (StepStatus::Waiting, started_at);
        Ok(())
    }

    /// The record keeps how the step stood, and then `why` that is no longer so.
    fn reopen(&mut self, why: Option<Happening>) -> Result<()> {
        self.require_reached()?;
        let RunStep { status, by, who, reason, output, ended_at, kind, .. } = self.step().clone();
        if status.is_over() || status == StepStatus::CutOff {
            let at = ended_at.unwrap_or_else(Timestamp::now);
            self.note(&RunEntry { at, who, what: Happening::Ended { status, by, reason, output } })?;
        }
        why.into_iter().try_for_each(|why| self.note(&entry(why)))?;
        self.step().refused |= kind == StepKind::Confirm && status == StepStatus::Failed;
        // What was passed over may apply after all.
        let was_passed_over =
            |step: &RunStep| step.when.is_some() && step.status == StepStatus::Skipped && step.by == Some(Doer::App);
        for (offset, step) in self.run.steps[self.position..].iter_mut().enumerate() {
            if offset == 0 || step.status == StepStatus::Waiting && step.doer == Doer::Person || was_passed_over(step) {
                (step.status, step.by, step.who, step.reason) = (StepStatus::NotRun, None, None, None);
                (step.started_at, step.ended_at, step.output) = (None, None, String::new());
            }
        }
        Ok(())
    }

    fn roll_back(&mut self) -> Result<()> {
        if self.run.around.rollback.is_empty() {
            let why = if self.run.summary.rolled_back { "has been rolled back already" } else { "has no rollback" };
            return Err(Error::new(Code::NotWaiting, format!("This run {why}.")));
        }
        self.note(&entry(Happening::RolledBack))?;
        record::leave_steps(self.run);
        self.run.steps.append(&mut self.run.around.rollback);
        self.run.summary.rolled_back = true;
        Ok(())
    }

    fn stop(&mut self) -> Result<()> {
        if self.current != Some(self.position) || self.step().status != StepStatus::Failed {
            return self.refuse(Code::NotWaiting, "has not failed. To end the run here, cancel it.");
        }
        self.note(&entry(Happening::Stopped))?;
        record::end(self.run);
        Ok(())
    }
}

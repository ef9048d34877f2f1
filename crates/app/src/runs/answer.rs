//! What a person says about a run that has halted.

use playbook_store::{Db, Doer, Run, RunId, RunStatus, StepStatus};
use serde::Deserialize;

use super::record::{next_step, settle};
use super::{Runs, Underway};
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
    /// Only an optional step goes without a reason.
    Skip {
        reason: String,
    },
    /// For a step that was cut off.
    Repeat,
}

impl Runs {
    /// Settles the step whose turn it is. `position` is checked, so that a second click cannot settle the next one.
    pub fn answer_step(&self, caller: Caller, id: &RunId, position: u32, answer: StepAnswer) -> Result<Underway> {
        self.take_up(caller, id, |db, run| {
            let Some(position) = next_step(run).filter(|next| *next == position as usize) else {
                return Err(Error::new(
                    Code::NotWaiting,
                    format!("Step {} is not the next step.", position.saturating_add(1)),
                ));
            };
            let step = &mut run.steps[position];
            let given = |text: String| {
                check_message(&text, true).map(|()| Some(text.trim().to_owned()).filter(|text| !text.is_empty()))
            };
            match answer {
                StepAnswer::Done { note } => {
                    step.output = given(note)?.unwrap_or_default();
                    settle(step, StepStatus::Done, Doer::Person, None);
                }
                StepAnswer::Failed { reason } => settle(step, StepStatus::Failed, Doer::Person, given(reason)?),
                StepAnswer::Skip { reason } => match given(reason)? {
                    None if !step.optional => {
                        return Err(Error::new(Code::ReasonNeeded, "This step is not optional. Say why you skip it."));
                    }
                    reason => settle(step, StepStatus::Skipped, Doer::Person, reason),
                },
                StepAnswer::Repeat if step.status == StepStatus::CutOff => step.status = StepStatus::NotRun,
                StepAnswer::Repeat => {
                    return Err(Error::new(Code::NotCutOff, "Only a step that was interrupted can be repeated."));
                }
            }
            Ok(db.settle_all_doubts(&id.into())?)
        })
    }

    /// Goes on with a run. It halts again at once if a step waits for a person, or was cut off.
    pub fn resume_run(&self, caller: Caller, id: &RunId) -> Result<Underway> {
        self.take_up(caller, id, |_, _| Ok(()))
    }

    fn take_up(&self, caller: Caller, id: &RunId, first: impl FnOnce(&Db, &mut Run) -> Result<()>) -> Result<Underway> {
        caller.require_user("go on with a run")?;
        self.library.take_up_config()?;
        self.recover_runs()?;
        let underway = Underway::new(self, id.clone())?;
        self.change_run(id, Some(underway.lease_id()), |db, run| {
            match run.summary.status {
                RunStatus::Waiting | RunStatus::Paused => run.summary.status = RunStatus::Running,
                RunStatus::Running => return Err(Error::new(Code::RunRunning, "This run is running already.")),
                RunStatus::Ended | RunStatus::Cancelled => return Err(Error::new(Code::RunOver, "This run is over.")),
            }
            let playbook = db.playbook(&run.summary.playbook)?;
            require_usable(caller, &playbook).and_then(|()| self.library.require_surface(&playbook))?;
            first(db, run)
        })?;
        Ok(underway)
    }
}

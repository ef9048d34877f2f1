//! The changes that a run's record goes through. Each is one transaction, so a crash leaves it whole.

use playbook_pack::{Input, OnFailure, RunOutcome};
use playbook_store::{
    CallState, CheckResult, Db, Doer, Run, RunId, RunInput, RunStatus, RunStep, RunSummary, StepKind, StepStatus,
    Timestamp, Topic,
};

use super::{PlannedStep, RunPlan, RunRequest, Runs};
use crate::base::Result;
use crate::base::lease::Lease;

impl Runs {
    /// Applies `change` to the run as it is now, and ends the run if no step is left to do.
    ///
    /// `lease` is that of whoever goes on with it.
    pub(super) fn change_run<T>(
        &self,
        id: &RunId,
        lease: Option<&str>,
        change: impl FnOnce(&Db, &mut Run) -> Result<T>,
    ) -> Result<T> {
        self.home.write(Topic::Runs, |db| {
            let before = db.run(id)?;
            let mut run = before.clone();
            let value = change(db, &mut run)?;
            end_if_through(&mut run);
            if run != before {
                db.update_run(&run, lease)?;
            }
            for (position, (step, _)) in (0..).zip(run.steps.iter().zip(&before.steps)).filter(|(_, (a, b))| a != b) {
                db.put_step(id, position, step)?;
            }
            Ok(value)
        })
    }

    /// The same for whoever walks the run, and so holds it already. `change` may alter the step at `position` and the
    /// run's status. Nothing else is read or written, unless someone has cancelled the run.
    pub(super) fn change_step(
        &self,
        mut run: Run,
        position: usize,
        lease: &str,
        change: impl FnOnce(&Db, &mut Run) -> Result<()>,
    ) -> Result<Run> {
        self.home.write(Topic::Runs, |db| {
            if db.run_status(&run.summary.id)? != run.summary.status {
                run = db.run(&run.summary.id)?;
            }
            change(db, &mut run)?;
            end_if_through(&mut run);
            db.update_run(&run, Some(lease))?;
            db.put_step(&run.summary.id, position as u32, &run.steps[position])?;
            Ok(run)
        })
    }

    /// Halts the runs whose process has ended.
    pub(crate) fn recover_runs(&self) -> Result<()> {
        for dead in self.home.read(|db| Ok(db.run_leases()?))? {
            if Lease::is_held(&self.home, &dead.1)? {
                continue;
            }
            self.change_run(&dead.0, None, |db, run| {
                // It may have halted by itself meanwhile, and been taken up again.
                if db.run_leases()?.contains(&dead) {
                    db.running_turns(&(&dead.0).into())?.iter().try_for_each(|turn| db.interrupt_turn(turn))?;
                    halt(db, run)?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

pub(super) fn new_run(plan: &RunPlan, request: &RunRequest) -> Run {
    let step = |(position, planned): (u32, &PlannedStep)| {
        let PlannedStep { kind, text, arguments, optional, doer, missing, .. } = planned.clone();
        let mut step = RunStep {
            kind,
            text,
            arguments,
            optional,
            doer,
            status: StepStatus::NotRun,
            by: None,
            who: None,
            started_at: None,
            ended_at: None,
            output: String::new(),
            reason: None,
            turns: Vec::new(),
        };
        if request.skip.contains(&position) {
            settle(&mut step, StepStatus::Skipped, Doer::Person, None);
        } else if missing.is_some() {
            settle(&mut step, StepStatus::Skipped, Doer::App, missing);
        }
        step
    };
    let mut values = Input::values(&plan.inputs, &request.inputs);
    let inputs = plan.inputs.iter().filter_map(|input| values.remove_entry(&input.name));
    Run {
        summary: RunSummary {
            id: RunId::generate(),
            playbook: plan.playbook.clone(),
            name: plan.name.clone(),
            title: plan.title.clone(),
            status: RunStatus::Running,
            outcome: None,
            started_at: Timestamp::now(),
            ended_at: None,
            step_count: 0,
            steps_over: 0,
            steps_failed: 0,
            needs_you: false,
        },
        revision: plan.revision.clone(),
        inputs: inputs.map(|(name, value)| RunInput { name, value }).collect(),
        on_failure: plan.on_failure,
        steps: (0..).zip(&plan.steps).map(step).collect(),
        checks: plan.checks.iter().map(|check| CheckResult { check: check.clone(), passed: None }).collect(),
    }
}

/// The step whose turn it is. Nothing follows a `confirm` that was refused, whatever `on_failure` says.
pub(super) fn next_step(run: &Run) -> Option<usize> {
    let stops = |step: &RunStep| run.on_failure == OnFailure::Abort || step.kind == StepKind::Confirm;
    let aborted = run.steps.iter().any(|step| step.status == StepStatus::Failed && stops(step));
    run.steps.iter().position(|step| !step.status.is_over()).filter(|_| !aborted)
}

pub(super) fn settle(step: &mut RunStep, status: StepStatus, by: Doer, reason: Option<String>) {
    (step.status, step.by, step.reason, step.ended_at) = (status, Some(by), reason, Some(Timestamp::now()));
    if by == Doer::Person {
        step.who = whoami::username().inspect_err(|error| tracing::debug!(%error, "this account has no name")).ok();
    }
}

/// Nothing walks the run any more. A step that was running is cut off, unless it never got past the gate.
pub(super) fn halt(db: &Db, run: &mut Run) -> Result<()> {
    let position = run.steps.iter().position(|step| step.status == StepStatus::Running);
    if let Some(position) = position {
        let attempts = db.run_with_turns(&run.summary.id)?.steps.swap_remove(position).turns;
        let acted = attempts.iter().flat_map(|turn| &turn.trace).any(|call| call.state != CallState::Denied);
        let step = &mut run.steps[position];
        step.status = if acted || step.kind != StepKind::Tool { StepStatus::CutOff } else { StepStatus::NotRun };
    }
    if run.summary.status == RunStatus::Running {
        let asks = run.steps.iter().any(|step| step.status == StepStatus::CutOff);
        run.summary.status = if asks { RunStatus::Waiting } else { RunStatus::Paused };
    }
    Ok(())
}

pub(super) fn cancel(run: &mut Run) {
    for step in &mut run.steps {
        match step.status {
            StepStatus::Running => step.status = StepStatus::CutOff,
            StepStatus::Waiting => (step.status, step.started_at) = (StepStatus::NotRun, None),
            _ => {}
        }
    }
    close(run, RunStatus::Cancelled, RunOutcome::Unknown);
}

/// Only what was done counts: "the node is not cordoned" is no sign that it is.
fn end_if_through(run: &mut Run) {
    if run.summary.status.is_over() || next_step(run).is_some() {
        return;
    }
    let done = run.steps.iter().filter(|step| step.status == StepStatus::Done);
    let outputs: Vec<_> = done.map(|step| step.output.as_str()).collect();
    let results: Vec<_> = run.checks.iter().map(|result| result.check.holds_for(&outputs)).collect();
    run.checks.iter_mut().zip(&results).for_each(|(result, passed)| result.passed = Some(*passed));
    close(run, RunStatus::Ended, RunOutcome::of(&results));
}

fn close(run: &mut Run, status: RunStatus, outcome: RunOutcome) {
    (run.summary.status, run.summary.outcome, run.summary.ended_at) = (status, Some(outcome), Some(Timestamp::now()));
}

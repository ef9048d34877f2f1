//! The changes that a run's record goes through. Each is one transaction, so a crash leaves it whole.

use playbook_pack::{OnFailure, RunOutcome, excerpt};
use playbook_store::{
    Around, CallState, CheckResult, Db, Doer, Run, RunId, RunInput, RunStatus, RunStep, RunSummary, StepKind,
    StepStatus, Timestamp, Topic,
};

use super::{PlannedStep, RunPlan, RunRequest, Runs};
use crate::base::Result;
use crate::base::account::account;
use crate::base::lease::Lease;

const LABEL_CHARS: usize = 100;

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
            if run.steps.iter().all(|step| step.status != StepStatus::Running) {
                db.abandon_parked(&id.into())?;
            }
            if run != before {
                db.update_run(&run, lease)?;
            }
            if run.summary.rolled_back != before.summary.rolled_back {
                db.update_around(&run)?;
            }
            for (position, step) in (0..).zip(&run.steps) {
                if before.steps.get(position as usize) != Some(step) {
                    db.put_step(id, position, step)?;
                }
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
            if run.steps[position].status != StepStatus::Running {
                db.abandon_parked(&(&run.summary.id).into())?;
            }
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

pub(super) fn label(text: &str) -> String {
    excerpt(text, LABEL_CHARS)
}

fn new_step(planned: &PlannedStep, rollback: bool) -> RunStep {
    let PlannedStep { kind, text, arguments, optional, doer, before, group, when, written, may_fail, .. } =
        planned.clone();
    RunStep {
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
        entries: Vec::new(),
        before,
        group,
        written,
        commands: Vec::new(),
        when,
        may_fail,
        rollback,
        refused: false,
    }
}

pub(super) fn new_run(plan: &RunPlan, request: &RunRequest) -> Run {
    let step = |(position, planned): (u32, &PlannedStep)| {
        let mut step = new_step(planned, false);
        if request.skip.contains(&position) {
            settle(&mut step, StepStatus::Skipped, Doer::Person, None);
        } else if !planned.applies {
            pass_over(&mut step);
        } else if planned.missing.is_some() {
            settle(&mut step, StepStatus::Skipped, Doer::App, planned.missing.clone());
        }
        step
    };
    let inputs = plan.inputs.iter().filter_map(|input| plan.values.get_key_value(&input.name));
    let input = |(name, value): (&String, &String)| RunInput {
        name: name.clone(),
        value: value.clone(),
        secret: plan.secrets.0.contains_key(name),
    };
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
            label: label(&request.label),
            rolled_back: false,
        },
        revision: plan.revision.clone(),
        inputs: inputs.map(input).collect(),
        on_failure: plan.on_failure,
        steps: (0..).zip(&plan.steps).map(step).collect(),
        checks: plan.checks.iter().map(|check| CheckResult { check: check.clone(), passed: None }).collect(),
        around: Around {
            instructions: plan.instructions.clone(),
            closing: plan.closing.clone(),
            rollback: plan.rollback.iter().map(|planned| new_step(planned, true)).collect(),
            received: false,
        },
    }
}

/// The step that the run is at: the next to be done, or one whose failure is in the way. Nothing follows a `confirm`
/// that was refused, whatever `on_failure` says. Once a rollback has begun, only its steps count.
pub fn current_step(run: &Run) -> Option<usize> {
    let aborts = |step: &RunStep| !step.may_fail && (run.on_failure == OnFailure::Abort || step.rollback);
    let stops = |step: &RunStep| step.status == StepStatus::Failed && (aborts(step) || step.kind == StepKind::Confirm);
    run.steps
        .iter()
        .position(|step| step.rollback == run.summary.rolled_back && (!step.status.is_over() || stops(step)))
}

/// Where something that is said of the whole run is recorded.
pub fn current_or_last(run: &Run) -> usize {
    current_step(run).unwrap_or(run.steps.len().saturating_sub(1))
}

/// The step whose turn it is.
pub(super) fn next_step(run: &Run) -> Option<usize> {
    current_step(run).filter(|position| !run.steps[*position].status.is_over())
}

/// Skips a step whose `when` does not hold.
pub(super) fn pass_over(step: &mut RunStep) {
    let reason = step.when.as_ref().map(|when| format!("It is done only if {when}."));
    settle(step, StepStatus::Skipped, Doer::App, reason);
}

pub(super) fn settle(step: &mut RunStep, status: StepStatus, by: Doer, reason: Option<String>) {
    (step.status, step.by, step.reason, step.ended_at) = (status, Some(by), reason, Some(Timestamp::now()));
    if by == Doer::Person {
        step.who = account();
    }
}

/// Nothing walks the run any more. A step that was running is cut off, unless it never got past the gate or is
/// parked there.
pub(super) fn halt(db: &Db, run: &mut Run) -> Result<()> {
    let is_parked = db.parked_turn(&(&run.summary.id).into())?.is_some();
    let position = run.steps.iter().position(|step| step.status == StepStatus::Running);
    if let Some(position) = position.filter(|_| !is_parked) {
        let attempts = db.run_with_turns(&run.summary.id)?.steps.swap_remove(position).turns;
        let step = &mut run.steps[position];
        // An earlier attempt counts only if nothing is known of how it ended.
        let acted = attempts.iter().any(|turn| {
            let is_latest = Some(turn.created_at) >= step.started_at;
            turn.trace
                .iter()
                .any(|call| call.state == CallState::Unknown || is_latest && call.state != CallState::Denied)
        });
        step.status = if acted || step.kind != StepKind::Tool { StepStatus::CutOff } else { StepStatus::NotRun };
    }
    if run.summary.status == RunStatus::Running {
        let asks = is_parked || run.steps.iter().any(|step| step.status == StepStatus::CutOff);
        run.summary.status = if asks { RunStatus::Waiting } else { RunStatus::Paused };
    }
    Ok(())
}

pub(super) fn cancel(run: &mut Run) {
    leave_steps(run);
    close(run, RunStatus::Cancelled, RunOutcome::Unknown);
}

pub(super) fn leave_steps(run: &mut Run) {
    for step in &mut run.steps {
        match step.status {
            StepStatus::Running => step.status = StepStatus::CutOff,
            StepStatus::Waiting => (step.status, step.started_at) = (StepStatus::NotRun, None),
            _ => {}
        }
    }
}

/// A failure waits for someone to say what now. A `confirm` that was refused has said so.
fn end_if_through(run: &mut Run) {
    match current_step(run).map(|position| &run.steps[position]) {
        _ if run.summary.status.is_over() => {}
        Some(step) if !step.status.is_over() => {}
        Some(step) if step.kind != StepKind::Confirm => run.summary.status = RunStatus::Waiting,
        _ => end(run),
    }
}

/// Only what was done counts: "the node is not cordoned" is no sign that it is. Nor does what was rolled back.
pub(super) fn end(run: &mut Run) {
    if run.summary.rolled_back {
        return close(run, RunStatus::Ended, RunOutcome::NotSolved);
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

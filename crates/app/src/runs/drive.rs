//! Walks a run's steps until it ends, needs a person, or is stopped.

use playbook_store::{Db, Doer, Run, RunId, RunStatus, StepStatus, Timestamp};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use super::record::{self, next_step};
use super::steps::{Came, Shown, Walker};
use super::{RunEvent, Runs, script};
use crate::base::lease::Lease;
use crate::base::{Caller, Result};
use crate::engine::{Client, Consent, Policy};
use crate::library::invoke::require_usable;

/// A run that this process has taken up. If it is dropped undriven, the run is paused.
#[must_use]
pub struct Underway {
    runs: Runs,
    id: RunId,
    /// New each time that the run is taken up, so that no two takers share a lock file.
    lease_id: String,
    lease: Lease,
}

impl Underway {
    pub(super) fn new(runs: &Runs, id: RunId) -> Result<Self> {
        let lease_id = RunId::generate().to_string();
        Ok(Self { runs: runs.clone(), id, lease: Lease::take(&runs.home, &lease_id)?, lease_id })
    }

    pub fn id(&self) -> &RunId {
        &self.id
    }

    pub(super) fn lease_id(&self) -> &str {
        &self.lease_id
    }

    /// Returns the run as it stands when it has ended or halted. After an error it is paused.
    pub async fn drive(
        self,
        consent: &Consent,
        on_event: &(dyn Fn(RunEvent) + Sync),
        cancel: CancellationToken,
    ) -> Result<Run> {
        let cancel = cancel.child_token();
        let walked = {
            let mut walk = Box::pin(self.walk(consent, on_event, &cancel));
            tokio::select! {
                walked = &mut walk => walked,
                () = self.lease.stop_asked() => {
                    cancel.cancel();
                    walk.await
                }
            }
        };
        let Self { runs, id, lease, .. } = self;
        // Without its lease, a run that is still stored as running is halted as if its process had died.
        drop(lease);
        let vault = runs.vault.clone();
        let run = spawn_blocking(move || runs.show_run(Caller::User, &id)).await??;
        if run.summary.status.is_over() {
            vault.forget(&run.summary.id);
        }
        walked.map(|()| run)
    }

    async fn walk(
        &self,
        consent: &Consent,
        on_event: &(dyn Fn(RunEvent) + Sync),
        cancel: &CancellationToken,
    ) -> Result<()> {
        let (runs, id, lease) = (self.runs.clone(), self.id.clone(), self.lease_id.clone());
        // This ends a run whose steps were all skipped in advance.
        spawn_blocking(move || runs.change_run(&id, Some(&lease), |_, _| Ok(()))).await??;
        let mut run = self.runs.home.read(|db| Ok(db.run(&self.id)?))?;
        let plan = self.runs.home.read(|db| script::of_run(db, &run))?;
        let emit = |event| on_event(RunEvent::Turn(event));
        let mut walker = Walker::new(&self.runs, &run, plan, Client { consent, emit: &emit, cancel });
        let announce = |run: &Run, position: usize| {
            let step = Box::new(run.steps[position].clone());
            on_event(RunEvent::Step { position: position as u32, step });
        };
        let goes_on = |run: &Run| run.summary.status == RunStatus::Running;
        while let Some(position) = next_step(&run).filter(|_| goes_on(&run) && !cancel.is_cancelled()) {
            if !walker.applies(&run, position)? {
                let pass_over = move |_: &Db, run: &mut Run| {
                    record::pass_over(&mut run.steps[position]);
                    Ok(())
                };
                run = self.change(run, position, pass_over).await?;
                announce(&run, position);
                continue;
            }
            run = self.begin_step(walker.shown(&run, position)?, run, position).await?;
            announce(&run, position);
            if !goes_on(&run) {
                break;
            }
            let Some(came) = walker.attempt(&run, position).await else { break };
            run = self.end_step(run, position, came).await?;
            announce(&run, position);
        }
        // Nobody is there to say what becomes of a failure.
        let failed = record::current_step(&run).filter(|position| run.steps[*position].status == StepStatus::Failed);
        if let Some(position) =
            failed.filter(|_| consent.policy != Policy::Ask && run.summary.status == RunStatus::Waiting)
        {
            let end = |_: &Db, run: &mut Run| {
                if run.summary.status == RunStatus::Waiting && next_step(run).is_none() {
                    record::end(run);
                }
                Ok(())
            };
            self.change(run, position, end).await?;
        }
        Ok(())
    }

    /// Durably marks the step as running, or the run as waiting.
    async fn begin_step(&self, shown: Shown, run: Run, position: usize) -> Result<Run> {
        self.change(run, position, move |db, run| {
            if run.summary.status != RunStatus::Running {
                return Ok(());
            }
            // It may have been switched off since the last step.
            require_usable(Caller::User, &db.playbook(&run.summary.playbook)?)?;
            let step = &mut run.steps[position];
            if step.status == StepStatus::NotRun {
                step.status = if step.doer == Doer::Person { StepStatus::Waiting } else { StepStatus::Running };
                (step.before, step.text, step.arguments) = (shown.before, shown.text, shown.arguments);
                (step.commands, step.started_at) = (shown.commands, Some(Timestamp::now()));
            }
            if step.status != StepStatus::Running {
                run.summary.status = RunStatus::Waiting;
            }
            Ok(())
        })
        .await
    }

    async fn end_step(&self, run: Run, position: usize, Came { output, failure, model }: Came) -> Result<Run> {
        self.change(run, position, move |_, run| {
            let step = &mut run.steps[position];
            let status = if failure.is_some() { StepStatus::Failed } else { StepStatus::Done };
            record::settle(step, status, step.doer, failure);
            (step.output, step.who) = (output, model);
            Ok(())
        })
        .await
    }

    async fn change(
        &self,
        run: Run,
        position: usize,
        change: impl FnOnce(&Db, &mut Run) -> Result<()> + Send + 'static,
    ) -> Result<Run> {
        let (runs, lease) = (self.runs.clone(), self.lease_id.clone());
        spawn_blocking(move || runs.change_step(run, position, &lease, change)).await?
    }
}

//! `/name` on a playbook with steps: the turn starts a run, and answers with what comes out of it.

use playbook_pack::{Input, InputKind};
use playbook_store::{Doer, How, Run, RunStatus, StepKind, StepStatus, Topic, Turn, UsedPlaybook};
use tokio::task::spawn_blocking;

use super::Chat;
use super::request::Asked;
use crate::base::{Caller, Code, Error, Result};
use crate::engine::{Begun, Client, Plan, Policy, Record, TurnEvent, conclude, parked};
use crate::runs::{RunEvent, RunRequest};

const NO_OUTPUT: &str = "The run has ended. No step gave any output.";

impl Chat {
    /// The playbook that the user has named, if it has steps.
    pub(super) fn tracked(&self, plan: &mut Plan) -> Option<UsedPlaybook> {
        let named = plan.view.given.first().filter(|used| used.how == How::Named && !plan.applied.is_empty())?;
        match self.home.read(|db| Ok(db.plan(&named.revision)?)) {
            Ok(read) => (!read.steps.is_empty()).then(|| named.clone()),
            Err(error) => {
                plan.warnings.push(format!("The steps of {} are not tracked. {error}", named.name));
                None
            }
        }
    }

    pub(super) async fn answer_with_run(
        &self,
        Asked { plan, mut entry, .. }: Asked,
        used: &UsedPlaybook,
        Client { consent, emit, cancel }: Client<'_>,
    ) -> Result<Turn> {
        if !entry.files.is_empty() {
            return Err(Error::new(Code::BadInput, "A run takes no attachments. Give the file's path as an input."));
        }
        let request = self.runs.request_for(Caller::User, &used.name, &used.arguments)?;
        let plan_inputs = self.home.read(|db| Ok(db.plan(&used.revision)?))?.inputs;
        let is_given_secret =
            |input: &&Input| input.kind == InputKind::Secret && request.inputs.contains_key(&input.name);
        if let Some(Input { name, .. }) = plan_inputs.iter().find(is_given_secret) {
            let message = format!("{name} is a secret, and a message is stored. Give it when the run asks for it.");
            return Err(Error::new(Code::BadInput, message));
        }
        let request = RunRequest { model: plan.chosen.clone(), ..request };
        let (resolved, underway) = self.runs.begin_run(Caller::User, &request, consent).await?;
        let model = resolved.model.filter(|_| resolved.steps.iter().any(|step| step.doer == Doer::Agent));
        let id = underway.id().clone();
        entry.run = Some(id.clone());
        let stored = spawn_blocking(move || Begun::new(&plan, &entry, model).map(|begun| (begun, plan))).await?;
        let (begun, plan) = match stored {
            Ok(stored) => stored,
            Err(error) => return self.home.write(Topic::Runs, |db| Ok(db.delete_run(&id)?)).and(Err(error)),
        };
        let record = Record::new(&self.engine, begun, emit);
        resolved.warnings.into_iter().for_each(|warning| record.warn(warning));

        let say = |text: &str| {
            let gap = if !record.has_text() { "" } else { "\n\n" };
            record.add_text(format!("{gap}{text}"));
        };
        let on_event = |event| match event {
            RunEvent::Step { position, step } => match step.status {
                StepStatus::Running => emit(TurnEvent::Notice { message: format!("Step {}", position + 1) }),
                StepStatus::Done if !step.output.trim().is_empty() => say(&step.output),
                _ => {}
            },
            RunEvent::Turn(event @ (TurnEvent::Approval { .. } | TurnEvent::Warning { .. })) => emit(event),
            RunEvent::Turn(_) => {}
        };
        let cancel = cancel.child_token();
        let stop = cancel.child_token();
        let ran = record.watch(underway.drive(consent, &on_event, stop.clone()), &cancel, &stop).await;
        let parks = consent.policy == Policy::Park && !stop.is_cancelled();
        let end = |run: Run| match run.summary.status {
            RunStatus::Waiting if parks => Err(parked()),
            _ => closing(&run, stop.is_cancelled()),
        };
        let outcome = ran.and_then(end).map(|closing| match closing {
            Some(closing) => say(&closing),
            None if !record.has_text() => say(NO_OUTPUT),
            None => {}
        });
        let turn = record.finish(outcome, cancel.is_cancelled()).await;
        self.explain(plan, &turn, emit).await;
        Ok(turn)
    }

    /// Ends a turn that was parked for its run, now that the run is over.
    pub(super) fn conclude_with_run(&self, mut turn: Turn, run: &Run) -> Result<()> {
        let done = run.steps.iter().filter(|step| step.status == StepStatus::Done && !step.output.trim().is_empty());
        turn.answer = done.map(|step| step.output.as_str()).collect::<Vec<_>>().join("\n\n");
        let outcome = closing(run, false).map(drop);
        if outcome.is_ok() && turn.answer.is_empty() {
            NO_OUTPUT.clone_into(&mut turn.answer);
        }
        conclude(&mut turn, outcome, run.summary.status == RunStatus::Cancelled);
        self.home.write(Topic::Conversations, |db| Ok(db.reopen_turn(&turn.id).and_then(|()| db.update_turn(&turn))?))
    }
}

/// What is left to say after the steps' outputs.
fn closing(run: &Run, stopped: bool) -> Result<Option<String>> {
    let first = |status| (1..).zip(&run.steps).find(|(_, step)| step.status == status);
    if let Some((number, step)) = first(StepStatus::Waiting) {
        let verb = if step.kind == StepKind::Confirm { "confirm" } else { "do" };
        return Ok(Some(format!("The run is waiting for you to {verb} step {number}.")));
    }
    let waits_at_failure = run.summary.status == RunStatus::Waiting && first(StepStatus::CutOff).is_none();
    if stopped || run.summary.status != RunStatus::Ended && !waits_at_failure {
        return Err(Error::new(Code::Cancelled, "The run was stopped before its end."));
    }
    first(StepStatus::Failed).map_or(Ok(None), |(number, step)| {
        Err(Error::new(
            Code::StepFailed,
            format!("Step {number} failed. {}", step.reason.as_deref().unwrap_or_default()),
        ))
    })
}

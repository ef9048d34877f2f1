//! `playbook run`: a playbook's steps, headless.

use playbook_app::{
    App, Caller, CancellationToken, Code, Consent, Doer, Effect, Error, OnFailure, PlannedStep, Result, Run, RunEvent,
    RunOutcome, RunPlan, RunRequest, RunStatus, RunStep, StepAnswer, StepKind, StepStatus, TurnEvent, Underway,
    excerpt,
};
use serde_json::{Value, json};

use crate::approve::{Asker, visible};
use crate::output::{Outcome, Output, word};

const STEP_CHARS: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    /// The playbook's name
    name: String,
    /// A value for one of the playbook's inputs. May be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    input: Vec<(String, String)>,
    /// Let this tool do anything without asking, for this run only. May be repeated
    #[arg(long, value_name = "TOOL")]
    allow: Vec<String>,
    /// Show the steps without running them
    #[arg(long)]
    dry_run: bool,
    /// Who does the written steps [default: a person for a checklist, otherwise the agent]
    #[arg(long, value_parser = ["agent", "person"])]
    by: Option<String>,
    /// What happens after a step fails, if the playbook's author lets you choose
    #[arg(long, value_parser = ["abort", "continue"])]
    on_failure: Option<String>,
    /// Leave out this optional step. May be repeated
    #[arg(long, value_name = "NUMBER", value_parser = clap::value_parser!(u32).range(1..))]
    skip: Vec<u32>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())).ok_or("write it as KEY=VALUE")
}

pub fn run(app: &App, output: Output, args: &Args) -> Result<Outcome> {
    let request = RunRequest {
        name: args.name.clone(),
        inputs: args.input.iter().cloned().collect(),
        doer: args.by.as_deref().map(|by| if by == "agent" { Doer::Agent } else { Doer::Person }),
        on_failure: args
            .on_failure
            .as_deref()
            .map(|it| if it == "abort" { OnFailure::Abort } else { OnFailure::Continue }),
        skip: args.skip.iter().map(|number| number - 1).collect(),
        revision: None,
        model: None,
    };
    let terminal = Terminal::new(app, output, &args.allow);
    crate::block_on(async |cancel| {
        let plan = app.runs().plan_run(Caller::User, &request, &terminal.consent).await?;
        plan.warnings.iter().for_each(|warning| output.note(&format!("warning: {warning}")));
        if args.dry_run {
            return report_plan(output, &plan);
        }
        let request = RunRequest { revision: Some(plan.revision.clone()), ..request };
        let underway = app.runs().start_run(Caller::User, &request, &terminal.consent).await?;
        output.note(&plan_text(&plan));
        terminal.see_through(underway, cancel).await
    })
}

fn report_plan(output: Output, plan: &RunPlan) -> Result<Outcome> {
    let mut value = json!(plan);
    value["outcome"] = json!(RunOutcome::Unknown);
    for step in value["steps"].as_array_mut().into_iter().flatten() {
        step["status"] = json!(StepStatus::NotRun);
    }
    finish(output, value, plan.refusal(), || plan_text(plan))
}

fn plan_text(plan: &RunPlan) -> String {
    let line = |(number, step): (u32, &PlannedStep)| {
        let how = match (step.doer, step.effect) {
            (Doer::Person, _) if step.kind == StepKind::Confirm => "you confirm",
            (Doer::Person, _) => "you",
            (Doer::Agent, _) => "the agent",
            (Doer::App, Some(Effect::Read)) => "reads",
            (Doer::App, Some(Effect::Write)) => "writes",
            (Doer::App, _) => "may change or delete things",
        };
        let optional = if step.optional { ", optional" } else { "" };
        let missing = step.missing.as_ref().map(|missing| format!("\n     {missing}")).unwrap_or_default();
        format!("\n{number:>3}. {} ({how}{optional}){missing}", label(&step.text, step.arguments.as_deref()))
    };
    format!("{}{}", visible(&plan.title), (1..).zip(&plan.steps).map(line).collect::<String>())
}

fn label(text: &str, arguments: Option<&str>) -> String {
    visible(&excerpt(&format!("{text} {}", arguments.unwrap_or_default()), STEP_CHARS))
}

/// Walks a run, with whoever is at the terminal.
pub struct Terminal<'a> {
    app: &'a App,
    output: Output,
    asker: Option<Asker>,
    consent: Consent,
}

impl<'a> Terminal<'a> {
    pub fn new(app: &'a App, output: Output, allowed: &[String]) -> Self {
        let asker = Asker::on_terminal(app, output);
        Self {
            app,
            output,
            consent: Consent { allowed: allowed.to_vec(), policy: crate::approve::policy(asker.as_ref()) },
            asker,
        }
    }

    /// Once a run has started, its result is printed whatever comes of it.
    pub async fn see_through(&self, underway: Underway, cancel: CancellationToken) -> Result<Outcome> {
        let id = underway.id().clone();
        let error = self.walk(underway, cancel).await.err();
        let run = self.app.runs().show_run(Caller::User, &id)?;
        advise(self.output, &run);
        let unfinished = run.summary.status != RunStatus::Ended;
        let error = error.or_else(|| unfinished.then(|| Error::new(Code::Unfinished, "The run is not finished.")));
        let outcome = finish(self.output, result(&run), error, || summary(&run))?;
        Ok(if run.summary.steps_failed > 0 { Outcome::Failed } else { outcome })
    }

    async fn walk(&self, mut underway: Underway, cancel: CancellationToken) -> Result<()> {
        loop {
            let run = underway.drive(&self.consent, &|event| self.show(event), cancel.clone()).await?;
            let asks = |step: &RunStep| matches!(step.status, StepStatus::Waiting | StepStatus::CutOff);
            let waiting =
                (0..).zip(&run.steps).find(|(_, step)| asks(step) && run.summary.status == RunStatus::Waiting);
            let (Some(asker), Some((position, step))) = (&self.asker, waiting) else { return Ok(()) };
            let Some(Some(answer)) = cancel.run_until_cancelled(ask(asker, position + 1, step)).await else {
                return Ok(());
            };
            underway = self.app.runs().answer_step(Caller::User, &run.summary.id, position, answer)?;
        }
    }

    fn show(&self, event: RunEvent) {
        match event {
            RunEvent::Step { position, step } if step.status == StepStatus::Running => {
                self.output.note(&format!("Step {}: {}", position + 1, label(&step.text, step.arguments.as_deref())));
            }
            RunEvent::Turn(TurnEvent::Approval { approval }) => {
                self.asker.iter().for_each(|asker| asker.ask(approval.clone()))
            }
            RunEvent::Turn(TurnEvent::Notice { message }) => self.output.note(&message),
            RunEvent::Turn(TurnEvent::Warning { message }) => self.output.note(&format!("warning: {message}")),
            RunEvent::Step { step, .. } if self.asker.is_some() && !step.output.is_empty() => {
                self.output.note(&step.output)
            }
            _ => {}
        }
    }
}

/// `None` leaves the run waiting.
async fn ask(asker: &Asker, number: u32, step: &RunStep) -> Option<StepAnswer> {
    let cut_off = step.status == StepStatus::CutOff;
    let (about, repeat) =
        if cut_off { ("\nIt was cut off, and may have taken effect.", "r = repeat, ") } else { ("", "") };
    let (yes, no) = if step.kind == StepKind::Confirm { ("confirm", "stop the run") } else { ("done", "failed") };
    let choices = format!("{repeat}y [NOTE] = {yes}, n [REASON] = {no}, s REASON = skip, q = later");
    let mut question = format!("\nStep {number}: {}{about}\n{choices}", step.text);
    loop {
        let line = asker.line(&question).await?;
        let (letter, words) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        let words = words.trim().to_owned();
        return Some(match letter.to_lowercase().as_str() {
            "y" | "yes" => StepAnswer::Done { note: words },
            "n" | "no" => StepAnswer::Failed { reason: words },
            "s" | "skip" if step.optional || !words.is_empty() => StepAnswer::Skip { reason: words },
            "r" | "repeat" if cut_off => StepAnswer::Repeat,
            "q" | "quit" => return None,
            _ => {
                question.clone_from(&choices);
                continue;
            }
        });
    }
}

/// Scripts know four statuses, so a step that was cut off counts as failed, and one that waits as not run.
pub fn result(run: &Run) -> Value {
    let mut value = json!(run);
    value["outcome"] = json!(run.summary.outcome.unwrap_or(RunOutcome::Unknown));
    for (shown, step) in value["steps"].as_array_mut().into_iter().flatten().zip(&run.steps) {
        shown["state"] = json!(step.status);
        shown["status"] = json!(match step.status {
            StepStatus::CutOff => StepStatus::Failed,
            StepStatus::Waiting | StepStatus::Running => StepStatus::NotRun,
            status => status,
        });
    }
    value
}

fn summary(run: &Run) -> String {
    let step = |(number, step): (u32, &RunStep)| {
        let said = step.reason.iter().filter(|reason| **reason != step.output).chain([&step.output]);
        let said: String = said.flat_map(|text| text.lines()).map(|line| format!("     {line}\n")).collect();
        format!("{number:>3}. {}: {}\n{said}", word(step.status), label(&step.text, None))
    };
    let passed = run.checks.iter().filter(|result| result.passed == Some(true)).count();
    let checks =
        if run.checks.is_empty() { String::new() } else { format!(" ({passed} of {} checks)", run.checks.len()) };
    let steps: String = (1..).zip(&run.steps).map(step).collect();
    format!("{steps}Outcome: {}{checks}", word(run.summary.outcome.unwrap_or(RunOutcome::Unknown)))
}

/// What an answer that is made of the steps' outputs leaves unsaid.
pub fn note_shortfall(output: Output, run: &Run) {
    for (number, step) in (1..).zip(&run.steps).filter(|(_, step)| step.status == StepStatus::Skipped) {
        output.note(&format!("Step {number} was skipped. {}", step.reason.as_deref().unwrap_or_default()));
    }
    run.summary.outcome.into_iter().for_each(|outcome| output.note(&format!("Outcome: {}", word(outcome))));
    advise(output, run);
}

fn advise(output: Output, run: &Run) {
    if !run.summary.status.is_over() {
        let is_cut_off = run.steps.iter().any(|step| step.status == StepStatus::CutOff);
        let flags = if is_cut_off { " [--repeat --allow TOOL]" } else { "" };
        let id = &run.summary.id;
        output.note(&format!("To continue, use the desktop app, or: playbook runs resume {id}{flags}"));
    }
}

fn finish(output: Output, mut value: Value, error: Option<Error>, text: impl FnOnce() -> String) -> Result<Outcome> {
    let Some(error) = error else { return output.result(&value, text) };
    value["error"] = json!(error);
    output.result(&value, text)?;
    if !output.json {
        output.error(&error);
    }
    Ok(Outcome::Failed)
}

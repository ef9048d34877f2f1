//! `playbook run`: a playbook's steps, headless.

use playbook_app::{
    App, Caller, Code, Doer, Effect, Error, OnFailure, PlannedStep, Result, Role, Run, RunOutcome, RunPlan, RunRequest,
    RunStatus, RunStep, StepKind, StepStatus, excerpt, standing,
};
use serde_json::{Value, json};

use crate::approve::{Allow, visible};
use crate::output::{Outcome, Output, word};
use crate::walk::Terminal;

const STEP_CHARS: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    /// The playbook's name
    name: String,
    /// A value for one of the playbook's inputs. May be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    input: Vec<(String, String)>,
    #[command(flatten)]
    allow: Allow,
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
    /// What to call this run, such as INC-2041
    #[arg(long = "name", value_name = "TEXT")]
    label: Option<String>,
    /// Correct how a list that --dry-run shows is read, from now on: as steps, rollback or text. May be repeated
    #[arg(long, value_name = "LIST=ROLE", value_parser = reading)]
    read: Vec<(usize, Role)>,
}

fn reading(text: &str) -> Result<(usize, Role), &'static str> {
    let read = text
        .split_once('=')
        .and_then(|(list, role)| Some((list.parse().ok()?, serde_json::from_value(json!(role)).ok()?)));
    read.ok_or("write a list's number and steps, rollback or text, as in 2=text")
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.to_owned(), value.to_owned())).ok_or("write it as KEY=VALUE")
}

pub fn run(app: &App, output: Output, args: &Args) -> Result<Outcome> {
    let mut request = RunRequest {
        name: args.name.clone(),
        inputs: args.input.iter().cloned().collect(),
        doer: args.by.as_deref().map(|by| if by == "agent" { Doer::Agent } else { Doer::Person }),
        on_failure: args
            .on_failure
            .as_deref()
            .map(|it| if it == "abort" { OnFailure::Abort } else { OnFailure::Continue }),
        skip: args.skip.iter().map(|number| number - 1).collect(),
        revision: None,
        label: args.label.clone().unwrap_or_default(),
        model: None,
    };
    let terminal = Terminal::new(app, output, &args.allow)?;
    crate::block_on(async |cancel| {
        let first = app.runs().plan_run(Caller::User, &request, &terminal.consent).await?;
        for (number, role) in &args.read {
            let none = || Error::new(Code::BadInput, format!("There is no list {number}. --dry-run shows the lists."));
            let list = number.checked_sub(1).and_then(|at| first.lists.get(at)).ok_or_else(none)?;
            app.runs().read_list_as(Caller::User, &first.playbook, &list.key, *role)?;
        }
        terminal.complete_inputs(&first, &mut request.inputs, !args.dry_run)?;
        let plan = match args.read.is_empty() && request.inputs.len() == args.input.len() {
            true => first,
            false => app.runs().plan_run(Caller::User, &request, &terminal.consent).await?,
        };
        plan.warnings.iter().for_each(|warning| output.note(&format!("warning: {warning}")));
        if args.dry_run {
            return report_plan(output, &plan);
        }
        let request = RunRequest { revision: Some(plan.revision.clone()), ..request };
        let underway = app.runs().start_run(Caller::User, &request, &terminal.consent).await?;
        output.note(&plan_text(&plan, false));
        terminal.see_through(underway, cancel).await
    })
}

fn report_plan(output: Output, plan: &RunPlan) -> Result<Outcome> {
    let mut value = json!(plan);
    value["outcome"] = json!(RunOutcome::Unknown);
    for step in value["steps"].as_array_mut().into_iter().flatten() {
        step["status"] = json!(StepStatus::NotRun);
    }
    finish(output, value, plan.refusal(), || plan_text(plan, true))
}

/// With `whole`, all that the run would show.
fn plan_text(plan: &RunPlan, whole: bool) -> String {
    let indented = |text: &str| {
        text.lines()
            .map(|line| format!("\n     {}", visible(line)).trim_end_matches(' ').to_owned())
            .collect::<String>()
    };
    let around = |text: &str| {
        if whole && !text.is_empty() {
            format!("\n{}\n", indented(text).replace("\n     ", "\n| "))
        } else {
            String::new()
        }
    };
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
        let when = step.when.as_ref().map(|when| format!(", only if {}", visible(when))).unwrap_or_default();
        let (title, rest) = match step.text.split_once('\n').unwrap_or((&step.text, "")) {
            (title, rest) if whole && step.arguments.is_none() => (visible(title), indented(rest)),
            _ => (label(&step.text, step.arguments.as_deref()), String::new()),
        };
        let is_news = |missing: &&str| {
            plan.steps.iter().take(number as usize - 1).all(|it| it.missing.as_deref() != Some(missing))
        };
        let missing = indented(step.missing.as_deref().filter(is_news).unwrap_or_default());
        format!("{}\n{number:>3}. {title} ({how}{optional}{when}){rest}{missing}", around(&step.before))
    };
    let mut text =
        visible(&plan.title) + &(1..).zip(&plan.steps).map(line).collect::<String>() + &around(&plan.closing);
    if whole && !plan.rollback.is_empty() {
        text += &format!("\n\nOffered after a failure:{}", (1..).zip(&plan.rollback).map(line).collect::<String>());
    }
    if whole && (plan.lists.len() > 1 || plan.lists.iter().any(|list| list.role != Role::Steps)) {
        text += "\n\nHow its lists were read (to correct one: --read NUMBER=steps, rollback or text):";
        for (number, list) in (1..).zip(&plan.lists) {
            text += &format!("\n{number:>3}. {:<8}  {} ({})", word(list.role), visible(&list.label), list.items);
        }
    }
    text
}

pub fn label(text: &str, arguments: Option<&str>) -> String {
    visible(&excerpt(
        &format!("{} {}", text.lines().next().unwrap_or_default(), arguments.unwrap_or_default()),
        STEP_CHARS,
    ))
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

pub fn summary(run: &Run) -> String {
    let step = |(number, step): (u32, &RunStep)| {
        let said = step.reason.iter().filter(|reason| **reason != step.output).chain([&step.output]);
        let said: String = said.flat_map(|text| text.lines()).map(|line| format!("     {line}\n")).collect();
        format!("{number:>3}. {}: {}\n{said}", word(step.status), label(&step.text, None))
    };
    let passed = run.checks.iter().filter(|result| result.passed == Some(true)).count();
    let checks =
        if run.checks.is_empty() { String::new() } else { format!(" ({passed} of {} checks)", run.checks.len()) };
    let steps: String = (1..).zip(&run.steps).map(step).collect();
    format!("{steps}Outcome: {}{checks}", standing(&run.summary))
}

/// What an answer that is made of the steps' outputs leaves unsaid.
pub fn note_shortfall(output: Output, run: &Run) {
    for (number, step) in (1..).zip(&run.steps).filter(|(_, step)| step.status == StepStatus::Skipped) {
        output.note(&format!("Step {number} was skipped. {}", step.reason.as_deref().unwrap_or_default()));
    }
    if run.summary.status.is_over() {
        output.note(&format!("Outcome: {}", standing(&run.summary)));
    }
    advise(output, run);
}

pub fn advise(output: Output, run: &Run) {
    let has_failed =
        run.steps.iter().any(|step| step.status == StepStatus::Failed && step.rollback == run.summary.rolled_back);
    if has_failed && run.summary.status == RunStatus::Ended {
        output.note(&format!("To try again from where it failed: playbook runs retry {}", run.summary.id));
    } else if !run.summary.status.is_over() {
        let is_cut_off = run.steps.iter().any(|step| step.status == StepStatus::CutOff);
        let flags = if is_cut_off { " [--repeat --allow TOOL]" } else { "" };
        let id = &run.summary.id;
        output.note(&format!("To continue, use the desktop app, or: playbook runs resume {id}{flags}"));
    }
}

pub fn finish(
    output: Output,
    mut value: Value,
    error: Option<Error>,
    text: impl FnOnce() -> String,
) -> Result<Outcome> {
    let Some(error) = error else { return output.result(&value, text) };
    value["error"] = json!(error);
    output.result(&value, text)?;
    if !output.json {
        output.error(&error);
    }
    Ok(Outcome::Failed)
}

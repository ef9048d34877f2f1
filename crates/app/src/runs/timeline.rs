//! A run as Markdown, for a ticket or a post-mortem.

use std::io::Write;
use std::path::Path;

use playbook_pack::{Check, OnFailure, RunOutcome};
use playbook_store::{CallState, CheckResult, Doer, Run, RunId, RunStatus, RunStep, StepKind, StepStatus};

use super::Runs;
use crate::base::clock::exact_time;
use crate::base::markdown::{escaped, fenced};
use crate::base::{Caller, Error, Result};

impl Runs {
    /// All that is not our own words is escaped or fenced, so that an output cannot forge a step.
    pub fn run_timeline(&self, caller: Caller, id: &RunId) -> Result<String> {
        let run = self.show_run(caller, id)?;
        let mut blocks = vec![format!("# {}", escaped(&run.summary.title)), listed(facts(&run))];
        if !run.inputs.is_empty() {
            blocks.push("## Inputs".to_owned());
            blocks.push(listed(run.inputs.iter().map(|input| format!("{}: {}", input.name, input.value))));
        }
        blocks.push("## Steps".to_owned());
        blocks.extend((1..).zip(&run.steps).flat_map(|(number, step)| step_blocks(number, step)));
        if !run.checks.is_empty() {
            blocks.extend(["## Success checks".to_owned(), listed(run.checks.iter().map(check))]);
        }
        Ok(blocks.join("\n\n") + "\n")
    }

    pub fn export_run(&self, caller: Caller, id: &RunId, path: &Path) -> Result<()> {
        let text = self.run_timeline(caller, id)?;
        self.home.write_output(path, |mut file| file.write_all(text.as_bytes()).map_err(Error::io("write", path)))
    }
}

fn facts(Run { summary, revision, on_failure, .. }: &Run) -> Vec<String> {
    let state = match (summary.status, summary.outcome) {
        (RunStatus::Running, _) => "running",
        (RunStatus::Waiting, _) => "waiting for a person",
        (RunStatus::Paused, _) => "paused",
        (RunStatus::Cancelled, _) => "cancelled",
        (RunStatus::Ended, Some(RunOutcome::Solved)) => "solved",
        (RunStatus::Ended, Some(RunOutcome::Partial)) => "partial",
        (RunStatus::Ended, Some(RunOutcome::NotSolved)) => "not solved",
        (RunStatus::Ended, _) => "unknown, as there are no success checks",
    };
    let mut facts = vec![
        format!("Outcome: {state}"),
        format!("Playbook: {}, version {revision}", summary.name),
        format!("After a failure: {}", if *on_failure == OnFailure::Abort { "abort" } else { "continue" }),
        format!("Started: {}", exact_time(summary.started_at)),
    ];
    facts.extend(summary.ended_at.map(|ended| format!("Ended: {}", exact_time(ended))));
    facts
}

fn step_blocks(number: u32, step: &RunStep) -> Vec<String> {
    let status = match step.status {
        StepStatus::NotRun => "not run",
        StepStatus::Running => "running",
        StepStatus::Waiting => "waiting",
        StepStatus::CutOff => "cut off",
        StepStatus::Done if step.kind == StepKind::Confirm => "confirmed",
        StepStatus::Done => "done",
        StepStatus::Failed => "failed",
        StepStatus::Skipped => "skipped",
    };
    let (title, rest) = step.text.split_once('\n').unwrap_or((&step.text, ""));
    let mut facts = vec![format!("Status: {status}{}", if step.optional { " (optional)" } else { "" })];
    facts.extend(step.by.map(|by| match (by, &step.who) {
        (Doer::App, _) => "By: the app".to_owned(),
        (Doer::Agent, model) => format!("By: the agent ({})", model.as_deref().unwrap_or("no model")),
        (Doer::Person, account) => format!("By: {}", account.as_deref().unwrap_or("a person")),
    }));
    facts.extend(step.started_at.map(|started| format!("Started: {}", exact_time(started))));
    facts.extend(step.ended_at.map(|ended| format!("Ended: {}", exact_time(ended))));
    facts.extend((step.turns.len() > 1).then(|| format!("Attempts: {}", step.turns.len())));
    facts.extend(step.arguments.iter().map(|arguments| format!("Arguments: {arguments}")));
    let calls = step.turns.iter().flat_map(|turn| &turn.trace).filter(|_| step.kind != StepKind::Tool);
    facts.extend(calls.map(|call| {
        let ending = if call.state == CallState::Done { "" } else { " (not done)" };
        format!("Called {}: {}{ending}", call.tool, call.arguments)
    }));
    facts.extend(step.reason.iter().map(|reason| format!("Reason: {reason}")));

    let mut blocks = vec![format!("### {number}. {}", escaped(title))];
    let shown = |text: &str| (!text.trim().is_empty()).then(|| fenced(text.trim_start_matches('\n')));
    blocks.extend(shown(rest).into_iter().chain([listed(facts)]).chain(shown(&step.output)));
    blocks
}

fn check(CheckResult { check, passed }: &CheckResult) -> String {
    let result = passed.map_or("Not judged", |passed| if passed { "Passed" } else { "Failed" });
    match check {
        Check::Contains { text } => format!("{result}: an output contains {text}"),
        Check::Matches { pattern } => format!("{result}: an output matches {pattern}"),
    }
}

fn listed(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| format!("- {}", escaped(&line))).collect::<Vec<_>>().join("\n")
}

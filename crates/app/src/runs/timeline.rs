//! A run as Markdown, for a ticket or a post-mortem.

use std::fs;
use std::io::Write;
use std::path::Path;

use playbook_pack::{Check, OnFailure, RunOutcome};
use playbook_store::{
    CallState, CheckResult, Db, Doer, Happening, Leave, Run, RunEntry, RunFile, RunId, RunStatus, RunStep, StepKind,
    StepStatus, Timestamp,
};
use playbook_tools::RUN_COMMAND;
use serde_json::Value;

use super::Runs;
use crate::base::clock::exact_time;
use crate::base::markdown::{escaped, fenced};
use crate::base::{Caller, Error, Result};

/// An attached text up to this long is in the timeline itself, so that it is still there when that is pasted.
const MOST_QUOTED_BYTES: u32 = 16 * 1024;

/// All that is not our own words is escaped or fenced, so that an output cannot forge a step.
struct Timeline<'a> {
    db: &'a Db<'a>,
    run: &'a Run,
    /// The folder beside it that has the attached files.
    folder: Option<&'a str>,
}

impl Runs {
    pub fn run_timeline(&self, caller: Caller, id: &RunId) -> Result<String> {
        self.run_so_far(&self.show_run(caller, id)?)
    }

    pub(super) fn run_so_far(&self, run: &Run) -> Result<String> {
        self.home.read(|db| Timeline { db, run, folder: None }.whole())
    }

    /// `None` if nothing has happened at the step yet.
    pub(super) fn step_so_far(&self, id: &RunId, position: usize) -> Result<Option<String>> {
        self.home.read(|db| {
            let run = &db.run_with_turns(id)?;
            let step = run.steps.get(position).filter(|step| !step.entries.is_empty());
            step.map(|step| Ok(Timeline { db, run, folder: None }.step(position, step)?.join("\n\n"))).transpose()
        })
    }

    /// Attached files go into a folder beside `path`, to which the timeline links.
    pub fn export_run(&self, caller: Caller, id: &RunId, path: &Path) -> Result<()> {
        let run = &self.show_run(caller, id)?;
        let folder = format!("{}-files", path.file_stem().unwrap_or_default().to_string_lossy());
        let text = self.home.read(|db| Timeline { db, run, folder: Some(&folder) }.whole())?;
        self.home.write_output(path, |mut file| file.write_all(text.as_bytes()).map_err(Error::io("write", path)))?;
        let folder = path.with_file_name(folder);
        for entry in run.steps.iter().flat_map(|step| &step.entries) {
            let Happening::Note { files, .. } = &entry.what else { continue };
            for file in files {
                fs::create_dir_all(&folder).map_err(Error::io("make", &folder))?;
                self.save_run_file(caller, id, &file.digest, &folder.join(file_name(file)))?;
            }
        }
        Ok(())
    }
}

fn marks_turn(entry: &&RunEntry) -> bool {
    matches!(entry.what, Happening::Command { .. } | Happening::Question { .. })
}

/// A step's entries in order, with its turns written out among them.
pub(super) fn entries(db: &Db, step: &RunStep) -> Result<Vec<RunEntry>> {
    let (marks, others): (Vec<_>, Vec<_>) = step.entries.iter().partition(marks_turn);
    let mut all: Vec<_> = others.into_iter().cloned().collect();
    for (at, turn) in step.turns.iter().enumerate() {
        let next = step.turns.get(at + 1).map(|next| next.created_at);
        let is_question = marks.iter().any(|mark| mark.what == Happening::Question { turn: turn.id.clone() });
        let who = turn.model.clone().or_else(|| marks.iter().find(|mark| mark.at == turn.created_at)?.who.clone());
        let mut time = turn.created_at;
        for call in &turn.trace {
            // A call is told after its approval, which is the one time of it that is kept.
            let is_its = |entry: &&RunEntry| {
                let is_of_tool = matches!(&entry.what, Happening::Approval { tool, .. } if *tool == call.tool);
                is_of_tool && entry.at >= time && next.is_none_or(|next| entry.at <= next)
            };
            let at = step.entries.iter().find(is_its).map_or(time, |approval| approval.at);
            time = Timestamp(at.0 + i64::from(call.millis > 0));
            let (tool, arguments, output) =
                (call.tool.clone(), call.arguments.clone(), db.call_output(&turn.id, &call.id)?);
            all.push(RunEntry {
                at,
                who: who.clone(),
                what: Happening::Called { tool, arguments, state: call.state, output },
            });
        }
        if is_question {
            let answer = if turn.answer.is_empty() { turn.error.as_ref().map(|it| it.message.clone()) } else { None };
            let what = Happening::Said {
                question: Some(turn.input.clone()),
                answer: answer.unwrap_or_else(|| turn.answer.clone()),
            };
            all.push(RunEntry { at: time, who, what });
        }
    }
    all.sort_by_key(|entry| entry.at);
    Ok(all)
}

impl Timeline<'_> {
    fn whole(&self) -> Result<String> {
        let Run { summary, inputs, steps, checks, .. } = self.run;
        let title = [&*summary.label, &summary.title].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>();
        let mut blocks = vec![format!("# {}", escaped(&title.join(": "))), listed(facts(self.run))];
        if !inputs.is_empty() {
            blocks.push("## Inputs".to_owned());
            blocks.push(listed(inputs.iter().map(|input| format!("{}: {}", input.name, input.value))));
        }
        let mut heading = String::new();
        for (position, step) in steps.iter().enumerate() {
            let own = if step.rollback { "Rollback" } else { step.group.as_deref().unwrap_or("Steps") };
            if heading != own {
                own.clone_into(&mut heading);
                blocks.push(format!("## {}", escaped(own)));
            }
            blocks.extend(self.step(position, step)?);
        }
        if !checks.is_empty() {
            blocks.extend(["## Success checks".to_owned(), listed(checks.iter().map(check))]);
        }
        Ok(blocks.join("\n\n") + "\n")
    }

    fn step(&self, position: usize, step: &RunStep) -> Result<Vec<String>> {
        let (title, rest) = step.text.split_once('\n').unwrap_or((&step.text, ""));
        let mut facts =
            vec![format!("Status: {}{}", status(step.status, step), if step.optional { " (optional)" } else { "" })];
        facts.extend(step.by.map(|by| format!("By: {}", person(by, step.who.as_deref()))));
        facts.extend(step.started_at.map(|started| format!("Started: {}", exact_time(started))));
        facts.extend(step.ended_at.map(|ended| format!("Ended: {}", exact_time(ended))));
        let attempts = step.turns.len().saturating_sub(step.entries.iter().filter(marks_turn).count());
        facts.extend((attempts > 1).then(|| format!("Attempts: {attempts}")));
        // A call that was made is told below, in full.
        facts.extend(step.arguments.iter().filter(|_| attempts == 0).map(|given| format!("Arguments: {given}")));
        facts.extend(step.reason.iter().map(|reason| format!("Reason: {reason}")));
        let mut blocks = vec![format!("### {}. {}", position + 1, escaped(title))];
        blocks.extend(quoted(rest).into_iter().chain([listed(facts)]));
        // A tool's output is told once, with its call.
        let mut last_output = String::new();
        for entry in entries(self.db, step)? {
            blocks.extend(self.entry(&entry, step, &last_output)?);
            if let Happening::Called { output, .. } = entry.what {
                last_output = output;
            }
        }
        if step.by != Some(Doer::App) || !last_output.starts_with(&step.output) {
            blocks.extend(quoted(&step.output).map(|output| format!("Result:\n\n{output}")));
        }
        Ok(blocks)
    }

    fn entry(&self, RunEntry { at, who, what }: &RunEntry, step: &RunStep, last_output: &str) -> Result<Vec<String>> {
        let (name, mut below) = (who.as_deref().unwrap_or("a person"), Vec::new());
        let words = match what {
            Happening::Ended { status: was, by, reason, output } => {
                below.extend(quoted(output).filter(|_| *by != Some(Doer::App) || !last_output.starts_with(output)));
                let by = by.map(|by| format!(", by {}", person(by, who.as_deref()))).unwrap_or_default();
                let reason = reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
                format!("The step was marked {}{by}{reason}", status(*was, step))
            }
            Happening::Undone => format!("{name} undid that"),
            Happening::Given { doer: Doer::Person } => format!("{name} took the step up again"),
            Happening::Given { doer: Doer::Agent } => format!("{name} handed the step to the agent"),
            Happening::Given { doer: Doer::App } => format!("{name} tried the step again"),
            Happening::Stopped => format!("{name} stopped the run"),
            Happening::RolledBack => format!("{name} began the rollback"),
            Happening::HandedOver => format!("{name} handed the run over"),
            Happening::Received => format!("{name} took the run over"),
            Happening::Note { text, files } => {
                below.extend(quoted(text));
                for file in files {
                    below.extend(self.file(file)?);
                }
                format!("Note by {name}")
            }
            Happening::Approval { tool, answer, .. } => match answer {
                Leave::Once => format!("{name} allowed {tool}, once"),
                Leave::Always => format!("{name} allowed {tool}, from now on"),
                Leave::Saved => format!("A saved permission allowed {tool}"),
                Leave::Flag => format!("--allow allowed {tool}"),
                Leave::Denied => format!("{name} denied {tool}"),
            },
            Happening::Called { tool, arguments, state, output } => {
                below.extend(quoted(&shown_call(tool, arguments)).into_iter().chain(quoted(output)));
                let ending = match state {
                    CallState::Done => "done",
                    CallState::Failed => "failed",
                    CallState::Denied => "not allowed",
                    CallState::Unknown => "cut off",
                    CallState::Waiting | CallState::Running => "not ended yet",
                };
                let what = if tool == RUN_COMMAND { "Command".to_owned() } else { format!("Call of {tool}") };
                format!("{what} by {}: {ending}", who.as_deref().unwrap_or("the app"))
            }
            Happening::Said { question, answer } => {
                below.extend(question.iter().chain([answer]).filter_map(|text| quoted(text)));
                format!("Question to the agent ({})", who.as_deref().unwrap_or("no model"))
            }
            Happening::Command { .. } | Happening::Question { .. } => return Ok(Vec::new()),
        };
        below.insert(0, format!("**{}** {}", exact_time(*at), escaped(&words)));
        Ok(below)
    }

    fn file(&self, file: &RunFile) -> Result<Vec<String>> {
        let name = escaped(&file.name);
        let mut blocks = vec![match self.folder {
            Some(folder) => {
                let folder = percent_encoding::utf8_percent_encode(folder, IN_LINK);
                let mark = if file.media_type.is_some() { "!" } else { "" };
                format!("Attached: {mark}[{name}]({folder}/{})", file_name(file))
            }
            None => format!("Attached: {name} ({} bytes)", file.size),
        }];
        if file.media_type.is_none() && file.size <= MOST_QUOTED_BYTES {
            let read = playbook_pack::read_text(self.db.run_file(&self.run.summary.id, &file.digest)?);
            blocks.extend(read.ok().and_then(|read| quoted(&read.text)));
        }
        Ok(blocks)
    }
}

const IN_LINK: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// Safe in any folder and in a link, and the same only for the same bytes.
fn file_name(RunFile { name, digest, .. }: &RunFile) -> String {
    let safe = |text: &str| text.replace(|c: char| !c.is_alphanumeric() && c != '.', "-");
    let name: Vec<char> = safe(name).chars().collect();
    format!(
        "{}-{}",
        safe(&digest.chars().take(8).collect::<String>()),
        String::from_iter(&name[name.len().saturating_sub(50)..])
    )
}

/// A command as it could be typed again, and any other call as its arguments.
fn shown_call(tool: &str, arguments: &str) -> String {
    let given: Value = serde_json::from_str(arguments).unwrap_or_default();
    let Some(command) = given["command"].as_str().filter(|_| tool == RUN_COMMAND) else { return arguments.to_owned() };
    let values = given["values"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let assign = |(number, value): (u32, &str)| format!("VALUE_{number}='{}'\n", value.replace('\'', r"'\''"));
    (1..).zip(values).map(assign).collect::<String>() + command
}

fn quoted(text: &str) -> Option<String> {
    (!text.trim().is_empty()).then(|| fenced(text.trim_start_matches('\n')))
}

fn person(by: Doer, who: Option<&str>) -> String {
    match by {
        Doer::App => "the app".to_owned(),
        Doer::Agent => format!("the agent ({})", who.unwrap_or("no model")),
        Doer::Person => who.unwrap_or("a person").to_owned(),
    }
}

/// How a run stands, in a word or a few.
pub fn standing(summary: &playbook_store::RunSummary) -> &'static str {
    match (summary.status, summary.outcome) {
        (RunStatus::Running, _) => "running",
        (RunStatus::Waiting, _) => "waiting for a person",
        (RunStatus::Paused, _) => "paused",
        (RunStatus::Cancelled, _) => "cancelled",
        (RunStatus::Ended, _) if summary.rolled_back => "rolled back",
        (RunStatus::Ended, Some(RunOutcome::Solved)) => "solved",
        (RunStatus::Ended, Some(RunOutcome::Partial)) => "partial",
        (RunStatus::Ended, Some(RunOutcome::NotSolved)) => "not solved",
        (RunStatus::Ended, _) if summary.steps_failed > 0 => "failed",
        (RunStatus::Ended, _) => "finished",
    }
}

fn facts(Run { summary, revision, on_failure, .. }: &Run) -> Vec<String> {
    let mut facts = vec![
        format!("Outcome: {}", standing(summary)),
        format!("Playbook: {}, version {revision}", summary.name),
        format!("After a failure: {}", if *on_failure == OnFailure::Abort { "abort" } else { "continue" }),
        format!("Started: {}", exact_time(summary.started_at)),
    ];
    facts.extend(summary.ended_at.map(|ended| format!("Ended: {}", exact_time(ended))));
    facts
}

fn status(status: StepStatus, step: &RunStep) -> &'static str {
    match status {
        StepStatus::NotRun => "not run",
        StepStatus::Running => "running",
        StepStatus::Waiting => "waiting",
        StepStatus::CutOff => "cut off",
        StepStatus::Done if step.kind == StepKind::Confirm => "confirmed",
        StepStatus::Done => "done",
        StepStatus::Failed if step.kind == StepKind::Confirm => "refused",
        StepStatus::Failed => "failed",
        StepStatus::Skipped => "skipped",
    }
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

//! `playbook ask`: one turn, streamed to standard output.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::{Once, OnceLock};

use playbook_app::{
    App, CallState, Caller, Code, Error, Result, TraceEntry, Turn, TurnError, TurnEvent, TurnRequest, TurnStatus,
    UsedPlaybook,
};
use serde_json::json;

use crate::approve::{Allow, Asker, visible};
use crate::args::Words;
use crate::input::{self, STDIN};
use crate::output::{self, Outcome, Output};

/// More than any message may hold, so that an endless pipe is refused instead of filling the memory.
const MOST_PIPED_BYTES: usize = 8 * 1024 * 1024;
const TRACE_CHARS: usize = 200;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("wanted").args(["text", "go_on"]).required(true))]
pub struct Args {
    #[command(flatten)]
    request: Words,

    /// Send this as a follow-up in the latest conversation
    #[arg(long = "continue")]
    resume: bool,

    /// Finish the latest reply, if it stopped at a limit or was cut off
    #[arg(long)]
    go_on: bool,

    /// Send this document or image with the request. May be repeated
    #[arg(long, value_name = "FILE", conflicts_with = "go_on")]
    attach: Vec<PathBuf>,

    #[command(flatten)]
    allow: Allow,
}

pub fn run(app: &App, output: Output, args: &Args) -> Result<Outcome> {
    let request = request(app, output, args)?;
    crate::route::catch_up(app, output);
    let asker = Asker::on_terminal(app, output);
    let consent = args.allow.consent(app, asker.as_ref())?;

    let (write_failure, is_run) = (OnceLock::new(), OnceLock::new());
    let thinks = Once::new();
    let turn = crate::block_on(async |cancel| {
        let on_event = |event| {
            if let (Some(asker), TurnEvent::Approval { approval }) = (&asker, &event) {
                asker.ask(approval.clone());
            }
            if let TurnEvent::Started { turn } = &event {
                is_run.get_or_init(|| turn.run.is_some());
            }
            if let TurnEvent::Thought { .. } = &event {
                thinks.call_once(|| output.note("Thinking"));
            }
            if let Err(error) = show(output, event) {
                write_failure.get_or_init(|| error);
                cancel.cancel();
            }
            // A run's steps are wanted for what they do, whether or not anyone reads on.
            if output::is_unread() && is_run.get() == Some(&false) {
                cancel.cancel();
            }
        };
        app.chat().run_turn_with(Caller::User, request, &consent, on_event, cancel.clone()).await
    })?;
    match write_failure.get() {
        Some(error) => Err(error.clone()),
        None if output::is_unread() && turn.status == TurnStatus::Stopped => Ok(Outcome::Done),
        None => report(app, output, turn),
    }
}

fn request(app: &App, output: Output, args: &Args) -> Result<TurnRequest> {
    let latest = || {
        let none =
            || Error::new(Code::NotFound, "There is no conversation to continue. Start one with playbook ask TEXT.");
        Ok::<_, Error>(app.chat().latest_conversations(Caller::User, "", 1)?.pop().ok_or_else(none)?.id)
    };
    if args.go_on {
        let last = app.chat().list_turns(Caller::User, &latest()?)?.pop();
        let none = || Error::new(Code::NotFound, "The latest conversation has no reply to finish.");
        return Ok(TurnRequest::Continue { turn: last.ok_or_else(none)?.id });
    }
    let text = with_piped_input(output, args.request.joined())?;
    let conversation = args.resume.then(latest).transpose()?;
    let attachments =
        args.attach.iter().map(|path| app.chat().attach_path(Caller::User, path)).collect::<Result<_>>()?;
    Ok(TurnRequest::Send { conversation, text, attachments, model: None })
}

fn with_piped_input(output: Output, text: String) -> Result<String> {
    if io::stdin().is_terminal() {
        return Ok(text);
    }
    let piped = input::read(output, STDIN.as_ref(), MOST_PIPED_BYTES).map_err(|error| match error.code {
        Code::NotText => Error::new(error.code, "The piped input is not text. Pipe in a text file."),
        Code::TooLarge => {
            Error::new(error.code, "The piped input is larger than 2 MiB. Send only the part that matters.")
        }
        _ => error,
    })?;
    Ok(if piped.trim().is_empty() { text } else { format!("{text}\n\n{}", piped.trim_end()) })
}

fn show(output: Output, event: TurnEvent) -> Result<()> {
    let announce = |playbook: &UsedPlaybook| output.note(&format!("Using the playbook {}", playbook.name));
    match event {
        TurnEvent::Started { turn } => {
            turn.playbooks.iter().for_each(announce);
            if turn.model.is_none() && turn.run.is_none() && !turn.playbooks.is_empty() {
                output.note("No model is set up, so this is the playbook itself, filled in.");
            }
        }
        TurnEvent::Playbook { playbook } => announce(&playbook),
        TurnEvent::Notice { message } => output.note(&message),
        TurnEvent::Warning { message } => output.note(&format!("warning: {message}")),
        TurnEvent::Text { text } if !output.json => output.text(&text)?,
        TurnEvent::Retracted { .. } if !output.json => {
            output.text("\n\n")?;
            output.note(
                "Some of the words above were not part of the model's answer. --json gives the answer without them.",
            );
        }
        TurnEvent::Trace { entry } => {
            trace_line(&entry).iter().for_each(|line| output.note(line));
            if let Some(table) = playbook_app::chart_table(&entry).filter(|_| !output.json) {
                output.text(&format!("\n{table}\n\n"))?;
            }
        }
        TurnEvent::Text { .. }
        | TurnEvent::Retracted { .. }
        | TurnEvent::Thought { .. }
        | TurnEvent::Approval { .. }
        | TurnEvent::Usage { .. }
        | TurnEvent::Printed { .. } => {}
    }
    Ok(())
}

/// One line for a call that has ended.
fn trace_line(entry: &TraceEntry) -> Option<String> {
    let start = |text: &str| match text.char_indices().nth(TRACE_CHARS) {
        Some((end, _)) => visible(&text[..end]) + "…",
        None => visible(text),
    };
    let outcome = match entry.state {
        CallState::Waiting | CallState::Running => return None,
        CallState::Done if entry.pictures.is_empty() => "done".to_owned(),
        CallState::Done => "done, with a picture. To see it, open this conversation in the app.".to_owned(),
        CallState::Failed => format!("failed. {}", start(entry.preview.lines().next().unwrap_or_default())),
        CallState::Denied => format!("not allowed. {}", start(&entry.preview)),
        CallState::Unknown => "cut off, and its outcome is unknown".to_owned(),
    };
    Some(format!("{} {}: {outcome}", start(&entry.tool), start(&entry.arguments)))
}

/// A turn that broke off prints the part that came, beside the error. One that gave nothing is a whole failure.
fn report(app: &App, output: Output, turn: Turn) -> Result<Outcome> {
    let cards = crate::cards::of_turn(app, &turn)?;
    let stopped = || TurnError { code: Code::Cancelled, message: "Stopped.".to_owned() };
    let mut error = turn.error.or_else(|| (turn.status != TurnStatus::Done).then(stopped));
    if let Some(error) = error.as_mut().filter(|error| error.code == Code::NoModel) {
        let candidates = app.insight().explain_turn(Caller::User, &turn.id)?.into_iter().flat_map(|why| why.candidates);
        let names = candidates.filter(|found| found.listed).map(|found| format!("/{}", found.name));
        error
            .message
            .extend(names.reduce(|a, b| format!("{a}, {b}")).map(|names| format!(" The best matches: {names}.")));
    }
    let mut value = json!({});
    if !turn.answer.is_empty() || error.is_none() {
        let playbooks: Vec<_> = turn.playbooks.iter().map(|used| &used.name).collect();
        value = json!({"answer": turn.answer, "model": turn.model, "playbooks": playbooks, "conversation": turn.owner});
    }
    if !turn.reasoning.is_empty() {
        value["reasoning"] = json!(turn.reasoning);
    }
    if let Some(run) = &turn.run {
        value["run"] = json!(run);
    }
    if !cards.is_empty() {
        value["cards"] = json!(cards);
    }
    if let Some(error) = &error {
        value["error"] = json!(error);
    }
    // The answer itself was printed as it came.
    let line_open = !turn.answer.is_empty() && !turn.answer.ends_with('\n');
    output.result(&value, || if line_open { "\n".to_owned() } else { String::new() })?;
    crate::cards::report(output, &cards);
    if let Some(run) = &turn.run {
        crate::run::note_shortfall(output, &app.runs().show_run(Caller::User, run)?);
    }

    let Some(error) = error else { return Ok(Outcome::Done) };
    if !output.json {
        output.note(&format!("error: {}", error.message));
        if turn.status == TurnStatus::Capped {
            output.note("To continue: playbook ask --go-on. To see or raise the limits: playbook limits.");
        }
    }
    Ok(Outcome::Failed)
}

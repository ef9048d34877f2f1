//! `playbook ask`: one turn, streamed to standard output.

use std::io::{self, IsTerminal, Read};
use std::sync::OnceLock;

use playbook_app::{
    App, Caller, Error, Result, Turn, TurnError, TurnEvent, TurnRequest, TurnStatus, UsedPlaybook, decode,
};
use serde_json::json;

use crate::output::{Outcome, Output};

/// More than any message may hold, so that an endless pipe is refused instead of filling the memory.
const MOST_PIPED_BYTES: u64 = 8 * 1024 * 1024;

#[derive(clap::Args)]
pub struct Args {
    /// The request, or `/name arguments` to run a playbook. Piped input is appended
    #[arg(required = true, allow_negative_numbers = true)]
    text: Vec<String>,

    /// Go on with the latest conversation
    #[arg(long = "continue")]
    resume: bool,
}

pub fn run(app: &App, output: Output, args: &Args) -> Result<Outcome> {
    let text = with_piped_input(args.text.join(" "))?;
    let conversation = if args.resume {
        let latest = app.list_conversations(Caller::User, "")?.into_iter().next();
        let none = || Error::new("not-found", "There is no conversation to continue. Leave out --continue.");
        Some(latest.ok_or_else(none)?.id)
    } else {
        None
    };

    let write_failure = OnceLock::new();
    let turn = crate::block_on(async |cancel| {
        let on_event = |event| {
            if let Err(error) = show(output, event) {
                write_failure.get_or_init(|| error);
                cancel.cancel();
            }
        };
        app.run_turn(Caller::User, TurnRequest::Send { conversation, text }, on_event, cancel.clone()).await
    })?;
    match write_failure.get() {
        Some(error) => Err(error.clone()),
        None => report(output, turn),
    }
}

fn with_piped_input(text: String) -> Result<String> {
    let stdin = io::stdin();
    if stdin.is_terminal() {
        return Ok(text);
    }
    let mut bytes = Vec::new();
    let read = stdin.take(MOST_PIPED_BYTES).read_to_end(&mut bytes);
    if read.map_err(Error::io("read", "the piped input".as_ref()))? as u64 == MOST_PIPED_BYTES {
        return Err(Error::new("too-large", "The piped input is larger than 2 MiB. Send only the part that matters."));
    }
    let not_text = |_| Error::new("not-text", "The piped input is not text. Pipe in a text file.");
    let piped = decode(bytes).map_err(not_text)?.text;
    Ok(if piped.trim().is_empty() { text } else { format!("{text}\n\n{}", piped.trim_end()) })
}

fn show(output: Output, event: TurnEvent) -> Result<()> {
    let announce = |playbook: &UsedPlaybook| output.note(&format!("Using the playbook {}", playbook.name));
    match event {
        TurnEvent::Started { turn } => {
            turn.playbooks.iter().for_each(announce);
            if turn.model.is_none() && !turn.playbooks.is_empty() {
                output.note("No model is set up, so this is the playbook itself, filled in.");
            }
        }
        TurnEvent::Playbook { playbook } => announce(&playbook),
        TurnEvent::Notice { message } => output.note(&message),
        TurnEvent::Warning { message } => output.note(&format!("warning: {message}")),
        TurnEvent::Text { text } if !output.json => output.text(&text)?,
        TurnEvent::Text { .. } => {}
    }
    Ok(())
}

/// A turn that broke off prints the part that came, beside the error. One that gave nothing is a whole failure.
fn report(output: Output, turn: Turn) -> Result<Outcome> {
    let stopped = || TurnError { code: "cancelled".to_owned(), message: "Stopped.".to_owned() };
    let error = turn.error.or_else(|| (turn.status != TurnStatus::Done).then(stopped));
    let mut value = json!({});
    if !turn.answer.is_empty() || error.is_none() {
        let playbooks: Vec<_> = turn.playbooks.iter().map(|used| &used.name).collect();
        value = json!({"answer": turn.answer, "model": turn.model, "playbooks": playbooks, "conversation": turn.conversation});
    }
    if let Some(error) = &error {
        value["error"] = json!(error);
    }
    // The answer itself was printed as it came.
    let line_open = !turn.answer.is_empty() && !turn.answer.ends_with('\n');
    output.result(&value, || if line_open { "\n".to_owned() } else { String::new() })?;

    let Some(error) = error else { return Ok(Outcome::Done) };
    if !output.json {
        output.note(&format!("error: {}", error.message));
    }
    Ok(Outcome::Failed)
}

//! `playbook runs`: the runs on record.

use std::path::PathBuf;

use playbook_app::{
    App, Caller, Code, Deleted, Error, NoteFile, Result, RunId, RunStatus, RunSummary, StepAnswer, StepStatus,
    Underway, current_or_last, standing,
};
use serde_json::json;

use crate::approve::{Allow, visible};
use crate::output::{Outcome, Output};
use crate::run::result;
use crate::walk::Terminal;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the runs, newest first
    List(Filter),
    /// Print a run as a Markdown timeline
    Show(Which),
    /// Continue a run that is waiting or paused
    Resume {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        allow: Allow,
        /// Repeat the step that was cut off, though it may have taken effect
        #[arg(long)]
        repeat: bool,
    },
    /// Do the step that failed again, and go on. The run may have ended
    Retry {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        allow: Allow,
    },
    /// Walk the playbook's rollback steps instead of the rest
    RollBack {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        allow: Allow,
    },
    /// Name a run, such as INC-2041
    Rename {
        /// An id from `playbook runs`, or the run's present name
        id: String,
        /// Its new name
        name: String,
    },
    /// Add a note or files to a step
    Note {
        #[command(flatten)]
        which: Which,
        /// The step's number [default: the step that the run is at]
        #[arg(long, value_name = "NUMBER", value_parser = clap::value_parser!(u32).range(1..))]
        step: Option<u32>,
        /// The note
        #[arg(long, required_unless_present = "attach")]
        text: Option<String>,
        /// A file to keep with the step. May be repeated
        #[arg(long, value_name = "FILE")]
        attach: Vec<PathBuf>,
    },
    /// Save the timeline as Markdown, with attached files in a folder beside it
    Export {
        #[command(flatten)]
        which: Which,
        /// The file to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Save a run and its playbook as a file that a colleague opens and goes on with
    HandOver {
        #[command(flatten)]
        which: Which,
        /// The file to write, such as INC-2041.playbookrun
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Write it even though the playbook seems to hold a password or a key
        #[arg(long)]
        allow_secrets: bool,
    },
    /// Add a run that was handed over to you. Nothing runs until you resume it
    Open {
        /// The file from `playbook runs hand-over`
        file: PathBuf,
    },
    /// End a run for good
    Cancel {
        /// An id from `playbook runs`
        id: String,
    },
    /// Erase a run's record
    Delete {
        /// An id from `playbook runs`
        id: String,
    },
}

impl Default for Command {
    fn default() -> Self {
        Self::List(Filter::default())
    }
}

#[derive(clap::Args)]
pub struct Which {
    /// An id from `playbook runs`, or the run's name [default: the latest run]
    id: Option<String>,
}

#[derive(Default, clap::Args)]
pub struct Filter {
    /// Only runs with these words in a name, an input, a step, a note or an output
    #[arg(long, value_name = "WORDS")]
    search: Option<String>,
    /// Only runs of this playbook
    #[arg(long, value_name = "NAME")]
    playbook: Option<String>,
    /// Only runs that are not over, that wait for you, that have a failed step, or that ended without one
    #[arg(long, value_parser = ["open", "waiting", "failed", "finished"])]
    status: Option<String>,
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    let (runs, all) = (app.runs(), app.runs().list_runs(Caller::User)?);
    let find = |id: Option<&str>| {
        let found =
            all.iter().find(|run| id.is_none_or(|id| run.id.as_str() == id || !id.is_empty() && run.label == id));
        found
            .map(|run| run.id.clone())
            .ok_or_else(|| Error::new(Code::NotFound, "There is no such run. See: playbook runs."))
    };
    let current = |id: &RunId| {
        let run = runs.show_run(Caller::User, id)?;
        Ok::<_, Error>((current_or_last(&run), run))
    };
    let done = |id: &RunId, words: &str| output.result(&json!({"id": id}), || words.to_owned());
    match command {
        Command::List(filter) => list(app, output, &all, &filter),
        Command::Show(which) => {
            let id = find(which.id.as_deref())?;
            let timeline = runs.run_timeline(Caller::User, &id)?;
            output.result(&result(&runs.show_run(Caller::User, &id)?), || timeline)
        }
        Command::Resume { which, allow, repeat } => go_on(app, output, &find(which.id.as_deref())?, &allow, |id| {
            let (position, run) = current(id)?;
            if repeat && run.steps[position].status == StepStatus::CutOff {
                return runs.answer_step(Caller::User, id, position as u32, StepAnswer::Repeat);
            }
            runs.resume_run(Caller::User, id)
        }),
        Command::Retry { which, allow } => {
            go_on(app, output, &find(which.id.as_deref())?, &allow, |id| runs.retry_run(Caller::User, id))
        }
        Command::RollBack { which, allow } => go_on(app, output, &find(which.id.as_deref())?, &allow, |id| {
            runs.answer_step(Caller::User, id, current(id)?.0 as u32, StepAnswer::RollBack)
        }),
        Command::Rename { id, name } => {
            let id = find(Some(&id))?;
            runs.label_run(Caller::User, &id, &name)?;
            done(&id, "The run has its new name.")
        }
        Command::Note { which, step, text, attach } => {
            let id = find(which.id.as_deref())?;
            let position = step.map_or_else(|| current(&id).map(|(at, _)| at as u32), |number| Ok(number - 1))?;
            Terminal::new(app, output, &Allow::default())?.give_secrets(&id)?;
            let files = attach.into_iter().map(NoteFile::Path).collect();
            runs.add_note(Caller::User, &id, position, &text.unwrap_or_default(), files)?;
            done(&id, &format!("Added to step {}.", position + 1))
        }
        Command::Export { which, output: path } => {
            let id = find(which.id.as_deref())?;
            runs.export_run(Caller::User, &id, &path)?;
            done(&id, &format!("Exported to {}.", path.display()))
        }
        Command::HandOver { which, output: path, allow_secrets } => {
            let id = find(which.id.as_deref())?;
            if let Some(found) = runs.credentials_in_run(Caller::User, &id)?.first().filter(|_| !allow_secrets) {
                let message = format!(
                    "The playbook goes with the run, and line {} of {} looks like a password or a key. \
                     To hand it over anyway, add --allow-secrets.",
                    found.line, found.path
                );
                return Err(Error::new(Code::Held, message));
            }
            runs.hand_over(Caller::User, &id, &path)?;
            done(&id, &format!("Saved {}. Your colleague opens it with: playbook runs open FILE", path.display()))
        }
        Command::Open { file } => {
            let offer = runs.preview_run_file(Caller::User, &file)?;
            let id = runs.receive_run(Caller::User, &file)?;
            offer
                .adds
                .iter()
                .for_each(|name| output.note(&format!("Its playbook was added to your library as {name}.")));
            done(&id, &format!("Read it with `playbook runs show {id}`, and go on with `playbook runs resume {id}`."))
        }
        Command::Cancel { id } => {
            let id = find(Some(&id))?;
            runs.cancel_run(Caller::User, &id)?;
            done(&id, "The run is over.")
        }
        Command::Delete { id } => {
            let id = find(Some(&id))?;
            app.upkeep().erase(Caller::User, &Deleted::Run(id.clone()))?;
            done(&id, "The run is erased.")
        }
    }
}

fn list(app: &App, output: Output, all: &[RunSummary], filter: &Filter) -> Result<Outcome> {
    output.note_if_empty(all, "There are no runs yet. To start one: playbook run NAME");
    let found = filter.search.as_ref().map(|words| app.runs().search_runs(Caller::User, words)).transpose()?;
    let found = found.map(std::collections::HashSet::<_>::from_iter);
    let playbook = filter.playbook.as_ref().map(|name| app.library().playbook_named(Caller::User, name)).transpose()?;
    let is_wanted = |run: &&RunSummary| {
        let has_status = match filter.status.as_deref() {
            Some("open") => !run.status.is_over(),
            Some("waiting") => run.needs_you,
            Some("failed") => run.steps_failed > 0,
            Some(_) => run.status == RunStatus::Ended && run.steps_failed == 0,
            None => true,
        };
        has_status
            && found.as_ref().is_none_or(|found| found.contains(&run.id))
            && playbook.as_ref().is_none_or(|playbook| playbook.id == run.playbook)
    };
    let wanted: Vec<_> = all.iter().filter(is_wanted).collect();
    output.result(&wanted, || wanted.iter().map(|run| line(run)).collect())
}

fn go_on(
    app: &App,
    output: Output,
    id: &RunId,
    allow: &Allow,
    take_up: impl FnOnce(&RunId) -> Result<Underway>,
) -> Result<Outcome> {
    let terminal = Terminal::new(app, output, allow)?;
    terminal.give_secrets(id)?;
    let underway = take_up(id)?;
    crate::block_on(async |cancel| terminal.see_through(underway, cancel).await)
}

fn line(run: &RunSummary) -> String {
    let state = if run.status == RunStatus::Waiting { "waiting" } else { standing(run) };
    let label = if run.label.is_empty() { String::new() } else { format!("{}: ", visible(&run.label)) };
    format!("{}  {state:<11}  {}/{}  {label}{}\n", run.id, run.steps_over, run.step_count, visible(&run.title))
}

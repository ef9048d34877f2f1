//! `playbook runs`: the runs on record.

use playbook_app::{App, Caller, Code, Deleted, Error, Result, RunId, RunSummary, StepAnswer, StepStatus};
use serde_json::json;

use crate::approve::visible;
use crate::output::{Outcome, Output, word};
use crate::run::{Terminal, result};

#[derive(Default, clap::Subcommand)]
pub enum Command {
    /// List the runs, newest first
    #[default]
    List,
    /// Print a run as a Markdown timeline
    Show(Which),
    /// Continue a run that is waiting or paused
    Resume {
        #[command(flatten)]
        which: Which,
        /// Let this tool act without asking. May be repeated
        #[arg(long, value_name = "TOOL")]
        allow: Vec<String>,
        /// Repeat the step that was cut off, though it may have taken effect
        #[arg(long)]
        repeat: bool,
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

#[derive(clap::Args)]
pub struct Which {
    /// An id from `playbook runs` [default: the latest run]
    id: Option<String>,
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    let runs = app.runs().list_runs(Caller::User)?;
    let find = |id: Option<&str>| {
        let found = runs.iter().find(|run| id.is_none_or(|id| run.id.as_str() == id));
        found
            .map(|run| run.id.clone())
            .ok_or_else(|| Error::new(Code::NotFound, "There is no such run. See: playbook runs."))
    };
    match command {
        Command::List => {
            output.note_if_empty(&runs, "There are no runs yet. To start one: playbook run NAME");
            output.result(&runs, || runs.iter().map(line).collect())
        }
        Command::Show(which) => {
            let id = find(which.id.as_deref())?;
            let timeline = app.runs().run_timeline(Caller::User, &id)?;
            output.result(&result(&app.runs().show_run(Caller::User, &id)?), || timeline)
        }
        Command::Resume { which, allow, repeat } => resume(app, output, &find(which.id.as_deref())?, &allow, repeat),
        Command::Cancel { id } => {
            app.runs().cancel_run(Caller::User, &find(Some(&id))?)?;
            output.result(&json!({"id": id}), || "The run is over.".to_owned())
        }
        Command::Delete { id } => {
            app.upkeep().erase(Caller::User, &Deleted::Run(find(Some(&id))?))?;
            output.result(&json!({"id": id}), || "The run is erased.".to_owned())
        }
    }
}

fn resume(app: &App, output: Output, id: &RunId, allow: &[String], repeat: bool) -> Result<Outcome> {
    let steps = app.runs().show_run(Caller::User, id)?.steps;
    let underway = match (0..).zip(&steps).find(|(_, step)| repeat && step.status == StepStatus::CutOff) {
        Some((position, _)) => app.runs().answer_step(Caller::User, id, position, StepAnswer::Repeat)?,
        None => app.runs().resume_run(Caller::User, id)?,
    };
    let terminal = Terminal::new(app, output, allow);
    crate::block_on(async |cancel| terminal.see_through(underway, cancel).await)
}

fn line(run: &RunSummary) -> String {
    let state =
        run.outcome.filter(|_| run.status == playbook_app::RunStatus::Ended).map_or_else(|| word(run.status), word);
    format!("{}  {state:<10}  {}/{}  {}\n", run.id, run.steps_over, run.step_count, visible(&run.title))
}

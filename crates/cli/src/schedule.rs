//! `playbook schedule`: playbooks that run by themselves.

use std::path::{Path, PathBuf};

use playbook_app::Caller::User;
use playbook_app::{App, Code, Deleted, Error, FiringState, Pause, Result, Rule, Schedule, ScheduleId, Terms};
use serde_json::{Value, json};

use crate::approve::visible;
use crate::args::Words;
use crate::inbox;
use crate::output::{Outcome, Output, hunk_lines};

const ID: &str = "An id from `playbook schedule list`, or the playbook's name";

#[derive(clap::Subcommand, Default)]
pub enum Command {
    /// Have a playbook run at set times, or when a file arrives
    Add(AddArgs),
    /// List the schedules, with their next times
    #[default]
    List,
    /// Stop a schedule until you resume it
    Pause {
        #[arg(help = ID)]
        id: String,
    },
    /// Let a paused schedule run again
    Resume {
        #[arg(help = ID)]
        id: String,
    },
    /// Remove a schedule. Its results stay
    Remove {
        #[arg(help = ID)]
        id: String,
    },
    /// Show the coming times
    Next {
        #[arg(help = ID)]
        id: String,
        /// Start after this time, such as 2030-01-31T17:00:00Z, instead of now
        #[arg(long, value_name = "TIME")]
        after: Option<String>,
        /// How many times to show
        #[arg(long, value_name = "N", default_value_t = 3)]
        count: usize,
    },
    /// Try a schedule now, and answer what it asks. Answer "always" so that it need not wait later
    Run {
        #[arg(help = ID)]
        id: String,
    },
    /// Show what has changed in a schedule's playbook since you last looked
    Review {
        #[arg(help = ID)]
        id: String,
        /// Let it run with this version, which the review names
        #[arg(long, value_name = "VERSION")]
        accept: Option<String>,
    },
    /// Run what is due, for a machine with no window. Call it every minute
    Tick,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("when").required(true))]
pub struct AddArgs {
    /// The playbook's name
    name: String,
    #[command(flatten)]
    arguments: Words,
    /// Five fields, such as "0 17 * * 1-5" for every weekday at 17:00
    #[arg(long, value_name = "EXPR", group = "when")]
    cron: Option<String>,
    /// Once, at a time such as "2030-01-31 17:00"
    #[arg(long, value_name = "TIME", group = "when")]
    at: Option<String>,
    /// For each file that arrives in this folder
    #[arg(long, value_name = "DIR", group = "when")]
    folder: Option<PathBuf>,
    /// A time zone such as Europe/Berlin, instead of this device's
    #[arg(long)]
    zone: Option<String>,
    /// Write each result to this file too. Its name may hold {date}, {time} and {file}
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    let schedules = app.schedules();
    match command {
        Command::Add(args) => return add(app, output, args),
        Command::Tick => return tick(app, output),
        Command::Review { id, accept } => return review(app, output, &find(app, &id)?, accept),
        Command::Run { id } => return inbox::follow(app, output, &app.firings().run_now(User, &find(app, &id)?)?),
        Command::Next { id, after, count } => {
            let times = schedules.times(User, &find(app, &id)?, after.as_deref(), count)?;
            let times: Vec<_> = times.into_iter().map(|moment| moment.time).collect();
            output.note_if_empty(&times, "This schedule has no time to come.");
            return output.result(&times, || times.join("\n"));
        }
        Command::List => {}
        Command::Pause { id } => drop(schedules.pause(User, &find(app, &id)?)?),
        Command::Resume { id } => drop(schedules.resume(User, &find(app, &id)?)?),
        Command::Remove { id } => {
            app.upkeep().erase(User, &Deleted::Schedule(find(app, &id)?))?;
            // That ends a run of it that waits.
            crate::block_on(async |cancel| app.firings().go_on(User, &cancel).await)?;
            output.note("Removed the schedule. Its results stay in the inbox.");
        }
    }
    let all = schedules.list(User)?;
    output.note_if_empty(&all, "There are no schedules. Add one: playbook schedule add NAME --cron \"0 17 * * 1-5\"");
    output.result(&all.iter().map(as_json).collect::<Vec<_>>(), || all.iter().map(line).collect())
}

fn add(app: &App, output: Output, args: AddArgs) -> Result<Outcome> {
    let whole = |path: &Path| match path.starts_with("~") {
        true => Ok(path.to_owned()),
        false => std::path::absolute(path).map_err(Error::io("find", path)),
    };
    let rule = match (args.at, args.folder) {
        (Some(at), _) => Rule::Once { at },
        (_, Some(folder)) => Rule::Folder { path: whole(&folder)? },
        _ => Rule::Cron { line: args.cron.unwrap_or_default() },
    };
    let (zone, file) = (args.zone.unwrap_or_default(), args.output.as_deref().map(whole).transpose()?);
    let terms = Terms { arguments: args.arguments.joined(), rule, zone, output: file };
    let added = app.schedules().add(User, &args.name, terms)?;
    if !output.json {
        output.note("It runs while the Playbooks app is open, or when `playbook schedule tick` is called.");
        output.note(&format!("To try it, and to allow what it needs: playbook schedule run {}", added.id));
    }
    let times = added.outlook.next.iter().map(|moment| format!("  {}\n", moment.words));
    output.result(&as_json(&added), || line(&added) + &times.collect::<String>())
}

/// A firing that fails is reported, but is no fault of the tick's.
fn tick(app: &App, output: Output) -> Result<Outcome> {
    let ticked = crate::block_on(async |cancel| app.firings().tick(User, &cancel).await)?;
    let begun = ticked.iter().filter(|it| it.is_new && it.firing.state != FiringState::Claimed);
    let fired: Vec<_> = begun.filter_map(|it| it.firing.schedule.as_ref()).collect();
    let mut items = app.inbox().list(User)?;
    items.retain(|item| ticked.iter().any(|it| it.firing.id.as_str() == item.id));
    let results = items.iter().map(|item| inbox::as_json(app, item)).collect::<Result<Vec<_>>>()?;
    output.result(&json!({"fired": fired, "results": results}), || items.iter().map(inbox::line).collect())
}

fn review(app: &App, output: Output, id: &ScheduleId, accept: Option<String>) -> Result<Outcome> {
    let changes = app.schedules().changes(User, id)?;
    if let Some(version) = accept {
        let shown =
            serde_json::from_value(version.into()).map_err(|error| Error::new(Code::InvalidId, error.to_string()))?;
        let schedule = app.schedules().accept_changes(User, id, &shown)?;
        return output.result(&as_json(&schedule), || line(&schedule));
    }
    output.note_if_empty(&changes.diff, "The playbook's files are as you last saw them.");
    if app.schedules().list(User)?.iter().any(|schedule| schedule.id == *id && schedule.needs_look) {
        output
            .note(&format!("To let it run as it is now: playbook schedule review {id} --accept {}", changes.revision));
        output.note("It will ask again for what you had allowed it. `playbook schedule run` lets you answer that now.");
    }
    let files =
        changes.diff.iter().flat_map(|file| std::iter::once(format!("--- {}", file.path)).chain(hunk_lines(file)));
    output.result(&changes, || files.collect::<Vec<_>>().join("\n"))
}

fn find(app: &App, typed: &str) -> Result<ScheduleId> {
    let mut all = app.schedules().list(User)?;
    all.retain(|schedule| schedule.id.as_str() == typed || schedule.name == typed.trim_start_matches('/'));
    match <[_; 1]>::try_from(all) {
        Ok([only]) => Ok(only.id),
        Err(all) if all.is_empty() => {
            Err(Error::new(Code::NotFound, format!("There is no schedule \"{typed}\". See `playbook schedule list`.")))
        }
        Err(_) => Err(Error::new(
            Code::Ambiguous,
            format!("{typed} has several schedules. Give an id from `playbook schedule list`."),
        )),
    }
}

fn as_json(Schedule { id, name, outlook, paused, needs_look, trouble, .. }: &Schedule) -> Value {
    let Terms { arguments, rule, zone, output } = &outlook.terms;
    json!({
        "id": id, "playbook": name, "next": outlook.next.first().map(|moment| &moment.time), "paused": paused.is_some(),
        "pausedBy": paused, "needsLook": needs_look, "trouble": trouble,
        "arguments": arguments, "rule": rule, "zone": zone, "output": output,
    })
}

fn line(Schedule { id, name, outlook, paused, needs_look, trouble, .. }: &Schedule) -> String {
    let state = match (paused, outlook.next.first()) {
        (Some(Pause::Failures), _) => " Paused after three failures in a row.".to_owned(),
        (Some(_), _) => " Paused.".to_owned(),
        _ if *needs_look => format!(" Its playbook has changed. See `playbook schedule review {id}`."),
        (_, Some(next)) => format!(" Next: {}", next.words),
        _ => trouble.as_ref().map(|trouble| format!(" {trouble}")).unwrap_or_default(),
    };
    let call = format!("{name} {}", playbook_app::excerpt(&outlook.terms.arguments, 40));
    format!("{id}  {}  {}.{state}\n", visible(call.trim_end()), visible(&outlook.words))
}

//! `playbook source`.

use playbook_app::Caller::User;
use playbook_app::{App, ImportSource, Merging, Result, Side, Source, SourceAddress, UpdateStatus, UpdatedItem};
use serde_json::json;

use crate::output::{Outcome, Output, hunk_lines, word};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Install the playbooks of a git repository or a marketplace
    Add {
        /// owner/repo on GitHub, a git address, or a link to a folder on a git host
        url: String,
        /// A branch, a tag, or a commit to stay at
        #[arg(long = "ref", value_name = "REF")]
        reference: Option<String>,
        /// Only this folder of the repository
        #[arg(long, value_name = "DIR")]
        path: Option<String>,
        #[command(flatten)]
        options: crate::import::Options,
    },
    /// List the repositories that you have installed from
    List,
    /// Stop getting updates from a repository. Its playbooks stay
    Remove {
        /// Its address or its id
        source: String,
    },
    /// Get the latest changes from the repositories, keeping your own edits
    Update {
        /// Only this one, by its address or its id
        source: Option<String>,
        /// Show the changes, and change nothing
        #[arg(long)]
        dry_run: bool,
        /// Also take the updates that change a script or a tool, which are otherwise only shown
        #[arg(long, conflicts_with = "dry_run")]
        accept: bool,
        /// The version to keep where both sides have changed the same lines
        #[arg(long, value_enum, requires = "accept")]
        keep: Option<Keep>,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Keep {
    /// Your version
    Mine,
    /// The repository's version
    Theirs,
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    let folders = app.folders();
    match command {
        Command::Add { url, reference, path, options } => {
            let address = SourceAddress { url, reference, path, plugin: None };
            crate::import::import(app, output, vec![ImportSource::Repository { address }], &options)
        }
        Command::List => list(output, &folders.list_sources(User)?),
        Command::Remove { source } => {
            let sources = folders.sources_named(User, &source)?;
            sources.iter().try_for_each(|source| folders.remove_source(User, &source.id))?;
            let removed =
                |source: &Source| format!("Removed {}. Its playbooks stay, and get no updates.", source.label);
            output.result(&rows(&sources), || sources.iter().map(removed).collect::<Vec<_>>().join("\n"))
        }
        Command::Update { source, dry_run, accept, keep } => {
            let sources = source.map_or_else(|| folders.list_sources(User), |it| folders.sources_named(User, &it))?;
            let side = keep.map(|keep| if let Keep::Mine = keep { Side::Mine } else { Side::Theirs });
            let merging = match (dry_run, accept) {
                (true, _) => Merging::DryRun,
                (_, true) => Merging::All(side),
                _ => Merging::Text,
            };
            let ids = sources.into_iter().map(|source| source.id).collect();
            let items =
                crate::block_on(async |cancel| folders.update_sources(User, ids, merging, |_| {}, cancel).await)?;
            for item in items.iter().filter(|item| matches!(item.status, UpdateStatus::Updated | UpdateStatus::Waiting))
            {
                let playbook = app.library().playbook_named(User, item.name.as_str());
                playbook.iter().for_each(|playbook| crate::eval::warn_of_tests(app, output, playbook, None));
            }
            report(output, &items, dry_run)
        }
    }
}

fn rows(sources: &[Source]) -> Vec<serde_json::Value> {
    let row = |Source { id, address, commit, playbooks, .. }: &Source| {
        let SourceAddress { url, reference, path, plugin } = address;
        let playbooks = playbooks.len();
        json!({"id": id, "url": url, "ref": reference, "path": path, "plugin": plugin, "commit": commit, "playbooks": playbooks})
    };
    sources.iter().map(row).collect()
}

fn list(output: Output, sources: &[Source]) -> Result<Outcome> {
    let line = |Source { label, commit, playbooks, problem, .. }: &Source| {
        let waiting = playbooks.iter().filter(|playbook| playbook.has_update).count();
        let waiting = if waiting > 0 { format!(", {waiting} with an update waiting") } else { String::new() };
        let problem = problem.as_ref().map(|problem| format!("\n  {problem}")).unwrap_or_default();
        format!("{label}  {commit:.7}  {} installed{waiting}{problem}", playbooks.len())
    };
    output.result(&rows(sources), || match sources {
        [] => "Nothing is installed from a repository. To add one: playbook source add OWNER/REPO".to_owned(),
        _ => sources.iter().map(line).collect::<Vec<_>>().join("\n"),
    })
}

fn report(output: Output, items: &[UpdatedItem], dry_run: bool) -> Result<Outcome> {
    let has = |status| items.iter().any(|item| item.status == status);
    output.result(&json!({"items": items, "dry_run": dry_run}), || {
        let (mut lines, mut last_note) = (Vec::new(), None);
        for item in items.iter().filter(|item| item.status != UpdateStatus::Unchanged || item.note.is_some()) {
            lines.push(format!("{:10} {}", word(item.status), item.name));
            lines.extend(
                item.note.iter().filter(|note| last_note.replace(*note) != Some(note)).map(|it| format!("  {it}")),
            );
            for file in item.update.iter().filter(|_| item.status != UpdateStatus::Updated).flat_map(|it| &it.diff) {
                lines.push(format!("  {} ({})", file.path, word(file.change)));
                lines.extend(hunk_lines(file).map(|line| format!("  {line}")));
            }
        }
        lines.extend(lines.is_empty().then(|| "Everything is up to date.".to_owned()));
        lines.join("\n")
    })?;
    if has(UpdateStatus::Waiting) && !output.json {
        output.note(match dry_run {
            true => "This was a dry run: nothing changed.",
            false => "Updates that change a script or a tool were not applied. Read them, then add --accept.",
        });
    }
    if has(UpdateStatus::Conflict) && !output.json {
        output.note("You and the update have changed the same lines. Add --accept with --keep mine or --keep theirs.");
    }
    Ok(if has(UpdateStatus::Failed) || has(UpdateStatus::Conflict) { Outcome::Failed } else { Outcome::Done })
}

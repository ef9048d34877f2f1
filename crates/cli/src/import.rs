//! `playbook import`.

use std::collections::HashMap;
use std::ffi::OsString;

use playbook_app::{
    App, Caller, CancellationToken, Code, Error, ImportId, ImportSource, ImportStatus, ImportedItem, ItemChoice, Name,
    OnConflict, PassedOver, Plugin, Preview, PreviewItem, Result, limits,
};

use crate::input::{self, STDIN};
use crate::output::{Outcome, Output};

const STATUSES: [(ImportStatus, &str); 6] = [
    (ImportStatus::Imported, "imported"),
    (ImportStatus::Overwritten, "overwritten"),
    (ImportStatus::Renamed, "renamed"),
    (ImportStatus::Unchanged, "unchanged"),
    (ImportStatus::Skipped, "skipped"),
    (ImportStatus::Failed, "failed"),
];

/// A warning that more items have is said once, and so many of what was left out are named.
const MOST_NAMED: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// Word, PDF, Markdown or HTML files, folders, zips, other tools' commands, https addresses, or - for piped text
    #[arg(value_name = "PATH", required_unless_present = "undo")]
    sources: Vec<OsString>,
    #[command(flatten)]
    options: Options,
    /// Undo the last import instead, or the one with this id
    #[arg(long, value_name = "ID", conflicts_with_all = ["sources", "only", "on_conflict", "dry_run"])]
    undo: Option<Option<String>>,
}

#[derive(clap::Args)]
pub struct Options {
    /// Import only the playbook, or the marketplace plugin, of this name. May be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// What to do when the library has another playbook of the same name
    #[arg(long, value_enum, default_value = "skip")]
    on_conflict: Choice,
    /// Say what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Choice {
    /// Keep the one that you have
    Skip,
    /// Replace yours; the earlier version stays in its history
    Overwrite,
    /// Keep both, the new one under a numbered name
    Rename,
}

pub fn run(app: &App, output: Output, args: Args) -> Result<Outcome> {
    if let Some(id) = args.undo {
        return undo(app, output, id);
    }
    let sources = args.sources.into_iter().map(|argument| source(output, argument)).collect::<Result<Vec<_>>>()?;
    import(app, output, sources, &args.options)
}

#[derive(serde::Serialize)]
struct Printed {
    items: Vec<ImportedItem>,
    passed_over: Vec<PassedOver>,
    /// Those of a marketplace that lie in other repositories, and were not asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    plugins: Vec<Plugin>,
    dry_run: bool,
    cancelled: bool,
}

pub fn import(app: &App, output: Output, sources: Vec<ImportSource>, options: &Options) -> Result<Outcome> {
    let printed = crate::block_on(async |cancel| carry_out(app, output, sources, options, cancel).await)?;
    if !output.json {
        remarks(&printed).iter().for_each(|remark| output.note(remark));
    }
    output.result(&printed, || table(&printed.items, printed.dry_run))?;
    let has = |status| printed.items.iter().any(|item| item.status == status);
    if printed.cancelled {
        output.note("Cancelled. What was written stays; to take it back: playbook import --undo");
    } else if has(ImportStatus::Skipped) && !output.json {
        output.note("You already have the skipped names. Add --on-conflict overwrite, or rename to keep both.");
    }
    Ok(if printed.cancelled || has(ImportStatus::Failed) { Outcome::Failed } else { Outcome::Done })
}

async fn carry_out(
    app: &App,
    output: Output,
    sources: Vec<ImportSource>,
    options: &Options,
    cancel: CancellationToken,
) -> Result<Printed> {
    let choice = match options.on_conflict {
        Choice::Skip => OnConflict::Skip,
        Choice::Overwrite => OnConflict::Overwrite,
        Choice::Rename => OnConflict::Rename,
    };
    let (preview, wanted) = select(app, sources, &options.only, &cancel).await?;
    let chosen = || preview.items.iter().zip(&wanted);
    let public =
        chosen().filter(|(item, wanted)| **wanted && item.overwrites_public && choice == OnConflict::Overwrite);
    for name in public.filter_map(|(item, _)| item.name.as_ref()) {
        output.note(&format!("warning: {name} is shared, so your team will get this change."));
    }
    let choices: Vec<_> = chosen()
        .map(|(item, wanted)| ItemChoice { index: item.index, choice, is_left_out: !wanted, name: None })
        .collect();
    let (items, cancelled) = if options.dry_run {
        (app.folders().rehearse_import(Caller::User, &preview.id, &choices)?, false)
    } else {
        let report = app.folders().commit_import(Caller::User, &preview.id, &choices, |_| {}, &cancel)?;
        (report.items, report.cancelled)
    };
    let items = items.into_iter().zip(wanted).filter_map(|(item, wanted)| wanted.then_some(item)).collect();
    let Preview { passed_over, mut plugins, .. } = preview;
    plugins.retain(|plugin| plugin.is_elsewhere && options.only.is_empty());
    Ok(Printed { items, passed_over, plugins, dry_run: options.dry_run, cancelled })
}

/// The preview, and for each of its items whether `only` names it or its plugin.
async fn select(
    app: &App,
    mut sources: Vec<ImportSource>,
    only: &[String],
    cancel: &CancellationToken,
) -> Result<(Preview, Vec<bool>)> {
    let look = async |sources| app.folders().preview_import(Caller::User, sources, |_| {}, cancel.clone()).await;
    let is_named = |item: &PreviewItem, name: &String| item.name.is_some() && item.name == Name::slug(name);
    let mut preview = look(sources.clone()).await?;
    let (first_items, mut plugins) = (preview.items.len(), Vec::new());
    for name in only {
        match (&sources[..], preview.plugins.iter().any(|plugin| plugin.name == *name)) {
            ([ImportSource::Repository { address }], true) => {
                let mut address = address.clone();
                address.plugin = Some(name.clone());
                plugins.push(ImportSource::Repository { address });
            }
            _ if preview.items.iter().any(|item| is_named(item, name)) => {}
            _ => {
                let failure = preview.items.iter().find_map(|item| item.error.as_deref()).unwrap_or_default();
                let message = format!("Nothing there is named \"{name}\". Try --dry-run without --only. {failure}");
                return Err(Error::new(Code::NotFound, message.trim_end()));
            }
        }
    }
    let names: Vec<_> = only.iter().filter(|name| preview.plugins.iter().all(|it| it.name != **name)).collect();
    let mut of_plugins = 0;
    if !plugins.is_empty() {
        // The plugins go first, since of two that are the same the first is taken.
        sources.retain(|_| !names.is_empty());
        let rest = if sources.is_empty() { 0 } else { first_items };
        preview = look(plugins.into_iter().chain(sources).collect()).await?;
        of_plugins = preview.items.len().saturating_sub(rest);
    }
    let is_wanted = |(at, item)| only.is_empty() || at < of_plugins || names.iter().any(|name| is_named(item, name));
    let wanted = preview.items.iter().enumerate().map(is_wanted).collect();
    Ok((preview, wanted))
}

fn source(output: Output, argument: OsString) -> Result<ImportSource> {
    Ok(match argument.to_str() {
        Some(STDIN) => ImportSource::Text { text: input::read(output, STDIN.as_ref(), limits::FILE_BYTES as usize)? },
        Some(url) if url.starts_with("https://") || url.starts_with("http://") => ImportSource::Url { url: url.into() },
        _ => ImportSource::Path { path: argument.into() },
    })
}

fn remarks(Printed { items, passed_over, plugins, .. }: &Printed) -> Vec<String> {
    let mut sources: HashMap<&str, Vec<&str>> = HashMap::new();
    for item in items {
        item.warnings.iter().for_each(|warning| sources.entry(warning).or_default().push(&item.source));
    }
    let mut remarks = Vec::new();
    for ImportedItem { source, warnings, error, .. } in items {
        for warning in warnings {
            remarks.extend(match &sources[warning.as_str()][..] {
                few if few.len() <= MOST_NAMED => Some(format!("warning: {source}: {warning}")),
                [first, others @ ..] if first == source => {
                    Some(format!("warning: {source} and {} more: {warning}", others.len()))
                }
                _ => None,
            });
        }
        remarks.extend(error.iter().map(|error| format!("error: {source}: {error}")));
    }
    for PassedOver { reason, count, sources } in passed_over {
        let named = sources.iter().take(MOST_NAMED).map(|source| format!("\n  {source}")).collect::<String>();
        let more = (*count as usize).checked_sub(MOST_NAMED).filter(|more| *more > 0);
        remarks.push(format!(
            "left out: {reason}{named}{}",
            more.map(|it| format!("\n  and {it} more")).unwrap_or_default()
        ));
    }
    let problem = |plugin: &Plugin| Some(format!("left out: the plugin {}. {}", plugin.name, plugin.problem.as_ref()?));
    remarks.extend(plugins.iter().filter_map(problem));
    let names: Vec<_> = plugins.iter().filter(|plugin| plugin.problem.is_none()).map(|it| it.name.as_str()).collect();
    if !names.is_empty() {
        let names = names.join(", ");
        remarks.push(format!("These plugins are in other repositories. To get one, add --only NAME: {names}."));
    }
    remarks
}

fn table(items: &[ImportedItem], dry_run: bool) -> String {
    let mut text = String::new();
    let mut counts = Vec::new();
    for (status, word) in STATUSES {
        let group: Vec<_> = items.iter().filter(|item| item.status == status).collect();
        for item in &group {
            text += &format!("{word:12} {}\n", item.name.as_ref().map_or(item.source.as_str(), |name| name.as_str()));
        }
        counts.extend((!group.is_empty()).then(|| format!("{} {word}", group.len())));
    }
    counts.extend(items.is_empty().then(|| "Nothing was imported".to_owned()));
    format!("{text}{}.{}", counts.join(", "), if dry_run { " This was a dry run: nothing changed." } else { "" })
}

fn undo(app: &App, output: Output, id: Option<String>) -> Result<Outcome> {
    let id = id.map_or_else(|| app.folders().last_import(Caller::User), |id| Ok(ImportId::from(id)))?;
    let undone = app.folders().undo_import(Caller::User, &id)?;
    for name in &undone.kept {
        output.note(&format!("warning: {name} was edited after the import, so it was kept."));
    }
    output.result(&undone, || {
        let names: String = undone.names.iter().map(|name| format!("undone       {name}\n")).collect();
        match undone.undone {
            0 => "Nothing was undone.".to_owned(),
            count => format!(
                "{names}{count} undone. New playbooks are in the trash; overwritten ones have their earlier files."
            ),
        }
    })
}

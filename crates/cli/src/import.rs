//! `playbook import`.

use std::ffi::OsString;

use playbook_app::{
    App, Caller, ConflictChoice, ImportId, ImportSource, ImportStatus, ImportedItem, OnConflict, Result, limits,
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

#[derive(clap::Args)]
pub struct Args {
    /// Folders, zips, .skill, Markdown or JSON files, https addresses, or - for text on standard input
    #[arg(value_name = "PATH", required_unless_present = "undo")]
    sources: Vec<OsString>,
    /// What to do when the library has another playbook of the same name
    #[arg(long, value_enum, default_value = "skip")]
    on_conflict: Choice,
    /// Say what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Undo the last import instead, or the one with this id
    #[arg(long, value_name = "ID", conflicts_with_all = ["sources", "on_conflict", "dry_run"])]
    undo: Option<Option<String>>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Choice {
    /// Keep the library's
    Skip,
    /// Add a revision to the library's
    Overwrite,
    /// Keep both, the new one under a numbered name
    Rename,
}

pub fn run(app: &App, output: Output, args: Args) -> Result<Outcome> {
    if let Some(id) = args.undo {
        return undo(app, output, id);
    }
    let choice = match args.on_conflict {
        Choice::Skip => OnConflict::Skip,
        Choice::Overwrite => OnConflict::Overwrite,
        Choice::Rename => OnConflict::Rename,
    };
    let sources = args.sources.into_iter().map(|argument| source(output, argument)).collect::<Result<Vec<_>>>()?;
    let (items, cancelled) = crate::block_on(async |cancel| {
        let preview = app.folders().preview_import(Caller::User, sources, |_| {}, cancel.clone()).await?;
        let public = preview.items.iter().filter(|item| item.overwrites_public && choice == OnConflict::Overwrite);
        for name in public.filter_map(|item| item.name.as_ref()) {
            output.note(&format!("warning: {name} is public, so others will get this change."));
        }
        let choices: Vec<_> =
            preview.items.into_iter().map(|item| ConflictChoice { index: item.index, choice }).collect();
        if args.dry_run {
            return Ok((app.folders().rehearse_import(Caller::User, &preview.id, &choices)?, false));
        }
        let report = app.folders().commit_import(Caller::User, &preview.id, &choices, |_| {}, &cancel)?;
        Ok((report.items, report.cancelled))
    })?;

    if !output.json {
        remarks(&items).for_each(|remark| output.note(&remark));
    }
    #[derive(serde::Serialize)]
    struct Printed<'a> {
        items: &'a [ImportedItem],
        dry_run: bool,
        cancelled: bool,
    }
    output.result(&Printed { items: &items, dry_run: args.dry_run, cancelled }, || table(&items, args.dry_run))?;
    let has = |status| items.iter().any(|item| item.status == status);
    if cancelled {
        output.note("Cancelled. What was written stays; to take it back: playbook import --undo");
    } else if has(ImportStatus::Skipped) && !output.json {
        output.note("Skipped names are taken. Use --on-conflict overwrite, or rename to keep both.");
    }
    Ok(if cancelled || has(ImportStatus::Failed) { Outcome::Failed } else { Outcome::Done })
}

fn source(output: Output, argument: OsString) -> Result<ImportSource> {
    Ok(match argument.to_str() {
        Some(STDIN) => ImportSource::Text { text: input::read(output, STDIN.as_ref(), limits::FILE_BYTES as usize)? },
        Some(url) if url.starts_with("https://") || url.starts_with("http://") => ImportSource::Url { url: url.into() },
        _ => ImportSource::Path { path: argument.into() },
    })
}

fn remarks(items: &[ImportedItem]) -> impl Iterator<Item = String> {
    items.iter().flat_map(|item| {
        let warnings = item.warnings.iter().map(|message| ("warning", message));
        let errors = item.error.iter().map(|message| ("error", message));
        warnings.chain(errors).map(|(kind, message)| format!("{kind}: {}: {message}", item.source))
    })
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

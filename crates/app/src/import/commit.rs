//! Writes a preview to the library, a batch a transaction.

use std::collections::HashMap;

use playbook_pack::Name;
use playbook_store::{Db, Head, ImportId, NewRevision, Origin, PlaybookId, PreviewId, Topic};

use super::plan::Fate;
use super::stage::{Planned, Staged, StagedItem};
use super::{ConflictChoice, ImportReport, ImportStatus, ImportedItem, OnConflict, closed};
use crate::progress::Meter;
use crate::{App, Caller, CancellationToken, Progress, Result};

/// A batch is large enough to make the cost of a durable commit vanish, and small enough that a save
/// from the editor or another process waits only a moment.
const BATCH_ITEMS: usize = 2000;
const BATCH_BYTES: usize = 16 << 20;

const MOVED: &str = "The playbook changed after the preview, so it was left alone. Import this again.";

impl App {
    /// Carries out a preview, which closes it. A conflict without a choice is skipped.
    pub fn commit_import(
        &self,
        caller: Caller,
        preview: &PreviewId,
        choices: &[ConflictChoice],
        on_progress: impl Fn(Progress),
        cancel: &CancellationToken,
    ) -> Result<ImportReport> {
        caller.require_user("import playbooks")?;
        let staged = self.previews.take(preview).ok_or_else(closed)?;
        let (id, choices) = (ImportId::generate(), by_index(choices));
        let mut meter = Meter::new(on_progress);
        let total = staged.items.len();
        let mut items: Vec<ImportedItem> = Vec::with_capacity(total);
        let mut failure = None;
        while items.len() < total && failure.is_none() && !cancel.is_cancelled() {
            let start = items.len();
            let batch = self.write(Topic::Library, |db| {
                let mut bytes = 0;
                for item in staged.items[start..].iter().take(BATCH_ITEMS) {
                    let (report, target) = decide(db, item, &items, &choices)?;
                    if let (Some(target), Ok(planned)) = (target, &item.planned) {
                        write(db, &staged, &id, planned, target)?;
                        bytes += planned.slot.bytes();
                    }
                    items.push(report);
                    meter.tick(items.len() as u64, Some(total as u64), &item.source);
                    if bytes >= BATCH_BYTES || cancel.is_cancelled() {
                        break;
                    }
                }
                Ok(())
            });
            // No single item can fail a write; a full disk or a busy library can, and would fail the next too.
            if let Err(error) = batch {
                items.truncate(start);
                failure = Some(error);
            }
        }
        let cancelled = items.len() < total && failure.is_none();
        let unreached = staged.items[items.len()..].iter().map(|item| match &failure {
            Some(error) => failed(item, &error.message),
            None => reported(item, ImportStatus::Skipped),
        });
        items.extend(unreached);
        Ok(ImportReport { id, items, cancelled })
    }

    /// What [`App::commit_import`] would report. Nothing is written, and the preview stays open.
    pub fn rehearse_import(
        &self,
        caller: Caller,
        preview: &PreviewId,
        choices: &[ConflictChoice],
    ) -> Result<Vec<ImportedItem>> {
        caller.require_user("import playbooks")?;
        let (staged, choices) = (self.previews.get(preview)?, by_index(choices));
        self.read(|db| {
            let mut items = Vec::new();
            for item in &staged.items {
                items.push(decide(db, item, &items, &choices)?.0);
            }
            Ok(items)
        })
    }
}

fn by_index(choices: &[ConflictChoice]) -> HashMap<usize, OnConflict> {
    choices.iter().map(|choice| (choice.index as usize, choice.choice)).collect()
}

enum Target<'a> {
    New(Name),
    Existing(&'a Head),
}

/// Checks the plan against the library as it is now, since it may have changed after the preview.
fn decide<'a>(
    db: &Db,
    item: &'a StagedItem,
    earlier: &[ImportedItem],
    choices: &HashMap<usize, OnConflict>,
) -> Result<(ImportedItem, Option<Target<'a>>)> {
    let Ok(planned) = &item.planned else { return Ok((reported(item, ImportStatus::Failed), None)) };
    let stands = |head: &Head| -> Result<bool> {
        Ok(db
            .find_playbook(&head.playbook)?
            .is_some_and(|now| now.revision == head.revision && now.trashed_at.is_none()))
    };
    let create = |wanted: &Name| -> Result<_> {
        let name = db.free_name(wanted)?;
        let status = if name == planned.name { ImportStatus::Imported } else { ImportStatus::Renamed };
        Ok((ImportedItem { name: Some(name.clone()), ..reported(item, status) }, Some(Target::New(name))))
    };
    Ok(match (&planned.fate, choices.get(&earlier.len()).copied().unwrap_or_default()) {
        (Fate::New, _) => create(&planned.name)?,
        (Fate::Conflict { spare, .. }, OnConflict::Rename) => create(spare)?,
        (Fate::Conflict { .. }, OnConflict::Skip) => (reported(item, ImportStatus::Skipped), None),
        (Fate::Conflict { head, .. } | Fate::Unchanged(head), _) if !stands(head)? => (failed(item, MOVED), None),
        (Fate::Conflict { head, .. }, OnConflict::Overwrite) => {
            (reported(item, ImportStatus::Overwritten), Some(Target::Existing(head)))
        }
        (Fate::Unchanged(_), _) => (reported(item, ImportStatus::Unchanged), None),
        (Fate::Repeat(first), _) => {
            let ImportedItem { status, name, .. } = &earlier[*first];
            let missed = matches!(status, ImportStatus::Skipped | ImportStatus::Failed);
            let status = if missed { ImportStatus::Skipped } else { ImportStatus::Unchanged };
            (ImportedItem { name: name.clone(), ..reported(item, status) }, None)
        }
    })
}

fn write(db: &Db, staged: &Staged, import: &ImportId, planned: &Planned, target: Target) -> Result<()> {
    let (pack, origin) = (&staged.spool.load(&planned.slot)?, Origin::Import);
    let revision = match target {
        Target::New(name) => {
            db.create_playbook(NewRevision { playbook: &PlaybookId::generate(), name: &name, pack, origin })?
        }
        Target::Existing(Head { playbook, name, .. }) => {
            db.add_revision(NewRevision { playbook, name, pack, origin }, None)?
        }
    };
    Ok(db.record_import(import, &revision)?)
}

/// An item that could not be read is failed, whatever `status` says.
fn reported(item: &StagedItem, status: ImportStatus) -> ImportedItem {
    let source = item.source.clone();
    match &item.planned {
        Ok(Planned { name, warnings, .. }) => {
            ImportedItem { source, name: Some(name.clone()), status, warnings: warnings.clone(), error: None }
        }
        Err(error) => {
            let error = Some(error.message.clone());
            ImportedItem { source, name: None, status: ImportStatus::Failed, warnings: Vec::new(), error }
        }
    }
}

fn failed(item: &StagedItem, message: &str) -> ImportedItem {
    let mut report = reported(item, ImportStatus::Failed);
    report.error.get_or_insert_with(|| message.to_owned());
    report
}

//! Writes a preview to the library, a batch a transaction.

use std::collections::HashMap;

use playbook_pack::{LeftOut, Name, Pack};
use playbook_store::{Db, Head, ImportId, Installed, NewRevision, Origin, PlaybookId, PreviewId, Topic};

use super::plan::Fate;
use super::stage::{Planned, Staged, StagedItem};
use super::{ImportReport, ImportStatus, ImportedItem, ItemChoice, OnConflict, closed};
use crate::base::progress::Meter;
use crate::base::{Caller, CancellationToken, Progress, Result};
use crate::folders::Folders;
use crate::library::linked::keeping_linked_files;

/// A batch is large enough to make the cost of a durable commit vanish, and small enough that a save
/// from the editor or another process waits only a moment.
const BATCH_ITEMS: usize = 2000;
const BATCH_BYTES: usize = 16 << 20;

const MOVED: &str = "The playbook changed after the preview, so it was left alone. Import this again.";

impl Folders {
    /// Carries out a preview, which closes it. A conflict without a choice is skipped.
    pub fn commit_import(
        &self,
        caller: Caller,
        preview: &PreviewId,
        choices: &[ItemChoice],
        on_progress: impl Fn(Progress),
        cancel: &CancellationToken,
    ) -> Result<ImportReport> {
        caller.require_user("import playbooks")?;
        let choices = by_index(choices)?;
        let staged = self.previews.take(preview).ok_or_else(closed)?;
        let wanted = staged.items.iter().enumerate().map(|(index, item)| {
            let planned = item.planned.as_ref().ok()?;
            let written = match choices.get(&index).unwrap_or(&Chosen::AsPlanned(OnConflict::Skip)) {
                Chosen::LeftOut => false,
                Chosen::AsPlanned(OnConflict::Skip) => matches!(planned.fate, Fate::New),
                _ => matches!(planned.fate, Fate::New | Fate::Conflict { .. }),
            };
            written.then_some(&planned.slot)
        });
        let report = staged.spool.reading_ahead(wanted, |packs| {
            let report = ImportReport { id: ImportId::generate(), items: Vec::new(), cancelled: false };
            Commit { staged: &staged, choices: &choices, packs, meter: Meter::new(on_progress), cancel, report }
                .run(self)
        });
        Ok(report)
    }

    /// What [`Folders::commit_import`] would report. Nothing is written, and the preview stays open.
    pub fn rehearse_import(
        &self,
        caller: Caller,
        preview: &PreviewId,
        choices: &[ItemChoice],
    ) -> Result<Vec<ImportedItem>> {
        caller.require_user("import playbooks")?;
        let (staged, choices) = (self.previews.get(preview)?, by_index(choices)?);
        self.home.read(|db| {
            let mut items = Vec::new();
            for item in &staged.items {
                items.push(decide(db, item, &items, &choices)?.0);
            }
            Ok(items)
        })
    }
}

struct Commit<'a, F> {
    staged: &'a Staged,
    choices: &'a HashMap<usize, Chosen>,
    /// One for each item: its pack, if that has been read ahead.
    packs: &'a mut dyn Iterator<Item = Option<Result<Pack>>>,
    meter: Meter<F>,
    cancel: &'a CancellationToken,
    report: ImportReport,
}

impl<'a, F: Fn(Progress)> Commit<'a, F> {
    fn run(mut self, folders: &Folders) -> ImportReport {
        // Even if it comes to nothing, so that an undo does not take back the one before it.
        if let Err(error) = folders.home.write(None, |db| Ok(db.set_latest_import(Some(&self.report.id))?)) {
            self.report.items.extend(self.rest().iter().map(|item| failed(item, &error.message)));
        }
        while !self.rest().is_empty() && !self.cancel.is_cancelled() {
            let committed = self.report.items.len();
            // No single item can fail a write. A full disk or a busy library can, and would fail the next too.
            if let Err(error) = folders.home.write(Topic::Library, |db| self.batch(db)) {
                self.report.items.truncate(committed);
                self.report.items.extend(self.rest().iter().map(|item| failed(item, &error.message)));
            }
        }
        self.report.cancelled = !self.rest().is_empty();
        self.report.items.extend(self.rest().iter().map(|item| reported(item, ImportStatus::Skipped)));
        self.report
    }

    fn rest(&self) -> &'a [StagedItem] {
        &self.staged.items[self.report.items.len()..]
    }

    fn batch(&mut self, db: &Db) -> Result<()> {
        let mut bytes = 0;
        for item in self.rest().iter().take(BATCH_ITEMS) {
            let (mut outcome, target) = decide(db, item, &self.report.items, self.choices)?;
            let ahead = self.packs.next().flatten();
            if let (Some(target), Ok(Planned { slot, .. })) = (target, &item.planned) {
                let pack = ahead.unwrap_or_else(|| self.staged.spool.load(slot))?;
                let (playbook, name, pack) = match &target {
                    Target::New(name) => (&PlaybookId::generate(), name, Ok(pack)),
                    Target::Existing(Head { playbook, name, .. }) => {
                        (playbook, name, keeping_linked_files(db, &db.playbook(playbook)?, pack))
                    }
                };
                match &pack {
                    Ok(pack) => {
                        let new = NewRevision { playbook, name, pack, origin: Origin::Import };
                        let is_new = matches!(target, Target::New(_));
                        if !is_new {
                            outcome.warnings.extend(not_taken(db, playbook, pack)?);
                        }
                        let revision = if is_new { db.create_playbook(new) } else { db.add_revision(new, None) }?;
                        db.record_import(&self.report.id, &revision)?;
                        record_source(db, item, playbook)?;
                    }
                    Err(error) => outcome = failed(item, &error.message),
                }
                bytes += slot.bytes();
            }
            if let (ImportStatus::Unchanged, Ok(Planned { fate: Fate::Unchanged(head), .. })) =
                (outcome.status, &item.planned)
                && db.installed_playbook(&head.playbook)?.is_none()
            {
                record_source(db, item, &head.playbook)?;
            }
            self.report.items.push(outcome);
            self.meter.tick(self.report.items.len() as u64, Some(self.staged.items.len() as u64), &item.source);
            if bytes >= BATCH_BYTES || self.cancel.is_cancelled() {
                break;
            }
        }
        Ok(())
    }
}

/// What is said of the files of `pack` that the playbook's linked folder keeps private.
fn not_taken(db: &Db, playbook: &PlaybookId, pack: &Pack) -> Result<Vec<String>> {
    let private = if db.pairing_of(playbook)?.is_some() { db.left_out(playbook)? } else { Vec::new() };
    let is_met = |private: &&LeftOut| pack.files().any(|(path, _)| private.covers(path.as_str()));
    Ok(private.iter().filter(is_met).map(LeftOut::to_string).collect())
}

/// Has the playbook get its source's updates, if the item came from one.
fn record_source(db: &Db, item: &StagedItem, playbook: &PlaybookId) -> Result<()> {
    let Ok(Planned { upstream: Some(upstream), .. }) = &item.planned else { return Ok(()) };
    let installed = Installed {
        playbook: playbook.clone(),
        source: db.add_source(&upstream.address, &upstream.commit)?,
        place: upstream.place.clone(),
        name: upstream.name.to_string(),
        base: upstream.digest.clone(),
        has_update: false,
        problem: None,
    };
    Ok(db.put_installed(&installed, None)?)
}

enum Chosen {
    LeftOut,
    Named(Name),
    AsPlanned(OnConflict),
}

fn by_index(choices: &[ItemChoice]) -> Result<HashMap<usize, Chosen>> {
    let chosen = |ItemChoice { index, choice, is_left_out, name }: &ItemChoice| {
        let chosen = match name {
            _ if *is_left_out => Chosen::LeftOut,
            Some(name) => Chosen::Named(Name::slug(name).map_or_else(|| Name::parse(name), Ok)?),
            None => Chosen::AsPlanned(*choice),
        };
        Ok((*index as usize, chosen))
    };
    choices.iter().map(chosen).collect()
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
    choices: &HashMap<usize, Chosen>,
) -> Result<(ImportedItem, Option<Target<'a>>)> {
    let Ok(planned) = &item.planned else { return Ok((reported(item, ImportStatus::Failed), None)) };
    let stands = |head: &Head| -> Result<bool> {
        Ok(db
            .find_playbook(&head.playbook)?
            .is_some_and(|now| now.revision == head.revision && now.trashed_at.is_none()))
    };
    let create = |wanted: &Name, asked: &Name| -> Result<_> {
        let name = db.free_name(wanted)?;
        let status = if name == *asked { ImportStatus::Imported } else { ImportStatus::Renamed };
        Ok((ImportedItem { name: Some(name.clone()), ..reported(item, status) }, Some(Target::New(name))))
    };
    let on_conflict = match choices.get(&earlier.len()) {
        Some(Chosen::LeftOut) => {
            return Ok((ImportedItem { warnings: Vec::new(), ..reported(item, ImportStatus::Skipped) }, None));
        }
        Some(Chosen::Named(name)) => return create(name, name),
        Some(Chosen::AsPlanned(choice)) => *choice,
        None => OnConflict::Skip,
    };
    Ok(match (&planned.fate, on_conflict) {
        (Fate::New, _) => create(&planned.name, &planned.name)?,
        (Fate::Conflict { spare, .. }, OnConflict::Rename) => create(spare, &planned.name)?,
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

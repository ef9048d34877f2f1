use playbook_store::{ImportId, NewRevision, Origin, Topic};

use super::Undone;
use crate::{App, Caller, Error, Result};

impl App {
    /// The newest import that can still be undone.
    pub fn last_import(&self, caller: Caller) -> Result<ImportId> {
        caller.require_user("undo an import")?;
        self.read(|db| db.last_import()?.ok_or_else(nothing_to_undo))
    }

    /// Moves an import's new playbooks to the trash, and gives those that it overwrote their earlier
    /// files as a new revision. What has been edited since is kept.
    pub fn undo_import(&self, caller: Caller, import: &ImportId) -> Result<Undone> {
        caller.require_user("undo an import")?;
        self.write(Topic::Library, |db| {
            let revisions = db.take_import(import)?;
            if revisions.is_empty() {
                return Err(nothing_to_undo());
            }
            let mut result = Undone { undone: 0, kept: Vec::new() };
            for id in revisions {
                let revision = db.revision(&id)?;
                let playbook = db.playbook(&revision.playbook)?;
                // By content, so that undoing a later import makes way for undoing an earlier one.
                let untouched = playbook.name == revision.name && db.digest(&playbook.revision)? == db.digest(&id)?;
                if !untouched || playbook.has_draft {
                    result.kept.push(playbook.name);
                    continue;
                }
                if let Some(parent) = &revision.parent {
                    let (name, pack) = (&playbook.name, &db.pack(parent)?);
                    db.add_revision(NewRevision { playbook: &playbook.id, name, pack, origin: Origin::Import }, None)?;
                } else {
                    db.trash(&playbook.id)?;
                }
                result.undone += 1;
            }
            Ok(result)
        })
    }
}

fn nothing_to_undo() -> Error {
    Error::new("not-found", "There is nothing to undo: no import has changed the library, or it was undone already.")
}

use playbook_store::{Db, ImportId, NewRevision, Origin, RevisionId, Topic};

use super::Undone;
use crate::base::{Caller, Code, Error, Result};
use crate::folders::Folders;
use crate::library::linked::keeping_linked_files;

impl Folders {
    /// The latest import that has not been undone. It is an error if that has nothing to undo.
    pub fn last_import(&self, caller: Caller) -> Result<ImportId> {
        caller.require_user("undo an import")?;
        let (latest, undoable) = self.home.read(|db| Ok((db.latest_import()?, db.undoable_import()?)))?;
        match undoable.ok_or_else(nothing_to_undo)? {
            undoable if Some(&undoable) == latest.as_ref() => Ok(undoable),
            earlier => {
                let advice = format!("To undo the one before it: playbook import --undo {earlier}");
                Err(Error::new(Code::NotFound, format!("The last import changed nothing that can be undone. {advice}")))
            }
        }
    }

    /// Moves an import's new playbooks to the trash, and gives those that it overwrote their earlier
    /// files as a new revision. What has been edited since is kept.
    pub fn undo_import(&self, caller: Caller, import: &ImportId) -> Result<Undone> {
        caller.require_user("undo an import")?;
        self.home.write(Topic::Library, |db| {
            let revisions = db.take_import(import)?;
            if revisions.is_empty() {
                return Err(nothing_to_undo());
            }
            db.set_latest_import(None)?;
            let mut result = Undone { undone: 0, names: Vec::new(), kept: Vec::new() };
            for id in revisions {
                let revision = db.revision(&id)?;
                let playbook = db.playbook(&revision.playbook)?;
                let untouched = playbook.name == revision.name && is_as_imported(db, &playbook.revision, &id)?;
                // Another of the user's devices had it too, by itself.
                let has_twin = revision.parent.is_none()
                    && db.lineage(&playbook.id)?.iter().any(|node| node.received && node.parent.is_none());
                if !untouched || playbook.has_draft || has_twin {
                    result.kept.push(playbook.name);
                    continue;
                }
                if let Some(parent) = &revision.parent {
                    let (name, pack) =
                        (&playbook.name, &keeping_linked_files(db, &playbook, db.pack_without_left_out(parent)?)?);
                    db.add_revision(NewRevision { playbook: &playbook.id, name, pack, origin: Origin::Import }, None)?;
                } else {
                    db.trash(&playbook.id)?;
                }
                result.undone += 1;
                result.names.push(playbook.name);
            }
            Ok(result)
        })
    }
}

/// By content, so that undoing a later import makes way for undoing an earlier one. Leaving a file out is no edit.
fn is_as_imported(db: &Db, head: &RevisionId, imported: &RevisionId) -> Result<bool> {
    let mut revision = db.revision(head)?;
    while let Some(parent) = revision.parent.as_ref().filter(|_| revision.origin == Origin::Privacy) {
        revision = db.revision(parent)?;
    }
    Ok(db.digest(&revision.id)? == db.digest(imported)?)
}

fn nothing_to_undo() -> Error {
    Error::new(Code::NotFound, "There is nothing to undo: no import has changed the library, or it was undone already.")
}

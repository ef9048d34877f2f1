//! Erasing: a playbook from the trash, and a conversation, a run or something learnt, first with a way back.

use std::time::Duration;

use playbook_store::{Deleted, Playbook, PlaybookId, RunStatus, Timestamp, Topic};

use super::Upkeep;
use crate::base::{Caller, Code, Error, Result};

impl Upkeep {
    /// It is gone for every window and process from here on, until [`Upkeep::undo_deletion`].
    pub fn mark_deleted(&self, caller: Caller, deleted: &Deleted) -> Result<()> {
        caller.require_user("delete this")?;
        if matches!(deleted, Deleted::Run(_)) {
            self.runs.recover_runs()?;
        }
        self.home.write(None, |db| match deleted {
            Deleted::Run(id) if db.run(id)?.summary.status == RunStatus::Running => {
                Err(Error::new(Code::RunRunning, "This run is still running. Pause or cancel it first."))
            }
            _ => Ok(db.mark_deleted(deleted)?),
        })
    }

    pub fn undo_deletion(&self, caller: Caller, deleted: &Deleted) -> Result<()> {
        caller.require_user("undo a deletion")?;
        self.home.write(None, |db| Ok(db.undo_deletion(deleted)?))
    }

    /// Erases it from the disk, unless its deletion was undone.
    pub fn erase_deleted(&self, caller: Caller, deleted: &Deleted) -> Result<()> {
        caller.require_user("erase this")?;
        self.erase_all(std::slice::from_ref(deleted))
    }

    /// Deletes with no way back.
    pub fn erase(&self, caller: Caller, deleted: &Deleted) -> Result<()> {
        self.mark_deleted(caller, deleted)?;
        self.erase_deleted(caller, deleted)
    }

    /// Erases playbooks that are in the trash, with their history, from the disk.
    pub fn purge_playbooks(&self, caller: Caller, ids: &[PlaybookId]) -> Result<()> {
        caller.require_user("purge a playbook")?;
        let names = self.home.write(Topic::Library, |db| {
            let mut names = Vec::new();
            for id in ids {
                let playbook = db.playbook(id)?;
                playbook.require_own()?;
                let Playbook { name, trashed_at, .. } = playbook;
                if trashed_at.is_none() {
                    let message = format!("\"{name}\" is not in the trash, so nothing was erased. Delete it first.");
                    return Err(Error::new(Code::NotInTrash, message));
                }
                names.push(name);
            }
            db.purge(ids)?;
            db.announce(Topic::Conversations)?;
            Ok(names)
        })?;
        self.finish_purge(&names)
    }

    /// Erases what the disk still has of playbooks that have been purged from the library.
    pub(crate) fn finish_purge(&self, names: &[playbook_pack::Name]) -> Result<()> {
        // First, since the record of a mirror's files names them.
        let unmirrored = self.folders.write_mirrors();
        let removed = self
            .library
            .remove_stale_pack_folders()
            .and(names.iter().try_for_each(|name| self.library.erase_unsaved(name)));
        self.home.scrub().and(removed).and(unmirrored)
    }

    /// Finishes what processes that ended too soon have left: their temporary files, an erasure that was cut off,
    /// and what was deleted longer ago than `age`.
    pub fn erase_leftovers(&self, age: Duration) -> Result<()> {
        self.home.sweep()?;
        let before =
            Timestamp(Timestamp::now().0.saturating_sub_unsigned(age.as_millis().try_into().unwrap_or(u64::MAX)));
        let leftovers = self.home.read(|db| Ok(db.deleted_before(before)?))?;
        if leftovers.is_empty() { Ok(self.home.store.resume_scrub()?) } else { self.erase_all(&leftovers) }
    }

    fn erase_all(&self, all: &[Deleted]) -> Result<()> {
        self.home.write(None, |db| Ok(all.iter().try_for_each(|deleted| db.erase_deleted(deleted))?))?;
        self.home.scrub()
    }
}

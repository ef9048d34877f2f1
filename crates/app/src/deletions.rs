//! Deleting a conversation, a run or something learnt: at once, with a way back, and then for good.

use std::time::Duration;

use playbook_disk::Scratch;
use playbook_store::{Deleted, RunStatus, Timestamp};

use crate::{App, Caller, Code, Error, Result};

impl App {
    /// It is gone for every window and process from here on, until [`App::undo_deletion`].
    pub fn mark_deleted(&self, caller: Caller, deleted: &Deleted) -> Result<()> {
        caller.require_user("delete this")?;
        if matches!(deleted, Deleted::Run(_)) {
            self.recover_runs()?;
        }
        self.write(None, |db| match deleted {
            Deleted::Run(id) if db.run(id)?.summary.status == RunStatus::Running => {
                Err(Error::new(Code::RunRunning, "This run is still running. Pause or cancel it first."))
            }
            _ => Ok(db.mark_deleted(deleted)?),
        })
    }

    pub fn undo_deletion(&self, caller: Caller, deleted: &Deleted) -> Result<()> {
        caller.require_user("undo a deletion")?;
        self.write(None, |db| Ok(db.undo_deletion(deleted)?))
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

    /// Finishes what processes that ended too soon have left: their temporary files, an erasure that was cut off,
    /// and what was deleted longer ago than `age`.
    pub fn erase_leftovers(&self, age: Duration) -> Result<()> {
        self.sweep()?;
        let before = Timestamp(Timestamp::now().0.saturating_sub_unsigned(age.as_secs() * 1000));
        let leftovers = self.read(|db| Ok(db.deleted_before(before)?))?;
        if leftovers.is_empty() { Ok(self.store.resume_scrub()?) } else { self.erase_all(&leftovers) }
    }

    /// Clears the disk of what has been erased from the library.
    pub(crate) fn scrub(&self) -> Result<()> {
        let swept = self.sweep();
        self.store.scrub()?;
        swept
    }

    fn sweep(&self) -> Result<()> {
        Scratch::sweep(self.home()).map_err(Error::io("clear the temporary files in", self.home()))
    }

    fn erase_all(&self, all: &[Deleted]) -> Result<()> {
        self.write(None, |db| Ok(all.iter().try_for_each(|deleted| db.erase_deleted(deleted))?))?;
        self.scrub()
    }
}

//! The whole library, history and conversations included, as one file.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use playbook_store::{Db, Timestamp};

use super::Upkeep;
use crate::base::changes::Duty;
use crate::base::{Caller, Error, Result};

const AUTOMATIC_EVERY: Duration = Duration::from_secs(60 * 60);
/// Not at once, when the window needs the disk.
const FIRST_LOOK: Duration = Duration::from_secs(30);
const LOOK_EVERY: Duration = Duration::from_secs(10 * 60);

impl Upkeep {
    pub fn back_up(&self, caller: Caller, to: &Path) -> Result<()> {
        caller.require_user("back up the library")?;
        self.home.require_outside_libraries(to)?;
        Ok(self.home.store.back_up(to)?)
    }

    /// Replaces the library with a backup, and returns where the library as it was has been kept.
    pub fn restore_backup(&self, caller: Caller, from: &Path) -> Result<PathBuf> {
        caller.require_user("restore a backup")?;
        let kept = place_aside(self.home.path(), "library")?;
        let turn = self.folders.take_folder_turn()?;
        self.home.store.restore(from, &kept, narrow_settings)?;
        drop(turn);
        self.library.remove_stale_pack_folders()?;
        Ok(kept)
    }

    /// It also erases what was deleted before the process `started`, since that can no longer be undone.
    pub(crate) fn keep_backed_up(&self, started: Instant, duty: &Duty) -> Result<()> {
        // After a failure it waits a whole round, since each try copies the library.
        let mut pause = FIRST_LOOK.checked_sub(started.elapsed()).unwrap_or(LOOK_EVERY);
        let mut erased = self.erase_leftovers(started.elapsed());
        while duty.rest(pause) {
            self.back_up_if_due().and(std::mem::replace(&mut erased, Ok(())))?;
            (duty.went_well)();
            pause = LOOK_EVERY;
        }
        Ok(())
    }

    /// Renews the automatic backup, if that is an hour old and the library has changed.
    pub fn back_up_if_due(&self) -> Result<()> {
        // Else a new library would have a backup of nothing for its first hour.
        if self.home.read(|db| Ok(db.is_empty()?))? {
            Ok(())
        } else {
            Ok(self.home.store.back_up_if_due(AUTOMATIC_EVERY)?)
        }
    }
}

pub(crate) fn narrow_settings(backup: &Db, current: Option<&Db>) -> playbook_store::Result<()> {
    crate::tools::narrow_folders(backup, current)?;
    crate::tools::narrow_mcp_servers(backup, current)?;
    crate::sharing::stay_signed_out(backup, current)
}

pub(crate) fn place_aside(home: &Path, kind: &str) -> Result<PathBuf> {
    let folder = home.join("replaced");
    fs::create_dir_all(&folder).map_err(Error::io("create", &folder))?;
    Ok(folder.join(format!("{kind}-{}.db", Timestamp::now().0)))
}

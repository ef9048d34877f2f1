//! Removes what is left on disk of rows that were deleted, while others go on writing.
//!
//! Every connection has `secure_delete` on, with which SQLite zeroes a deleted row, each freed page, and the copies
//! that moving rows between pages leaves behind. A file that may have been written without it is rewritten once, as it
//! is upgraded or restored. That leaves the write-ahead log and our backups.

use std::thread::sleep;
use std::time::Duration;

use crate::{Db, Error, Result, Store, store};

/// Counts the erasures since the last scrub that came to its end.
const UNSCRUBBED: &str = "unscrubbed";
/// Emptying the log keeps writers out while it waits for readers, so it waits a little at a time.
const LOG_WAIT: Duration = Duration::from_millis(100);
const LOG_TRIES: usize = 50;

impl Store {
    /// Clears the write-ahead log and our backups of all that has been erased.
    pub fn scrub(&self) -> Result<()> {
        let _turn = self.take_backup_turn()?;
        let erasures = self.read(|db| db.unscrubbed())?;
        let cleared = self.empty_log();
        self.scrub_backups()?;
        if cleared.map_err(|error| Error::NotScrubbed(error.to_string()))? {
            self.write(None, |db| match db.unscrubbed()? {
                now if now == erasures && now > 0 => db.set_setting(UNSCRUBBED, &0),
                _ => Ok(()),
            })?;
        } else {
            tracing::warn!("another process holds the write-ahead log, which is emptied at a later start");
        }
        Ok(())
    }

    /// Finishes a scrub that was cut off, unless one or a backup is under way.
    pub fn resume_scrub(&self) -> Result<()> {
        if self.read(|db| db.unscrubbed())? > 0 && self.backup_lock()?.try_lock().is_ok() {
            self.scrub()
        } else {
            Ok(())
        }
    }

    /// False if a reader stays in the way.
    fn empty_log(&self) -> Result<bool> {
        let connection = store::connect(&self.path)?;
        connection.busy_timeout(LOG_WAIT)?;
        let is_blocked = |mode| connection.query_row(&format!("PRAGMA wal_checkpoint({mode})"), [], |row| row.get(0));
        for _ in 0..LOG_TRIES {
            // The copying, which takes longest, needs no lock.
            let _: bool = is_blocked("PASSIVE")?;
            if !is_blocked("TRUNCATE")? {
                return Ok(true);
            }
            sleep(LOG_WAIT);
        }
        Ok(false)
    }
}

impl Db<'_> {
    /// How many erasures wait for [`Store::scrub`]. It outlasts a process that ends before that is done.
    fn unscrubbed(&self) -> Result<u32> {
        Ok(self.setting(UNSCRUBBED)?.unwrap_or_default())
    }

    pub fn mark_unscrubbed(&self) -> Result<()> {
        self.set_setting(UNSCRUBBED, &(self.unscrubbed()? + 1))
    }
}

//! Putting a backup in the library's place. It brings back what the user wrote, and no permission that they have
//! taken back since.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

use playbook_disk::{NewFile, Replaces, Scratch};
use rusqlite::Connection;
use rusqlite::backup::Backup;
use rusqlite::config::DbConfig;

use crate::backup::{check, copy, folder_of, log_of};
use crate::{Db, Error, Result, Store, Timestamp, migrate, store};

/// Takes from a backup's settings the permissions that the current library lacks. That is `None` if it cannot be read.
pub type NarrowSettings = fn(backup: &Db, current: Option<&Db>) -> Result<()>;

impl Store {
    /// Replaces the whole library with the backup at `from`, and keeps the library as it was at `keep`.
    ///
    /// The swap is one transaction, so other processes go on with the restored library.
    pub fn restore(&self, from: &Path, keep: &Path, narrow: NarrowSettings) -> Result<()> {
        let staged = Staged::new(&self.path, Some(from))?;
        let mut writer = self.writer();
        staged.store.write(None, |db| self.read(|current| db.carry_over(Some(current), narrow)))?;
        let highest = writer.query_row("SELECT coalesce(max(counter), 0) FROM changes", [], |row| row.get(0))?;
        copy(&writer, &self.path, keep)?;
        staged.replace(&mut writer, highest)
    }

    /// Replaces a library that cannot be read with the backup at `from`, or else with an empty one.
    /// Its bytes are kept at `keep`.
    ///
    /// SQLite rewrites the file in place, so that a process which still has it open does not write to a lost one.
    pub fn recover(path: &Path, from: Option<&Path>, keep: &Path, narrow: NarrowSettings) -> Result<()> {
        let staged = Staged::new(path, from)?;
        if path.exists() {
            copy_bytes(path, keep, &staged.scratch)?;
        }
        let carry = |current: Option<&Db>| {
            staged.store.write(None, |db| db.carry_over(current, narrow).and_then(|()| db.spare_newer_mirrored()))
        };
        Self::open(path).and_then(|damaged| damaged.read(|current| carry(Some(current)))).or_else(|_| carry(None))?;

        let mut connection = store::connect(path)?;
        // Trying to read, whatever comes of it, is what keeps the write-ahead log through a reset.
        migrate::version(&connection, path).ok();
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
        connection.execute_batch("VACUUM")?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, false)?;
        migrate::use_wal(&connection)?;
        // The counters cannot be read, and none has counted as many writes as there have been milliseconds.
        staged.replace(&mut connection, Timestamp::now().0)
    }
}

impl Db<'_> {
    /// Fits a backup to this device as it is now.
    fn carry_over(&self, current: Option<&Db>, narrow: NarrowSettings) -> Result<()> {
        self.take_mirrors_of(current)?;
        self.narrow_grants(current)?;
        self.narrow_shares(current)?;
        self.pause_restored_schedules()?;
        self.take_devices_of(current)?;
        // Else the next pass would take the restored playbooks for edits, and write them over the folders.
        self.execute("DELETE FROM links", [])?;
        narrow(self, current)
    }
}

/// A checked and migrated copy of a backup, beside the library that it is to replace.
struct Staged {
    store: Store,
    scratch: Scratch,
}

impl Staged {
    fn new(library: &Path, from: Option<&Path>) -> Result<Self> {
        let scratch = Scratch::new(folder_of(library)).map_err(Error::io(folder_of(library)))?;
        let path = scratch.path().join("restored.db");
        if let Some(from) = from {
            copy_bytes(from, &path, &scratch)?;
            check(&path, from)?;
        }
        let store = Store::open(&path)?;
        // Whatever wrote the backup may have left copies of rows in unused space, where no purge would find them.
        store.writer().execute_batch("VACUUM")?;
        Ok(Self { store, scratch })
    }

    /// Counters only ever rise past `highest`, so that every open window sees that everything has changed.
    fn replace(self, library: &mut Connection, highest: i64) -> Result<()> {
        self.store.write(None, |db| db.announce_everything(highest))?;
        Backup::new(&self.store.writer(), library)?.run_to_completion(i32::MAX, Duration::from_millis(50), None)?;
        Ok(())
    }
}

/// Copies a database with its write-ahead log, which holds the latest writes if it was open. The copies can be
/// written, whatever the originals allow.
fn copy_bytes(from: &Path, to: &Path, scratch: &Scratch) -> Result<()> {
    let log = Some((log_of(from), log_of(to))).filter(|(log, _)| log.exists());
    for (from, to) in [(from.to_owned(), to.to_owned())].into_iter().chain(log) {
        // Opening a pipe could wait for ever.
        if !from.metadata().map_err(Error::io(&from))?.is_file() {
            return Err(Error::BadBackup { path: from, cause: "it is a folder, a pipe or a device".into() });
        }
        let mut source = File::open(&from).map_err(Error::io(&from))?;
        let file = NewFile::staged_in(scratch.path(), &to, Replaces::Nothing).map_err(Error::io(&to))?.private();
        io::copy(&mut source, &mut file.file()).and_then(|_| file.finish()).map_err(Error::io(&to))?;
    }
    Ok(())
}

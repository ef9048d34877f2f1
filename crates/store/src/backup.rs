//! A backup is a complete SQLite database in one file.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use playbook_disk::{NewFile, Replaces};
use rusqlite::{Connection, OpenFlags};

use crate::{Error, Result, Store, migrate, store};

impl Store {
    pub fn back_up(&self, to: &Path) -> Result<()> {
        copy(&store::connect(&self.path)?, &self.path, to)
    }

    /// Where the library at `path` has its automatic backup.
    pub fn automatic_backup(path: &Path) -> PathBuf {
        path.with_extension("automatic.backup")
    }

    /// Renews the automatic backup if it is older than `age`, and the library has been written since.
    /// A damaged library is an error, and leaves the last backup as it is.
    pub fn back_up_if_due(&self, age: Duration) -> Result<()> {
        let _turn = self.take_backup_turn()?;
        let written = modified(&self.path).max(modified(&log_of(&self.path)));
        // If the clock was set back, its age is unknown.
        let is_due = |made: SystemTime| made.elapsed().map_or(true, |since| since >= age && written >= Some(made));
        if modified(&Self::automatic_backup(&self.path)).is_none_or(is_due) {
            self.back_up(&Self::automatic_backup(&self.path))
        } else {
            Ok(())
        }
    }

    /// Our backups would keep what has just been erased. None goes unless the library is known to be sound.
    pub(crate) fn scrub_backups(&self) -> Result<()> {
        let (automatic, mut outdated) = (Self::automatic_backup(&self.path), migrate::backups(&self.path));
        outdated.extend(Some(self.path.with_extension("automatic.partial")).filter(|partial| partial.exists()));
        let renewed = automatic.exists().then(|| self.back_up(&automatic));
        if let Some(Err(error)) = &renewed {
            tracing::warn!(%error, "the automatic backup was not renewed");
            outdated.push(automatic);
        }
        if !outdated.is_empty() && !matches!(renewed, Some(Ok(()))) {
            self.check().map_err(|error| match error {
                Error::Damaged(cause) => Error::BackupKept(cause),
                other => other,
            })?;
        }
        outdated.iter().try_for_each(|backup| fs::remove_file(backup).map_err(Error::io(backup)))
    }

    pub(crate) fn take_backup_turn(&self) -> Result<File> {
        let lock = self.backup_lock()?;
        lock.lock().map(|()| lock).map_err(Error::io(&self.path))
    }

    pub(crate) fn backup_lock(&self) -> Result<File> {
        let path = self.path.with_extension("automatic.lock");
        File::create(&path).map_err(Error::io(&path))
    }

    /// Reads all of the library, and fails if anything in it is unsound.
    pub fn check(&self) -> Result<()> {
        verify(&store::connect(&self.path)?)
    }

    /// Fails unless the file is a backup that can be restored.
    pub fn check_backup(path: &Path) -> Result<()> {
        check(path, path)
    }
}

fn verify(connection: &Connection) -> Result<()> {
    let verdict: String = connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        return Err(Error::Damaged(playbook_pack::one_line(&verdict)));
    }
    // A playbook and its head refer to each other, so only one of the two has a foreign key.
    for orphans in ["PRAGMA foreign_key_check", "SELECT 1 FROM playbooks WHERE head NOT IN (SELECT id FROM revisions)"]
    {
        if connection.prepare(orphans)?.exists([])? {
            return Err(Error::Damaged("a row refers to one that is gone".into()));
        }
    }
    Ok(())
}

/// Writes a compact copy of the database at `library` to `to`, whole or not at all.
pub(crate) fn copy(connection: &Connection, library: &Path, to: &Path) -> Result<()> {
    let file = NewFile::new(to, Replaces::Named, folder_of(library)).map_err(Error::io(to))?.private();
    connection.execute("VACUUM INTO ?", [file.path().to_string_lossy()])?;
    // Some damage is copied as it is, and must not take a sound backup's place.
    verify(&Connection::open_with_flags(file.path(), OpenFlags::SQLITE_OPEN_READ_ONLY)?)?;
    file.finish().map_err(Error::io(to))
}

/// Refuses what is not a sound library. Errors name `shown`, the file that the user chose.
pub(crate) fn check(path: &Path, shown: &Path) -> Result<()> {
    let inspect = || {
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        if migrate::version(&connection, shown)? == 0 {
            return Err(Error::Foreign(shown.to_owned()));
        }
        verify(&connection)
    };
    inspect().map_err(|error| match error {
        Error::Damaged(cause) => Error::BadBackup { path: shown.to_owned(), cause },
        other => other,
    })
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `None` for a file that is missing or empty, as the write-ahead log is when it has only been opened.
fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok().filter(|found| found.len() > 0)?.modified().ok()
}

pub(crate) fn log_of(database: &Path) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

//! Tells a turn that is running from one whose process has died.
//!
//! A running turn holds a lock on a file, which the system releases however the process ends. That
//! needs no clock and no process id, both of which mislead after a sleep or a restart.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use playbook_store::TurnId;

use crate::{App, Error, Result};

const FOLDER: &str = "running";

pub(super) struct Lease {
    path: PathBuf,
    _locked: File,
}

impl Lease {
    /// Must come before the turn is stored, or another process could take it for dead.
    pub(super) fn take(app: &App, turn: &TurnId) -> Result<Self> {
        let path = lock_path(app, turn);
        let locked = fs::create_dir_all(app.home().join(FOLDER))
            .and_then(|()| File::create(&path))
            .and_then(|file| file.lock().map(|()| file))
            .map_err(Error::io("lock", &path))?;
        Ok(Self { path, _locked: locked })
    }

    /// Whether any process holds the turn's lease. Clears away one that was left behind.
    pub(super) fn is_held(app: &App, turn: &TurnId) -> Result<bool> {
        let path = lock_path(app, turn);
        match File::open(&path).map_err(TryLockError::Error).and_then(|file| file.try_lock_shared()) {
            Ok(()) => remove(&path),
            Err(TryLockError::WouldBlock) => return Ok(true),
            Err(TryLockError::Error(error)) if error.kind() == ErrorKind::NotFound => {}
            Err(TryLockError::Error(error)) => return Err(Error::io("check", &path)(error)),
        }
        Ok(false)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

/// An id can come from a restored backup, so it is not trusted to be a file name.
fn lock_path(app: &App, turn: &TurnId) -> PathBuf {
    app.home().join(FOLDER).join(turn.as_str().replace(|c: char| !c.is_ascii_alphanumeric(), "-") + ".lock")
}

fn remove(path: &Path) {
    if let Err(error) = fs::remove_file(path) {
        tracing::debug!(%error, ?path, "a turn's lock file was not removed");
    }
}

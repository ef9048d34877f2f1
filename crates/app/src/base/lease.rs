//! Tells a turn or a run that is running from one whose process has died.
//!
//! Running work holds a lock on a file, which the system releases however the process ends. That
//! needs no clock and no process id, both of which mislead after a sleep or a restart. Any
//! window or process asks it to stop by putting a second file beside it.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Error, Home, Result};

const FOLDER: &str = "running";
const STOP: &str = "stop";
const NOTE: &str = "note";
const STOP_POLL: Duration = Duration::from_millis(100);

pub(crate) struct Lease {
    path: PathBuf,
    _locked: File,
}

impl Lease {
    /// Must come before the work is stored, or another process could take it for dead.
    pub(crate) fn take(home: &Home, id: &str) -> Result<Self> {
        let path = lock_path(home, id);
        let locked = fs::create_dir_all(home.path().join(FOLDER))
            .and_then(|()| File::create(&path))
            .and_then(|file| file.lock().map(|()| file))
            .map_err(Error::io("lock", &path))?;
        Ok(Self { path, _locked: locked })
    }

    /// A new lease of this `kind`, with words for other processes to read while it is held.
    pub(crate) fn with_note(home: &Home, kind: &str, note: &str) -> Result<Self> {
        let lease = Self::take(home, &format!("{kind}-{}", playbook_store::RunId::generate()))?;
        let path = lease.path.with_extension(NOTE);
        fs::write(&path, note).map(|()| lease).map_err(Error::io("write", &path))
    }

    /// Of the leases of this `kind` that are held.
    pub(crate) fn notes(home: &Home, kind: &str) -> Result<Vec<String>> {
        let mut notes = Vec::new();
        for path in fs::read_dir(home.path().join(FOLDER)).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let id = path.file_stem().unwrap_or_default().to_string_lossy();
            if id.starts_with(kind) && path.extension().is_some_and(|ending| ending == NOTE) {
                if Self::is_held(home, &id)? { notes.extend(fs::read_to_string(&path)) } else { remove(&path) }
            }
        }
        Ok(notes)
    }

    /// Whether any process holds the lease. Clears away one that was left behind.
    pub(crate) fn is_held(home: &Home, id: &str) -> Result<bool> {
        let path = lock_path(home, id);
        match File::open(&path).map_err(TryLockError::Error).and_then(|file| file.try_lock_shared()) {
            Ok(()) => remove(&path),
            Err(TryLockError::WouldBlock) => return Ok(true),
            Err(TryLockError::Error(error)) if error.kind() == ErrorKind::NotFound => {}
            Err(TryLockError::Error(error)) => return Err(Error::io("check", &path)(error)),
        }
        Ok(false)
    }

    /// Says whether anything holds the lease, and so will see the request.
    pub(crate) fn ask_to_stop(home: &Home, id: &str) -> Result<bool> {
        if !Self::is_held(home, id)? {
            return Ok(false);
        }
        let path = lock_path(home, id).with_extension(STOP);
        File::create(&path).map_err(Error::io("create", &path))?;
        // It may have ended meanwhile, and then nothing else would clear the file away.
        let held = Self::is_held(home, id)?;
        if !held {
            remove(&path);
        }
        Ok(held)
    }

    pub(crate) async fn stop_asked(&self) {
        let path = self.path.with_extension(STOP);
        while !path.exists() {
            tokio::time::sleep(STOP_POLL).await;
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        remove(&self.path);
        [STOP, NOTE].iter().for_each(|ending| remove(&self.path.with_extension(ending)));
    }
}

/// An id can come from a restored backup, so it is not trusted to be a file name.
fn lock_path(home: &Home, id: &str) -> PathBuf {
    home.path().join(FOLDER).join(id.replace(|c: char| !c.is_ascii_alphanumeric(), "-") + ".lock")
}

fn remove(path: &Path) {
    if let Err(error) = fs::remove_file(path)
        && error.kind() != ErrorKind::NotFound
    {
        tracing::debug!(%error, ?path, "a lease's file was not removed");
    }
}

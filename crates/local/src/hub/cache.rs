//! The cache's layout: `blobs/<etag>` holds the bytes, `snapshots/<commit>/<name>` links to them, and `refs/main`
//! names a commit.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use super::{RepoId, remote::RemoteFile};
use crate::{Error, Result, folder::is_plain_name};

pub(super) struct RepoCache {
    pub root: PathBuf,
    locks: PathBuf,
}

impl RepoCache {
    pub fn new(cache: &Path, repo: &RepoId) -> Self {
        let name = format!("models--{}", repo.0.replace('/', "--"));
        Self { root: cache.join(&name), locks: cache.join(".locks").join(name) }
    }

    pub fn snapshot(&self, commit: &str) -> PathBuf {
        self.root.join("snapshots").join(commit)
    }

    pub fn main_snapshot(&self) -> Option<PathBuf> {
        let commit = fs::read_to_string(self.main_ref()).ok()?;
        is_plain_name(commit.trim()).then(|| self.snapshot(commit.trim()))
    }

    /// A reader that catches this half written finds no snapshot, and so comes to the same end by downloading.
    pub fn set_main(&self, commit: &str) -> Result<()> {
        let path = self.main_ref();
        create_parent(&path)?;
        fs::write(&path, commit).map_err(Error::io(&path))
    }

    pub fn blob(&self, file: &RemoteFile) -> PathBuf {
        self.root.join("blobs").join(&file.etag)
    }

    pub fn partial_blob(&self, file: &RemoteFile) -> PathBuf {
        self.root.join("blobs").join(format!("{}.incomplete", file.etag))
    }

    /// Takes the lock that Hugging Face's libraries take for this blob, until the result is dropped.
    /// `None` if another download holds it.
    pub fn try_lock(&self, file: &RemoteFile) -> Result<Option<File>> {
        create_parent(&self.blob(file))?;
        try_lock(&self.locks.join(format!("{}.lock", file.etag)))
    }

    /// Shows a finished blob in its snapshot.
    pub fn link(&self, file: &RemoteFile) -> Result<()> {
        let path = self.snapshot(&file.commit).join(&file.name);
        if path.is_file() {
            return Ok(());
        }
        create_parent(&path)?;
        if path.is_symlink() {
            fs::remove_file(&path).map_err(Error::io(&path))?;
        }
        let blob = self.blob(file);
        symlink(&Path::new("../../blobs").join(&file.etag), &path)
            .or_else(|_| fs::hard_link(&blob, &path))
            // A file system with neither kind of link, such as exFAT.
            .or_else(|_| fs::rename(&blob, &path))
            .map_err(Error::io(&path))
    }

    fn main_ref(&self) -> PathBuf {
        self.root.join("refs").join("main")
    }
}

/// Held until the result is dropped. `None` if someone else holds it.
pub(super) fn try_lock(path: &Path) -> Result<Option<File>> {
    create_parent(path)?;
    let lock = File::options().create(true).truncate(false).write(true).open(path).map_err(Error::io(path))?;
    match lock.try_lock() {
        Ok(()) => Ok(Some(lock)),
        Err(fs::TryLockError::WouldBlock) => Ok(None),
        Err(fs::TryLockError::Error(error)) => Err(Error::io(path)(error)),
    }
}

/// A file system that does not say what it has free is left to fail by itself.
pub(super) fn require_space(folder: &Path, repo: &RepoId, needed: u64) -> Result<()> {
    match folder.ancestors().find_map(|folder| fs4::available_space(folder).ok()) {
        Some(free) if free < needed => {
            Err(Error::DiskFull { repo: repo.to_string(), folder: folder.to_owned(), needed, free })
        }
        _ => Ok(()),
    }
}

fn create_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), |parent| fs::create_dir_all(parent).map_err(Error::io(parent)))
}

#[cfg(unix)]
fn symlink(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// Windows keeps symbolic links for administrators.
#[cfg(not(unix))]
fn symlink(_target: &Path, _path: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

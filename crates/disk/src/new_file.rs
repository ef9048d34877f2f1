//! The guarded writer. A file appears whole or not at all, and takes the place of nothing that it should not.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Scratch;

/// Starts the name of a file that is being written. Readers of packs skip such names.
pub const PARTIAL: &str = "._playbooks-";
const MOST_LINKS: usize = 40;

/// What may be where a new file goes. A folder, a pipe or a device never may.
#[derive(Clone, Copy)]
pub enum Replaces<'a> {
    Nothing,
    /// Any file that is not read-only, since the user has named the place. A link is written through.
    Named,
    /// A file whose bytes pass this test at the last moment.
    Unchanged(&'a dyn Fn(&[u8]) -> bool),
}

/// A file that only its owner can read until it is finished. If it is dropped before that, nothing has changed.
pub struct NewFile<'a> {
    partial: NamedTempFile,
    target: PathBuf,
    replaces: Replaces<'a>,
    /// What it gets in the end: the mode of the file that it replaces, or else what the umask leaves.
    /// `None` where files have no modes.
    mode: Option<u32>,
    _swept: Option<Scratch>,
}

impl<'a> NewFile<'a> {
    /// Written beside `path`. `library` is the folder from which it is swept if the process is killed.
    pub fn new(path: &Path, replaces: Replaces<'a>, library: &Path) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        let target = if matches!(replaces, Replaces::Named) { through_links(path)? } else { path };
        let file = Self::staged_in(target.parent().unwrap_or(&target), &target, replaces)?;
        // A library on a full disk must still be able to export.
        let swept = Scratch::new(library).and_then(|scratch| scratch.stand_for(file.path())).ok();
        Ok(Self { _swept: swept, ..file })
    }

    /// Written in `staging`, which is on the file system of `target`, and which the caller clears after a kill.
    pub fn staged_in(staging: &Path, target: &Path, replaces: Replaces<'a>) -> io::Result<Self> {
        let old = occupant(target, replaces)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        // Its errors name the random file, which would make each failure look like news.
        let partial = builder.prefix(PARTIAL).tempfile_in(staging).map_err(|error| error.kind())?;
        let mode = mode_of(&old.map_or_else(|| partial.as_file().metadata(), Ok)?);
        let mode = mode.filter(|_| set_mode(partial.as_file(), 0o600).is_ok());
        Ok(Self { partial, target: target.to_owned(), replaces, mode, _swept: None })
    }

    /// Keeps it from other accounts for good.
    pub fn private(self) -> Self {
        Self { mode: self.mode.map(|mode| mode & 0o700), ..self }
    }

    /// Whoever may read it may run it, or nobody may.
    pub fn executable(self, on: bool) -> Self {
        Self { mode: self.mode.map(|mode| if on { mode | (mode & 0o444) >> 2 } else { mode & !0o111 }), ..self }
    }

    pub fn file(&self) -> &File {
        self.partial.as_file()
    }

    /// Where it lies until it is finished, for a writer that opens files itself.
    pub fn path(&self) -> &Path {
        self.partial.path()
    }

    /// Writes `bytes`, and finishes.
    pub fn write(self, bytes: &[u8]) -> io::Result<()> {
        self.file().write_all(bytes)?;
        self.finish()
    }

    /// Does not wait for the disk, so a power cut may leave it short. For one of many that are checked later.
    pub fn write_in_haste(self, bytes: &[u8]) -> io::Result<()> {
        self.file().write_all(bytes)?;
        self.place()
    }

    pub fn finish(self) -> io::Result<()> {
        self.file().sync_all()?;
        self.place()
    }

    fn place(self) -> io::Result<()> {
        self.mode.map_or(Ok(()), |mode| set_mode(self.file(), mode))?;
        // Again, since waiting for the disk gave an editor time to save.
        let placed = match occupant(&self.target, self.replaces)? {
            Some(_) => self.partial.persist(&self.target),
            None => self.partial.persist_noclobber(&self.target),
        };
        placed.map(drop).map_err(|failure| failure.error)
    }
}

/// The file at `target`, if there is one. It is an error if that may not be replaced.
fn occupant(target: &Path, replaces: Replaces) -> io::Result<Option<Metadata>> {
    let found = match target.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        found => found?,
    };
    let refusal = match replaces {
        Replaces::Nothing => "something else is in its place",
        _ if !found.is_file() => "it is a folder, a pipe or a device, not a plain file",
        Replaces::Named if found.permissions().readonly() => "it is read-only",
        Replaces::Unchanged(is_unchanged) if !is_unchanged(&fs::read(target)?) => "it has just been changed",
        _ => return Ok(Some(found)),
    };
    Err(io::Error::other(refusal))
}

/// Where a chain of links ends, even if nothing is there yet.
fn through_links(mut path: PathBuf) -> io::Result<PathBuf> {
    // What `/dev/stdout` leads to may have no path, so it is asked what it is before it is followed.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Ok(path);
    }
    for _ in 0..MOST_LINKS {
        let Ok(next) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(next);
    }
    Err(io::Error::other("it is a link that leads round in a circle"))
}

#[cfg(unix)]
fn mode_of(metadata: &Metadata) -> Option<u32> {
    Some(std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o777)
}

#[cfg(unix)]
fn set_mode(file: &File, mode: u32) -> io::Result<()> {
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
fn mode_of(_: &Metadata) -> Option<u32> {
    None
}

#[cfg(not(unix))]
fn set_mode(_: &File, _: u32) -> io::Result<()> {
    Ok(())
}

//! Temporary files, which lie in the library's folder: private, and where they can be found after a kill.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::PARTIAL;

const PREFIX: &str = ".tmp";
/// Shared by every process that has a scratch folder.
const LOCK: &str = "scratch.lock";
/// Holds the path of a temporary file that has to lie elsewhere.
const ELSEWHERE: &str = "elsewhere";

/// A folder for this account alone. It goes when this is dropped, or else with the next [`Scratch::sweep`].
pub struct Scratch {
    folder: TempDir,
    _in_use: File,
}

impl Scratch {
    pub fn new(library: &Path) -> io::Result<Self> {
        let in_use = File::create(library.join(LOCK))?;
        in_use.lock_shared()?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        Ok(Self { folder: builder.prefix(PREFIX).tempdir_in(library)?, _in_use: in_use })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Has `partial` swept along with this folder.
    pub(crate) fn stand_for(self, partial: &Path) -> io::Result<Self> {
        fs::write(self.path().join(ELSEWHERE), partial.to_string_lossy().as_bytes()).map(|()| self)
    }

    /// Removes what killed processes have left, unless a living one has a scratch folder now.
    pub fn sweep(library: &Path) -> io::Result<()> {
        let mut left = fs::read_dir(library)?.collect::<io::Result<Vec<_>>>()?;
        left.retain(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX));
        left.retain(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        if left.is_empty() {
            return Ok(());
        }
        let lock = File::create(library.join(LOCK))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(()),
            locked => locked?,
        }
        for folder in left.iter().map(fs::DirEntry::path) {
            let partial = fs::read_to_string(folder.join(ELSEWHERE)).ok().map(PathBuf::from);
            let is_ours = |path: &PathBuf| path.file_name().is_some_and(|it| it.to_string_lossy().starts_with(PARTIAL));
            partial.filter(is_ours).map_or(Ok(()), |partial| unless_gone(fs::remove_file(partial)))?;
            unless_gone(fs::remove_dir_all(folder))?;
        }
        Ok(())
    }
}

fn unless_gone(removed: io::Result<()>) -> io::Result<()> {
    removed.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

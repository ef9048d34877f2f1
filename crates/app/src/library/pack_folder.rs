//! Packs written out under their digest, for a playbook that refers to its own folder.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use playbook_disk::Scratch;
use playbook_pack::Pack;
use playbook_store::RevisionId;

use super::Library;
use crate::base::{Error, Result};

impl Library {
    /// The read-only folder that holds a revision's files.
    pub(crate) fn pack_folder(&self, revision: &RevisionId) -> Result<PathBuf> {
        let folder = self.packs_root().join(self.home.read(|db| Ok(db.digest(revision)?))?.as_str());
        if !folder.is_dir() {
            let pack = self.home.read(|db| Ok(db.pack(revision)?))?;
            write_out(&pack, self.home.path(), &folder).map_err(Error::io("write", &folder))?;
        }
        Ok(folder)
    }

    /// For running its scripts. Read-only stops accidents, but an earlier command ran as the user and could
    /// change anything.
    pub(crate) fn intact_pack_folder(&self, revision: &RevisionId) -> Result<PathBuf> {
        let folder = self.pack_folder(revision)?;
        if !is_intact(&folder, &self.home.read(|db| Ok(db.pack(revision)?))?) {
            fs::remove_dir_all(&folder).map_err(Error::io("erase", &folder))?;
        }
        self.pack_folder(revision)
    }

    /// Removes the folders of packs that the library no longer holds.
    pub(crate) fn remove_stale_pack_folders(&self) -> Result<()> {
        let root = self.packs_root();
        let entries = match fs::read_dir(&root) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            entries => entries.map_err(Error::io("read", &root))?,
        };
        for entry in entries {
            let entry = entry.map_err(Error::io("read", &root))?;
            if !self.home.read(|db| Ok(db.has_digest(&entry.file_name().to_string_lossy())?))? {
                fs::remove_dir_all(entry.path()).map_err(Error::io("erase", &entry.path()))?;
            }
        }
        Ok(())
    }

    fn packs_root(&self) -> PathBuf {
        self.home.path().join("packs")
    }
}

/// The folder appears whole or not at all, and another process may be first.
fn write_out(pack: &Pack, library: &Path, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder.parent().unwrap_or(library))?;
    let scratch = Scratch::new(library)?;
    let partial = scratch.path().join("pack");
    for (path, file) in pack.files() {
        let path = partial.join(path.as_str());
        fs::create_dir_all(path.parent().unwrap_or(&partial))?;
        fs::write(&path, file.bytes())?;
        let mut permissions = fs::metadata(&path)?.permissions();
        #[cfg(unix)]
        std::os::unix::fs::PermissionsExt::set_mode(&mut permissions, if file.executable() { 0o555 } else { 0o444 });
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions)?;
    }
    fs::rename(partial, folder).or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })
}

fn is_intact(folder: &Path, pack: &Pack) -> bool {
    count_files(folder).is_ok_and(|count| count == pack.files().count())
        && pack
            .files()
            .all(|(path, file)| fs::read(folder.join(path.as_str())).is_ok_and(|bytes| bytes == file.bytes()))
}

fn count_files(folder: &Path) -> io::Result<usize> {
    let count = |entry: fs::DirEntry| if entry.file_type()?.is_dir() { count_files(&entry.path()) } else { Ok(1) };
    fs::read_dir(folder)?.map(|entry| count(entry?)).sum()
}

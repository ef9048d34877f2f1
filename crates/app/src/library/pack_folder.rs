//! Packs written out under their digest, for a playbook that refers to its own folder.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use playbook_disk::Scratch;
use playbook_pack::{Layout, Pack, PackPath};
use playbook_store::RevisionId;
use playbook_tools::PackFolder;

use super::Library;
use crate::base::{Error, Result};

impl Library {
    /// The read-only folder that holds a revision's files.
    pub(crate) fn pack_folder(&self, revision: &RevisionId) -> Result<PackFolder> {
        let (digest, layout) = self.home.read(|db| Ok((db.digest(revision)?, db.layout(revision)?)))?;
        let root = self.packs_root().join(digest.as_str());
        if !root.is_dir() {
            let pack = self.home.read(|db| Ok(db.pack(revision)?))?;
            write_out(&pack, self.home.path(), &root).map_err(Error::io("write", &root))?;
        }
        Ok(PackFolder { own: layout.folder(&root), root })
    }

    /// For running its scripts. Read-only stops accidents, but an earlier command ran as the user and could
    /// change anything.
    pub(crate) fn intact_pack_folder(&self, revision: &RevisionId) -> Result<PackFolder> {
        let root = self.pack_folder(revision)?.root;
        if !is_intact(&root, &self.home.read(|db| Ok(db.pack(revision)?))?) {
            fs::remove_dir_all(&root).map_err(Error::io("erase", &root))?;
        }
        self.pack_folder(revision)
    }

    /// The pack's own path for a file as its instructions name it, with or without its folder filled in.
    pub(crate) fn path_in_pack(&self, revision: &RevisionId, named: &str) -> Result<PackPath> {
        let (digest, layout) = self.home.read(|db| Ok((db.digest(revision)?, db.layout(revision)?)))?;
        let named = named.replace('\\', "/");
        let from_root = named.split_once(&format!("/{digest}/")).or(named.split_once("${CLAUDE_PLUGIN_ROOT}/"));
        let stored = match from_root {
            Some((_, path)) => layout.stored_at_root(path),
            None => layout.stored(named.trim_start_matches("${CLAUDE_SKILL_DIR}/")),
        };
        Ok(PackPath::parse(&stored.unwrap_or(named))?)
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
    let layout = Layout::of(pack);
    for (path, file) in pack.files() {
        let path = partial.join(layout.at_root(path.as_str()));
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
    let layout = Layout::of(pack);
    let read = |path: &PackPath| fs::read(folder.join(layout.at_root(path.as_str())));
    count_files(folder).is_ok_and(|count| count == pack.files().count())
        && pack.files().all(|(path, file)| read(path).is_ok_and(|bytes| bytes == file.bytes()))
}

fn count_files(folder: &Path) -> io::Result<usize> {
    let count = |entry: fs::DirEntry| if entry.file_type()?.is_dir() { count_files(&entry.path()) } else { Ok(1) };
    fs::read_dir(folder)?.map(|entry| count(entry?)).sum()
}

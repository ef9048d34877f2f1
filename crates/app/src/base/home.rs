//! The library's folder and its database, which every handle works on.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use playbook_disk::Scratch;
use playbook_pack::Surface;
use playbook_store::{Db, Store, Topic};

use super::changes::{BeforeLook, Watcher};
use super::{Error, Result};

pub(crate) const DATABASE: &str = "library.db";

pub(crate) struct Home {
    pub store: Arc<Store>,
    /// Which of the two this process is. `None` for one that only hands playbooks to other agents.
    pub surface: Option<Surface>,
    pub(super) watcher: Watcher,
    path: PathBuf,
}

impl Home {
    pub(crate) fn open(path: &Path, surface: Option<Surface>, before_look: BeforeLook) -> Result<Self> {
        let path = std::path::absolute(path).map_err(Error::io("find", path))?;
        create_private_folder(&path).map_err(Error::io("create the library's folder", &path))?;
        Ok(Self { store: Store::open(&path.join(DATABASE))?.into(), surface, watcher: Watcher::new(before_look), path })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn real_path(&self) -> Result<PathBuf> {
        self.path.canonicalize().map_err(Error::io("find", &self.path))
    }

    pub(crate) fn read<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.store.read(work)
    }

    pub(crate) fn write<T>(&self, topic: impl Into<Option<Topic>>, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.store.write(topic, work).inspect(|_| self.watcher.nudge())
    }

    /// Clears the disk of what has been erased from the library.
    pub(crate) fn scrub(&self) -> Result<()> {
        let swept = self.sweep();
        self.store.scrub()?;
        swept
    }

    pub(crate) fn sweep(&self) -> Result<()> {
        Scratch::sweep(self.path()).map_err(Error::io("clear the temporary files in", self.path()))
    }
}

fn create_private_folder(path: &Path) -> std::io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

pub(crate) fn default_home() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("playbooks"))
}

//! Text from the user's own editor that could not be saved.

use std::fs;
use std::path::PathBuf;

use playbook_disk::{NewFile, Replaces};
use playbook_pack::Name;
use playbook_store::Timestamp;

use crate::base::{Caller, Error, Result};
use crate::library::Library;

impl Library {
    /// Keeps it in the library's folder, until the playbook is purged, and says where.
    pub fn keep_unsaved(&self, caller: Caller, name: &Name, bytes: &[u8]) -> Result<PathBuf> {
        caller.require_user("write a playbook")?;
        let folder = self.unsaved_folder(name);
        let path = folder.join(format!("{}.md", Timestamp::now().0));
        let file = fs::create_dir_all(&folder).and_then(|()| NewFile::new(&path, Replaces::Nothing, self.home.path()));
        file.and_then(|file| file.private().write(bytes)).map_err(Error::io("write", &path))?;
        Ok(path)
    }

    pub(crate) fn erase_unsaved(&self, name: &Name) -> Result<()> {
        let folder = self.unsaved_folder(name);
        if folder.exists() { fs::remove_dir_all(&folder).map_err(Error::io("erase", &folder)) } else { Ok(()) }
    }

    fn unsaved_folder(&self, name: &Name) -> PathBuf {
        self.home.path().join("unsaved").join(name.as_str())
    }
}

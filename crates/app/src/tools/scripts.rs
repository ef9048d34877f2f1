//! The folder that a pack's scripts are run from.

use std::fs;
use std::path::{Path, PathBuf};

use playbook_agent::ToolError;
use playbook_pack::Pack;
use playbook_store::RevisionId;
use playbook_tools::Packs;

use crate::{App, Error};

/// Finds the revision that a name stands for in a turn.
pub(crate) type Revisions = Box<dyn Fn(&str) -> Option<RevisionId> + Send + Sync>;

pub(super) struct Scripts {
    pub app: App,
    pub playbooks: Revisions,
}

impl Scripts {
    fn revision(&self, playbook: &str) -> Result<RevisionId, ToolError> {
        (self.playbooks)(playbook.trim().trim_start_matches('/')).ok_or_else(|| {
            ToolError(format!("There is no playbook \"{playbook}\". Use a name from the listing, or leave it out."))
        })
    }
}

impl Packs for Scripts {
    fn variables(&self, playbook: &str) -> Result<Vec<String>, ToolError> {
        Ok(self.app.needs(&self.revision(playbook)?)?.env)
    }

    fn folder(&self, playbook: &str) -> Result<PathBuf, ToolError> {
        let revision = &self.revision(playbook)?;
        let folder = self.app.pack_folder(revision)?;
        // Read-only stops accidents, but an earlier command ran as the user and could change anything.
        if !is_intact(&folder, &self.app.read(|db| Ok(db.pack(revision)?))?) {
            fs::remove_dir_all(&folder).map_err(Error::io("erase", &folder))?;
        }
        Ok(self.app.pack_folder(revision)?)
    }
}

fn is_intact(folder: &Path, pack: &Pack) -> bool {
    count_files(folder).is_ok_and(|count| count == pack.files().count())
        && pack
            .files()
            .all(|(path, file)| fs::read(folder.join(path.as_str())).is_ok_and(|bytes| bytes == file.bytes()))
}

fn count_files(folder: &Path) -> std::io::Result<usize> {
    let count = |entry: fs::DirEntry| if entry.file_type()?.is_dir() { count_files(&entry.path()) } else { Ok(1) };
    fs::read_dir(folder)?.map(|entry| count(entry?)).sum()
}

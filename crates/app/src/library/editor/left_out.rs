//! The private files that a playbook goes without, and adding one all the same.

use std::path::{Path, PathBuf};

use playbook_pack::{LeftOut, Privacy};
use playbook_store::{NewRevision, Origin, Playbook, PlaybookId, Topic};
use serde::Serialize;

use super::{Content, Draft, DraftFile};
use crate::base::{Caller, Error, Result};
use crate::library::Library;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct LeftOutFile {
    /// A folder's ends in a slash.
    pub path: String,
    pub why: Privacy,
    /// What a draft takes to add it. `None` for a folder.
    pub content: Option<Content>,
}

impl Library {
    pub fn list_left_out(&self, caller: Caller, id: &PlaybookId) -> Result<Vec<LeftOutFile>> {
        caller.require_user("open a playbook in the editor")?;
        self.home.read(|db| {
            let folder = db.pairing_of(id)?.map(|pairing| PathBuf::from(pairing.folder));
            let describe = |LeftOut { path, why }| {
                let content = match folder.as_ref().map(|folder| folder.join(&path)).filter(|file| file.is_file()) {
                    Some(source) => Some(Content::Disk { source }),
                    None => db.last_stored(id, &path)?.map(|(hash, size)| Content::Stored { hash, size }),
                };
                Ok(LeftOutFile { path, why, content })
            };
            db.left_out(id)?.into_iter().map(describe).collect()
        })
    }

    /// Saves a revision with this file too. One in the playbook's linked folder keeps its place there.
    pub fn add_file(&self, caller: Caller, id: &PlaybookId, source: &Path) -> Result<Playbook> {
        caller.require_user("write a playbook")?;
        let real = source.canonicalize().map_err(Error::io("read", source))?;
        self.home.write(Topic::Library, |db| {
            let playbook = db.playbook(id)?;
            let inside = db.pairing_of(id)?.and_then(|pairing| real.strip_prefix(pairing.folder).ok());
            let path = inside.or(source.file_name().map(Path::new)).unwrap_or(source).to_string_lossy().into_owned();
            let file = DraftFile { path, executable: false, content: Content::Disk { source: real.clone() } };
            let (path, file) = Draft::of(db, &playbook)?.file(db, &file)?;
            let head = db.pack(&playbook.revision)?;
            let others = head.files().filter(|(other, _)| **other != path);
            let files = others.map(|(path, file)| (path.clone(), file.clone())).chain([(path.clone(), file)]);
            let pack = &playbook_pack::Pack::new(files)?;
            if *pack != head {
                db.add_revision(
                    NewRevision { playbook: id, name: &playbook.name, pack, origin: Origin::Editor },
                    None,
                )?;
            }
            Ok(db.playbook(id)?)
        })
    }
}

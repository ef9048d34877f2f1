//! Linked folders: packs that live on disk and in the library at once.
//!
//! A pass compares state and trusts no event, so a missed event, a repeated one and the echo of
//! our own write all end the same way. Nothing on disk is ever taken as a reason to delete.

mod follow;
mod missing;
mod pass;
mod reconcile;
mod standing;
mod write_back;

use std::path::{Path, PathBuf};

use playbook_pack::{FileDiff, FolderReader, Found, Pack};
use playbook_store::{Db, LinkId, NewRevision, Origin, Pairing, PlaybookId, Topic};
use serde::Serialize;

use self::pass::Look;
use self::reconcile::Write;
use self::standing::describe;
pub use self::standing::{Link, LinkIssue, LinkNote};
use super::agents::agent_folders;
use crate::base::{Caller, Code, Error, Result};
use crate::folders::{Folders, Keep};

#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct LinkedPack {
    pub folder: String,
    /// Why the folder cannot be read or written now.
    pub problem: Option<String>,
    /// From the folder's files to the library's, while the two conflict.
    pub conflict: Option<Vec<FileDiff>>,
    /// The warning that the encoding of its SKILL.md was guessed.
    pub guess: Option<String>,
}

impl Folders {
    pub fn list_links(&self, caller: Caller) -> Result<Vec<Link>> {
        caller.require_user("list linked folders")?;
        self.home.read(|db| db.links()?.into_iter().map(|link| describe(db, link)).collect())
    }

    /// Other agents' folders that exist and are not linked yet.
    pub fn suggest_links(&self, caller: Caller) -> Result<Vec<PathBuf>> {
        caller.require_user("list linked folders")?;
        let linked: Vec<PathBuf> = self.home.read(|db| Ok(db.links()?))?.into_iter().map(|link| link.path).collect();
        let folders = dirs::home_dir().into_iter().flat_map(|home| agent_folders(&home));
        Ok(folders
            .filter(|folder| folder.is_dir() && folder.canonicalize().is_ok_and(|real| !linked.contains(&real)))
            .collect())
    }

    /// Links a folder, unless it is linked already, and does one pass over it.
    pub fn link_folder(&self, caller: Caller, path: &Path) -> Result<Link> {
        caller.require_user("link a folder")?;
        let real = path.canonicalize().map_err(Error::io("link", path))?;
        let refuse = |reason| Error::new(Code::InvalidPath, format!("{} cannot be linked: {reason}.", path.display()));
        if !real.is_dir() {
            return Err(refuse("it is not a folder"));
        }
        if real.starts_with(self.home.real_path()?) {
            return Err(refuse("it is part of the library itself"));
        }
        let text = real.to_str().ok_or_else(|| refuse("its path has characters that cannot be read"))?;
        let link = self.home.write(Topic::Library, |db| Ok(db.add_link(text)?))?;
        let lost = self.home.read(|db| {
            let mut lost = Vec::new();
            for other in db.links()?.into_iter().filter(|other| !other.path.exists()) {
                lost.extend(has_playbooks(db, &other.id)?.then_some(other.id));
            }
            Ok(lost)
        })?;
        self.pass(&link, Look::Anew)?;
        self.home.write(Topic::Library, |db| {
            // A link whose folder is gone, and whose playbooks have all turned up here, was this one.
            for old in &lost {
                if !has_playbooks(db, old)? {
                    db.remove_link(old)?;
                }
            }
            describe(db, db.link(&link.id)?)
        })
    }

    /// Stops following a folder. Its playbooks stay in the library, and its files stay as they are.
    pub fn unlink_folder(&self, caller: Caller, id: &LinkId) -> Result<()> {
        caller.require_user("unlink a folder")?;
        self.home.write(Topic::Library, |db| Ok(db.remove_link(id)?))?;
        // Another link may reach some of the same packs.
        self.refresh_links()
    }

    pub fn linked_folder_of(&self, caller: Caller, playbook: &PlaybookId) -> Result<Option<LinkedPack>> {
        caller.require_user("list linked folders")?;
        let Some(pairing) = self.home.read(|db| Ok(db.pairing_of(playbook)?))? else { return Ok(None) };
        let mut problem = self.home.read(|db| Ok(db.link(&pairing.link)?))?.problem.or(pairing.problem.clone());
        let mut conflict = None;
        if pairing.conflict {
            let head = self.home.read(|db| Ok(db.pack(&db.playbook(playbook)?.revision)?))?;
            match self.read_linked(&pairing, &mut FolderReader::default()) {
                Ok(found) => conflict = Some(playbook_pack::diff(Some(&found.pack), &head)),
                Err(error) => problem = Some(error.message),
            }
        }
        Ok(Some(LinkedPack { folder: pairing.folder, problem, conflict, guess: pairing.guess }))
    }

    /// Keeping the library's version is also the user's leave to replace a file whose encoding was guessed.
    pub fn resolve_link_conflict(&self, caller: Caller, playbook: &PlaybookId, keep: Keep) -> Result<()> {
        caller.require_user("resolve a conflict")?;
        let turn = self.take_folder_turn()?;
        let pairing = self.home.read(|db| Ok(db.pairing_of(playbook)?))?.filter(|pairing| pairing.conflict);
        let pairing =
            pairing.ok_or_else(|| Error::new(Code::NotFound, "That playbook has no conflict with a folder."))?;
        let Found { ref pack, is_converted, .. } = self.read_linked(&pairing, &mut FolderReader::default())?;
        let (link, folder) = (pairing.link.clone(), PathBuf::from(&pairing.folder));
        let write = self.home.write(Topic::Library, |db| {
            let head = db.playbook(playbook)?;
            let theirs = NewRevision { playbook, name: &head.name, pack, origin: Origin::LinkedFolder };
            let settled =
                Pairing { digest: Some(pack.digest().clone()), conflict: false, problem: None, ..pairing.clone() };
            db.put_pairing(&settled)?;
            if keep == Keep::Folder {
                return Ok(db.add_revision(theirs, None).map(|_| None)?);
            }
            let (ours, head) = (db.pack(&head.revision)?, db.overrule(theirs, Some(&head.revision))?);
            // Files that only the folder has are not in dispute. They stay, and the pass below takes them in.
            let disputed = pack.files().filter(|(path, _)| ours.file(path).is_some());
            let on_disk = Pack::new(disputed.map(|(path, file)| (path.clone(), file.clone())))?;
            Ok(Some(Write { pairing: settled, on_disk, is_converted, head }))
        })?;
        write.map_or(Ok(()), |write| self.write_to_folder(write))?;
        drop(turn);
        self.pass(&self.home.read(|db| Ok(db.link(&link)?))?, Look::Around(&[folder]))
    }
}

fn has_playbooks(db: &Db, link: &LinkId) -> Result<bool> {
    Ok(db.pairings(link)?.iter().any(|pairing| pairing.playbook.is_some()))
}

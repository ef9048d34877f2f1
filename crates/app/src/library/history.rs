//! A playbook's revisions.

use playbook_pack::FileDiff;
use playbook_store::{FileInfo, NewRevision, Origin, Playbook, PlaybookId, Revision, RevisionId, Topic};
use serde::Serialize;

use super::Library;
use super::linked::keeping_linked_files;
use crate::base::{Caller, Result};

#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct RevisionView {
    pub revision: Revision,
    pub name: String,
    pub description: String,
    pub body: String,
    /// Without SKILL.md.
    pub files: Vec<FileInfo>,
    /// Whether this is the playbook's head.
    pub current: bool,
}

impl Library {
    /// Newest first.
    pub fn history(&self, caller: Caller, id: &PlaybookId) -> Result<Vec<Revision>> {
        caller.require_user("read a playbook's history")?;
        self.home.read(|db| Ok(db.history(id)?))
    }

    pub fn show_revision(&self, caller: Caller, id: &RevisionId) -> Result<RevisionView> {
        caller.require_user("read a playbook's history")?;
        self.home.read(|db| {
            let (revision, skill) = (db.revision(id)?, db.skill(id)?);
            Ok(RevisionView {
                name: revision.name.to_string(),
                description: skill.description,
                body: skill.body,
                files: db.files(id)?,
                current: db.playbook(&revision.playbook)?.revision == *id,
                revision,
            })
        })
    }

    /// What a revision changed, against its first parent.
    pub fn revision_diff(&self, caller: Caller, id: &RevisionId) -> Result<Vec<FileDiff>> {
        caller.require_user("read a playbook's history")?;
        let (parent, pack) = self.home.read(|db| {
            let parent = db.revision(id)?.parent.map(|parent| db.pack(&parent)).transpose()?;
            Ok((parent, db.pack(id)?))
        })?;
        Ok(playbook_pack::diff(parent.as_ref(), &pack))
    }

    /// Adds a revision with the files of an earlier one, and with its name unless that is taken now.
    pub fn restore_revision(&self, caller: Caller, id: &RevisionId) -> Result<Playbook> {
        caller.require_user("restore a revision")?;
        self.home.write(Topic::Library, |db| {
            let old = db.revision(id)?;
            let now = db.playbook(&old.playbook)?;
            let name = if db.own_playbook_named(old.name.as_str())?.is_some() { &now.name } else { &old.name };
            let pack = keeping_linked_files(db, &now, db.pack_without_left_out(id)?)?;
            if *name != now.name || *pack.digest() != db.digest(&now.revision)? {
                db.add_revision(NewRevision { playbook: &now.id, name, pack: &pack, origin: Origin::Editor }, None)?;
            }
            Ok(db.playbook(&now.id)?)
        })
    }
}

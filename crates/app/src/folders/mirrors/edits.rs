//! A mirrored pack that was edited outside stays as it is until the user has said what is to become of it.

use std::path::Path;

use playbook_pack::{FileDiff, FileHash, FolderReader, Found as Read, Name, Pack};
use playbook_store::{
    Db, Manifest, MirrorId, Mirrored, NewRevision, Origin, Playbook, PlaybookId, RevisionId, Stamp, Topic, TroubleKind,
    Visibility,
};
use playbook_sync::copies;
use serde::Serialize;

use super::disk::{Found, probe};
use super::pass::Look;
use crate::base::{Caller, Code, Error, Result};
use crate::folders::{Folders, Keep};
use crate::library::editor::commit;

#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct OutsideEdit {
    /// What saving it would change in the playbook.
    pub diff: Vec<FileDiff>,
    /// What else the user should know first.
    pub notes: Vec<String>,
    /// A digest of both sides. Deciding takes it back.
    pub shown: String,
}

/// Both sides of an edit, as they are now.
struct Sides {
    playbook: Playbook,
    /// The revision that was written out, unless a restored backup lacks it.
    base: Option<RevisionId>,
    edited: Pack,
    /// The edit on top of the head. `None` if both changed the same lines.
    merged: Option<Pack>,
    /// The folder's record, with the edited files counted as ours.
    adopted: Manifest,
    guess: Option<String>,
    shown: String,
}

impl Folders {
    pub fn review_outside_edit(&self, caller: Caller, mirror: &MirrorId, folder: &str) -> Result<OutsideEdit> {
        caller.require_user("review an outside edit")?;
        self.home.read(|db| {
            let Sides { playbook, edited, merged, shown, guess, .. } = Sides::of(db, mirror, folder)?;
            let name = &playbook.name;
            let mut notes = Vec::from_iter(guess);
            if let Some(owner) = &playbook.owner {
                notes.push(format!(
                    "\"{name}\" belongs to {owner}, so saving makes your own copy, and a discarded edit is not kept."
                ));
            } else if playbook.trashed_at.is_some() {
                notes.push(format!("\"{name}\" is in the trash. Saving restores it."));
            } else if playbook.visibility == Visibility::Public {
                notes.push(format!("\"{name}\" is shared, so your team gets this change too when you save."));
            }
            if merged.is_none() {
                notes.push("The same lines have changed in the library. Saving replaces those changes.".to_owned());
            }
            let diff = playbook_pack::diff(Some(&db.pack(&playbook.revision)?), merged.as_ref().unwrap_or(&edited));
            Ok(OutsideEdit { diff, notes, shown })
        })
    }

    /// Saves the edit as a revision, or has the library's files written over it. The history of the
    /// user's own playbook keeps it either way.
    pub fn settle_outside_edit(
        &self,
        caller: Caller,
        mirror: &MirrorId,
        folder: &str,
        shown: &str,
        keep: Keep,
    ) -> Result<()> {
        caller.require_user("settle an outside edit")?;
        let turn = self.take_folder_turn()?;
        self.home.write(Topic::Mirrors, |db| {
            let sides = Sides::of(db, mirror, folder)?;
            if sides.shown != shown {
                return Err(Error::new(
                    Code::Changed,
                    "The folder or the playbook has changed again. Review it again.",
                ));
            }
            match keep {
                Keep::Folder => sides.save(db, folder)?,
                Keep::Library => sides.keep_in_history(db)?,
            }
            // As a write that is under way, so that the next pass visits it even if this process ends here.
            let (written, writing) = (Some(sides.adopted.clone()), Some(sides.adopted));
            db.put_mirrored(mirror, &Mirrored { folder: folder.to_owned(), written, writing, trouble: None })?;
            Ok(db.announce(Topic::Library)?)
        })?;
        drop(turn);
        self.pass_mirror(mirror, Look::Nowhere)
    }
}

impl Sides {
    fn of(db: &Db, mirror: &MirrorId, folder: &str) -> Result<Self> {
        let is_edited = |record: &Mirrored| record.trouble.as_ref().is_some_and(|it| it.kind == TroubleKind::Edited);
        let written = db.mirrored_folder(mirror, folder)?.filter(is_edited).and_then(|record| record.written);
        let written =
            written.ok_or_else(|| Error::new(Code::NotFound, format!("\"{folder}\" has no edit to review.")))?;
        let playbook = db.playbook(&written.playbook)?;
        let base = db.history(&playbook.id)?.into_iter().map(|revision| revision.id).find(|id| *id == written.revision);
        let (Read { pack: edited, guess, .. }, adopted) = read(&db.mirror(mirror)?.path.join(folder), written)?;
        let head = db.pack(&playbook.revision)?;
        let ancestor = base.as_ref().map(|base| db.pack(base)).transpose()?;
        let merged = ancestor.and_then(|ancestor| playbook_pack::merge(&ancestor, &edited, &head));
        let shown =
            FileHash::of(format!("{mirror}\n{}\n{}", edited.digest(), playbook.revision).as_bytes()).to_string();
        Ok(Self { playbook, base, edited, merged, adopted, shown, guess })
    }

    fn save(&self, db: &Db, folder: &str) -> Result<()> {
        let is_added = self.playbook.owner.is_some();
        let playbook = match is_added {
            true => copies::make(db, &self.playbook.revision, &PlaybookId::generate())?,
            false => self.playbook.clone(),
        };
        // We wrote the folder's name into SKILL.md, so any other is a rename.
        let written_name = self.edited.skill().name.as_deref().and_then(Name::slug);
        let renamed = written_name.filter(|name| name.as_str() != folder && *name != playbook.name);
        let name = &renamed.map(|name| db.free_name(&name)).transpose()?.unwrap_or(playbook.name);
        let (pack, base) = match (&self.merged, &self.base) {
            (Some(_), Some(base)) if !is_added => (&self.edited, base),
            (merged, _) => (merged.as_ref().unwrap_or(&self.edited), &playbook.revision),
        };
        // This cannot end in a conflict: the merge has been tried in this transaction.
        commit(db, NewRevision { playbook: &playbook.id, name, pack, origin: Origin::Mirror }, Some(base)).map(drop)
    }

    fn keep_in_history(&self, db: &Db) -> Result<()> {
        let Playbook { id: playbook, name, owner, .. } = &self.playbook;
        if owner.is_none() {
            let theirs = NewRevision { playbook, name, pack: &self.edited, origin: Origin::Mirror };
            db.overrule(theirs, self.base.as_ref())?;
        }
        Ok(())
    }
}

/// The pack in `folder`, and `written` with the hashes that its files have now. Files that the user has
/// added are part of the pack, but do not become ours to remove.
fn read(folder: &Path, mut written: Manifest) -> Result<(Read, Manifest)> {
    // Before the pack, so that a file that is saved in between is seen as edited again.
    for (path, Stamp { hash, .. }) in &mut written.files {
        if let Found::File { hash: now } = probe(folder, path)? {
            *hash = now;
        }
    }
    let ours: Vec<_> = written.files.keys().cloned().collect();
    let found = FolderReader::default().read(folder, &ours).map_err(|error| {
        let advice = "Correct it, or delete the folder to have it written again.";
        Error::new(error.code(), format!("{} cannot be read. {error} {advice}", folder.display()))
    })?;
    Ok((found, written))
}

//! Saving on top of the revision that was loaded, whatever has happened since.

use playbook_pack::{Edit, FileDiff, Name, Pack, Skill};
use playbook_store::{Db, NewRevision, Origin, Playbook, PlaybookId, RevisionId, Topic};
use serde::Serialize;

use super::Draft;
use super::draft::check_title;
use crate::base::{Caller, Result};
use crate::library::Library;

#[derive(Debug, Clone, Serialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[expect(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub enum Saved {
    /// `merged` says that the playbook had changed meanwhile, and now holds both changes.
    Saved { playbook: Playbook, merged: bool },
    /// Both sides changed the same lines, and nothing was written. `diff` leads from the head to
    /// what was to be saved; saving again with `head` as the base keeps the latter.
    Conflict { head: RevisionId, diff: Vec<FileDiff> },
}

impl Library {
    /// Saves a draft, which is kept if that fails. A changed name is a rename.
    pub fn save_draft(&self, caller: Caller, draft: &Draft) -> Result<Saved> {
        self.keep_draft(caller, draft)?;
        self.home.write(Topic::Library, |db| {
            let (name, pack) = &draft.build(db)?;
            let new = NewRevision { playbook: &draft.id, name, pack, origin: Origin::Editor };
            let saved = commit(db, new, draft.base.as_ref())?;
            if let Saved::Saved { .. } = saved {
                db.discard_draft(&draft.id)?;
            }
            Ok(saved)
        })
    }

    /// Makes a playbook from a whole SKILL.md, into which `name` is written.
    pub fn create_from_text(&self, caller: Caller, name: &Name, text: &str) -> Result<Playbook> {
        self.create_from_pack(caller, name, Pack::from_skill(text)?)
    }

    /// The name for what the user has typed, which is a name or a title, and the title if it is one.
    pub fn name_and_title(&self, typed: &str) -> Result<(Name, Option<String>)> {
        if let Ok(name) = Name::parse(typed) {
            return Ok((name, None));
        }
        check_title(typed)?;
        Ok((Name::from_title(typed)?, Some(playbook_pack::one_line(typed))))
    }

    /// A SKILL.md with the title that the user has typed for it.
    pub fn with_title(&self, text: &str, title: Option<&str>) -> String {
        title.map_or_else(|| text.to_owned(), |title| playbook_pack::edit(text, Edit::Title(title)))
    }

    pub(crate) fn create_from_pack(&self, caller: Caller, name: &Name, mut pack: Pack) -> Result<Playbook> {
        caller.require_user("write a playbook")?;
        if pack.skill().name.as_deref() != Some(name.as_str()) {
            pack = pack.with_skill_text(&playbook_pack::edit(pack.skill_text(), Edit::Name(name)))?;
        }
        let playbook = &PlaybookId::generate();
        self.home.write(Topic::Library, |db| {
            db.create_playbook(NewRevision { playbook, name, pack: &pack, origin: Origin::Editor })?;
            Ok(db.playbook(playbook)?)
        })
    }

    /// A revision's whole SKILL.md.
    pub fn skill_text(&self, caller: Caller, revision: &RevisionId) -> Result<String> {
        caller.require_user("open a playbook in the editor")?;
        self.home.read(|db| Ok(db.skill_text(revision)?))
    }

    /// Saves a whole SKILL.md that was edited from `base`. A changed `name` in it is a rename.
    pub fn save_text(&self, caller: Caller, base: &RevisionId, text: &str) -> Result<Saved> {
        caller.require_user("write a playbook")?;
        let written_name = Skill::read(text)?.name;
        self.home.write(Topic::Library, |db| {
            let (revision, old) = (db.revision(base)?, db.pack(base)?);
            let name = &match written_name {
                Some(name) if Some(&name) != old.skill().name.as_ref() => Name::parse(&name)?,
                _ => revision.name,
            };
            let pack = &old.with_skill_text(text)?;
            commit(db, NewRevision { playbook: &revision.playbook, name, pack, origin: Origin::Editor }, Some(base))
        })
    }
}

/// Stores `new`, which was made from `base`. If the head has moved on, the two are merged, and the
/// history also keeps `new` as it was written. A playbook that was deleted meanwhile comes back.
pub(crate) fn commit(db: &Db, new: NewRevision, base: Option<&RevisionId>) -> Result<Saved> {
    let saved = |merged| {
        db.untrash(new.playbook)?;
        Ok(Saved::Saved { playbook: db.playbook(new.playbook)?, merged })
    };
    let Some(head) = db.find_playbook(new.playbook)? else {
        db.create_playbook(new)?;
        return saved(false);
    };
    head.require_own()?;
    let base = base.map(|base| db.revision(base)).transpose()?;
    // A rename made elsewhere stands, unless this save renames too.
    let new = if base.as_ref().is_some_and(|base| base.name == *new.name) {
        NewRevision { name: &head.name, ..new }
    } else {
        new
    };
    if head.name == *new.name && db.digest(&head.revision)? == *new.pack.digest() {
        return saved(false);
    }
    if base.as_ref().is_some_and(|base| base.id == head.revision) {
        db.add_revision(new, None)?;
        return saved(false);
    }
    let theirs = db.pack(&head.revision)?;
    let ancestor = base.as_ref().map(|base| db.pack(&base.id)).transpose()?;
    let Some(merged) = ancestor.and_then(|ancestor| playbook_pack::merge(&ancestor, new.pack, &theirs)) else {
        return Ok(Saved::Conflict { head: head.revision.clone(), diff: playbook_pack::diff(Some(&theirs), new.pack) });
    };
    let side = db.add_side_revision(new, base.as_ref().map(|base| &base.id))?;
    db.add_revision(NewRevision { pack: &merged, ..new }, Some(&side))?;
    saved(true)
}

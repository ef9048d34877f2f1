//! Finding playbooks, and what the user says about them outside their packs.

use playbook_pack::Edit;
use playbook_store::{Filter, NewRevision, Origin, Playbook, PlaybookFacts, PlaybookId, TagCount, Topic};

use super::{Library, invoke};
use crate::base::{Caller, Code, Error, Result};

const MAX_TAG_CHARACTERS: usize = 40;

impl Library {
    pub fn list_playbooks(&self, caller: Caller, filter: &Filter) -> Result<Vec<Playbook>> {
        caller.require_user("list the whole library")?;
        self.home.read(|db| Ok(db.playbooks(filter)?))
    }

    /// What [`Library::list_playbooks`] lists, as ids alone, for a view that holds the rows already.
    pub fn search_playbooks(&self, caller: Caller, filter: &Filter) -> Result<Vec<PlaybookId>> {
        caller.require_user("search the whole library")?;
        self.home.read(|db| Ok(db.playbook_ids(filter)?))
    }

    pub fn playbook_facts(&self, caller: Caller) -> Result<Vec<PlaybookFacts>> {
        caller.require_user("list the whole library")?;
        self.home.read(|db| Ok(db.playbook_facts()?))
    }

    /// The playbook that has this name now, switched on or not.
    pub fn playbook_named(&self, caller: Caller, name: &str) -> Result<Playbook> {
        caller.require_user("look through the whole library")?;
        self.home.read(|db| invoke::find(db, name))
    }

    pub fn trashed_playbook_named(&self, caller: Caller, name: &str) -> Result<Playbook> {
        caller.require_user("look in the trash")?;
        self.home
            .read(|db| Ok(db.trashed_playbook_named(name)?))?
            .ok_or_else(|| Error::new(Code::NotFound, format!("The trash has no playbook named \"{name}\".")))
    }

    pub fn list_tags(&self, caller: Caller) -> Result<Vec<TagCount>> {
        caller.require_user("list tags")?;
        self.home.read(|db| Ok(db.tags()?))
    }

    /// A private copy under the next free name, with the same files and tags and a history of its own.
    /// A copy of an added playbook remembers its origin.
    pub fn duplicate_playbook(&self, caller: Caller, id: &PlaybookId) -> Result<Playbook> {
        caller.require_user("duplicate a playbook")?;
        self.home.write(Topic::Library, |db| {
            let original = db.playbook(id)?;
            if original.owner.is_some() {
                return Ok(playbook_sync::copies::make(db, &original.revision, &PlaybookId::generate())?);
            }
            let name = db.free_name(&original.name)?;
            let pack = db.pack(&original.revision)?;
            let pack = pack.with_skill_text(&playbook_pack::edit(pack.skill_text(), Edit::Name(&name)))?;
            let copy = PlaybookId::generate();
            db.create_playbook(NewRevision { playbook: &copy, name: &name, pack: &pack, origin: Origin::Editor })?;
            db.set_tags(&copy, &original.tags)?;
            Ok(db.playbook(&copy)?)
        })
    }

    pub fn set_tags(&self, caller: Caller, id: &PlaybookId, tags: &[String]) -> Result<()> {
        caller.require_user("tag a playbook")?;
        let tags = tags.iter().map(|tag| clean_tag(tag)).collect::<Result<Vec<_>>>()?;
        self.home.write(Topic::Library, |db| Ok(db.set_tags(id, &tags)?))
    }

    pub fn set_pinned(&self, caller: Caller, id: &PlaybookId, pinned: bool) -> Result<()> {
        caller.require_user("pin a playbook")?;
        self.home.write(Topic::Library, |db| Ok(db.set_pinned(id, pinned)?))
    }

    pub fn set_enabled(&self, caller: Caller, id: &PlaybookId, enabled: bool) -> Result<()> {
        caller.require_user("switch a playbook on or off")?;
        self.take_up_config()?;
        self.home.write(Topic::Library, |db| Ok(db.set_enabled(id, enabled)?))
    }

    pub fn trash_playbook(&self, caller: Caller, id: &PlaybookId) -> Result<()> {
        caller.require_user("delete a playbook")?;
        self.home.write(Topic::Library, |db| {
            db.playbook(id)?.require_own()?;
            Ok(db.trash(id)?)
        })
    }

    /// Takes a playbook out of the trash. It gets a numbered name if its own was taken meanwhile.
    pub fn restore_playbook(&self, caller: Caller, id: &PlaybookId) -> Result<Playbook> {
        caller.require_user("restore a playbook")?;
        self.home.write(Topic::Library, |db| {
            db.untrash(id)?;
            Ok(db.playbook(id)?)
        })
    }
}

pub(crate) fn clean_tag(tag: &str) -> Result<String> {
    let clean = tag.trim().trim_start_matches('#').split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    if clean.is_empty() || clean.chars().count() > MAX_TAG_CHARACTERS || clean.contains(char::is_control) {
        let message = format!("{tag:?} cannot be a tag. A tag has 1 to {MAX_TAG_CHARACTERS} visible characters.");
        return Err(Error::new(Code::InvalidTag, message));
    }
    Ok(clean)
}

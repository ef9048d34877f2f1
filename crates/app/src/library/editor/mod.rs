//! Writing a playbook: drafts, their problems, and saving them.

mod check;
mod draft;
mod left_out;
mod plan_form;
mod proposed;
mod save;
mod unsaved;

use playbook_pack::FileHash;
use playbook_store::{Playbook, PlaybookId, Topic};
use serde::Serialize;

pub use draft::{Content, Draft, DraftFile};
pub use left_out::LeftOutFile;
pub(crate) use proposed::{draft_change, draft_new};
pub use save::Saved;
pub(crate) use save::commit;

use crate::base::{Caller, Code, Error, Result};
use crate::library::Library;

/// The editor slows down on more, and such a file is data rather than instructions.
const MAX_EDITABLE_BYTES: usize = 2 << 20;

/// What the editor shows for an id.
#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct Opened {
    /// `None` before the first save.
    pub playbook: Option<Playbook>,
    /// The head.
    pub saved: Option<Draft>,
    /// Unsaved work.
    pub draft: Option<Draft>,
}

impl Library {
    pub fn new_draft(&self, caller: Caller) -> Result<Draft> {
        caller.require_user("write a playbook")?;
        Ok(Draft::blank())
    }

    /// The drafts of playbooks that were never saved, newest first.
    pub fn list_new_drafts(&self, caller: Caller) -> Result<Vec<Draft>> {
        caller.require_user("read drafts")?;
        self.home.read(|db| Ok(db.new_drafts()?))
    }

    pub fn open_playbook(&self, caller: Caller, id: &PlaybookId) -> Result<Opened> {
        caller.require_user("open a playbook in the editor")?;
        self.home.read(|db| {
            let draft = db.draft(id)?;
            let playbook = if draft.is_some() { db.find_playbook(id)? } else { Some(db.playbook(id)?) };
            let saved = playbook.as_ref().map(|playbook| Draft::of(db, playbook)).transpose()?;
            Ok(Opened { playbook, saved, draft })
        })
    }

    /// Stores unsaved work as it is, valid or not.
    pub fn keep_draft(&self, caller: Caller, draft: &Draft) -> Result<()> {
        caller.require_user("write a playbook")?;
        // This runs while the user types, and a list only shows whether there is a draft.
        self.home.write(None, |db| {
            db.find_playbook(&draft.id)?.as_ref().map_or(Ok(()), Playbook::require_own)?;
            if db.keep_draft(&draft.id, draft)? {
                db.announce(Topic::Library)?;
            }
            Ok(())
        })
    }

    pub fn discard_draft(&self, caller: Caller, id: &PlaybookId) -> Result<()> {
        caller.require_user("discard a draft")?;
        self.home.write(Topic::Library, |db| Ok(db.discard_draft(id)?))
    }

    /// A stored file's text, or `None` if it is binary or too large to edit.
    pub fn read_stored_file(&self, caller: Caller, hash: &str) -> Result<Option<String>> {
        caller.require_user("open a file in the editor")?;
        let bytes = self.home.read(|db| Ok(db.bytes(parse_hash(hash)?)?))?;
        Ok(String::from_utf8(bytes).ok().filter(|text| text.len() <= MAX_EDITABLE_BYTES && !text.contains('\0')))
    }
}

fn parse_hash(hash: &str) -> Result<FileHash> {
    hash.parse().map_err(|_| Error::new(Code::NotFound, format!("{hash:?} is not the hash of a file.")))
}

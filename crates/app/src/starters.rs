//! The playbooks that a new library comes with.

use playbook_pack::{Name, Pack};
use playbook_store::{Db, NewRevision, Origin, PlaybookId, Topic};

use crate::{App, Result};

macro_rules! starters {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../starters/", $name, "/SKILL.md")))),*] };
}

const STARTERS: [(&str, &str); 5] =
    starters!["summarize-ticket", "end-of-day-report", "incident-triage", "meeting-notes", "review-change"];

/// Set once a library is no longer new, so that starters that were deleted stay away.
const SEEDED: &str = "seeded";

impl App {
    pub(crate) fn seed(&self, starters: bool) -> Result<()> {
        let is_new = |db: &Db| Ok(db.setting::<bool>(SEEDED)?.is_none());
        if !self.read(is_new)? {
            return Ok(());
        }
        self.write(Topic::Library, |db| {
            if starters && is_new(db)? {
                for (name, text) in STARTERS {
                    let (name, pack) = (&Name::parse(name)?, &Pack::from_skill(text)?);
                    db.create_playbook(NewRevision {
                        playbook: &PlaybookId::generate(),
                        name,
                        pack,
                        origin: Origin::Import,
                    })?;
                }
            }
            Ok(db.set_setting(SEEDED, &true)?)
        })
    }
}

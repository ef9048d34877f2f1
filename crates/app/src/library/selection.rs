//! One change to many playbooks: all of it or none.

use playbook_store::{Db, Playbook, PlaybookId, Topic};
use serde::Deserialize;

use super::{Library, clean_tag};
use crate::base::{Caller, Error, Result};

#[derive(Debug, Clone, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Mark {
    Tag { tag: String },
    Enabled,
    Pinned,
}

impl Library {
    /// Puts `mark` on the playbooks, or takes it off. Returns those that changed, so the opposite for them undoes it.
    pub fn mark_playbooks(&self, caller: Caller, ids: &[PlaybookId], mark: Mark, on: bool) -> Result<Vec<PlaybookId>> {
        caller.require_user("change playbooks")?;
        let mark = match mark {
            Mark::Tag { tag } => Mark::Tag { tag: clean_tag(&tag)? },
            other => other,
        };
        self.take_up_config()?;
        self.home.write(Topic::Library, |db| {
            let mut changed = Vec::new();
            for id in ids {
                let playbook = db.playbook(id)?;
                if mark.is_on(&playbook) != on {
                    mark.set(db, playbook, on)?;
                    changed.push(id.clone());
                }
            }
            Ok(changed)
        })
    }
}

impl Mark {
    fn is_on(&self, playbook: &Playbook) -> bool {
        match self {
            Self::Tag { tag } => playbook.tags.contains(tag),
            Self::Enabled => playbook.enabled,
            Self::Pinned => playbook.pinned,
        }
    }

    fn set(&self, db: &Db, Playbook { id, mut tags, call_name, .. }: Playbook, on: bool) -> Result<()> {
        let done = match self {
            Self::Tag { tag } => {
                tags.retain(|other| other != tag);
                tags.extend(on.then(|| tag.clone()));
                db.set_tags(&id, &tags)
            }
            Self::Enabled => db.set_enabled(&id, on),
            Self::Pinned => db.set_pinned(&id, on),
        };
        done.map_err(|cause| {
            let error = Error::from(cause);
            Error::new(error.code, format!("Nothing was changed, because of \"{call_name}\". {error}"))
        })
    }
}

//! Someone else's playbook goes into mirrors only with the user's consent, since other agents may run
//! its inline commands and hooks and honour its `allowed-tools`.

use std::collections::BTreeMap;

use playbook_pack::{FileDiff, Risks, powers, same_powers};
use playbook_store::{Db, Playbook, PlaybookId, RevisionId, Topic};
use serde::Serialize;

use super::wanted::in_scope;
use crate::base::{Caller, Code, Error, Result};
use crate::folders::Folders;

/// An added playbook that some mirror would hold.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct MirrorConsent {
    pub playbook: PlaybookId,
    /// `owner/name`.
    pub name: String,
    pub state: ConsentState,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum ConsentState {
    NotGiven,
    Given,
    /// An update changes what it may do. Mirrors keep the revision before it.
    Changed,
}

#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct ConsentReview {
    /// Consent takes it back.
    pub revision: RevisionId,
    /// All that another agent may do with it unasked.
    pub powers: Risks,
    /// From what mirrors hold now, or from nothing.
    pub diff: Vec<FileDiff>,
}

impl Folders {
    pub fn list_mirror_consents(&self, caller: Caller) -> Result<Vec<MirrorConsent>> {
        caller.require_user("list mirrors")?;
        self.home.read(|db| {
            let (consents, mut listed) = (db.mirror_consents()?, BTreeMap::new());
            for mirror in db.mirrors()? {
                for (_, playbook) in in_scope(db, mirror.tag.as_deref())? {
                    let Some(owner) = &playbook.owner else { continue };
                    let state = match consents.get(&playbook.id) {
                        None => ConsentState::NotGiven,
                        Some(allowed) if is_covered(db, &playbook, allowed)? => ConsentState::Given,
                        Some(_) => ConsentState::Changed,
                    };
                    let name = format!("{owner}/{}", playbook.name);
                    listed.insert(name.clone(), MirrorConsent { playbook: playbook.id, name, state });
                }
            }
            Ok(listed.into_values().collect())
        })
    }

    pub fn review_mirror_consent(&self, caller: Caller, playbook: &PlaybookId) -> Result<ConsentReview> {
        caller.require_user("let a playbook into mirrors")?;
        self.home.read(|db| {
            let Playbook { name, revision, .. } = db.playbook(playbook)?;
            let allowed = db.mirror_consents()?.get(playbook).map(|allowed| db.pack(allowed)).transpose()?;
            let pack = db.pack(&revision)?;
            Ok(ConsentReview {
                revision,
                powers: powers(&pack, &name)?,
                diff: playbook_pack::diff(allowed.as_ref(), &pack),
            })
        })
    }

    /// `shown` is the revision that was reviewed.
    pub fn give_mirror_consent(&self, caller: Caller, playbook: &PlaybookId, shown: &RevisionId) -> Result<()> {
        caller.require_user("let a playbook into mirrors")?;
        self.home.write(Topic::Mirrors, |db| {
            if db.playbook(playbook)?.revision != *shown {
                return Err(Error::new(Code::Changed, "The playbook has changed since it was shown. Review it again."));
            }
            Ok(db.set_mirror_consent(playbook, Some(shown))?)
        })?;
        self.write_mirrors()
    }

    pub fn withdraw_mirror_consent(&self, caller: Caller, playbook: &PlaybookId) -> Result<()> {
        caller.require_user("take a playbook out of mirrors")?;
        self.home.write(Topic::Mirrors, |db| Ok(db.set_mirror_consent(playbook, None)?))?;
        self.write_mirrors()
    }
}

/// Moves each consent on to its playbook's head, unless that changes what other agents may do.
pub(super) fn follow_harmless_updates(folders: &Folders) -> Result<()> {
    let harmless = folders.home.read(|db| {
        let mut harmless = Vec::new();
        for (id, allowed) in db.mirror_consents()? {
            let playbook = db.playbook(&id)?;
            if playbook.revision != allowed && is_covered(db, &playbook, &allowed)? {
                harmless.push((id, allowed, playbook.revision));
            }
        }
        Ok(harmless)
    })?;
    harmless.iter().try_for_each(|(id, allowed, head)| {
        folders.home.write(None, |db| {
            // The user may have withdrawn it meanwhile.
            if db.mirror_consents()?.get(id) == Some(allowed) {
                db.set_mirror_consent(id, Some(head))?;
            }
            Ok(())
        })
    })
}

fn is_covered(db: &Db, playbook: &Playbook, allowed: &RevisionId) -> Result<bool> {
    if playbook.revision == *allowed {
        return Ok(true);
    }
    // One whose powers cannot be told waits, and its review says why.
    Ok(same_powers(&db.pack(allowed)?, &db.pack(&playbook.revision)?, &playbook.name).unwrap_or(false))
}

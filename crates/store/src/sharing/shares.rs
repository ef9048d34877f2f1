//! The user's own playbooks that are public, or once were.

use playbook_protocol::{Link, LinkKind, PublicId};
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use super::{Audience, Json, StoredId};
use crate::values::Word;
use crate::{Db, PlaybookId, Result, RevisionId};

const SELECT: &str =
    "SELECT playbook, audience, public, retraction, hold, refusal, allowed, chain, by_deletion FROM shares";

/// What the user wants for one playbook on one account, and the chain of releases as last seen there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Share {
    /// The playbook's own id. The playbook may have been purged, or never have reached this device.
    pub id: PublicId,
    pub audience: Audience,
    pub public: bool,
    /// Stands until the server has acknowledged it, whatever else the chain shows meanwhile.
    pub retraction: Option<Retraction>,
    pub hold: Option<Hold>,
    /// Why the server did not take the last try.
    pub refusal: Option<String>,
    /// Fingerprints of the lines that look like credentials and may be sent all the same.
    pub allowed: Vec<String>,
    pub chain: Vec<Known>,
    /// It is private because it was deleted, and the user has not said since what it is to be.
    pub by_deletion: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Retraction {
    Withdraw,
    Purge,
}

/// Why a change waits for the user's word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hold {
    LinkedFolder,
    /// Another device made the playbook public, and it was edited here while it was private.
    PrivateEdits,
    /// Another of the user's devices has changed it, and has not shared that.
    OtherDevice,
    /// A test from one of the user's conversations has been moved into it.
    KeptTest,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Known {
    pub link: Link,
    /// `None` if this device never had the release's files.
    pub local: Option<Local>,
}

/// A release as this device holds it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Local {
    /// Has exactly the release's files.
    pub revision: RevisionId,
    pub name: String,
    /// What stands for `name` in this library, where another playbook may have it.
    pub alias: String,
    /// Whether the playbook's head includes it. If not, the two conflict.
    pub merged: bool,
}

impl Share {
    /// Private, and never sent.
    pub fn blank(id: PublicId, audience: Audience) -> Self {
        let (allowed, chain) = (Vec::new(), Vec::new());
        Self {
            id,
            audience,
            public: false,
            retraction: None,
            hold: None,
            refusal: None,
            allowed,
            chain,
            by_deletion: false,
        }
    }

    pub fn playbook(&self) -> PlaybookId {
        PlaybookId::from_public(&self.id)
    }

    /// Makes it private. A purge that is on its way stays one.
    pub fn retract(&mut self, retraction: Retraction) {
        self.turn_private();
        if self.retraction != Some(Retraction::Purge) {
            self.retraction = Some(retraction);
        }
    }

    /// Forgets every leave that was given while it was public.
    pub fn turn_private(&mut self) {
        (self.public, self.hold, self.refusal) = (false, None, None);
        self.allowed.clear();
    }

    /// Leaves only ids, for a playbook that has been purged here.
    fn forget_files(&mut self) {
        self.chain.iter_mut().for_each(|known| known.local = None);
    }
}

impl Db<'_> {
    /// A blank one if there is none.
    pub fn share(&self, audience: &Audience, id: &PublicId) -> Result<Share> {
        let sql = format!("{SELECT} WHERE playbook = ? AND audience = ?");
        let found = self.optional(&sql, (id.as_str(), audience), read)?;
        Ok(found.unwrap_or_else(|| Share::blank(id.clone(), audience.clone())))
    }

    /// Of every audience, by playbook.
    pub fn shares(&self) -> Result<Vec<Share>> {
        self.all(&format!("{SELECT} ORDER BY playbook"), [], read)
    }

    pub fn shares_of(&self, playbook: &PlaybookId) -> Result<Vec<Share>> {
        self.all(&format!("{SELECT} WHERE playbook = ?"), [playbook], read)
    }

    pub fn shared_ids(&self, audience: &Audience) -> Result<Vec<PublicId>> {
        let sql = "SELECT playbook FROM shares WHERE audience = ? ORDER BY playbook";
        self.all(sql, [audience], |row| Ok(row.get::<_, StoredId>(0)?.0))
    }

    /// Whether a playbook has been deleted and is yet to be withdrawn for it.
    pub fn has_trashed_share(&self, audience: &Audience) -> Result<bool> {
        let sql = "SELECT 1 FROM shares JOIN playbooks p ON p.id = playbook
                   WHERE audience = ? AND public AND p.trashed_at IS NOT NULL";
        Ok(self.optional(sql, [audience], |_| Ok(()))?.is_some())
    }

    /// Writes nothing if it is stored like this already, so that an idle sync wakes nobody.
    pub fn put_share(&self, share: &Share) -> Result<()> {
        let Share { id, audience, public, retraction, hold, refusal, allowed, chain, by_deletion } = share;
        if self.share(audience, id)? != *share {
            let (retraction, hold) = (retraction.map(Word), hold.map(Word));
            let row =
                (id.as_str(), audience, public, retraction, hold, refusal, Json(allowed), Json(chain), by_deletion);
            self.execute("REPLACE INTO shares VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)?;
        }
        Ok(())
    }

    /// Has the playbook's next release wait for the user's word. Returns whether it is public.
    pub fn hold_shares(&self, playbook: &PlaybookId, hold: Hold) -> Result<bool> {
        Ok(self.execute("UPDATE shares SET hold = ? WHERE playbook = ? AND public", (Word(hold), playbook))? > 0)
    }

    pub fn delete_share(&self, share: &Share) -> Result<()> {
        let key = (share.id.as_str(), &share.audience);
        self.execute("DELETE FROM shares WHERE playbook = ? AND audience = ?", key).map(drop)
    }

    /// What is public in a backup, but private in the `current` library, stays private. If that cannot be read, what
    /// no server has got yet does. A library that has never seen the playbook has no say.
    pub(crate) fn narrow_shares(&self, current: Option<&Db>) -> Result<()> {
        for mut share in self.shares()?.into_iter().filter(|share| share.public) {
            let Some(current) = current else {
                if share.chain.last().is_none_or(|head| head.link.kind != LinkKind::Published) {
                    share.turn_private();
                    self.put_share(&share)?;
                }
                continue;
            };
            let now = current.shares_of(&share.playbook())?;
            let is_known = !now.is_empty() || current.find_playbook(&share.playbook())?.is_some();
            let same = now.iter().find(|now| now.audience == share.audience);
            if !is_known || same.map_or_else(|| now.iter().any(|now| now.public), |same| same.public) {
                continue;
            }
            self.delete_share(&share)?;
            // These say what each server has, and what it is yet to hear.
            for mut private in now.into_iter().filter(|now| !now.public) {
                for known in &mut private.chain {
                    let has_files =
                        known.local.as_ref().map_or(Ok(false), |local| self.has_revision(&local.revision))?;
                    known.local.take_if(|_| !has_files);
                }
                self.put_share(&private)?;
            }
        }
        Ok(())
    }

    /// Has every server erase a playbook that is being purged here.
    pub(crate) fn purge_shares(&self, playbook: &PlaybookId) -> Result<()> {
        for mut share in self.shares_of(playbook)? {
            share.retract(Retraction::Purge);
            share.forget_files();
            self.put_share(&share)?;
            self.forget_listed(&share.id)?;
        }
        Ok(())
    }
}

fn read(row: &Row) -> rusqlite::Result<Share> {
    Ok(Share {
        id: row.get::<_, StoredId>(0)?.0,
        audience: row.get(1)?,
        public: row.get(2)?,
        retraction: row.get::<_, Option<Word<_>>>(3)?.map(|word| word.0),
        hold: row.get::<_, Option<Word<_>>>(4)?.map(|word| word.0),
        refusal: row.get(5)?,
        allowed: row.get::<_, Json<_>>(6)?.0,
        chain: row.get::<_, Json<_>>(7)?.0,
        by_deletion: row.get(8)?,
    })
}

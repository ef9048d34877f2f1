//! What a device stores of its own part in the sync, and of the others.

use std::collections::{BTreeMap, BTreeSet};

use playbook_protocol::{DeviceId, FileName};
use playbook_seal::{Identity, Key, Public};
use playbook_store::{Db, Timestamp};
use serde::{Deserialize, Serialize};

use super::card::id_of;
use super::not_syncing;
use crate::Result;
use crate::remote::{json, one_line};

const LOCK_PLACE: &str = "keychain";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Member {
    pub id: DeviceId,
    pub name: String,
    /// The keychain, sealed with each key in it, by that key's id. So words that are kept where the app cannot
    /// rewrite them go on working here after they have been replaced.
    locks: BTreeMap<String, String>,
    /// These two are of its last card.
    pub counter: u64,
    pub nonce: String,
    pub records: Vec<FileName>,
    /// Its folder may hold files that are no part of its chain.
    pub untidy: bool,
    pub peers: BTreeMap<DeviceId, Peer>,
    pub gone: BTreeSet<DeviceId>,
    #[serde(skip)]
    pub leaving: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Peer {
    pub public: Public,
    pub name: String,
    /// `None` while it is known only from another's card.
    pub seen_at: Option<Timestamp>,
    pub counter: u64,
    /// The records of its chain that the library has taken in.
    pub read: Vec<FileName>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Keychain {
    pub identity: Identity,
    pub key: Key,
    pub formers: Vec<Key>,
    /// The ids of the keys of an earlier sync that this one was started over.
    pub ended: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Device {
    #[specta(type = String)]
    pub id: DeviceId,
    pub name: String,
    /// To within an hour, by that device's clock. `None` for this one, and for one whose files have never come.
    pub last_seen: Option<Timestamp>,
    pub this: bool,
}

/// This device first. Empty while the library does not sync.
pub fn list(db: &Db) -> Result<Vec<Device>> {
    let Some(me) = db.membership::<Member>()? else { return Ok(Vec::new()) };
    let others =
        me.peers.into_iter().map(|(id, peer)| Device { id, name: peer.name, last_seen: peer.seen_at, this: false });
    Ok([Device { id: me.id, name: me.name, last_seen: None, this: true }].into_iter().chain(others).collect())
}

impl Member {
    pub fn of(db: &Db) -> Result<Self> {
        db.membership()?.ok_or_else(not_syncing)
    }

    pub fn new(name: &str, keys: &Keychain) -> Result<Self> {
        let mut me = Self {
            id: id_of(&keys.identity.public()),
            name: one_line(name),
            locks: BTreeMap::new(),
            counter: 0,
            nonce: String::new(),
            records: Vec::new(),
            untidy: false,
            peers: BTreeMap::new(),
            gone: BTreeSet::new(),
            leaving: false,
        };
        me.lock(keys).map(|()| me)
    }

    pub fn lock(&mut self, keys: &Keychain) -> Result<()> {
        let plain = json(keys)?;
        let lock = |key: &Key| Ok((key.id(), hex::encode(key.seal(LOCK_PLACE, &plain)?)));
        self.locks = keys.formers.iter().chain([&keys.key]).map(lock).collect::<Result<_>>()?;
        self.id = id_of(&keys.identity.public());
        Ok(())
    }

    pub fn unlock(&self, key: &Key) -> Option<Keychain> {
        serde_json::from_slice(&key.open(LOCK_PLACE, &hex::decode(self.locks.get(&key.id())?).ok()?)?).ok()
    }

    /// Forgets what has been sent, so that the next records hold the whole library again.
    pub fn begin_chain(&mut self, db: &Db) -> Result<()> {
        (self.records, self.untidy) = (Vec::new(), true);
        db.set_membership(self)?;
        Ok(db.begin_chain()?)
    }

    pub fn meet(&mut self, public: &Public, name: &str) {
        let id = id_of(public);
        if id != self.id && !self.gone.contains(&id) {
            let new =
                Peer { public: public.clone(), name: one_line(name), seen_at: None, counter: 0, read: Vec::new() };
            self.peers.entry(id).or_insert(new);
        }
    }
}

//! The one file of a device that changes. It names the records of its chain in order, so writing it commits them.

use std::collections::BTreeSet;

use playbook_protocol::{DeviceId, FileName};
use playbook_seal::{Identity, Key, Public};
use playbook_store::Timestamp;
use serde::{Deserialize, Serialize};

use super::Carrier;
use super::member::Keychain;
use crate::Result;
use crate::remote::json;

/// Of everything that devices write. Raise it for whatever an older device would drop or misread.
const VERSION: u32 = 1;

/// As it lies on the carrier: a line of JSON that is its cover, and then its sealed body.
pub(super) struct Card {
    pub device: DeviceId,
    /// `None` if it cannot be read.
    pub cover: Option<Cover>,
    bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Cover {
    version: u32,
    /// The id of the key that seals the body.
    pub key: String,
    /// The ids of keys that are no longer in use.
    pub replaces: Vec<String>,
    pub public: Public,
    /// The key, for each of the devices that may have it.
    boxes: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Body {
    /// Rises with each card, so that an old one cannot be passed off as new.
    pub counter: u64,
    /// By which a device tells its own card from that of a copy of its library.
    pub nonce: String,
    pub seen_at: Timestamp,
    pub says: Says,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Says {
    pub name: String,
    pub records: Vec<FileName>,
    /// The keys that this one has replaced. Whoever knows one of them had a right to replace it.
    pub formers: Vec<Key>,
    /// The other devices.
    pub members: Vec<(Public, String)>,
    /// Those that have left.
    pub gone: BTreeSet<DeviceId>,
    pub complaints: Vec<Complaint>,
    pub leaving: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Complaint {
    pub device: DeviceId,
    /// That of the newest card of theirs that was read.
    pub counter: u64,
    /// One that is missing or damaged.
    pub file: Option<FileName>,
}

impl Card {
    pub fn all_on(carrier: &dyn Carrier) -> Result<Vec<Self>> {
        Ok(carrier.cards()?.into_iter().map(|(device, bytes)| Self::read(device, bytes)).collect())
    }

    fn read(device: DeviceId, bytes: Vec<u8>) -> Self {
        let cover = serde_json::from_slice::<Cover>(split(&bytes).0).ok();
        Self { cover: cover.filter(|cover| id_of(&cover.public) == device), device, bytes }
    }

    pub fn seal(keys: &Keychain, body: &Body) -> Result<Self> {
        let (Keychain { identity, key, formers, ended }, public) = (keys, keys.identity.public());
        let heirs = body.says.members.iter().filter(|_| !formers.is_empty());
        let boxes = heirs.map(|(to, _)| Ok(identity.give(key, to)?)).collect::<Result<_>>()?;
        let (device, replaces) = (id_of(&public), formers.iter().map(Key::id).chain(ended.clone()).collect());
        let cover = json(&Cover { version: VERSION, key: key.id(), replaces, public, boxes })?;
        let sealed = key.seal(&place(&device, &cover), &json(body)?)?;
        Ok(Self::read(device, [cover, b"\n".to_vec(), sealed].concat()))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn is_under(&self, key: &Key) -> bool {
        self.cover.as_ref().is_some_and(|cover| cover.key == key.id())
    }

    pub fn replaces(&self, key: &Key) -> bool {
        self.cover.as_ref().is_some_and(|cover| cover.replaces.contains(&key.id()))
    }

    pub fn is_from_newer_version(&self) -> bool {
        let cover = serde_json::from_slice::<serde_json::Value>(split(&self.bytes).0).unwrap_or_default();
        cover["version"].as_u64().is_some_and(|version| version > VERSION.into())
    }

    pub fn open(&self, key: &Key) -> Option<Body> {
        let (cover, sealed) = split(&self.bytes);
        self.cover.as_ref().filter(|cover| cover.version == VERSION)?;
        serde_json::from_slice(&key.open(&place(&self.device, cover), sealed)?).ok()
    }

    /// The key that its device has given to this one, and the body that it opens.
    pub fn gift(&self, to: &Identity) -> Option<(Key, Body)> {
        let cover = self.cover.as_ref()?;
        let key = cover.boxes.iter().find_map(|given| to.take(given, &cover.public))?;
        self.open(&key).map(|body| (key, body))
    }
}

pub(super) fn id_of(public: &Public) -> DeviceId {
    DeviceId::from_bytes(&public.fingerprint())
}

fn split(bytes: &[u8]) -> (&[u8], &[u8]) {
    bytes.iter().position(|byte| *byte == b'\n').map_or((bytes, &[]), |at| (&bytes[..at], &bytes[at + 1..]))
}

/// It takes in the cover, so that no change to that goes unnoticed.
fn place(device: &DeviceId, cover: &[u8]) -> String {
    format!("{device}/card {}", String::from_utf8_lossy(cover))
}

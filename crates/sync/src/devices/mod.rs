//! One library on all of a user's devices, through a [`Carrier`] that cannot read it.

mod card;
mod carrier;
mod folder;
mod heads;
mod keys;
mod member;
mod names;
mod parcel;
mod receive;
mod send;
mod settle;

use playbook_code::Code;
use playbook_pack::Name;
use playbook_protocol::DeviceId;
pub use playbook_seal::Key;
use playbook_store::{Db, Store, Timestamp, Topic};

use self::card::{Card, Complaint};
pub use self::carrier::Carrier;
pub use self::folder::Folder;
pub use self::heads::{CONFLICT, conflict, resolve};
pub use self::keys::{join, start};
pub use self::member::{Device, list};
use self::member::{Keychain, Member};
pub(crate) use self::settle::adopt;
use crate::{Effort, Error, Result, SyncEvent, SyncItem};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Report {
    /// How many playbooks have changed here.
    pub received: usize,
    /// How many the carrier has got a change of.
    pub sent: usize,
    /// Those that were purged here. The library is yet to be scrubbed.
    pub erased: Vec<Name>,
    /// Conflicts under their playbook's name, and what was refused or is late under its device's.
    pub problems: Vec<SyncItem>,
    pub news: Vec<SyncItem>,
}

/// One exchange with a carrier. Sessions on one library must take turns.
pub struct Session<'a> {
    store: &'a Store,
    carrier: &'a dyn Carrier,
    /// For display only.
    now: Timestamp,
    me: Member,
    keys: Keychain,
    cards: Vec<Card>,
    /// What this device has to tell others about their files.
    complaints: Vec<Complaint>,
    pub report: Report,
}

impl<'a> Session<'a> {
    /// `key` may be any that this device has held, or one that has replaced those since.
    pub fn open(store: &'a Store, carrier: &'a dyn Carrier, key: &Key, now: Timestamp) -> Result<Self> {
        let me = store.write(None, |db| {
            let mut me = Member::of(db)?;
            if db.is_just_restored()? {
                db.forget_restore()?;
                me.peers.values_mut().for_each(|peer| peer.read.clear());
                me.begin_chain(db)?;
            }
            Ok::<_, Error>(me)
        })?;
        let cards = Card::all_on(carrier)?;
        let keys = keys::unlock(&me, key, &cards)?;
        Ok(Self { store, carrier, now, me, keys, cards, complaints: Vec::new(), report: Report::default() })
    }

    /// The key that is in use, which another device may have replaced during this session.
    pub fn key(&self) -> &Key {
        &self.keys.key
    }

    /// Takes in what the other devices have, and gives the carrier what it lacks.
    pub fn sync(&mut self, effort: Effort) -> Result<()> {
        self.follow_keys()?;
        self.tell_from_clones()?;
        self.receive()?;
        self.send(effort)?;
        for id in self.store.read(|db| db.in_conflict())? {
            let name = self.store.read(|db| db.playbook(&id))?.name;
            self.report.problems.push(SyncItem::new(name, SyncEvent::Conflict, CONFLICT));
        }
        Ok(())
    }

    /// After a sync, tells the others that this device is gone. They delete its files once they have read them.
    /// With `erase`, those go at once.
    pub fn leave(&mut self, erase: bool) -> Result<()> {
        self.me.leaving = true;
        if erase {
            // Should it be cut off and stay, it must not build on what it has deleted.
            self.write(None, |db, me| me.begin_chain(db))?;
        }
        self.write_card()?;
        if erase {
            let is_alone = self.me.peers.is_empty();
            let mut names = self.carrier.names(&self.me.id)?;
            names.retain(|name| is_alone || *name != playbook_protocol::FileName::card());
            self.carrier.delete(&self.me.id, &names)?;
        }
        Ok(())
    }

    /// Stores what this device knows of the others together with `work`.
    fn write<T>(&mut self, topic: Option<Topic>, work: impl FnOnce(&Db, &mut Member) -> Result<T>) -> Result<T> {
        let mut me = self.me.clone();
        let value = self.store.write(topic, |db| {
            if db.is_just_restored()? {
                return Err(Error::declined(
                    Code::Changed,
                    "A backup was restored during the sync. The next one goes on from there.",
                ));
            }
            let value = work(db, &mut me)?;
            if me != Member::of(db)? {
                db.set_membership(&me)?;
                db.announce(Topic::Sharing)?;
            }
            Ok::<_, Error>(value)
        })?;
        self.me = me;
        Ok(value)
    }

    fn card_of(&self, device: &DeviceId) -> Option<&Card> {
        self.cards.iter().find(|card| card.device == *device)
    }
}

fn not_syncing() -> Error {
    Error::declined(Code::NotSyncing, "This library does not sync with other devices. Start or join a sync first.")
}

/// Whether `key` is one that this device has held. It asks no carrier.
pub fn opens(db: &Db, key: &Key) -> Result<bool> {
    Ok(Member::of(db)?.unlock(key).is_some())
}

/// Whether the library of `key` is on this carrier.
pub fn is_on(carrier: &dyn Carrier, key: &Key) -> Result<bool> {
    Ok(Card::all_on(carrier)?.iter().any(|card| card.open(key).is_some()))
}

/// The key in use, given any that this device has held.
pub fn current_key(db: &Db, key: &Key) -> Result<Key> {
    keys::unlock(&Member::of(db)?, key, &[]).map(|keys| keys.key)
}

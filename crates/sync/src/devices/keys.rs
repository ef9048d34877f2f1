//! Who is in: starting, joining, and replacing the key so as to shut a device out.

use playbook_code::Code;
use playbook_protocol::DeviceId;
use playbook_seal::{Identity, Key};
use playbook_store::{Db, Store, Topic};

use super::card::{Body, Card, id_of};
use super::member::{Keychain, Member};
use super::{Carrier, Session};
use crate::{Error, Result};

/// Switches sync on with a new key. `also` is stored with that. With `replace`, what the carrier holds is deleted.
pub fn start(
    store: &Store,
    carrier: &dyn Carrier,
    name: &str,
    replace: bool,
    also: impl FnOnce(&Db) -> Result<()>,
) -> Result<Key> {
    let cards = Card::all_on(carrier)?;
    if !cards.is_empty() && !replace {
        let message = "A library is being synced there already. Join it with its recovery words. \
                       If those are lost, you can start over, which deletes the synced copy.";
        return Err(Error::declined(Code::AlreadySyncing, message));
    }
    for card in &cards {
        carrier.delete(&card.device, &carrier.names(&card.device)?)?;
    }
    let ended = cards.into_iter().filter_map(|card| Some(card.cover?.key)).collect();
    let keys = Keychain { identity: Identity::generate()?, key: Key::generate()?, formers: Vec::new(), ended };
    enter(store, name, &keys, also).map(|()| keys.key)
}

/// Writes nothing, here or on the carrier, unless `key` is the one in use there.
pub fn join(
    store: &Store,
    carrier: &dyn Carrier,
    name: &str,
    key: &Key,
    also: impl FnOnce(&Db) -> Result<()>,
) -> Result<()> {
    let cards = Card::all_on(carrier)?;
    let Some(body) =
        cards.iter().find_map(|card| card.open(key)).filter(|_| !cards.iter().any(|card| card.replaces(key)))
    else {
        return Err(why_not(&cards, key));
    };
    let keys =
        Keychain { identity: Identity::generate()?, key: key.clone(), formers: body.says.formers, ended: Vec::new() };
    enter(store, name, &keys, also)
}

fn why_not(cards: &[Card], key: &Key) -> Error {
    let (code, message) = if cards.iter().any(|card| card.replaces(key)) {
        (Code::WrongWords, "Those recovery words have been replaced. One of your other devices can show the new ones.")
    } else if cards.iter().any(Card::is_from_newer_version) {
        (Code::NewerLibrary, "That library is synced by a newer version of Playbooks. Update the app, and join again.")
    } else if cards.iter().all(|card| card.cover.is_none()) || cards.iter().any(|card| card.is_under(key)) {
        (
            Code::NotFound,
            "No synced library is there yet. Check that it is the place that your other device uses, and wait until its files have arrived.",
        )
    } else {
        (Code::WrongWords, "Those are not the recovery words of the library that is synced there. Nothing was changed.")
    };
    Error::declined(code, message)
}

fn enter(store: &Store, name: &str, keys: &Keychain, also: impl FnOnce(&Db) -> Result<()>) -> Result<()> {
    store.write(Topic::Sharing, |db| {
        db.end_membership()?;
        Member::new(name, keys)?.begin_chain(db)?;
        also(db)
    })
}

/// A key that this device has not heard of yet opens a card, which has those that it replaced.
pub(super) fn unlock(me: &Member, key: &Key, cards: &[Card]) -> Result<Keychain> {
    let formers = || cards.iter().filter_map(|card| card.open(key)).flat_map(|body| body.says.formers);
    me.unlock(key).or_else(|| formers().find_map(|former| me.unlock(&former))).ok_or_else(|| {
        Error::declined(Code::WrongWords, "Those are not the recovery words of this library, so nothing was synced.")
    })
}

impl Session<'_> {
    /// Takes the new key that another device has given this one.
    pub fn follow_keys(&mut self) -> Result<()> {
        if self.take_gifts()?.is_empty() {
            return Ok(());
        }
        let message = "Two of your devices made new recovery words at the same time, so sync has stopped. \
                       Make new words once more, on one device only.";
        Err(Error::declined(Code::Conflict, message))
    }

    /// Gives back the keys that rival this device's, since neither has replaced the other.
    fn take_gifts(&mut self) -> Result<Vec<(Key, Body)>> {
        loop {
            let Keychain { key: ours, formers, identity, .. } = &self.keys;
            let unknown = self.cards.iter().filter(|card| !formers.iter().chain([ours]).any(|key| card.is_under(key)));
            let mut gifts: Vec<_> = (unknown.filter_map(|card| Some((card, card.gift(identity)?))))
                .filter(|(card, (_, body))| {
                    body.says.formers.contains(ours) || self.me.peers.contains_key(&card.device)
                })
                .collect();
            let is_heir = |key: &Key, body: &Body| {
                let mut others = gifts.iter().map(|(_, (other, _))| other).chain([ours]);
                others.all(|other| other == key || body.says.formers.contains(other))
            };
            let Some(at) = gifts.iter().position(|(_, (key, body))| is_heir(key, body)) else {
                if gifts.is_empty() && self.cards.iter().any(|card| card.replaces(ours)) {
                    let message = "The recovery words were replaced on another device, so this one no longer syncs. \
                                   Its playbooks are as they were. To go on, join again with the new words.";
                    return Err(Error::declined(Code::WordsNeeded, message));
                }
                return Ok(gifts.into_iter().map(|(_, gift)| gift).collect());
            };
            let (card, (key, body)) = gifts.swap_remove(at);
            let giver = card.device.clone();
            let keys = Keychain { key, formers: body.says.formers.clone(), ..self.keys.clone() };
            self.change_keys(keys, |id| *id == giver || lists(&body, id))?;
        }
    }

    /// Replaces the key, and gives the new one to every device but `without`. The next [`Self::sync`] tells them.
    pub fn replace_key(&mut self, without: Option<&DeviceId>) -> Result<()> {
        let rivals = self.take_gifts()?;
        self.tell_from_clones()?;
        // What the device has written is about to be deleted.
        self.receive()?;
        if let Some(id) = without.filter(|id| !self.me.peers.contains_key(*id)) {
            let message = match *id == self.me.id {
                true => "That is this device. To stop it from syncing, leave instead.".to_owned(),
                false => format!("None of your devices has the id {id}."),
            };
            return Err(Error::declined(Code::NotFound, message));
        }
        let mut keys = Keychain { key: Key::generate()?, ..self.keys.clone() };
        let theirs = rivals.iter().flat_map(|(key, body)| body.says.formers.iter().chain([key]));
        for former in theirs.chain([&self.keys.key]) {
            if !keys.formers.contains(former) {
                keys.formers.push(former.clone());
            }
        }
        let givers: Vec<_> = rivals
            .iter()
            .map(|(key, _)| {
                self.cards.iter().filter(|card| card.is_under(key)).map(|card| card.device.clone()).collect::<Vec<_>>()
            })
            .collect();
        let is_wanted = |id: &DeviceId| {
            rivals.iter().zip(&givers).all(|((_, body), givers)| givers.contains(id) || lists(body, id))
        };
        self.change_keys(keys, |id| Some(id) != without && is_wanted(id))
    }

    fn change_keys(&mut self, keys: Keychain, stays: impl Fn(&DeviceId) -> bool) -> Result<()> {
        self.write(None, |db, me| {
            me.peers.retain(|id, _| stays(id));
            me.lock(&keys)?;
            me.begin_chain(db)
        })?;
        self.keys = keys;
        Ok(())
    }

    /// A copy of a library's folder has its original's id. Whichever of the two finds the other's card takes a new one.
    pub(super) fn tell_from_clones(&mut self) -> Result<()> {
        let own = self
            .card_of(&self.me.id)
            .and_then(|card| self.keys.formers.iter().chain([self.key()]).find_map(|key| card.open(key)));
        let is_anothers = own.is_some_and(|body| body.counter >= self.me.counter && body.nonce != self.me.nonce);
        let is_gone =
            self.cards.iter().filter_map(|card| card.open(self.key())).any(|body| body.says.gone.contains(&self.me.id));
        if is_anothers || is_gone {
            let keys = Keychain { identity: Identity::generate()?, ..self.keys.clone() };
            self.change_keys(keys, |_| true)?;
        }
        Ok(())
    }
}

fn lists(body: &Body, device: &DeviceId) -> bool {
    body.says.members.iter().any(|(public, _)| id_of(public) == *device)
}

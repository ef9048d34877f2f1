//! Writes this device's chain. It holds all that the library has, from whichever device, so any one chain is enough.

use std::collections::{BTreeMap, HashSet};

use playbook_pack::FileHash;
use playbook_protocol::{DeviceId, FileName};
use playbook_seal::random_name;
use playbook_store::{Carried, Db, RevisionId, Sent, Touched};

use super::Session;
use super::card::{Body, Card, Says};
use super::parcel::{Entry, Record, wrap};
use crate::remote::json;
use crate::{Effort, Result};

const BLOB_BYTES: usize = 1 << 20;
/// Files are filled up to a multiple of this, so that their sizes say less.
const PADDING: usize = 1024;
const RECORD_ENTRIES: usize = 200;
const RECORD_ERASED: u32 = 10_000;
/// A record is closed once its parcels have this many.
const RECORD_BYTES: usize = 8 << 20;
/// A longer chain is written anew, since its card lists every record.
const MOST_RECORDS: usize = 1000;
/// How old a card may get before it is written only to say that the device is still there.
const FRESH_MILLISECONDS: u64 = 60 * 60 * 1000;

/// One record with its blobs, before the carrier has it.
#[derive(Default)]
struct Batch {
    record: Record,
    files: BTreeMap<FileName, (Vec<u8>, Option<RevisionId>)>,
    bytes: usize,
    done: Vec<(Touched, Option<Sent>)>,
}

impl Session<'_> {
    pub(super) fn send(&mut self, effort: Effort) -> Result<()> {
        if self.me.records.len() >= MOST_RECORDS || !self.is_intact(effort)? {
            self.write(None, |db, me| me.begin_chain(db))?;
        }
        match self.send_records() {
            // The server is full. What has been replaced or purged makes room for the next try.
            Err(error) if error.is_verdict() => self.write_card().and_then(|()| self.tidy()).and(Err(error)),
            sent => sent.and_then(|()| self.write_card()).and_then(|()| self.tidy()).and_then(|()| self.see_off()),
        }
    }

    /// Checks some of this device's files each time, and all of them if the carrier has gone back in time.
    fn is_intact(&self, effort: Effort) -> Result<bool> {
        let is_latest = self.own_card().is_some_and(|body| body.nonce == self.me.nonce);
        let most = if effort == Effort::Thorough { 256 } else { 16 };
        let doubted = self
            .complaints_of_me()
            .into_iter()
            .filter_map(|complaint| complaint.file)
            .chain(self.me.records.last().cloned());
        let files = self.store.read(|db| {
            if !is_latest {
                return Ok(db.carried("", None)?);
            }
            let mut files = db.carried(&random_name()?, Some(most))?;
            files.extend(db.carried("", Some(most - files.len() as u32))?);
            for name in doubted {
                files.extend(db.carried(name.as_str(), Some(1))?);
            }
            Ok::<_, crate::Error>(files)
        })?;
        let names = files.iter().map(|file| Ok(FileName::parse(&file.name)?)).collect::<Result<Vec<_>>>()?;
        Ok(self.carrier.hashes(&self.me.id, &names)?.into_iter().eq(files.into_iter().map(|file| Some(file.hash))))
    }

    fn send_records(&mut self) -> Result<()> {
        let mut touched = self.store.read(|db| db.touched())?.into_iter();
        loop {
            let Batch { record, mut files, done, .. } = self.store.write(None, |db| self.gather(db, &mut touched))?;
            if done.is_empty() && record.erased.is_empty() {
                return Ok(());
            }
            let name = Some(FileName::parse(&random_name()?)?)
                .filter(|_| !record.entries.is_empty() || !record.erased.is_empty());
            if let Some(name) = &name {
                files.insert(name.clone(), (padded(json(&record)?), None));
            }
            let (mut sealed, mut carried) = (Vec::new(), Vec::new());
            for (name, (plain, witness)) in files {
                let bytes = self.key().seal(&format!("{}/{name}", self.me.id), &plain)?;
                carried.push(Carried { name: name.to_string(), hash: FileHash::of(&bytes).to_string(), witness });
                sealed.push((name, bytes));
            }
            self.carrier.put(&self.me.id, sealed)?;
            self.report.sent += record.entries.len();
            self.write(None, |db, me| {
                me.records.extend(name);
                me.untidy |= !record.erased.is_empty();
                carried.iter().try_for_each(|file| db.note_carried(file))?;
                for (touched, sent) in &done {
                    sent.iter().try_for_each(|sent| db.note_sent(&touched.playbook, sent))?;
                    db.untouch(touched)?;
                }
                Ok(db.note_erased_sent(&record.erased)?)
            })?;
        }
    }

    /// Purges go in records of their own, so that a full server takes them when it takes no parcel.
    fn gather(&self, db: &Db, touched: &mut impl Iterator<Item = Touched>) -> Result<Batch> {
        let mut batch = Batch::default();
        batch.record.erased = db.unsent_erased(RECORD_ERASED)?;
        while batch.record.erased.is_empty()
            && batch.record.entries.len() < RECORD_ENTRIES
            && batch.bytes < RECORD_BYTES
        {
            let Some(next) = touched.next() else { break };
            let id = &next.playbook;
            let is_own = db.find_playbook(id)?.is_some_and(|playbook| playbook.owner.is_none());
            let parcel = match is_own.then(|| db.witness(id)).transpose()? {
                // It has been purged elsewhere, and stays touched until that is carried out here.
                Some(None) => continue,
                Some(Some(witness)) => wrap(db, id, witness)?,
                None => None,
            };
            let (sent, bytes) = parcel.unzip();
            if let Some((Sent { witness, state, .. }, bytes)) = sent.clone().zip(bytes.map(padded)) {
                let mut blobs = Vec::new();
                for piece in bytes.chunks(BLOB_BYTES) {
                    // By its witness too, so that no two playbooks share a file that a purge of one would delete.
                    let name =
                        self.key().name_for(&[witness.as_str().as_bytes(), FileHash::of(piece).as_bytes()].concat());
                    blobs.push(FileName::parse(&name)?);
                    batch.files.insert(FileName::parse(&name)?, (piece.to_vec(), Some(witness.clone())));
                }
                batch.bytes += bytes.len();
                batch.record.entries.push(Entry { playbook: id.clone(), witness, state, blobs });
            }
            batch.done.push((next, sent));
        }
        Ok(batch)
    }

    /// The library has the card's counter before the carrier does, so a higher one there can only be a clone's.
    pub(super) fn write_card(&mut self) -> Result<()> {
        let says = Says {
            name: self.me.name.clone(),
            records: self.me.records.clone(),
            formers: self.keys.formers.clone(),
            members: self.me.peers.values().map(|peer| (peer.public.clone(), peer.name.clone())).collect(),
            gone: self.me.gone.clone(),
            complaints: self.complaints.clone(),
            leaving: self.me.leaving,
        };
        let highest = self.complaints_of_me().iter().map(|complaint| complaint.counter).fold(self.me.counter, u64::max);
        let is_fresh = |old: &Body| old.seen_at.0.abs_diff(self.now.0) < FRESH_MILLISECONDS;
        if self.own_card().is_some_and(|old| old.counter == highest && old.says == says && is_fresh(&old)) {
            return Ok(());
        }
        let body = Body { counter: highest + 1, nonce: random_name()?, seen_at: self.now, says };
        self.write(None, |_, me| {
            (me.counter, me.nonce) = (body.counter, body.nonce.clone());
            Ok(())
        })?;
        let card = Card::seal(&self.keys, &body)?;
        self.carrier.put(&self.me.id, vec![(FileName::card(), card.bytes().to_vec())])?;
        self.cards.retain(|old| old.device != card.device);
        self.cards.push(card);
        Ok(())
    }

    /// Deletes what its card no longer leads to, and the folders of devices that are shut out or gone.
    fn tidy(&mut self) -> Result<()> {
        let is_former = |card: &Card| self.keys.formers.iter().any(|key| card.is_under(key));
        let is_out = |card: &&Card| {
            self.me.gone.contains(&card.device) || is_former(card) && !self.me.peers.contains_key(&card.device)
        };
        self.cards.iter().filter(is_out).try_for_each(|card| self.clear(&card.device))?;
        if !self.me.untidy {
            return Ok(());
        }
        let kept: HashSet<_> = self.store.read(|db| db.carried("", None))?.into_iter().map(|file| file.name).collect();
        let mut names = self.carrier.names(&self.me.id)?;
        names.retain(|name| *name != FileName::card() && !kept.contains(name.as_str()));
        self.carrier.delete(&self.me.id, &names)?;
        self.write(None, |_, me| Ok(std::mem::take(&mut me.untidy))).map(drop)
    }

    /// A device that has left is forgotten once this one's chain holds all that its own did.
    fn see_off(&mut self) -> Result<()> {
        let is_done = |card: &&Card| {
            let known = card.open(self.key()).zip(self.me.peers.get(&card.device));
            known.is_some_and(|(body, peer)| body.says.leaving && peer.read.starts_with(&body.says.records))
        };
        let left: Vec<_> = self.cards.iter().filter(is_done).map(|card| card.device.clone()).collect();
        if left.is_empty() {
            return Ok(());
        }
        self.write(None, |_, me| {
            me.peers.retain(|id, _| !left.contains(id));
            me.gone.extend(left);
            Ok(())
        })?;
        self.write_card().and_then(|()| self.tidy())
    }

    /// The card goes last, since that is how a folder is found.
    fn clear(&self, device: &DeviceId) -> Result<()> {
        let mut names = self.carrier.names(device)?;
        names.sort_by_key(|name| *name == FileName::card());
        self.carrier.delete(device, &names)
    }

    fn own_card(&self) -> Option<Body> {
        self.card_of(&self.me.id)?.open(self.key())
    }

    fn complaints_of_me(&self) -> Vec<super::Complaint> {
        let all = self.cards.iter().filter_map(|card| card.open(self.key())).flat_map(|body| body.says.complaints);
        all.filter(|complaint| complaint.device == self.me.id).collect()
    }
}

/// With spaces, which JSON ignores.
fn padded(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(PADDING), b' ');
    bytes
}

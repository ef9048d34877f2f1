//! Reads the other devices' chains. A chain is taken in order, and no further than its files have come whole.

use std::collections::{HashMap, HashSet};

use playbook_code::Code;
use playbook_protocol::{DeviceId, FileName};
use playbook_store::{Db, PlaybookId, Topic};

use super::Session;
use super::card::{Body, Complaint};
use super::parcel::{Entry, Record, State, unwrap};
use super::settle::settle;
use crate::remote::one_line;
use crate::{Error, Result, SyncEvent, SyncItem};

/// Why a chain is not read to its end.
enum Stop {
    Late(FileName),
    Damaged(FileName),
    /// Its card is older than one that has been read.
    Replayed,
    Newer,
    /// A parcel does not fit the library.
    Unfit(Error),
}

impl Session<'_> {
    pub(super) fn receive(&mut self) -> Result<()> {
        let mut changed = HashSet::new();
        self.complaints.clear();
        self.report.problems.clear();
        for (device, body) in self.meet_peers()? {
            let stop = match body {
                Ok(body) => self.read_chain(&device, &body, &mut changed)?,
                Err(stop) => Some(stop),
            };
            stop.into_iter().for_each(|stop| self.complain(&device, stop));
            self.settle()?;
        }
        self.report.received += changed.len();
        self.settle()
    }

    fn settle(&mut self) -> Result<()> {
        let (erased, news) = self.store.write(Topic::Library, settle)?;
        self.report.erased.extend(erased);
        self.report.news.extend(news);
        Ok(())
    }

    /// Learns from the cards who is there. A device that is yet to take the key in use has nothing to read.
    fn meet_peers(&mut self) -> Result<Vec<(DeviceId, Result<Body, Stop>)>> {
        let (mut found, mut met) = (Vec::new(), self.me.clone());
        for card in self.cards.iter().filter(|card| card.device != self.me.id) {
            let (Some(body), Some(cover)) = (card.open(self.key()), &card.cover) else {
                let is_ours = card.is_under(self.key()) || card.cover.is_none() && met.peers.contains_key(&card.device);
                let stop = if card.is_from_newer_version() { Stop::Newer } else { Stop::Damaged(FileName::card()) };
                found.extend(is_ours.then(|| (card.device.clone(), Err(stop))));
                continue;
            };
            met.meet(&cover.public, &body.says.name);
            let Some(peer) = met.peers.get_mut(&card.device) else { continue };
            if body.counter < peer.counter {
                found.push((card.device.clone(), Err(Stop::Replayed)));
                continue;
            }
            (peer.counter, peer.seen_at, peer.name) = (body.counter, Some(body.seen_at), one_line(&body.says.name));
            body.says.members.iter().for_each(|(public, name)| met.meet(public, name));
            met.gone.extend(body.says.gone.iter().cloned());
            found.push((card.device.clone(), Ok(body)));
        }
        met.peers.retain(|id, _| !met.gone.contains(id));
        found.retain(|(id, _)| !met.gone.contains(id));
        self.write(None, |_, me| Ok(std::mem::replace(me, met))).map(|_| found)
    }

    fn read_chain(
        &mut self,
        device: &DeviceId,
        body: &Body,
        changed: &mut HashSet<PlaybookId>,
    ) -> Result<Option<Stop>> {
        let (names, read) = (&body.says.records, &self.me.peers[device].read);
        let done = read.iter().zip(names).take_while(|(read, name)| read == name).count();
        let (mut records, mut stop) = (Vec::new(), None);
        for (name, file) in names[done..].iter().zip(self.fetch(device, &names[done..])?) {
            match file
                .and_then(|bytes| serde_json::from_slice::<Record>(&bytes).map_err(|_| Stop::Damaged(name.clone())))
            {
                Ok(record) if stop.is_none() => records.push(record),
                Ok(_) => {}
                Err(why) => stop = stop.or(Some(why)),
            }
        }
        // First, since what a purge covers has been deleted from the earlier records.
        self.store.write(None, |db| records.iter().try_for_each(|record| db.learn_erased(&record.erased)))?;
        let entries = records.iter().flat_map(|record| &record.entries);
        let latest: HashMap<_, _> = entries.map(|entry| (&entry.playbook, &entry.state)).collect();
        for (record, count) in records.iter().zip(done + 1..) {
            let is_new = |db: &Db, entry: &Entry| {
                Ok(!db.is_erased(&entry.witness)? && !is_in_state(db, &entry.playbook, latest[&entry.playbook])?)
            };
            let wanted = self.store.write(None, |db| {
                record
                    .entries
                    .iter()
                    .filter_map(|entry| is_new(db, entry).map(|new| new.then_some(entry)).transpose())
                    .collect::<Result<Vec<_>>>()
            })?;
            let blobs: Vec<_> = wanted.iter().flat_map(|entry| entry.blobs.clone()).collect();
            let mut blobs = match self.fetch(device, &blobs)?.into_iter().collect::<Result<Vec<_>, _>>() {
                Ok(blobs) => blobs.into_iter(),
                Err(why) => return Ok(Some(why)),
            };
            let taken = self.write(Some(Topic::Library), |db, me| {
                me.peers.entry(device.clone()).and_modify(|peer| peer.read = names[..count].to_vec());
                let mut ids = Vec::new();
                for entry in wanted {
                    let bytes = blobs.by_ref().take(entry.blobs.len()).collect::<Vec<_>>().concat();
                    // The user may have purged it while its files were being fetched.
                    if !db.is_erased(&entry.witness)? {
                        ids.push(unwrap(db, &entry.playbook, &bytes)?);
                    }
                }
                Ok(ids)
            });
            match taken {
                Ok(ids) => changed.extend(ids),
                Err(error)
                    if matches!(error, Error::Pack(_))
                        || matches!(error.code(), Code::NotFound | Code::BadDownload) =>
                {
                    // What it builds on is in the chain, so the next sync reads that from its start.
                    self.write(None, |_, me| Ok(me.peers.get_mut(device).map(|peer| std::mem::take(&mut peer.read))))?;
                    return Ok(Some(Stop::Unfit(error)));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(stop)
    }

    fn fetch(&self, device: &DeviceId, names: &[FileName]) -> Result<Vec<Result<Vec<u8>, Stop>>> {
        let open = |(name, sealed): (&FileName, Option<Vec<u8>>)| {
            let sealed = sealed.ok_or_else(|| Stop::Late(name.clone()))?;
            self.key().open(&format!("{device}/{name}"), &sealed).ok_or_else(|| Stop::Damaged(name.clone()))
        };
        Ok(names.iter().zip(self.carrier.get(device, names)?).map(open).collect())
    }

    fn complain(&mut self, device: &DeviceId, stop: Stop) {
        let (event, message) = match &stop {
            Stop::Late(_) => (SyncEvent::Late, "Some of its changes have not arrived yet. They will be taken in when they do.".into()),
            Stop::Damaged(_) => (
                SyncEvent::Refused,
                "One of its files was changed or cut short on the way, so it was refused. Sync on that device to send it again, or remove the device if it is gone.".into(),
            ),
            Stop::Replayed => (
                SyncEvent::Refused,
                "Older files have taken the place of its latest, so they were refused. Sync on that device to send those again, or remove the device if it is gone.".into(),
            ),
            Stop::Newer => (SyncEvent::Refused, "It has a newer version of Playbooks. Update this one to get its changes.".into()),
            Stop::Unfit(error) => (SyncEvent::Failed, format!("Its changes could not be taken in. {error} The next sync tries again.")),
        };
        let peer = self.me.peers.get(device);
        self.report.problems.push(SyncItem::new(peer.map_or(device.as_str(), |peer| &peer.name), event, message));
        let file = if let Stop::Late(file) | Stop::Damaged(file) = stop { Some(file) } else { None };
        self.complaints.push(Complaint { device: device.clone(), counter: peer.map_or(0, |peer| peer.counter), file });
    }
}

fn is_in_state(db: &Db, id: &PlaybookId, state: &str) -> Result<bool> {
    db.known_as(id)?.map_or(Ok(false), |here| Ok(State::of(db, &here)?.digest()? == state))
}

//! What must hold once the faults have ended and the user has answered.

use std::collections::BTreeSet;

use playbook_code::Code;
use playbook_store::Visibility;
use playbook_sync::devices;
use playbook_sync::own::ShareState;

use super::World;

const MOST_ROUNDS: usize = 20;

pub const MUST_OCCUR: &[&str] = &[
    "another device's change held",
    "carrier changed a file",
    "carrier lost data",
    "choose",
    "clone",
    "conflict",
    "file came in part",
    "file late",
    "file refused",
    "killed",
    "late request",
    "leave",
    "purge carried out",
    "release",
    "remove a device",
    "restore",
    "roll back",
    "whole merges checked",
];

impl World {
    pub(super) fn settle(&self) {
        self.trouble.set(0);
        while !self.late.borrow().is_empty() {
            self.deliver_late(0);
        }
        self.log.borrow_mut().push("the faults end".into());
        for round in 0..MOST_ROUNDS {
            let (before, mut is_quiet) = (self.writes.get(), true);
            for device in 0..3 {
                self.sync_in_full(device);
                is_quiet &= self.sync_public(device).iter().all(|item| item.contains("Refused"));
                let is_done = self.sync(device);
                is_quiet &= is_done;
                if !is_done && round > 2 {
                    self.remove_abandoned(device);
                }
                self.carry(device, 100);
                if round > 0 {
                    self.answer(device);
                    self.sync_in_full(device);
                }
            }
            let keys: Vec<_> = (0..3).map(|device| self.current_key(device)).collect();
            let is_shut_out = |device| self.session(device, |session| session.follow_keys()) == Err(Code::WordsNeeded);
            if keys.iter().any(|key| key.is_none() || *key != keys[0]) || (0..3).all(is_shut_out) {
                self.reunite(round);
            } else if round > 0 && is_quiet && self.writes.get() == before {
                return;
            }
        }
        panic!("the devices never come to rest");
    }

    fn answer(&self, device: usize) {
        self.choose(device);
        for playbook in self.device(device).playbooks() {
            if self.device(device).state(&playbook.id) == Some(ShareState::Held) {
                self.publish(device, &playbook.id);
            }
        }
    }

    /// Nobody mends the files of a library that has been overwritten.
    fn remove_abandoned(&self, device: usize) {
        let ids = |device| self.device(device).read(devices::list).into_iter().map(|one| one.id);
        let in_use: Vec<_> = (0..3).filter_map(|device| ids(device).next()).collect();
        for id in ids(device).filter(|id| !in_use.contains(id)) {
            self.note(device, "remove an abandoned device", &id);
            self.session(device, |session| session.replace_key(Some(&id))).ok();
        }
    }

    /// Devices that have removed each other sync apart, and may all have lost the key that is in use.
    fn reunite(&self, round: usize) {
        if round == 8 {
            self.note(0, "start over", "");
            self.keys.iter().for_each(|key| *key.borrow_mut() = None);
            let key = self.on_line(0, |line| devices::start(&self.device(0).store(), line, "first", true, |_| Ok(())));
            self.keys[0].replace(key.ok());
        }
    }

    pub(super) fn judge(&self) {
        let seen = self.device(0).seen();
        for device in 1..3 {
            let other = self.device(device).seen();
            assert!(
                seen == other,
                "device 0 has {:#?}, and {device} {:#?}",
                Vec::from_iter(seen.difference(&other)),
                Vec::from_iter(other.difference(&seen))
            );
        }
        let (here, saved) = (self.device(0), self.saved.borrow());
        let has_overruled = ["choose", "unpublish", "trash", "purge", "carrier lost data"]
            .iter()
            .any(|what| self.tally.borrow().contains_key(what));
        for (revision, file) in saved.iter() {
            let playbook =
                here.read(|db| Ok(db.playbook_with(revision)?)).unwrap_or_else(|| panic!("{revision} is lost"));
            if let Some(file) = file.as_ref().filter(|_| !has_overruled) {
                assert!(
                    here.pack(&playbook).files().any(|(path, _)| path.as_str() == file),
                    "{file} is not in the head"
                );
                self.count("whole merges checked");
            }
        }
        let live = here.playbooks();
        let wanted = |revision| here.read(|db| Ok((db.revision(revision)?.name, db.digest(revision)?)));
        let private = live.iter().filter(|one| here.read(|db| Ok(db.shares_of(&one.id)?)).is_empty());
        assert_eq!(
            private.clone().map(|one| wanted(&one.revision)).collect::<BTreeSet<_>>().len(),
            private.count(),
            "twins"
        );
        for device in (0..3).map(|device| self.device(device)) {
            for playbook in device.playbooks().iter().filter(|one| one.visibility == Visibility::Public) {
                // Two that were given one name offline cannot both be shared.
                assert!(
                    matches!(device.state(&playbook.id), Some(ShareState::Synced | ShareState::Refused)),
                    "{}",
                    playbook.name
                );
            }
        }
    }
}

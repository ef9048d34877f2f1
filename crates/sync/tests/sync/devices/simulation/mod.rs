//! Three devices of one user under seeded faults. Even seeds sync through a folder, and odd ones through the server.
//! All three also share playbooks on that server.

mod actions;
mod cloud;
mod line;
mod verdict;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::rc::Rc;

use fastrand::Rng;
use playbook_code::Code;
use playbook_server::Settings;
use playbook_store::{RevisionId, Timestamp};
use playbook_sync::devices::{self, Carrier, Key, Session};
use playbook_sync::{Effort, Request, Result};

use self::actions::{ACTIONS, Action};
use self::cloud::Cloud;
use self::line::{Killed, Line};
use crate::cluster::Cluster;
use crate::device::Device;
use crate::seeds::{Tally, run_seeds};

const STEPS: usize = 60;

/// Whose it is, its bytes, and the words that its device had then.
type Backup = (usize, Vec<u8>, Option<Key>);

struct World {
    cluster: Cluster,
    token: String,
    /// `None` if the server carries the files.
    cloud: Option<Cloud>,
    devices: [RefCell<Rc<Device>>; 3],
    /// The words that each device has been given, which it never gets to rewrite.
    keys: [RefCell<Option<Key>>; 3],
    rng: RefCell<Rng>,
    deck: Vec<Action>,
    /// The chance, in percent, that something happens to a call of the carrier.
    trouble: Cell<u8>,
    busy: [Cell<bool>; 3],
    late: RefCell<Vec<Request>>,
    writes: Cell<usize>,
    server_backups: RefCell<Vec<PathBuf>>,
    backups: RefCell<Vec<Backup>>,
    marks: Cell<usize>,
    /// The revisions that must outlast the run, each with the file that it added.
    saved: RefCell<BTreeMap<RevisionId, Option<String>>>,
    /// The marks that the user has let go to the team.
    released: RefCell<BTreeSet<String>>,
    log: RefCell<Vec<String>>,
    tally: RefCell<Tally>,
}

impl World {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let cluster = Cluster::new(Settings::default());
        let token = cluster.add_user("ops");
        let mut deck = Vec::new();
        for &(weight, is_optional, action) in ACTIONS {
            deck.extend(std::iter::repeat_n(action, if is_optional && rng.bool() { 0 } else { weight }));
        }
        Self {
            devices: std::array::from_fn(|_| Rc::new(Device::new(&token)).into()),
            cloud: seed.is_multiple_of(2).then(Cloud::new),
            server_backups: vec![cluster.back_up()].into(),
            trouble: [0, 4, 10, 20][rng.usize(..4)].into(),
            rng: rng.into(),
            cluster,
            token,
            deck,
            keys: Default::default(),
            busy: Default::default(),
            late: RefCell::default(),
            writes: Cell::default(),
            backups: RefCell::default(),
            marks: Cell::default(),
            saved: RefCell::default(),
            released: RefCell::default(),
            log: RefCell::default(),
            tally: RefCell::default(),
        }
    }

    fn run(&self) {
        let trouble = self.trouble.replace(0);
        for device in 0..3 {
            self.create_twin(device);
            self.create(device);
        }
        let key =
            self.on_line(0, |line| devices::start(&self.device(0).store(), line, "mark-device", false, |_| Ok(())));
        self.keys[0].replace(key.ok());
        // The third joins when its turn comes.
        [0, 1, 0].into_iter().for_each(|device| self.sync_in_full(device));
        self.trouble.set(trouble);
        (0..STEPS).for_each(|_| self.step());
        self.settle();
        self.judge();
    }

    fn step(&self) {
        self.deck[self.below(self.deck.len())](self, self.below(3));
    }

    fn device(&self, device: usize) -> Rc<Device> {
        self.devices[device].borrow().clone()
    }

    /// A device that is in a session starts no other.
    fn on_line<T>(&self, device: usize, work: impl FnOnce(&Line) -> Result<T>) -> Result<T, Code> {
        if self.busy[device].replace(true) {
            return Err(Code::Busy);
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| work(&Line { world: self, device })));
        self.busy[device].set(false);
        match outcome {
            Ok(Ok(value)) => Ok(value),
            Ok(Err(error)) => {
                use Code::{Changed, Conflict, NotFound, NotSyncing, Offline, WordsNeeded, WrongWords};
                let is_ours =
                    matches!(error, playbook_sync::Error::Declined { .. } | playbook_sync::Error::Unreachable(_));
                assert!(
                    is_ours
                        && matches!(
                            error.code(),
                            Changed | Conflict | NotFound | NotSyncing | Offline | WordsNeeded | WrongWords
                        ),
                    "{error:?}"
                );
                self.log.borrow_mut().push(format!("    {error}"));
                Err(error.code())
            }
            Err(cause) if cause.is::<Killed>() => {
                self.device(device).restart();
                Err(Code::Cancelled)
            }
            Err(cause) => resume_unwind(cause),
        }
    }

    fn session<T>(&self, device: usize, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T, Code> {
        let key = self.keys[device].borrow().clone().ok_or(Code::NotSyncing)?;
        let store = self.device(device).store();
        self.on_line(device, |line| work(&mut Session::open(&store, line as &dyn Carrier, &key, Timestamp(0))?))
    }

    /// Does what the user would when it cannot sync. Says whether it had nothing to report.
    fn sync(&self, device: usize) -> bool {
        self.note(device, "sync", "");
        let effort = if self.below(2) == 0 { Effort::Routine } else { Effort::Thorough };
        match self.session(device, |session| session.sync(effort).map(|()| session.report.clone())) {
            Ok(report) => {
                for item in &report.problems {
                    assert!(!item.message.contains("could not be taken in"), "{}", item.message);
                    let what = match item.event {
                        playbook_sync::SyncEvent::Conflict => "conflict",
                        playbook_sync::SyncEvent::Refused => "file refused",
                        _ => "file late",
                    };
                    self.note(device, what, &item.message);
                }
                report.erased.iter().for_each(|name| self.note(device, "purge carried out", name));
                return report.problems.is_empty();
            }
            Err(Code::NotSyncing | Code::WordsNeeded | Code::WrongWords) => {
                self.join(device, (device + 1 + self.below(2)) % 3)
            }
            Err(Code::Conflict) => {
                self.count("keys forked");
                self.replace_key(device, false);
            }
            Err(_) => {}
        }
        false
    }

    /// With the sync service at its best before and after.
    fn sync_in_full(&self, device: usize) {
        for _ in 0..2 {
            self.carry(device, 100);
            let is_done = self.sync(device);
            self.carry(device, 100);
            if is_done {
                break;
            }
        }
    }

    fn current_key(&self, device: usize) -> Option<Key> {
        let held = self.keys[device].borrow().clone()?;
        self.device(device).store().read(|db| devices::current_key(db, &held)).ok()
    }

    fn join(&self, device: usize, words_of: usize) {
        let Some(key) = self.current_key(words_of).or_else(|| self.current_key(0)) else { return };
        let store = self.device(device).store();
        if self.on_line(device, |line| devices::join(&store, line, "mark-device", &key, |_| Ok(()))).is_ok() {
            self.note(device, "join", "");
            self.keys[device].replace(Some(key));
        }
    }

    fn below(&self, end: usize) -> usize {
        self.rng.borrow_mut().usize(..end)
    }

    fn pick<T>(&self, mut items: Vec<T>) -> Option<T> {
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    fn note(&self, device: usize, what: &'static str, detail: impl std::fmt::Display) {
        self.count(what);
        self.log.borrow_mut().push(format!("device {device}: {what} {detail}"));
    }

    fn count(&self, what: &'static str) {
        *self.tally.borrow_mut().entry(what).or_default() += 1;
    }
}

#[test]
fn own_devices_converge_lose_nothing_and_show_a_carrier_nothing() {
    run_seeds(verdict::MUST_OCCUR, World::new, World::run, |world| (world.log.take(), world.tally.take()));
}

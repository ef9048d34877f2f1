//! Three devices and two replicas under seeded faults.
//!
//! Each seed draws how likely every action and fault is, so that some runs are calm enough to prove
//! that no edit is lost, and others are all faults.

mod actions;
mod ledger;
mod network;
mod verdict;

use std::cell::{Cell, RefCell};
use std::path::PathBuf;

use fastrand::Rng;
use playbook_server::Settings;
use playbook_sync::Request;

use self::actions::{ACTIONS, Action};
use self::ledger::{Backup, Ledger};
use crate::cluster::Cluster;
use crate::device::Device;
use crate::seeds::{Tally, run_seeds};

const STEPS: usize = 60;
const USERS: [&str; 2] = ["ops", "support"];

pub struct World {
    cluster: Cluster,
    devices: [Device; 3],
    /// Whose each device is.
    users: [usize; 3],
    rng: RefCell<Rng>,
    /// Each action as often as its weight says.
    deck: Vec<Action>,
    /// The chance, in percent, that something happens to a request.
    trouble: Cell<u8>,
    /// A device that is in a session starts no other.
    busy: [Cell<bool>; 3],
    /// Requests that are still on their way, though their devices have given up on them.
    late: RefCell<Vec<(usize, Request)>>,
    requests: Cell<usize>,
    server_backups: RefCell<Vec<PathBuf>>,
    backups: RefCell<Vec<Backup>>,
    ledger: RefCell<Ledger>,
    log: RefCell<Vec<String>>,
    tally: RefCell<Tally>,
}

impl World {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let cluster = Cluster::new(Settings::default());
        let tokens = USERS.map(|handle| cluster.add_user(handle));
        let users = [0, usize::from(rng.u8(..3) == 0), 1];
        let mut deck = Vec::new();
        for &(weight, is_optional, action) in ACTIONS {
            deck.extend(std::iter::repeat_n(action, if is_optional && rng.bool() { 0 } else { weight }));
        }
        Self {
            devices: users.map(|user| Device::new(&tokens[user])),
            server_backups: vec![cluster.back_up()].into(),
            cluster,
            users,
            deck,
            trouble: [0, 15, 30, 50][rng.usize(..4)].into(),
            rng: rng.into(),
            busy: Default::default(),
            late: RefCell::default(),
            requests: Cell::default(),
            backups: RefCell::default(),
            ledger: RefCell::default(),
            log: RefCell::default(),
            tally: RefCell::default(),
        }
    }

    fn run(&self) {
        for _ in 0..2 {
            let device = self.below(2);
            self.create(device);
            self.publish(device);
            (0..3).for_each(|device| self.sync(device));
        }
        (0..STEPS).for_each(|_| self.step());
        self.settle();
        self.judge();
    }

    fn step(&self) {
        self.deck[self.below(self.deck.len())](self, self.below(3));
    }

    fn below(&self, end: usize) -> usize {
        self.rng.borrow_mut().usize(..end)
    }

    fn pick<T>(&self, mut items: Vec<T>) -> Option<T> {
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    fn note(&self, device: usize, what: &'static str, detail: impl std::fmt::Display) {
        self.count(what);
        self.log.borrow_mut().push(format!("device {device} of {}: {what} {detail}", USERS[self.users[device]]));
    }

    fn count(&self, what: &'static str) {
        *self.tally.borrow_mut().entry(what).or_default() += 1;
    }
}

#[test]
fn devices_converge_lose_nothing_and_leak_nothing() {
    run_seeds(&verdict::MUST_OCCUR, World::new, World::run, |world| (world.log.take(), world.tally.take()));
}

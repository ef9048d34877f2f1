//! What runs in the background. One owner starts each service, starts it again after a failure, and stops them all.

mod failures;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use playbook_store::Topic;
use tokio::runtime::Handle;

pub(crate) use self::failures::failing_services;
use self::failures::{Failures, OnTrouble};
use crate::base::changes::Duty;
use crate::base::{CancellationToken, Code, Error, Result};
use crate::devices::Devices;
use crate::firings::Firings;
use crate::routing::Routing;
use crate::sharing::Sharing;
use crate::upkeep::Upkeep;

/// Doubles with each failure in a row.
const FIRST_RESTART: Duration = Duration::from_secs(1);
const LATEST_RESTART: Duration = Duration::from_secs(8);

pub enum Service {
    /// Calls back for each topic that any process writes to.
    Changes(Box<dyn FnMut(Topic) + Send>),
    Backups,
    Index,
    Mirrors,
    Links,
    /// With the runtime of the process's other requests, whose connection it shares.
    Sync(Handle),
    Devices(Handle),
    Sources(Handle),
    Schedules(Handle),
}

/// Dropping it stops the services, the last one first, and waits for what each is writing.
#[must_use]
pub struct Services {
    upkeep: Upkeep,
    routing: Routing,
    sharing: Sharing,
    firings: Firings,
    devices: Devices,
    failures: Arc<Failures>,
    running: Vec<(CancellationToken, JoinHandle<()>)>,
}

impl Services {
    pub(crate) fn new(
        upkeep: &Upkeep,
        routing: &Routing,
        sharing: &Sharing,
        firings: &Firings,
        devices: &Devices,
        on_trouble: OnTrouble,
    ) -> Self {
        let failures = Arc::new(Failures::new(upkeep.home.clone(), on_trouble));
        Self {
            upkeep: upkeep.clone(),
            routing: routing.clone(),
            sharing: sharing.clone(),
            firings: firings.clone(),
            devices: devices.clone(),
            failures,
            running: Vec::new(),
        }
    }

    pub fn start(&mut self, service: Service) {
        let (upkeep, routing, sharing) = (self.upkeep.clone(), self.routing.clone(), self.sharing.clone());
        let started = Instant::now();
        match service {
            Service::Changes(mut tell) => self.supervise("The window does not show changes by itself.", move |duty| {
                upkeep.home.watch_changes(&mut tell, duty)
            }),
            Service::Backups => self
                .supervise("Automatic backups are not being made.", move |duty| upkeep.keep_backed_up(started, duty)),
            Service::Index => self
                .supervise("Search by meaning does not cover new playbooks.", move |duty| routing.keep_indexed(duty)),
            Service::Mirrors => self
                .supervise("The folders for your other agents are not being updated.", move |duty| {
                    upkeep.folders.follow_mirrors(duty)
                }),
            Service::Links => self.supervise("Changes in linked folders are not being picked up.", move |duty| {
                upkeep.folders.follow_links(duty)
            }),
            Service::Sources(runtime) => self
                .supervise("Repositories are checked for updates only when you ask.", move |duty| {
                    upkeep.folders.keep_checking_sources(&runtime, duty)
                }),
            Service::Schedules(runtime) => {
                let firings = self.firings.clone();
                self.supervise("Your schedules are not running.", move |duty| {
                    runtime.block_on(firings.keep_firing(duty))
                });
            }
            Service::Devices(runtime) => {
                let devices = self.devices.clone();
                self.supervise("Your devices sync only when you ask.", move |duty| {
                    runtime.block_on(devices.keep_in_sync(duty))
                });
            }
            Service::Sync(runtime) => self.supervise("Playbooks sync only when you ask.", move |duty| {
                runtime.block_on(sharing.keep_in_sync(duty))
            }),
        }
    }

    /// `loss` tells the user what they go without while `work` fails.
    fn supervise(&mut self, loss: &'static str, mut work: impl FnMut(&Duty) -> Result<()> + Send + 'static) {
        let (token, failures) = (CancellationToken::new(), self.failures.clone());
        let stop = token.clone();
        let thread = std::thread::spawn(move || {
            let in_a_row = AtomicU32::new(0);
            let went_well = || {
                if in_a_row.swap(0, Ordering::Relaxed) > 0 {
                    failures.set(loss, None);
                }
            };
            let duty = Duty { stop: &stop, went_well: &went_well };
            let crashed = |_| Err(Error::new(Code::Internal, "Playbooks hit a bug."));
            while let Err(error) = catch_unwind(AssertUnwindSafe(|| work(&duty))).unwrap_or_else(crashed) {
                let before = in_a_row.fetch_add(1, Ordering::Relaxed);
                if before == 0 {
                    tracing::error!(%error, "{loss}");
                }
                // A single failure, such as a moment's wait for the disk, is not worth the user's attention.
                if before > 0 {
                    failures.set(loss, Some(Error::new(error.code, format!("{loss} {error} Playbooks keeps trying."))));
                }
                if !duty.rest(LATEST_RESTART.min(FIRST_RESTART.saturating_mul(2u32.saturating_pow(before)))) {
                    break;
                }
            }
        });
        self.running.push((token, thread));
    }

    pub fn failures(&self) -> Vec<Error> {
        self.failures.all()
    }
}

impl Drop for Services {
    fn drop(&mut self) {
        while let Some((stop, thread)) = self.running.pop() {
            stop.cancel();
            thread.thread().unpark();
            if thread.join().is_err() {
                tracing::error!("a background service did not stop cleanly");
            }
        }
        // A sync that was waiting for its server is not waited for, but a transaction of its is.
        self.upkeep.home.store.wait_for_writer();
    }
}

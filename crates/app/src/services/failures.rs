//! The services that are failing. `playbook doctor` is another process, so they are also kept in a file, which
//! counts for as long as its writer holds a lease.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::base::lease::Lease;
use crate::base::{Error, Home, Result};

pub(super) type OnTrouble = Box<dyn Fn() + Send + Sync>;

const LEASE: &str = "services";

pub(super) struct Failures {
    home: Arc<Home>,
    on_trouble: OnTrouble,
    /// By service, and the lease that makes them known.
    now: Mutex<(BTreeMap<&'static str, Error>, Option<Lease>)>,
}

impl Failures {
    pub(super) fn new(home: Arc<Home>, on_trouble: OnTrouble) -> Self {
        Self { home, on_trouble, now: Mutex::default() }
    }

    pub(super) fn all(&self) -> Vec<Error> {
        self.now.lock().unwrap_or_else(PoisonError::into_inner).0.values().cloned().collect()
    }

    pub(super) fn set(&self, service: &'static str, failure: Option<Error>) {
        let mut now = self.now.lock().unwrap_or_else(PoisonError::into_inner);
        let (errors, lease) = &mut *now;
        let before = match failure.clone() {
            Some(error) => errors.insert(service, error),
            None => errors.remove(service),
        };
        if before == failure {
            return;
        }
        *lease = None;
        if !errors.is_empty() {
            let note = errors.values().map(|error| error.message.as_str()).collect::<Vec<_>>().join(" ");
            let taken = Lease::with_note(&self.home, LEASE, &note);
            *lease = taken.inspect_err(|error| tracing::warn!(%error, "`playbook doctor` will not see this")).ok();
        }
        drop(now);
        (self.on_trouble)();
    }
}

/// What is failing in each process that has this library open.
pub(crate) fn failing_services(home: &Home) -> Result<Vec<String>> {
    Lease::notes(home, LEASE)
}

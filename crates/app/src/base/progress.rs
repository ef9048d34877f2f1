//! How long work reports to whoever waits for it.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::{Code, Error};

const INTERVAL: Duration = Duration::from_millis(50);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub done: u64,
    /// Not known while packs are still being found.
    pub total: Option<u64>,
    pub label: String,
    /// A download counts bytes, and all other work playbooks.
    pub in_bytes: bool,
}

/// Passes on no more reports than a person can read: thousands a second would flood the window.
pub(crate) struct Meter<F> {
    report: F,
    last: Option<Instant>,
}

impl<F: Fn(Progress)> Meter<F> {
    pub fn new(report: F) -> Self {
        Self { report, last: None }
    }

    pub fn tick(&mut self, done: u64, total: Option<u64>, label: &str) {
        self.pass_on(done, total, label, false);
    }

    pub fn tick_bytes(&mut self, done: u64, total: Option<u64>, label: &str) {
        self.pass_on(done, total, label, true);
    }

    fn pass_on(&mut self, done: u64, total: Option<u64>, label: &str, in_bytes: bool) {
        if total == Some(done) || self.last.is_none_or(|last| last.elapsed() >= INTERVAL) {
            self.last = Some(Instant::now());
            (self.report)(Progress { done, total, label: label.to_owned(), in_bytes });
        }
    }
}

pub(crate) fn cancelled() -> Error {
    Error::new(Code::Cancelled, "Cancelled. Nothing was written.")
}

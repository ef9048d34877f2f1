//! How long work reports to whoever waits for it.

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::{Code, Error};

const INTERVAL: Duration = Duration::from_millis(50);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct Progress {
    pub done: u64,
    /// Not known while packs are still being found.
    pub total: Option<u64>,
    pub label: String,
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
        if total == Some(done) || self.last.is_none_or(|last| last.elapsed() >= INTERVAL) {
            self.last = Some(Instant::now());
            (self.report)(Progress { done, total, label: label.to_owned() });
        }
    }
}

pub(crate) fn cancelled() -> Error {
    Error::new(Code::Cancelled, "Cancelled. Nothing was written.")
}

//! Notices writes to the library, by this process or another.

use std::time::Duration;

use playbook_store::Topic;
use tokio_util::sync::CancellationToken;

use crate::{App, Result};

/// SQLite cannot wake another process, and reading three counters takes microseconds.
const POLL: Duration = Duration::from_millis(150);

impl App {
    /// Calls `on_change` for each topic that is written to, until `stop`. Blocks its thread.
    pub fn watch_changes(&self, mut on_change: impl FnMut(Topic), stop: &CancellationToken) -> Result<()> {
        let counters = || self.read(|db| Ok(db.changes()?));
        let mut seen = counters()?;
        while !stop.is_cancelled() {
            std::thread::sleep(POLL);
            match counters() {
                Ok(now) => {
                    let moved = now.iter().filter(|(topic, counter)| seen.get(topic) != Some(counter));
                    moved.for_each(|(topic, _)| on_change(*topic));
                    seen = now;
                }
                Err(error) => tracing::warn!(%error, "could not look for changes; trying again"),
            }
        }
        Ok(())
    }
}

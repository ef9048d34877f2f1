//! Notices writes to the library, by this process or another, and to its config file. One thread looks, however many wait.

use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use playbook_store::{Store, Topic};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{Code, Error, Home, Result};

/// SQLite cannot wake another process, and each look is a wake-up that an idle app pays for.
const POLL: Duration = Duration::from_millis(500);
/// A burst of our own writes is announced no more often than this.
const REST: Duration = Duration::from_millis(100);

type Counters = HashMap<Topic, i64>;

/// The thread that looks. It starts when it is first needed, and ends with the app.
pub(super) struct Watcher {
    thread: OnceLock<(SyncSender<()>, watch::Receiver<Counters>)>,
    before_look: BeforeLook,
}

/// Takes into the library what has changed in the files of its folder.
pub(super) type BeforeLook = fn(&Store, folder: &Path) -> Result<()>;

/// The topics that are written to from now on.
pub(crate) struct Changes {
    counters: watch::Receiver<Counters>,
    seen: Counters,
}

/// What a background service's work gets. That blocks its thread until `stop`, and returns an error to be started again.
pub(crate) struct Duty<'a> {
    pub stop: &'a CancellationToken,
    /// To call after a round of work, which clears an earlier failure.
    pub went_well: &'a (dyn Fn() + Sync),
}

impl Duty<'_> {
    /// Waits so long. False if it was stopped, which also unparks its thread.
    pub(crate) fn rest(&self, time: Duration) -> bool {
        let until = Instant::now() + time;
        while !self.stop.is_cancelled() && Instant::now() < until {
            std::thread::park_timeout(until.saturating_duration_since(Instant::now()));
        }
        !self.stop.is_cancelled()
    }
}

impl Home {
    /// Calls `on_change` for each topic that is written to.
    pub(crate) fn watch_changes(&self, mut on_change: impl FnMut(Topic), duty: &Duty) -> Result<()> {
        let (mut changes, waiter) = (self.changes()?, waiter()?);
        (duty.went_well)();
        while let Some(topics) = waiter.block_on(duty.stop.run_until_cancelled(changes.next())) {
            topics.into_iter().for_each(&mut on_change);
        }
        Ok(())
    }

    pub(crate) fn changes(&self) -> Result<Changes> {
        let now = self.read(|db| Ok(db.changes()?))?;
        let (_, counters) = self.watcher.thread.get_or_init(|| {
            let (store, (nudge, nudges), (sender, counters)) =
                (Arc::clone(&self.store), mpsc::sync_channel(1), watch::channel(now));
            let (folder, before_look) = (self.path().to_owned(), self.watcher.before_look);
            std::thread::spawn(move || look(&store, || before_look(&store, &folder), &nudges, &sender));
            (nudge, counters)
        });
        let seen = counters.borrow().clone();
        Ok(Changes { counters: counters.clone(), seen })
    }
}

impl Watcher {
    pub(super) fn new(before_look: BeforeLook) -> Self {
        Self { thread: OnceLock::new(), before_look }
    }

    /// Has the thread look at once, after a write of our own.
    pub(crate) fn nudge(&self) {
        if let Some((nudge, _)) = self.thread.get() {
            // A full channel holds a nudge already.
            nudge.try_send(()).ok();
        }
    }
}

impl Changes {
    /// Waits for at least one topic. Dropping the future loses nothing.
    pub(crate) async fn next(&mut self) -> Vec<Topic> {
        loop {
            let topics = self.take();
            if !topics.is_empty() {
                return topics;
            }
            if self.counters.changed().await.is_err() {
                // The app is gone, so nothing more is announced.
                std::future::pending::<()>().await;
            }
        }
    }

    /// The topics written to since the last call, without waiting.
    pub(crate) fn take(&mut self) -> Vec<Topic> {
        let before = std::mem::replace(&mut self.seen, self.counters.borrow_and_update().clone());
        let moved = self.seen.iter().filter(|(topic, counter)| before.get(topic) != Some(counter));
        moved.map(|(topic, _)| *topic).collect()
    }
}

/// Lets a thread that is no runtime's wait for changes, timers and a stop at once.
pub(crate) fn waiter() -> Result<Runtime> {
    let runtime = Builder::new_current_thread().enable_time().build();
    runtime.map_err(|error| Error::new(Code::Io, format!("Changes to the library cannot be followed: {error}.")))
}

fn look(store: &Store, before: impl Fn() -> Result<()>, nudges: &Receiver<()>, counters: &watch::Sender<Counters>) {
    while nudges.recv_timeout(POLL) != Err(RecvTimeoutError::Disconnected) {
        match before().and_then(|()| Ok(store.read(|db| db.changes())?)) {
            Ok(now) if now == *counters.borrow() => {}
            Ok(now) => {
                counters.send_replace(now);
                std::thread::sleep(REST);
            }
            Err(error) => tracing::warn!(%error, "could not look for changes; trying again"),
        }
    }
}

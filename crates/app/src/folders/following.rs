//! Wakes whatever keeps folders and the library in step, when either changes.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use notify_debouncer_full::notify::{self, EventKindMask, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{Config, DebounceEventResult, Debouncer, NoCache, new_debouncer_opt};
use playbook_disk::PARTIAL;
use playbook_store::Topic;
use tokio::sync::mpsc;

use super::Folders;
use crate::base::changes::{Duty, waiter};
use crate::base::{Code, Error, Result};

/// Long enough for an editor's save, or most of a branch switch, to arrive as one change.
const SETTLE: Duration = Duration::from_millis(200);
/// How often a folder that is gone, mounted over, or that the system will not watch, is looked at.
const RETRY: Duration = Duration::from_secs(2);
/// A network drive may accept a watch and send no events, so everything is read again now and then:
/// this often at most, and so seldom that it takes no more than a hundredth of the time.
const REREAD: Duration = Duration::from_secs(10);
const REREAD_REST: u32 = 100;

pub(crate) trait Followed {
    const TOPICS: &'static [Topic];

    /// Called at the start and after a write to one of the topics. Returns the folders to watch.
    fn catch_up(&mut self) -> Result<Vec<PathBuf>>;

    /// Anything at or under these paths may have changed.
    fn look_at(&mut self, touched: &[PathBuf]) -> Result<()>;
}

impl Folders {
    pub(super) fn follow(&self, mut followed: impl Followed, Duty { stop, went_well }: &Duty) -> Result<()> {
        let (mut changes, waiter) = (self.home.changes()?, waiter()?);
        let (sender, mut events) = mpsc::unbounded_channel();
        // Sending fails only once we have stopped following.
        let sender = move |result| drop(sender.send(result));
        // Without access events, or our own reading would start the next pass.
        let kinds = notify::Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let watcher =
            new_debouncer_opt(Config::default().with_timeout(SETTLE).with_notify_config(kinds), sender, NoCache)
                .map_err(|error| Error::new(Code::Io, format!("Folders cannot be watched: {error}.")))?;
        let mut follower = Follower {
            folders: self,
            watcher,
            roots: Vec::new(),
            watched: HashMap::new(),
            seen: None,
            reread_at: Instant::now() + REREAD,
        };
        let mut results = Vec::new();
        loop {
            // One more step, since the last save may not have been noticed yet.
            let is_last = stop.is_cancelled();
            follower.step(&mut followed, results.drain(..))?;
            if is_last {
                return Ok(());
            }
            went_well();
            waiter.block_on(async {
                tokio::select! {
                    _ = events.recv_many(&mut results, usize::MAX) => {}
                    _ = changes.next() => {}
                    () = tokio::time::sleep(RETRY), if !follower.roots.is_empty() => {}
                    () = stop.cancelled() => {}
                }
            });
        }
    }

    /// Passes over linked folders and mirrors take turns, across processes too, so that two never
    /// write one folder at once, and none reads what another has half written.
    pub(crate) fn take_folder_turn(&self) -> Result<std::fs::File> {
        let path = self.home.path().join("folders.lock");
        std::fs::File::create(&path).and_then(|file| file.lock().map(|()| file)).map_err(Error::io("lock", &path))
    }
}

struct Follower<'a> {
    folders: &'a Folders,
    watcher: Debouncer<RecommendedWatcher, NoCache>,
    roots: Vec<PathBuf>,
    watched: HashMap<PathBuf, Watch>,
    /// The sum of the topics' counters when they were last looked at.
    seen: Option<i64>,
    reread_at: Instant,
}

#[derive(Clone, Copy)]
enum Watch {
    On { device: Option<u64> },
    Failed(Instant),
}

impl Follower<'_> {
    fn step<F: Followed>(
        &mut self,
        followed: &mut F,
        results: impl Iterator<Item = DebounceEventResult>,
    ) -> Result<()> {
        let mut touched = Vec::new();
        for result in results {
            match result {
                Ok(events) if !events.iter().any(|event| event.need_rescan()) => {
                    touched.extend(events.into_iter().flat_map(|event| event.event.paths));
                }
                // Events were lost, so anything may have changed.
                _ => self.forget_all(),
            }
        }
        let is_noise = |part: &OsStr| part == ".git" || part.to_string_lossy().starts_with(PARTIAL);
        touched.retain(|path| !path.iter().any(is_noise) && !path.starts_with(self.folders.home.path()));

        let counters = self.folders.home.read(|db| Ok(db.changes()?))?;
        let counter = F::TOPICS.iter().filter_map(|topic| counters.get(topic)).sum();
        if self.seen != Some(counter) {
            self.roots = followed.catch_up()?;
            // Watches may overlap, and ending one can end another's, so all start again.
            if !self.watched.keys().all(|root| self.roots.contains(root)) {
                self.forget_all();
            }
            self.seen = Some(counter);
        }
        let anew: Vec<_> = self.roots.clone().into_iter().filter(|root| self.watch_anew(root, &touched)).collect();
        touched.extend(anew);
        let now = Instant::now();
        if now >= self.reread_at {
            touched.extend(self.roots.iter().cloned());
            let looked = followed.look_at(&touched);
            self.reread_at = Instant::now() + REREAD.max(now.elapsed() * REREAD_REST);
            return looked;
        }
        if touched.is_empty() { Ok(()) } else { followed.look_at(&touched) }
    }

    /// Watches `root` if it is new, was replaced or mounted over, or could not be watched before.
    /// Says whether it did, since whatever happened there meanwhile has sent no event.
    fn watch_anew(&mut self, root: &Path, touched: &[PathBuf]) -> bool {
        let device = device_of(root);
        match self.watched.get(root) {
            Some(Watch::On { device: watched }) if *watched == device && !touched.iter().any(|path| path == root) => {
                return false;
            }
            Some(Watch::Failed(at)) if at.elapsed() < RETRY => return false,
            _ => self.forget(root),
        }
        let watch = match self.watcher.watch(root, RecursiveMode::Recursive) {
            Ok(()) => Watch::On { device },
            Err(error) => {
                tracing::debug!(%error, root = %root.display(), "cannot watch; looking again soon");
                Watch::Failed(Instant::now())
            }
        };
        self.watched.insert(root.to_owned(), watch);
        true
    }

    fn forget(&mut self, root: &Path) {
        if let Some(Watch::On { .. }) = self.watched.remove(root) {
            // This fails when the watch has gone with its folder, which comes to the same.
            self.watcher.unwatch(root).ok();
        }
    }

    fn forget_all(&mut self) {
        for root in self.watched.keys().cloned().collect::<Vec<_>>() {
            self.forget(&root);
        }
        self.seen = None;
    }
}

/// `None` if the folder is not there.
fn device_of(folder: &Path) -> Option<u64> {
    #[cfg(unix)]
    return folder.metadata().ok().map(|metadata| std::os::unix::fs::MetadataExt::dev(&metadata));
    #[cfg(not(unix))]
    folder.exists().then_some(0)
}

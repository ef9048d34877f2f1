//! Starts a pass when a linked folder or the library changes.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use notify_debouncer_full::notify::{self, EventKindMask, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{Config, DebounceEventResult, Debouncer, NoCache, new_debouncer_opt};
use playbook_store::{LinkRow, Topic};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::write_back::PARTIAL;
use crate::changes::waiter;
use crate::{App, Error, Result};

/// Long enough for an editor's save, or most of a branch switch, to arrive as one change.
const SETTLE: Duration = Duration::from_millis(200);
/// How often a folder that is gone, mounted over, or that the system will not watch, is looked at.
const RETRY: Duration = Duration::from_secs(2);

impl App {
    /// Keeps linked folders and the library in step until `stop`. Blocks its thread.
    pub fn follow_links(&self, stop: &CancellationToken) -> Result<()> {
        let (mut changes, waiter) = (self.changes()?, waiter()?);
        let (sender, mut events) = mpsc::unbounded_channel();
        // Sending fails only once we have stopped following.
        let sender = move |result| drop(sender.send(result));
        // Without access events, or our own reading would start the next pass.
        let kinds = notify::Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let watcher =
            new_debouncer_opt(Config::default().with_timeout(SETTLE).with_notify_config(kinds), sender, NoCache)
                .map_err(|error| Error::new("io", format!("Linked folders cannot be watched: {error}.")))?;
        let mut follower = Follower { app: self, watcher, links: Vec::new(), watched: HashMap::new(), seen: None };
        let mut results = Vec::new();
        while !stop.is_cancelled() {
            if let Err(error) = follower.step(results.drain(..)) {
                tracing::warn!(%error, "a pass over the linked folders failed; trying again");
                follower.forget_all();
                std::thread::sleep(RETRY);
                continue;
            }
            waiter.block_on(async {
                tokio::select! {
                    _ = events.recv_many(&mut results, usize::MAX) => {}
                    _ = changes.next() => {}
                    () = tokio::time::sleep(RETRY), if !follower.links.is_empty() => {}
                    () = stop.cancelled() => {}
                }
            });
        }
        Ok(())
    }
}

struct Follower<'a> {
    app: &'a App,
    watcher: Debouncer<RecommendedWatcher, NoCache>,
    /// Each link with its roots: its own folder, and packs that it reaches through symbolic links.
    links: Vec<(LinkRow, Vec<PathBuf>)>,
    watched: HashMap<PathBuf, Watch>,
    /// The library's counter when it was last looked at.
    seen: Option<i64>,
}

#[derive(Clone, Copy)]
enum Watch {
    On { device: Option<u64> },
    Failed(Instant),
}

impl Follower<'_> {
    fn step(&mut self, results: impl Iterator<Item = DebounceEventResult>) -> Result<()> {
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
        touched.retain(|path| !path.iter().any(is_noise) && !path.starts_with(self.app.home()));

        let counter = self.app.read(|db| Ok(db.changes()?.get(&Topic::Library).copied()))?;
        if std::mem::replace(&mut self.seen, counter) != counter {
            self.load_links()?;
            self.app.write_back_links()?;
        }
        for (link, roots) in self.links.clone() {
            let mut paths: Vec<PathBuf> =
                touched.iter().filter(|path| roots.iter().any(|root| path.starts_with(root))).cloned().collect();
            paths.extend(roots.into_iter().filter(|root| self.watch_anew(root, &touched)));
            if !paths.is_empty() {
                self.app.pass(&link, Some(&paths))?;
            }
        }
        Ok(())
    }

    fn load_links(&mut self) -> Result<()> {
        self.links = self.app.read(|db| {
            let with_roots = |link: LinkRow| {
                let folders = db.pairings(&link.id)?.into_iter().map(|pairing| PathBuf::from(pairing.folder));
                let roots =
                    folders.filter(|folder| !folder.starts_with(&link.path)).chain([link.path.clone()]).collect();
                Ok((link, roots))
            };
            db.links()?.into_iter().map(with_roots).collect()
        })?;
        let is_wanted = |root: &PathBuf| self.links.iter().any(|(_, roots)| roots.contains(root));
        // Watches may overlap, and ending one can end another's, so all start again.
        if !self.watched.keys().all(is_wanted) {
            self.forget_all();
        }
        Ok(())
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

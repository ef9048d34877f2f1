//! Tells when a file has arrived in a watched folder, and is whole.
//!
//! The folder is looked at, not listened to: that also finds what came while no process ran, and works on a network.

use std::collections::{HashMap, HashSet};
use std::fs::{self, Metadata};
use std::path::Path;
use std::time::UNIX_EPOCH;

use percent_encoding::{CONTROLS, percent_encode};
use playbook_store::{Arrival, Db, ScheduleId, Timestamp};

use super::times::bad;
use crate::base::{Error, Result};

/// A file that has kept its size and time for so long, and that no program has open for writing, is whole.
pub(crate) const QUIET_MILLIS: i64 = 5000;
const MOST_FILES: usize = 10_000;
/// What browsers, editors and sync services call a file until it is ready.
const UNFINISHED: [&str; 9] =
    [".part", ".partial", ".crdownload", ".download", ".tmp", ".temp", ".filepart", ".swp", "~"];
const NOT_THE_USERS: [&str; 2] = ["desktop.ini", "thumbs.db"];

/// A folder's own files, as they are now.
pub(crate) struct Listing {
    /// An empty mount point is on another, so the files of a drive that is unplugged are not forgotten.
    volume: i64,
    files: HashMap<String, Metadata>,
    /// Those of them whose names are not Unicode, and so are written with escapes. No tool could be given their paths.
    garbled: HashSet<String>,
}

impl Listing {
    pub(crate) fn of(folder: &Path) -> Result<Self> {
        let volume = volume(&folder.metadata().map_err(Error::io("watch", folder))?);
        let (mut files, mut garbled) = (HashMap::new(), HashSet::new());
        for entry in fs::read_dir(folder).map_err(Error::io("watch", folder))? {
            let entry = entry.map_err(Error::io("watch", folder))?;
            // Not through a link, which could lead to any file of the user's. Some programs put an empty file first.
            let facts = entry.metadata().ok().filter(|facts| facts.is_file() && facts.len() > 0);
            let name = entry.file_name().into_string().unwrap_or_else(|name| {
                let escaped = percent_encode(name.as_encoded_bytes(), CONTROLS).to_string();
                garbled.insert(escaped.clone());
                escaped
            });
            files.extend(Some(name).filter(|name| is_finished(name)).zip(facts));
            if files.len() > MOST_FILES {
                return Err(bad(format!("{} has more than 10,000 files. Move the old ones away.", folder.display())));
            }
        }
        Ok(Self { volume, files, garbled })
    }

    pub(crate) fn newest(&self) -> Option<&String> {
        let usable = self.files.iter().filter(|(name, _)| !self.is_garbled(name));
        usable.max_by_key(|(_, facts)| facts.modified().ok()).map(|(name, _)| name)
    }

    pub(crate) fn is_garbled(&self, name: &str) -> bool {
        self.garbled.contains(name)
    }

    /// Takes the files that `is_meant`, as they are now, to need no firing.
    pub(crate) fn pass_over(&self, db: &Db, schedule: &ScheduleId, is_meant: impl Fn(&str) -> bool) -> Result<()> {
        let mut files = self.files.iter().filter(|(name, _)| is_meant(name));
        Ok(files.try_for_each(|(name, facts)| db.put_arrival(schedule, &self.arrival(name, facts, None)))?)
    }

    /// Notes what has come, changed and gone. Returns the files that are still to fire, those that came first first.
    pub(crate) fn note(&self, db: &Db, schedule: &ScheduleId, now: Timestamp) -> Result<Vec<Arrival>> {
        let known: HashMap<_, _> = db.arrivals(schedule)?.into_iter().map(|it| (it.name.clone(), it)).collect();
        let mut handled = HashSet::new();
        for gone in known.values().filter(|it| !self.files.contains_key(&it.name) && it.volume == self.volume) {
            handled.extend(gone.since.is_none().then_some(&gone.stamp));
            db.forget_arrivals(schedule, Some(&gone.name))?;
        }
        for (name, facts) in &self.files {
            let arrival = self.arrival(name, facts, Some(now));
            // A time ahead of ours was noted before the clock was set back.
            match known.get(name).filter(|it| it.stamp == arrival.stamp && it.since <= Some(now)) {
                Some(same) if same.volume == self.volume => {}
                Some(same) => db.put_arrival(schedule, &Arrival { since: same.since, ..arrival })?,
                // It has only been renamed.
                None if handled.remove(&arrival.stamp) => {
                    db.put_arrival(schedule, &Arrival { since: None, ..arrival })?
                }
                None => db.put_arrival(schedule, &arrival)?,
            }
        }
        let is_open = |it: &Arrival| it.since.is_some() && self.files.contains_key(&it.name);
        Ok(db.arrivals(schedule)?.into_iter().filter(is_open).collect())
    }

    fn arrival(&self, name: &str, facts: &Metadata, since: Option<Timestamp>) -> Arrival {
        let modified = facts.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        // With another stamp, it fires once it has been renamed.
        let mark = if self.is_garbled(name) { " garbled" } else { "" };
        Arrival {
            name: name.to_owned(),
            stamp: format!("{} {}{mark}", facts.len(), modified.as_nanos()),
            volume: self.volume,
            since,
        }
    }
}

pub(crate) fn is_whole(folder: &Path, arrival: &Arrival, now: Timestamp) -> bool {
    arrival.since.is_some_and(|since| now.0 - since.0 >= QUIET_MILLIS) && !is_being_written(&folder.join(&arrival.name))
}

fn is_finished(name: &str) -> bool {
    let name = name.to_lowercase();
    !name.starts_with(['.', '~'])
        && !UNFINISHED.iter().any(|end| name.ends_with(end))
        && !NOT_THE_USERS.contains(&&*name)
}

#[cfg(unix)]
fn volume(folder: &Metadata) -> i64 {
    std::os::unix::fs::MetadataExt::dev(folder).cast_signed()
}

#[cfg(not(unix))]
fn volume(_: &Metadata) -> i64 {
    0
}

/// Among the user's own processes. The link of a descriptor is writable if the descriptor is.
#[cfg(target_os = "linux")]
fn is_being_written(file: &Path) -> bool {
    let entries = |folder: std::path::PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
    entries("/proc".into()).flat_map(|process| entries(process.path().join("fd"))).any(|descriptor| {
        fs::read_link(descriptor.path()).is_ok_and(|target| target == file)
            && descriptor.metadata().is_ok_and(|link| !link.permissions().readonly())
    })
}

/// Opening a file without leave for others to write fails while one does.
#[cfg(windows)]
fn is_being_written(file: &Path) -> bool {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ: u32 = 1;
    const SHARING_VIOLATION: i32 = 32;
    let opened = fs::File::options().read(true).share_mode(SHARE_READ).open(file);
    opened.is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
}

#[cfg(not(any(target_os = "linux", windows)))]
fn is_being_written(_: &Path) -> bool {
    false
}

//! What to do about one folder, given what it holds, what we wrote there, and what it should hold.

use std::collections::HashMap;
use std::path::Path;

use playbook_pack::SKILL_FILE;
use playbook_store::{Db, Manifest, Mirrored, Stamp, Trouble, TroubleKind};

use super::disk::{Found, entry, probe};
use super::wanted::Wanted;
use crate::base::Result;
use crate::library::offered::OfferedPack;

pub(super) enum Action {
    Nothing,
    /// What the entry's `writing` lists, with this SKILL.md.
    Write {
        texts: Vec<(&'static str, String)>,
    },
    /// `purged` says that not even the folder's name is to be kept.
    Remove {
        purged: bool,
    },
}

/// The names in a mirror's folder, by their lower case. An agent takes `Tea` and `tea` for one playbook.
pub(super) type Neighbours = HashMap<String, String>;

/// Brings the record up to date with the disk, which it only reads, and says what is to be done.
pub(super) fn plan(
    db: &Db,
    folder: &Path,
    record: &mut Mirrored,
    wanted: Option<&Wanted>,
    neighbours: &Neighbours,
) -> Result<Action> {
    recover(folder, record)?;
    record.trouble = None;
    let mut is_whole = true;
    if let Some(written) = &record.written {
        if db.find_playbook(&written.playbook)?.is_none() {
            return Ok(Action::Remove { purged: true });
        }
        for (path, stamp) in &written.files {
            let (kind, message) = match probe(folder, path)? {
                found if found.is(stamp) => continue,
                Found::Nothing => {
                    is_whole = false;
                    continue;
                }
                Found::File { .. } if stamp.hash.is_empty() => {
                    (TroubleKind::Edited, "It is newer than the backup that the library was recovered from.".into())
                }
                Found::File { .. } => (TroubleKind::Edited, format!("{path} was edited outside Playbooks.")),
                Found::Other => (
                    TroubleKind::Failed,
                    format!("{path} is no longer a plain file, so it is not updated. Move it elsewhere."),
                ),
            };
            record.trouble = Some(Trouble { kind, message });
            return Ok(Action::Nothing);
        }
    }
    let Some(wanted) = wanted else {
        return Ok(if record.written.is_some() { Action::Remove { purged: false } } else { Action::Nothing });
    };
    if record.written.is_none() && (neighbours.contains_key(&record.folder) || entry(folder)?.is_some()) {
        let theirs = neighbours.get(&record.folder).unwrap_or(&record.folder);
        let message = format!(
            "\"{theirs}\" was already in this folder, so the playbook was not copied there. Rename one of them."
        );
        record.trouble = Some(Trouble { kind: TroubleKind::Clash, message });
        return Ok(Action::Nothing);
    }
    let (files, texts) = OfferedPack::of(db, &wanted.revision, &wanted.name)?.on_disk();
    let files = files.into_iter().map(|file| (file.path, Stamp { hash: file.hash, executable: file.executable }));
    let next =
        Manifest { playbook: wanted.playbook.clone(), revision: wanted.revision.clone(), files: files.collect() };
    if is_whole && record.written.as_ref() == Some(&next) {
        return Ok(Action::Nothing);
    }
    record.writing = Some(next);
    Ok(Action::Write { texts })
}

/// Works out how far an unfinished write got, and whether the folder is still ours.
pub(super) fn recover(folder: &Path, record: &mut Mirrored) -> Result<()> {
    if !entry(folder)?.is_some_and(|found| found.is_dir()) {
        (record.written, record.writing) = (None, None);
    }
    if let Some(next) = record.writing.clone() {
        let mut arrived = Vec::new();
        for (path, stamp) in &next.files {
            arrived.extend(probe(folder, path)?.is(stamp).then(|| (path.clone(), stamp.clone())));
        }
        // A new folder appears whole, so one that holds only a part of the pack is not ours.
        if record.written.is_none() && arrived.len() == next.files.len() {
            record.written = Some(next);
        } else if let Some(written) = &mut record.written {
            for (path, stamp) in written.files.clone() {
                if !next.files.contains_key(&path) && !matches!(probe(folder, &path)?, Found::File { .. }) {
                    written.files.remove(&path);
                }
                // The same bytes do not show whether a new mode has arrived, so that is written again.
                arrived.retain(|(other, new)| *other != path || new.hash != stamp.hash);
            }
            written.files.extend(arrived);
            if written.files == next.files {
                *written = next;
            }
        }
        record.writing = None;
    }
    // We had left, and the user has since made a pack of what stayed behind.
    if record.written.as_ref().is_some_and(|written| written.files.is_empty())
        && probe(folder, SKILL_FILE)? != Found::Nothing
    {
        record.written = None;
    }
    Ok(())
}

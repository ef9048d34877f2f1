//! Mirrors: folders in which the library is kept written out, for other agents to read.
//!
//! A file is ours only while it has the hash that we recorded for it. Nothing else is ever replaced or removed.

mod consent;
mod disk;
mod edits;
mod overview;
mod pass;
mod plan;
mod wanted;

use std::fs;
use std::path::{Path, PathBuf};

use playbook_store::{MirrorId, MirrorRow, Mirrored, Topic};
use playbook_tools::real_path;
use serde::{Deserialize, Serialize};

pub use self::consent::{ConsentReview, ConsentState, MirrorConsent};
use self::disk::Staging;
pub use self::edits::OutsideEdit;
pub use self::overview::{AgentFolder, Mirror, MirrorIssue, OtherAgents};
use self::pass::Look;
use crate::base::{Caller, Code, Error, Result};
use crate::folders::Folders;
use crate::library::clean_tag;

#[derive(Debug, Clone, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct MirrorChoice {
    /// Absolute, or starting with `~`. It need not exist yet.
    pub path: PathBuf,
    /// `None` for every playbook.
    pub tag: Option<String>,
    /// Write private playbooks even if the folder is in a git checkout.
    pub allow_private: bool,
}

/// What a mirror would hold.
#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct MirrorPreview {
    pub path: PathBuf,
    /// Those that are written in any case.
    pub playbooks: usize,
    /// The git checkout that the folder is in.
    pub checkout: Option<PathBuf>,
    /// Private playbooks that are written into it only if the user allows that.
    pub private: u32,
    /// Other people's playbooks that wait for consent.
    pub unconsented: u32,
}

/// What switching a mirror off has left on disk.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, specta::Type)]
pub struct Unmirrored {
    /// Folders that hold something which the user changed or added.
    pub kept: Vec<String>,
    /// Why files of ours are still there.
    pub problems: Vec<String>,
}

impl Folders {
    /// Writes nothing.
    pub fn preview_mirror(&self, caller: Caller, choice: &MirrorChoice) -> Result<MirrorPreview> {
        caller.require_user("mirror the library")?;
        let mirror = MirrorRow { allow_private: false, ..self.mirror_row(choice)? };
        let selection = self.home.read(|db| wanted::select(db, &mirror))?;
        Ok(MirrorPreview {
            playbooks: selection.wanted.len(),
            checkout: wanted::checkout_of(&mirror.path),
            private: selection.left_out,
            unconsented: selection.unconsented,
            path: mirror.path,
        })
    }

    /// Switches a mirror on, or changes the one that the folder has, and does one pass over it.
    /// Only this creates the folder: a pass that did might write where a drive is yet to be mounted.
    pub fn save_mirror(&self, caller: Caller, choice: &MirrorChoice) -> Result<Mirror> {
        caller.require_user("mirror the library")?;
        let turn = self.take_folder_turn()?;
        let mirror = self.mirror_row(choice)?;
        fs::create_dir_all(&mirror.path).map_err(Error::io("create", &mirror.path))?;
        self.home.write(Topic::Mirrors, |db| Ok(db.put_mirror(&mirror)?))?;
        drop(turn);
        self.pass_mirror(&mirror.id, Look::Everywhere)?;
        self.home.read(|db| overview::describe(db, db.mirror(&mirror.id)?))
    }

    /// Switches a mirror off, and removes the files that are still as we wrote them.
    pub fn remove_mirror(&self, caller: Caller, id: &MirrorId) -> Result<Unmirrored> {
        caller.require_user("switch a mirror off")?;
        let _turn = self.take_folder_turn()?;
        let (mirror, records) = self.home.read(|db| Ok((db.mirror(id)?, db.mirrored(id)?)))?;
        let mut left = Unmirrored::default();
        let reached = fs::read_dir(&mirror.path).map_err(Error::io("read", &mirror.path));
        match reached.and_then(|_| Staging::of(&mirror).clear()) {
            Err(error) => left.problems.push(error.message),
            Ok(()) => {
                for mut record in records {
                    match remove_ours(&mirror.path.join(&record.folder), &mut record) {
                        Ok(is_kept) => left.kept.extend(is_kept.then_some(record.folder)),
                        Err(error) => left.problems.push(error.message),
                    }
                }
            }
        }
        self.home.write(Topic::Mirrors, |db| Ok(db.remove_mirror(id)?))?;
        Ok(left)
    }

    /// The row that `choice` would store.
    fn mirror_row(&self, MirrorChoice { path: typed, tag, allow_private }: &MirrorChoice) -> Result<MirrorRow> {
        let refuse = |reason| {
            Error::new(Code::InvalidPath, format!("Playbooks cannot be copied to {}: {reason}.", typed.display()))
        };
        let path = match (typed.strip_prefix("~"), &self.user_home) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ if typed.is_absolute() => typed.clone(),
            _ => return Err(refuse("give its whole path")),
        };
        let path = real_path(&path).map_err(Error::io("find", typed))?;
        if path.exists() && !path.is_dir() {
            return Err(refuse("it is not a folder"));
        }
        if path.starts_with(self.home.real_path()?) {
            return Err(refuse("it is part of the library itself"));
        }
        path.to_str().ok_or_else(|| refuse("its path has characters that cannot be read"))?;
        let is_here = |mirror: &MirrorRow| real_path(&mirror.path).is_ok_and(|real| real == path);
        let known = self.home.read(|db| Ok(db.mirrors()?))?.into_iter().find(is_here);
        let (id, path) = known.map_or((MirrorId::generate(), path), |mirror| (mirror.id, mirror.path));
        Ok(MirrorRow {
            id,
            path,
            tag: tag.as_deref().map(clean_tag).transpose()?,
            allow_private: *allow_private,
            left_out: 0,
            problem: None,
        })
    }
}

/// Says whether the folder was ours and is still there.
fn remove_ours(folder: &Path, record: &mut Mirrored) -> Result<bool> {
    plan::recover(folder, record)?;
    let Some(written) = &record.written else { return Ok(false) };
    disk::remove(folder, &written.files)?;
    Ok(disk::entry(folder)?.is_some())
}

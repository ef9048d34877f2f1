//! One pack's folder.

use std::{
    fs::{self, DirEntry, Metadata},
    path::{Path, PathBuf},
};

use super::{
    Budget, Found,
    disk::{list, skill_among},
    found::{Container, Member, Members},
    git::{Git, Rules},
};
use crate::{
    Error, LeftOut, Privacy, Result, SKILL_FILE, conflict, limits,
    path::{is_clutter, is_skill_file},
    private::is_named_for_secrets,
};

pub(super) fn read(folder: &Path, added: &[String], budget: &mut Budget, git: &mut Git) -> Result<Found> {
    let root = &fs::canonicalize(folder).map_err(Error::io(folder))?;
    let entries = list(root)?;
    let skill = skill_among(&entries).map_or_else(|| root.join(SKILL_FILE), DirEntry::path);
    let rules = &git.rules_in(root).sparing(&skill);
    let mut walk = Walk { root, rules, git, members: Members::with_added(added), visited: 0 };
    walk.visit(entries, &Within { prefix: String::new(), rules: rules.clone(), is_ignored: false, is_linked: false })?;
    let name = folder.file_name().or(root.file_name()).unwrap_or_default();
    let found = walk.members.read(&mut OnDisk, &name.to_string_lossy(), budget)?;
    let on_disk = |path: &str| if path == SKILL_FILE { skill.clone() } else { root.join(path) };
    conflict::find(&found.pack, |path| git.is_unmerged(rules, &on_disk(path.as_str()))).map_or(Ok(found), Err)
}

struct Walk<'a> {
    root: &'a Path,
    /// Those in the root.
    rules: &'a Rules,
    git: &'a mut Git,
    members: Members<PathBuf>,
    visited: usize,
}

/// The folder that the walk is in.
struct Within {
    prefix: String,
    rules: Rules,
    /// It is entered only for what git tracks in it, or what the user has added.
    is_ignored: bool,
    is_linked: bool,
}

impl Walk<'_> {
    fn visit(&mut self, entries: Vec<DirEntry>, within: &Within) -> Result<()> {
        for entry in entries {
            self.visited += 1;
            if self.members.files.len() > limits::PACK_FILES || self.visited > limits::IMPORT_ENTRIES {
                return Err(Error::too_many_files());
            }
            let (mut handle, name) = (entry.path(), entry.file_name());
            let path = format!("{}{}", within.prefix, name.to_string_lossy());
            if name.to_str().is_none() {
                self.members.leave_out(&path, "has a name that is not UTF-8");
                continue;
            }
            let mut metadata = entry.metadata().map_err(Error::io(&handle))?;
            let is_ignored = within.is_ignored || within.rules.ignores(&handle, metadata.is_dir());
            if is_ignored && !self.git.tracks(&within.rules, &handle) {
                let path = if metadata.is_dir() { format!("{path}/") } else { path.clone() };
                if self.members.withholds(LeftOut { path, why: Privacy::IgnoredByGit }) {
                    continue;
                }
            }
            let is_link = metadata.is_symlink();
            if is_link {
                match self.follow(&handle, within.is_linked) {
                    Ok(target) => (handle, metadata) = target,
                    Err(reason) if is_skill_file(&path) => return Err(Error::InvalidPath { path, reason }),
                    Err(reason) => {
                        self.members.leave_out(&path, reason);
                        continue;
                    }
                }
            }
            if metadata.is_file() {
                let (size, executable) = (metadata.len(), is_executable(&metadata));
                self.members.files.push(Member { path, size, executable, handle });
            } else if !metadata.is_dir() {
                self.members.leave_out(&path, "is a pipe, a socket or a device");
            } else if path.split('/').count() >= limits::DEPTH {
                self.members.leave_out(&path, "is more than 32 levels deep");
            } else {
                let entries = list(&handle)?;
                if skill_among(&entries).is_none() {
                    let rules = if is_link { self.rules_down_to(&handle).0 } else { within.rules.entering(&handle) };
                    let is_linked = within.is_linked || is_link;
                    self.visit(entries, &Within { prefix: format!("{path}/"), rules, is_ignored, is_linked })?;
                }
            }
        }
        Ok(())
    }

    /// What a link leads to, if that lies in the pack and is not private.
    fn follow(&mut self, link: &Path, through_link: bool) -> Result<(PathBuf, Metadata), &'static str> {
        let target = fs::canonicalize(link).map_err(|_| "is a link that leads nowhere")?;
        let inside = target.strip_prefix(self.root).map_err(|_| "is a link that leads out of the playbook's folder")?;
        if inside.iter().any(|part| part.to_str().is_some_and(is_clutter)) {
            return Err("is a link that leads out of the playbook's folder");
        }
        if target.is_dir() && (through_link || link.starts_with(&target)) {
            return Err("is a link that could lead round in a circle");
        }
        let (rules, is_ignored) = self.rules_down_to(&target);
        if is_named_for_secrets(&inside.to_string_lossy()) || is_ignored && !self.git.tracks(&rules, &target) {
            return Err("is a link to a file that is left out");
        }
        let metadata = fs::metadata(&target).map_err(|_| "is a link that leads nowhere")?;
        Ok((target, metadata))
    }

    /// The rules at a real path in the pack, and whether they ignore it or a folder on the way.
    fn rules_down_to(&self, target: &Path) -> (Rules, bool) {
        let (mut rules, mut place, mut is_ignored) = (self.rules.clone(), self.root.to_owned(), false);
        for part in target.strip_prefix(self.root).unwrap_or(target) {
            place.push(part);
            is_ignored |= rules.ignores(&place, place.is_dir());
            rules = rules.entering(&place);
        }
        (rules, is_ignored)
    }
}

#[cfg(unix)]
pub(super) fn is_executable(metadata: &Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0
}

#[cfg(not(unix))]
pub(super) fn is_executable(_: &Metadata) -> bool {
    false
}

struct OnDisk;

impl Container for OnDisk {
    type Handle = PathBuf;

    fn bytes(&mut self, member: &Member<PathBuf>, limit: u64, budget: &mut Budget) -> Result<Vec<u8>> {
        budget.read(fs::File::open(&member.handle).map_err(Error::io(&member.handle))?, &member.path, limit)
    }
}

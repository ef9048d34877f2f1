//! Packs in a tree of folders.

use std::{
    collections::HashSet,
    fs::{self, DirEntry, Metadata},
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use super::{
    Budget, Found, Reader,
    found::{Container, Member, Members},
    loose::{self, Claim, Trust},
};
use crate::{
    Error, Result, limits,
    path::{is_clutter, is_skill_file},
};

/// Every folder at or under `root` that holds a SKILL.md, each once, in a stable order.
///
/// A folder that cannot be listed is included, so that [`read_folder`] says what is wrong with it.
pub fn pack_folders(root: &Path) -> Result<Vec<PathBuf>> {
    Ok(survey(root, &mut Budget::default())?.packs)
}

/// The pack whose SKILL.md lies in `folder`, without the packs inside it.
pub fn read_folder(folder: &Path) -> Result<Found> {
    read(folder, &mut Budget::default())
}

impl Reader<'_> {
    pub(super) fn folder(&mut self, root: &Path) -> ControlFlow<()> {
        let survey = match survey(root, &mut self.budget) {
            Ok(survey) => survey,
            Err(error) => return self.emit(root.display().to_string(), Err(error)),
        };
        let files = loose::chosen(survey.files, !survey.packs.is_empty());
        let before = self.budget.packs();
        for folder in survey.packs {
            let found = read(&folder, &mut self.budget);
            self.emit(folder.display().to_string(), found)?;
        }
        for (trust, file) in files {
            let mut bytes =
                || self.budget.read(fs::File::open(&file).map_err(Error::io(&file))?, "", limits::FILE_BYTES);
            if trust == Trust::Full || bytes().is_ok_and(|bytes| loose::is_evident(&bytes)) {
                self.path(&file)?;
            }
        }
        self.require_item(before, &root.display().to_string())
    }
}

#[derive(Default)]
struct Survey {
    packs: Vec<PathBuf>,
    files: Vec<(Claim, PathBuf)>,
}

fn survey(root: &Path, budget: &mut Budget) -> Result<Survey> {
    let real_root = fs::canonicalize(root).map_err(Error::io(root))?;
    let mut survey = Survey::default();
    // Links are followed last, and only to what the walk has not reached by itself.
    let mut links = Vec::new();
    let mut seen = HashSet::new();
    let mut pending = vec![(root.to_owned(), real_root, false)];
    while let Some((folder, real, in_pack)) = pending.pop().or_else(|| links.pop()) {
        if !seen.insert(real.clone()) {
            continue;
        }
        let entries = match list(&folder) {
            Ok(entries) => entries,
            Err(error) if folder == root => return Err(error),
            Err(_) => {
                survey.packs.push(folder);
                continue;
            }
        };
        budget.entries(entries.len())?;
        let is_pack = holds_skill(&entries);
        let in_pack = in_pack || is_pack;
        for entry in entries.iter().rev() {
            let (path, real) = (entry.path(), real.join(entry.file_name()));
            let kind = entry.file_type().map_err(Error::io(&path))?;
            if kind.is_dir() {
                pending.push((path, real, in_pack));
            } else if kind.is_symlink() && path.is_dir() {
                if !in_pack && list(&path).is_ok_and(|entries| holds_skill(&entries)) {
                    let target = fs::canonicalize(&path).map_err(Error::io(&path))?;
                    links.push((path, target, false));
                }
            } else if let Some(claim) =
                (!in_pack).then(|| loose::claim(&real.to_string_lossy(), folder == root)).flatten()
            {
                // As in a pack, a link does not bring in a file from elsewhere.
                survey.files.extend(kind.is_file().then_some((claim, path)));
            }
        }
        if is_pack {
            survey.packs.push(folder);
        }
    }
    survey.files.sort_by(|a, b| a.1.cmp(&b.1));
    Ok(survey)
}

/// A folder's entries by name, without clutter.
fn list(folder: &Path) -> Result<Vec<DirEntry>> {
    let entries = fs::read_dir(folder).map_err(Error::io(folder))?.take(limits::IMPORT_ENTRIES + 1);
    let mut entries = entries.collect::<Result<Vec<_>, _>>().map_err(Error::io(folder))?;
    entries.retain(|entry| !entry.file_name().to_str().is_some_and(is_clutter));
    entries.sort_by_cached_key(DirEntry::file_name);
    Ok(entries)
}

fn holds_skill(entries: &[DirEntry]) -> bool {
    let is_skill = |entry: &DirEntry| entry.file_name().to_str().is_some_and(is_skill_file);
    entries.iter().any(|entry| is_skill(entry) && entry.file_type().is_ok_and(|kind| !kind.is_dir()))
}

fn read(folder: &Path, budget: &mut Budget) -> Result<Found> {
    let mut walk = Walk { root: folder, members: Members::default(), visited: 0 };
    walk.visit(list(folder)?, "", false)?;
    let name = match folder.file_name() {
        Some(name) => name.to_owned(),
        None => fs::canonicalize(folder).map_err(Error::io(folder))?.file_name().unwrap_or_default().to_owned(),
    };
    walk.members.read(&mut Disk, &name.to_string_lossy(), budget)
}

struct Walk<'a> {
    root: &'a Path,
    members: Members<PathBuf>,
    visited: usize,
}

impl Walk<'_> {
    fn visit(&mut self, entries: Vec<DirEntry>, prefix: &str, through_link: bool) -> Result<()> {
        for entry in entries {
            self.visited += 1;
            if self.members.files.len() > limits::PACK_FILES || self.visited > limits::IMPORT_ENTRIES {
                return Err(Error::too_many_files());
            }
            let (handle, name) = (entry.path(), entry.file_name());
            let path = format!("{prefix}{}", name.to_string_lossy());
            if name.to_str().is_none() {
                self.members.leave_out(&path, "has a name that is not UTF-8");
                continue;
            }
            let mut metadata = entry.metadata().map_err(Error::io(&handle))?;
            let is_link = metadata.is_symlink();
            if is_link {
                match self.follow(&handle, through_link) {
                    Ok(target) => metadata = target,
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
                if !holds_skill(&entries) {
                    self.visit(entries, &format!("{path}/"), through_link || is_link)?;
                }
            }
        }
        Ok(())
    }

    /// What a link leads to, if that lies in the pack.
    fn follow(&self, link: &Path, through_link: bool) -> Result<Metadata, &'static str> {
        let real = |path| fs::canonicalize(path).map_err(|_| "is a link that leads nowhere");
        let (target, root) = (real(link)?, real(self.root)?);
        let inside = target.strip_prefix(&root).map_err(|_| "is a link that leads out of its pack")?;
        if inside.iter().any(|part| part.to_str().is_some_and(is_clutter)) {
            return Err("is a link that leads out of its pack");
        }
        if target.is_dir() && (through_link || real(link.parent().unwrap_or(link))?.starts_with(&target)) {
            return Err("is a link that could lead round in a circle");
        }
        fs::metadata(&target).map_err(|_| "is a link that leads nowhere")
    }
}

#[cfg(unix)]
fn is_executable(metadata: &Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &Metadata) -> bool {
    false
}

struct Disk;

impl Container for Disk {
    type Handle = PathBuf;

    fn bytes(&mut self, member: &Member<PathBuf>, limit: u64, budget: &mut Budget) -> Result<Vec<u8>> {
        budget.read(fs::File::open(&member.handle).map_err(Error::io(&member.handle))?, &member.path, limit)
    }
}

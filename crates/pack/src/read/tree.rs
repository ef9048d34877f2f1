//! Finds the packs in a tree of folders.

use std::{
    collections::{HashSet, VecDeque},
    fs::{self, DirEntry},
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use super::{
    Budget, Reader,
    git::Git,
    loose::{self, Claim, Trust},
};
use crate::{
    Error, Result, limits,
    path::{is_clutter, is_skill_file},
};

impl Reader<'_> {
    pub(super) fn folder(&mut self, root: &Path) -> ControlFlow<()> {
        let survey = match survey(root, &mut self.budget, &mut self.git) {
            Ok(survey) => survey,
            Err(error) => return self.emit(root.display().to_string(), Err(error)),
        };
        let files = loose::chosen(survey.files, !survey.packs.is_empty());
        let before = self.budget.packs();
        for folder in survey.packs {
            let found = super::folder::read(&folder, &[], &mut self.budget, &mut self.git);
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
pub(super) struct Survey {
    pub packs: Vec<PathBuf>,
    files: Vec<(Claim, PathBuf)>,
}

struct Place {
    folder: PathBuf,
    real: PathBuf,
    in_pack: bool,
    is_ignored: bool,
}

/// Folders that git ignores are searched last, the shallowest first, and only up to a limit of their own:
/// they may hold skills, but a build's output must not sink the rest.
pub(super) fn survey(root: &Path, budget: &mut Budget, git: &mut Git) -> Result<Survey> {
    let real = fs::canonicalize(root).map_err(Error::io(root))?;
    let (mut survey, mut seen, mut spare) = (Survey::default(), HashSet::new(), Budget::default());
    let mut pending = vec![Place { folder: root.to_owned(), real, in_pack: false, is_ignored: false }];
    // Links are followed only to what the walk has not reached by itself.
    let (mut links, mut ignored) = (Vec::new(), VecDeque::new());
    while let Some(place) = pending.pop().or_else(|| links.pop()).or_else(|| ignored.pop_front()) {
        let Place { folder, real, in_pack, is_ignored } = place;
        if !seen.insert(real.clone()) {
            continue;
        }
        let entries = match list(&folder) {
            Ok(entries) => entries,
            Err(error) if folder == root => return Err(error),
            Err(_) => {
                survey.packs.extend((!is_ignored).then_some(folder));
                continue;
            }
        };
        if !is_ignored {
            budget.entries(entries.len())?;
        } else if spare.entries(entries.len()).is_err() {
            break;
        }
        let is_pack = skill_among(&entries).is_some();
        let (in_pack, mut ignored_here) = (in_pack || is_pack, Vec::new());
        for entry in entries.iter().rev() {
            let (path, inner) = (entry.path(), real.join(entry.file_name()));
            let kind = entry.file_type().map_err(Error::io(&path))?;
            if kind.is_dir() {
                let is_ignored = is_ignored || git.rules_in(&real).ignores(&inner, true);
                let queue = if is_ignored { &mut ignored_here } else { &mut pending };
                queue.push(Place { folder: path, real: inner, in_pack, is_ignored });
            } else if kind.is_symlink() && path.is_dir() {
                if !in_pack && list(&path).is_ok_and(|entries| skill_among(&entries).is_some()) {
                    let real = fs::canonicalize(&path).map_err(Error::io(&path))?;
                    links.push(Place { folder: path, real, in_pack, is_ignored });
                }
            } else if let Some(claim) =
                (!in_pack).then(|| loose::claim(&inner.to_string_lossy(), folder == root)).flatten()
            {
                // As in a pack, a link does not bring in a file from elsewhere.
                survey.files.extend(kind.is_file().then_some((claim, path)));
            }
        }
        ignored.extend(ignored_here.into_iter().rev());
        if is_pack {
            survey.packs.push(folder);
        }
    }
    survey.files.sort_by(|a, b| a.1.cmp(&b.1));
    Ok(survey)
}

/// A folder's entries by name, without clutter.
pub(super) fn list(folder: &Path) -> Result<Vec<DirEntry>> {
    let entries = fs::read_dir(folder).map_err(Error::io(folder))?.take(limits::IMPORT_ENTRIES + 1);
    let mut entries = entries.collect::<Result<Vec<_>, _>>().map_err(Error::io(folder))?;
    entries.retain(|entry| !entry.file_name().to_str().is_some_and(is_clutter));
    entries.sort_by_cached_key(DirEntry::file_name);
    Ok(entries)
}

pub(super) fn skill_among(entries: &[DirEntry]) -> Option<&DirEntry> {
    let is_skill = |entry: &DirEntry| entry.file_name().to_str().is_some_and(is_skill_file);
    entries.iter().find(|entry| is_skill(entry) && entry.file_type().is_ok_and(|kind| !kind.is_dir()))
}

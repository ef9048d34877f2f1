//! A folder on disk, as a tree of packs and files.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    fs::{self, DirEntry},
    path::{Path, PathBuf},
};

use super::{
    Budget, Found,
    folder::is_executable,
    git::Git,
    tree::{Contents, Tree},
};
use crate::{
    Error, File, Result, limits,
    outside::within,
    path::{is_clutter, is_skill_file},
};

pub(super) struct Disk<'a> {
    /// As the user wrote it.
    root: &'a Path,
    real: PathBuf,
    git: &'a mut Git,
    /// Where the paths that are not Unicode lead.
    odd: HashMap<String, PathBuf>,
}

struct Place {
    folder: PathBuf,
    path: String,
    real: PathBuf,
    in_pack: bool,
    is_ignored: bool,
}

impl<'a> Disk<'a> {
    pub fn new(root: &'a Path, git: &'a mut Git) -> Result<Self> {
        Ok(Self { root, real: fs::canonicalize(root).map_err(Error::io(root))?, git, odd: HashMap::new() })
    }

    pub fn place(&self, path: &str) -> PathBuf {
        let joined = || path.split_terminator('/').fold(self.root.to_owned(), |place, part| place.join(part));
        self.odd.get(path).cloned().unwrap_or_else(joined)
    }

    /// Folders that git ignores are searched last, the shallowest first, and only up to a limit of their own:
    /// they may hold skills, but a build's output must not sink the rest.
    pub fn survey(&mut self, budget: &mut Budget) -> Result<Contents> {
        let mut contents = Contents { above: with_slashes(&self.real), ..Contents::default() };
        let (mut seen, mut spare) = (HashSet::new(), Budget::default());
        let (folder, real) = (self.root.to_owned(), self.real.clone());
        let mut pending = vec![Place { folder, path: String::new(), real, in_pack: false, is_ignored: false }];
        // Links are followed only to what the walk has not reached by itself.
        let (mut links, mut ignored) = (Vec::new(), VecDeque::new());
        while let Some(place) = pending.pop().or_else(|| links.pop()).or_else(|| ignored.pop_front()) {
            let Place { folder, path: here, real, in_pack, is_ignored } = place;
            if !seen.insert(real.clone()) {
                continue;
            }
            let entries = match list(&folder) {
                Ok(entries) => entries,
                Err(error) if here.is_empty() => return Err(error),
                Err(_) => {
                    contents.packs.extend((!is_ignored).then_some(here));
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
                let (folder, inner) = (entry.path(), real.join(entry.file_name()));
                let path = within(&here, &entry.file_name().to_string_lossy());
                if folder.to_str().is_none() {
                    self.odd.insert(path.clone(), folder.clone());
                }
                let kind = entry.file_type().map_err(Error::io(&folder))?;
                if kind.is_dir() {
                    let is_ignored = is_ignored || self.git.rules_in(&real).ignores(&inner, true);
                    let queue = if is_ignored { &mut ignored_here } else { &mut pending };
                    queue.push(Place { folder, path, real: inner, in_pack, is_ignored });
                } else if kind.is_symlink() && folder.is_dir() {
                    if !in_pack && list(&folder).is_ok_and(|entries| skill_among(&entries).is_some()) {
                        let real = fs::canonicalize(&folder).map_err(Error::io(&folder))?;
                        links.push(Place { folder, path, real, in_pack, is_ignored });
                    }
                } else if !in_pack && kind.is_file() && (!is_ignored || may_be_ignored_by_hand(&path)) {
                    // As in a pack, a link does not bring in a file from elsewhere.
                    contents.files.push(path);
                }
            }
            ignored.extend(ignored_here.into_iter().rev());
            contents.packs.extend(is_pack.then_some(here));
        }
        contents.files.sort();
        Ok(contents)
    }

    /// The real place of a path, unless a link leads out of the tree, or into a program's own folder.
    fn real_place(&self, path: &str) -> Option<PathBuf> {
        let real = fs::canonicalize(self.place(path)).ok()?;
        let is_inside = !real.strip_prefix(&self.real).ok()?.iter().any(|part| part.to_str().is_none_or(is_clutter));
        is_inside.then_some(real)
    }

    /// By its own name, or by that of a folder on the way from the root.
    fn is_private(&mut self, real: &Path) -> bool {
        let mut places = real.ancestors().take_while(|place| *place != self.real);
        let ignoring = places.find_map(|place| {
            let rules = self.git.rules_in(place.parent()?);
            rules.ignores(place, place != real).then_some(rules)
        });
        ignoring.is_some_and(|rules| !self.git.tracks(&rules, real))
    }
}

/// People keep their own commands and notes out of git. The rest of what it ignores is a build's output.
fn may_be_ignored_by_hand(path: &str) -> bool {
    [".md", ".mdc", ".toml", ".skill"].iter().any(|ending| path.ends_with(ending))
}

pub(super) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

impl Tree for Disk<'_> {
    fn source(&self, path: &str) -> String {
        self.place(path).display().to_string()
    }

    fn pack(&mut self, folder: &str, budget: &mut Budget) -> Result<Found> {
        super::folder::read(&self.place(folder), &[], budget, self.git)
    }

    fn bytes(&mut self, path: &str, budget: &mut Budget) -> Result<Vec<u8>> {
        let place = self.place(path);
        budget.read(fs::File::open(&place).map_err(Error::io(&place))?, "The file", limits::FILE_BYTES)
    }

    fn referred(&mut self, path: &str, budget: &mut Budget) -> Option<File> {
        let real = self.real_place(path)?;
        let metadata = fs::metadata(&real).ok().filter(|it| it.is_file() && it.len() <= limits::FILE_BYTES)?;
        let name = with_slashes(real.strip_prefix(&self.real).ok()?);
        if crate::private::is_named_for_secrets(&name) || self.is_private(&real) {
            return None;
        }
        Some(File::new(self.bytes(path, budget).ok()?, is_executable(&metadata)))
    }

    fn has(&self, path: &str) -> bool {
        self.place(path).is_file()
    }

    fn files_under(&self, folder: &str, most: usize) -> Vec<String> {
        let (mut files, mut pending) = (Vec::new(), Vec::from_iter(self.real_place(folder).map(|_| folder.to_owned())));
        while let Some(folder) = pending.pop().filter(|_| files.len() < most) {
            for entry in list(&self.place(&folder)).unwrap_or_default() {
                let list = if entry.file_type().is_ok_and(|kind| kind.is_dir()) { &mut pending } else { &mut files };
                list.push(within(&folder, &entry.file_name().to_string_lossy()));
            }
        }
        files
    }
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

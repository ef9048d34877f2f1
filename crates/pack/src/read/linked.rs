//! Reads the playbooks of a folder one by one, for keeping it and the library in step.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::copies::{Age, age};
use super::disk::{Disk, with_slashes};
use super::referred::Gathering;
use super::sort::{Kind, Loose, sort};
use super::tree::{Tree, is_contents};
use super::{Budget, Found, Git, loose};
use crate::outside::parent_of;
use crate::{Error, Result};

/// A larger note is not opened to see whether it is empty.
const SMALL_BYTES: u64 = 512;

/// A pack's folder, or a Markdown file that is a playbook by itself.
#[derive(Debug, PartialEq, Eq)]
pub struct Linkable {
    pub path: PathBuf,
    /// It lies in a backup or a trash folder.
    pub is_old: bool,
}

/// It remembers what git ignores and what the folders hold, so it serves one pass.
#[derive(Default)]
pub struct FolderReader {
    git: Git,
    /// By root.
    surveys: HashMap<PathBuf, Survey>,
}

#[derive(Default)]
struct Survey {
    files: Vec<String>,
    notes: HashMap<String, Loose>,
}

impl FolderReader {
    /// Each playbook at or under `root` once, in a stable order, with those that may be copies last. Notes
    /// that are `followed` already stay among them.
    ///
    /// A folder that cannot be listed is included, so that reading it says what is wrong with it.
    pub fn playbooks(&mut self, root: &Path, followed: &HashSet<PathBuf>) -> Result<Vec<Linkable>> {
        let mut disk = Disk::new(root, &mut self.git)?;
        let contents = disk.survey(&mut Budget::default())?;
        let [files, packs] =
            [&contents.files, &contents.packs].map(|all| Vec::from_iter(all.iter().map(String::as_str)));
        let mut notes = sort(&files, &packs, &contents.above, |path| followed.contains(&disk.place(path))).loose;
        notes.retain(|file| is_linkable(file) && has_text(&mut disk, file));
        let mut paths: Vec<&str> = packs.into_iter().chain(notes.iter().map(|file| file.path.as_str())).collect();
        paths.sort_by_cached_key(|path| age(path));
        let all = paths.iter().map(|path| Linkable { path: disk.place(path), is_old: age(path) == Age::Old }).collect();
        let notes = notes.into_iter().map(|file| (file.path.clone(), file)).collect();
        self.surveys.insert(root.to_owned(), Survey { files: contents.files, notes });
        Ok(all)
    }

    /// The pack whose SKILL.md lies in `folder`, without the packs inside it. The files at the paths `added` are
    /// read even if they would be left out as private.
    pub fn read(&mut self, folder: &Path, added: &[String]) -> Result<Found> {
        super::folder::read(folder, added, &mut Budget::default(), &mut self.git)
    }

    /// One of the [`FolderReader::playbooks`] of `root`, with the files under `root` that it refers to.
    pub fn read_under(&mut self, root: &Path, place: &Path, added: &[String]) -> Result<Found> {
        let (path, budget) = (place.strip_prefix(root).map(with_slashes), &mut Budget::default());
        let Ok(path) = path else { return self.read(place, added) };
        if !place.is_file() {
            let found = self.read(place, added)?;
            return Ok(Gathering::new(&mut Disk::new(root, &mut self.git)?, &[]).for_pack(found, &path, budget));
        }
        if !self.surveys.contains_key(root) {
            self.playbooks(root, &HashSet::from([place.to_owned()]))?;
        }
        let (survey, mut disk) = (&self.surveys[root], Disk::new(root, &mut self.git)?);
        let file = survey.notes.get(&path).cloned().unwrap_or_else(|| Loose::alone(&with_slashes(place)));
        let loose::Read::One(found) = loose::read(&file, disk.bytes(&path, budget)?)? else {
            return Err(Error::WrongKind("a list of playbooks"));
        };
        // Only a note that has a picture is worth an index of them all.
        let files = if found.pack.skill().body.contains("![") { &survey.files[..] } else { &[] };
        Ok(Gathering::new(&mut disk, files).for_file(*found, parent_of(&path), false, budget))
    }
}

fn is_linkable(file: &Loose) -> bool {
    let is_text = matches!(file.kind, Kind::Command | Kind::Rule | Kind::Pattern | Kind::Note);
    is_text && !file.only_if_evident
}

fn has_text(disk: &mut Disk, file: &Loose) -> bool {
    if !file.is_index() && disk.place(&file.path).metadata().is_ok_and(|metadata| metadata.len() > SMALL_BYTES) {
        return true;
    }
    match disk.bytes(&file.path, &mut Budget::default()).and_then(|bytes| loose::read(file, bytes)) {
        Ok(loose::Read::One(found)) => !is_contents(file, &found),
        other => !matches!(other, Err(Error::Empty)),
    }
}

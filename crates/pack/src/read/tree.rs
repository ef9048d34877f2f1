//! Reads all that a folder or a zip holds, the same way for both.

use std::collections::HashSet;
use std::io::Cursor;
use std::ops::ControlFlow;

use super::copies::{Age, age, is_copy_of};
use super::passed::Why;
use super::referred::Gathering;
use super::sort::{Kind, Loose, sort};
use super::{Budget, Found, Reader, loose};
use crate::outside::{below, parent_of};
use crate::{Error, File, Name, Result, describe};

/// Files and folders by their paths from a root, with `/`. The root itself is "".
pub(super) trait Tree {
    /// Where a path came from, for people.
    fn source(&self, path: &str) -> String;

    /// The pack in one of the folders that hold a SKILL.md.
    fn pack(&mut self, folder: &str, budget: &mut Budget) -> Result<Found>;

    /// A file that is to be a playbook.
    fn bytes(&mut self, path: &str, budget: &mut Budget) -> Result<Vec<u8>>;

    /// A file that a playbook refers to. `None` if there is none in the tree, or git keeps it private.
    fn referred(&mut self, path: &str, budget: &mut Budget) -> Option<File>;

    fn has(&self, path: &str) -> bool;

    /// The files in a folder, at any depth, but no more than `most`.
    fn files_under(&self, folder: &str, most: usize) -> Vec<String>;

    /// What to tell of a file's name.
    fn warning(&self, _path: &str) -> Option<String> {
        None
    }
}

/// What a tree holds.
#[derive(Default)]
pub(super) struct Contents {
    /// The folders with a SKILL.md.
    pub packs: Vec<String>,
    /// The files outside those.
    pub files: Vec<String>,
    /// The path of the root, which may say what they are.
    pub above: String,
}

enum Entry {
    Pack(String),
    Loose(Loose),
}

impl Entry {
    fn path(&self) -> &str {
        match self {
            Self::Pack(path) | Self::Loose(Loose { path, .. }) => path,
        }
    }
}

/// The state of reading one tree.
struct Walk<'a, T> {
    gathering: Gathering<'a, T>,
    names: HashSet<Name>,
    passed: Vec<(Why, String)>,
    depth: usize,
}

impl Reader<'_> {
    /// Reads what lies in the folder `part`. What that refers to may lie anywhere in the tree.
    pub(super) fn tree(&mut self, tree: &mut impl Tree, all: &Contents, part: &str, depth: usize) -> ControlFlow<()> {
        let (before, source) = (self.budget.packs(), tree.source(part));
        let (files, packs) = (inside(part, &all.files), inside(part, &all.packs));
        let whole = |path: &str| [part, path].join("/").trim_matches('/').to_owned();
        let above = [&all.above, part].join("/");
        let mut sorted = sort(&files, &packs, above.trim_end_matches('/'), |path| self.followed.contains(&whole(path)));
        sorted.loose.iter_mut().for_each(|file| file.path = whole(&file.path));
        let passed = sorted.passed.into_iter().map(|(why, path)| (why, whole(&path))).collect();

        let packs = packs.into_iter().map(|folder| Entry::Pack(whole(folder)));
        let with_age = |entry: Entry| (age(below(part, entry.path()).unwrap_or_default()), entry);
        let mut entries: Vec<_> = packs.chain(sorted.loose.into_iter().map(Entry::Loose)).map(with_age).collect();
        entries.sort_by_key(|(age, _)| *age);
        let mut walk = Walk { gathering: Gathering::new(tree, &all.files), names: HashSet::new(), passed, depth };
        let flow = entries.into_iter().try_for_each(|(age, entry)| match age {
            Age::Old => {
                walk.passed.push((Why::OldCopy, entry.path().to_owned()));
                ControlFlow::Continue(())
            }
            _ => self.entry(&mut walk, &entry, (age == Age::Doubtful).then_some(part)),
        });
        for (why, path) in walk.passed.iter().filter(|(_, path)| !walk.gathering.has_taken(path)) {
            self.passed.add(*why, || walk.gathering.tree.source(path));
        }
        flow?;
        // A folder or a zip that gave no item is one itself.
        if self.budget.packs() > before {
            ControlFlow::Continue(())
        } else {
            self.emit(source, Err(Error::NothingFound))
        }
    }

    /// `doubtful_in` is the folder that is being read, if the entry may be an old copy.
    fn entry(&mut self, walk: &mut Walk<impl Tree>, entry: &Entry, doubtful_in: Option<&str>) -> ControlFlow<()> {
        let (path, source) = (entry.path(), walk.gathering.tree.source(entry.path()));
        let mut pass_over = |why| {
            walk.passed.push((why, path.to_owned()));
            ControlFlow::Continue(())
        };
        let found = match entry {
            Entry::Pack(folder) => {
                let found = walk.gathering.tree.pack(folder, &mut self.budget);
                found.map(|found| walk.gathering.for_pack(found, folder, &mut self.budget))
            }
            Entry::Loose(file) if matches!(file.kind, Kind::Document | Kind::Zip) && walk.gathering.has_taken(path) => {
                return ControlFlow::Continue(());
            }
            Entry::Loose(file) => match walk.gathering.tree.bytes(path, &mut self.budget) {
                read if file.only_if_evident && !read.as_ref().is_ok_and(|bytes| loose::is_evident(bytes)) => {
                    return pass_over(if file.kind == Kind::Data { Why::Other } else { Why::Documentation });
                }
                Ok(bytes) if loose::is_archive(&bytes) => {
                    return self.archive(&source, path, Cursor::new(bytes), walk.depth + 1);
                }
                read => match read.and_then(|bytes| loose::read(file, bytes)) {
                    Ok(loose::Read::Json(text)) => return self.json(&source, &text),
                    Ok(loose::Read::One(found)) if !is_contents(file, &found) => {
                        let mut found = walk.gathering.for_file(*found, parent_of(path), false, &mut self.budget);
                        found.warnings.extend(walk.gathering.tree.warning(path));
                        Ok(found)
                    }
                    Ok(loose::Read::One(_)) => return pass_over(Why::Contents),
                    Err(Error::Empty) if file.kind == Kind::Note => return pass_over(Why::Contents),
                    Err(error) => Err(error),
                },
            },
        };
        if let Ok(Found { name, .. }) = &found
            && !walk.names.insert(name.clone())
            && doubtful_in.is_some_and(|part| is_copy_of(below(part, path).unwrap_or(path), name))
        {
            return pass_over(Why::OldCopy);
        }
        self.emit(source, found)
    }
}

fn inside<'a>(folder: &str, paths: &'a [String]) -> Vec<&'a str> {
    paths.iter().filter_map(|path| below(folder, path)).collect()
}

/// Whether this note has nothing to follow in it.
pub(super) fn is_contents(file: &Loose, found: &Found) -> bool {
    let body = &found.pack.skill().body;
    file.kind == Kind::Note
        && found.pack.skill().name.is_none()
        && (body.trim().is_empty() || (file.is_index() || body.contains("](")) && describe::is_only_links(body))
}

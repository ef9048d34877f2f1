//! Files that lay outside a pack and that it refers to, such as `../_shared/rules.md` or its plugin's scripts.
//!
//! They are files of the pack like any other, under `.outside/files`, so that they count wherever its files do.
//! `.outside/place` says where the pack itself lay among them.

use std::path::{Path, PathBuf};

use crate::path::is_skill_file;
use crate::{File, Pack, PackPath};

pub const PLACE_FILE: &str = ".outside/place";
const FOLDER: &str = ".outside/";
const FILES: &str = ".outside/files/";
/// Ends the name of another playbook's SKILL.md, which would otherwise start a playbook inside this one.
const DISARMED: char = '_';

pub fn is_outside(path: &str) -> bool {
    path.starts_with(FOLDER)
}

/// How a pack and its outside files lie under the folder that holds them all, their root.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// From the root to the pack. It is empty if they are one.
    place: String,
}

impl Layout {
    /// `place` is the pack's [`PLACE_FILE`].
    pub fn new(place: Option<&File>) -> Self {
        let place = place.and_then(File::text).and_then(|text| PackPath::parse(text.trim()).ok());
        Self { place: place.map(|place| place.to_string()).unwrap_or_default() }
    }

    pub fn of(pack: &Pack) -> Self {
        Self::new(PackPath::parse(PLACE_FILE).ok().and_then(|path| pack.file(&path)))
    }

    /// The pack's own folder.
    pub fn folder(&self, root: &Path) -> PathBuf {
        self.place.split_terminator('/').fold(root.to_owned(), |path, part| path.join(part))
    }

    /// Where a file of the pack lies, from the root.
    pub fn at_root(&self, path: &str) -> String {
        self.original(path).map_or_else(|| within(&self.place, path), str::to_owned)
    }

    /// How the instructions refer to a file of the pack.
    pub fn as_referred(&self, path: &str) -> String {
        let Some(original) = self.original(path) else { return path.to_owned() };
        let common = self.place.split('/').zip(original.split('/')).take_while(|(a, b)| a == b).count();
        let ups = self.place.split('/').skip(common).map(|_| "..");
        ups.chain(original.split('/').skip(common)).collect::<Vec<_>>().join("/")
    }

    /// The pack's path for what its instructions call `reference`, or `None` if that lies above the root.
    pub fn stored(&self, reference: &str) -> Option<String> {
        Some(self.stored_from_root(&joined(&self.place, reference)?))
    }

    /// The same for a path from the root.
    pub fn stored_at_root(&self, reference: &str) -> Option<String> {
        Some(self.stored_from_root(&joined("", reference)?))
    }

    pub(crate) fn stored_from_root(&self, path: &str) -> String {
        match below(&self.place, path) {
            Some(own) => own.to_owned(),
            None if is_skill_file(name_of(path)) => format!("{FILES}{path}{DISARMED}"),
            None => format!("{FILES}{path}"),
        }
    }

    pub(crate) fn at(place: &str) -> Self {
        Self { place: place.to_owned() }
    }

    /// An outside file's path from the root. One that would land on the pack itself is not taken for one.
    fn original<'a>(&self, path: &'a str) -> Option<&'a str> {
        let path = path.strip_prefix(FILES)?;
        let path = path.strip_suffix(DISARMED).filter(|path| is_skill_file(name_of(path))).unwrap_or(path);
        let (folded, place) = (path.to_lowercase(), self.place.to_lowercase());
        (below(&place, &folded).is_none() && below(&folded, &place).is_none()).then_some(path)
    }
}

/// `relative` as seen from `folder`, or `None` if that leaves the tree. Both have `/`, and the root is "".
pub(crate) fn joined(folder: &str, relative: &str) -> Option<String> {
    let mut parts: Vec<&str> = folder.split('/').filter(|part| !part.is_empty()).collect();
    for part in relative.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." {
            parts.pop()?;
        } else {
            parts.push(part);
        }
    }
    (!relative.starts_with('/')).then(|| parts.join("/"))
}

/// The rest of `path`, if it is `folder` or lies in it.
pub(crate) fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

pub(crate) fn within(folder: &str, path: &str) -> String {
    if folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") }
}

pub(crate) fn parent_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub(crate) fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folders above a path, nearest first, ending with the root.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at]).chain([""])
}

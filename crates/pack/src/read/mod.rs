//! Finds packs in whatever people have: folders, zips, Markdown files and JSON.
//!
//! Packs are handed over one at a time, so an import of any size needs the memory of its largest pack.

mod archive;
mod budget;
mod folder;
mod found;
mod git;
mod json;
mod loose;
mod tree;

use std::{
    fs,
    io::{BufReader, Read, Seek},
    ops::ControlFlow,
    path::Path,
};

use budget::Budget;
pub use folder::FolderReader;
pub use found::Found;
use git::Git;

use crate::{Error, PackPath, Result, limits, path::is_skill_file, read_text, text::refuse_known_kinds};

/// One thing that looked like a playbook.
#[derive(Debug)]
pub struct Item {
    /// Where it came from, for people.
    pub source: String,
    pub found: Result<Found>,
}

/// Reads the sources of one import against one set of limits.
///
/// A source or a pack that cannot be read becomes a failed [`Item`]. Each method breaks when the
/// sink does, or once the import as a whole is over a limit.
pub struct Reader<'a> {
    sink: &'a mut dyn FnMut(Item) -> ControlFlow<()>,
    budget: Budget,
    git: Git,
}

impl<'a> Reader<'a> {
    pub fn new(sink: &'a mut dyn FnMut(Item) -> ControlFlow<()>) -> Self {
        Self { sink, budget: Budget::default(), git: Git::default() }
    }

    /// A folder, or a file of any kind.
    pub fn path(&mut self, path: &Path) -> ControlFlow<()> {
        let source = path.display().to_string();
        match fs::metadata(path).map_err(Error::io(path)) {
            Ok(metadata) if metadata.is_dir() => self.folder(path),
            // Opening a pipe or a device could wait for ever.
            Ok(metadata) if !metadata.is_file() => self.emit(source, Err(Error::WrongKind("a pipe or a device"))),
            Ok(_) => match fs::File::open(path) {
                Ok(file) => self.contents(source, path, file),
                Err(error) => self.emit(source, Err(Error::io(path)(error))),
            },
            Err(error) => self.emit(source, Err(error)),
        }
    }

    /// A file's contents, known by what they are and not by the ending of `path`, which only lends a name.
    pub fn contents(&mut self, source: String, path: &Path, mut file: impl Read + Seek) -> ControlFlow<()> {
        let mut start = Vec::new();
        if let Err(error) = file.by_ref().take(8).read_to_end(&mut start).and_then(|_| file.rewind()) {
            return self.emit(source, Err(Error::io(path)(error)));
        }
        if archive::is_zip(&start) {
            return self.archive(&source, path, BufReader::new(file));
        }
        match refuse_known_kinds(&start).and_then(|()| self.budget.read(file, "The file", limits::FILE_BYTES)) {
            Ok(bytes) => self.document(source, path, bytes, None),
            Err(error) => self.emit(source, Err(error)),
        }
    }

    /// JSON or Markdown. `warning` is about its name.
    fn document(&mut self, source: String, path: &Path, bytes: Vec<u8>, warning: Option<String>) -> ControlFlow<()> {
        let mut decoded = match read_text(bytes) {
            Ok(decoded) => loose::Document::unwrapped(decoded),
            Err(error) => return self.emit(source, Err(error)),
        };
        decoded.warnings.extend(warning);
        if json::is_json(&decoded.text, path) {
            return self.json(&source, &decoded);
        }
        let found = loose::markdown(path, decoded).map(|mut found| {
            if path.file_name().and_then(|name| name.to_str()).is_some_and(is_skill_file) && has_companions(path) {
                found.warnings.push("Only SKILL.md was taken. To get the files beside it, import its folder.".into());
            }
            found
        });
        self.emit(source, found)
    }

    /// A folder or a zip that gave no item is one itself, so that nothing is passed over in silence.
    fn require_item(&mut self, packs_before: usize, source: &str) -> ControlFlow<()> {
        if self.budget.packs() > packs_before {
            return ControlFlow::Continue(());
        }
        self.emit(source.to_owned(), Err(Error::NoSkill))
    }

    fn emit(&mut self, source: String, found: Result<Found>) -> ControlFlow<()> {
        let found = self.budget.pack().and(found);
        (self.sink)(Item { source, found })?;
        if self.budget.is_spent() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Whether a SKILL.md has the usual folders of a pack beside it.
fn has_companions(skill: &Path) -> bool {
    skill.is_file() && ["scripts", "references", "assets"].iter().any(|folder| skill.with_file_name(folder).is_dir())
}

fn limit_for(path: &PackPath) -> u64 {
    // UTF-16 takes up to twice the bytes that are kept.
    if path.is_skill() { 2 * limits::SKILL_BYTES + 2 } else { limits::FILE_BYTES }
}

//! Finds playbooks in whatever people have: folders, zips, notes, documents, and other tools' commands.
//!
//! Packs are handed over one at a time, so an import of any size needs the memory of its largest pack.

mod archive;
mod budget;
mod commands;
mod copies;
mod disk;
mod folder;
mod found;
mod git;
mod json;
mod linked;
mod loose;
mod names;
mod passed;
mod positional;
mod referred;
mod sort;
mod tree;

use std::{
    collections::HashSet,
    fs,
    io::{BufReader, Read, Seek},
    ops::ControlFlow,
    path::Path,
};

use budget::Budget;
use disk::{Disk, with_slashes};
pub use found::Found;
use git::Git;
pub use linked::{FolderReader, Linkable};
pub use passed::PassedOver;
use referred::Gathering;
use sort::Loose;

use crate::{Error, PackPath, Result, limits, path::is_skill_file, text::refuse_known_kinds};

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
    passed: passed::Account,
    followed: HashSet<String>,
}

impl<'a> Reader<'a> {
    pub fn new(sink: &'a mut dyn FnMut(Item) -> ControlFlow<()>) -> Self {
        Self { sink, budget: Budget::default(), passed: passed::Account::default(), followed: HashSet::new() }
    }

    /// Has it read the files at these paths of a folder, whatever has come to lie beside them.
    #[must_use]
    pub fn following(self, followed: HashSet<String>) -> Self {
        Self { followed, ..self }
    }

    /// The files of folders and zips that became no item, and no part of one.
    pub fn passed_over(self) -> Vec<PassedOver> {
        self.passed.into_groups()
    }

    /// A folder, or a file of any kind.
    pub fn path(&mut self, path: &Path) -> ControlFlow<()> {
        let source = path.display().to_string();
        match fs::metadata(path).map_err(Error::io(path)) {
            Ok(metadata) if metadata.is_dir() => self.folder(path, ""),
            // Opening a pipe or a device could wait for ever.
            Ok(metadata) if !metadata.is_file() => self.emit(source, Err(Error::WrongKind("a pipe or a device"))),
            Ok(_) => match fs::File::open(path) {
                Ok(file) => self.file(source, &std::path::absolute(path).unwrap_or(path.to_owned()), file, true),
                Err(error) => self.emit(source, Err(Error::io(path)(error))),
            },
            Err(error) => self.emit(source, Err(error)),
        }
    }

    /// What lies in the folder `part` of `root`, with the files anywhere in `root` that it refers to.
    pub fn folder(&mut self, root: &Path, part: &str) -> ControlFlow<()> {
        let mut git = Git::default();
        match Disk::new(root, &mut git).and_then(|mut disk| Ok((disk.survey(&mut self.budget)?, disk))) {
            Ok((contents, mut disk)) => self.tree(&mut disk, &contents, part, 0),
            Err(error) => self.emit(root.display().to_string(), Err(error)),
        }
    }

    /// A file's contents, known by what they are and not by the ending of `path`, which only lends a name.
    pub fn contents(&mut self, source: String, path: &Path, file: impl Read + Seek) -> ControlFlow<()> {
        self.file(source, path, file, false)
    }

    fn file(&mut self, source: String, path: &Path, mut file: impl Read + Seek, is_on_disk: bool) -> ControlFlow<()> {
        let (mut start, name) = (Vec::new(), with_slashes(path));
        if let Err(error) = file.by_ref().take(8).read_to_end(&mut start).and_then(|_| file.rewind()) {
            return self.emit(source, Err(Error::io(path)(error)));
        }
        if archive::is_zip(&start) && !archive::is_document(&mut file) {
            return self.archive(&source, &name, BufReader::new(file), 0);
        }
        let known = if playbook_document::may_be_document(&start) { Ok(()) } else { refuse_known_kinds(&start) };
        let bytes = known.and_then(|()| self.budget.read(file, "The file", limits::FILE_BYTES));
        let found = match bytes.and_then(|bytes| loose::read(&Loose::alone(&name), bytes)) {
            Ok(loose::Read::Json(text)) => return self.json(&source, &text),
            Ok(loose::Read::One(found)) if is_on_disk => Ok(self.with_pictures(*found, path)),
            Ok(loose::Read::One(found)) => Ok(found.with_referred(Vec::new())),
            Err(error) => Err(error),
        };
        self.emit(source, found)
    }

    /// The user chose one file and not its folder, so of all that it refers to, only the pictures beside it come along.
    fn with_pictures(&mut self, mut found: Found, path: &Path) -> Found {
        if path.file_name().and_then(|name| name.to_str()).is_some_and(is_skill_file) && has_companions(path) {
            found.warnings.push("Only SKILL.md was taken. To get the files beside it, import its folder.".into());
        }
        match Disk::new(path.parent().unwrap_or(path), &mut Git::default()) {
            Ok(mut disk) => Gathering::new(&mut disk, &[]).for_file(found, "", true, &mut self.budget),
            Err(_) => found,
        }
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

//! Packs in a zip. Nothing is unpacked to disk.

mod layout;

use std::{
    io::{Read, Seek},
    ops::{Bound, ControlFlow},
};

use zip::{SUPPORTED_COMPRESSION_METHODS, ZipArchive, read::Config, result::ZipError, unstable::read::ZipIterable};

use super::{
    Budget, Found, Reader,
    found::{Container, Member},
    names::stem,
    tree::{Contents, Tree},
};
use crate::outside::{below, name_of, within};
use crate::{Error, File, Result, limits};
use layout::Layout;

/// People zip up several `.skill` files, and Notion zips its zips, so one level of zips inside zips is opened.
const MOST_DEPTH: usize = 1;
const MOST_DOCUMENT_PARTS: usize = 5000;

pub(super) fn is_zip(start: &[u8]) -> bool {
    [b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08"].iter().any(|signature| start.starts_with(*signature))
}

/// Whether this zip is one file of an office program. It leaves the file at its start.
pub(super) fn is_document(mut file: impl Read + Seek) -> bool {
    let is_small = ZipIterable::try_new(&mut file, Config::default()).is_ok_and(|zip| zip.len() <= MOST_DOCUMENT_PARTS);
    let has_marks = is_small
        && ZipArchive::new(&mut file).is_ok_and(|zip| {
            let has = |name| zip.index_for_name(name).is_some();
            has("[Content_Types].xml") || has("mimetype") && has("content.xml")
        });
    file.rewind().is_ok() && has_marks
}

struct Archive<'a, R> {
    zip: ZipArchive<R>,
    layout: Layout,
    source: &'a str,
    /// Of the zip itself.
    name: &'a str,
}

impl Reader<'_> {
    /// `depth` counts the zips around this one.
    pub(super) fn archive(
        &mut self,
        source: &str,
        path: &str,
        file: impl Read + Seek,
        depth: usize,
    ) -> ControlFlow<()> {
        let opened = match depth {
            0..=MOST_DEPTH => self.open(file),
            _ => Err(Error::WrongKind("a zip inside a zip inside a zip (unpack it first)")),
        };
        let mut archive = match opened {
            Ok((zip, layout)) => Archive { zip, layout, source, name: stem(name_of(path)) },
            Err(error) => return self.emit(source.to_owned(), Err(error)),
        };
        let (packs, files) =
            (archive.layout.packs.keys().cloned().collect(), std::mem::take(&mut archive.layout.loose));
        let refused = std::mem::take(&mut archive.layout.refused);
        let contents = Contents { packs, files, above: archive.name.to_owned() };
        let is_all_refused = !refused.is_empty() && contents.packs.is_empty();
        for (path, reason) in refused {
            self.emit(archive.source(&path), Err(Error::InvalidPath { path, reason }))?;
        }
        if is_all_refused && contents.files.is_empty() {
            return ControlFlow::Continue(());
        }
        self.tree(&mut archive, &contents, "", depth)
    }

    fn open<R: Read + Seek>(&mut self, mut file: R) -> Result<(ZipArchive<R>, Layout)> {
        // The count alone comes first, because opening an archive loads every entry's header.
        self.budget.entries(ZipIterable::try_new(&mut file, Config::default())?.len())?;
        let mut zip = ZipArchive::new(file)?;
        let layout = Layout::of(&mut zip)?;
        self.budget.expect(layout.declared_bytes())?;
        Ok((zip, layout))
    }
}

impl<R: Read + Seek> Tree for Archive<'_, R> {
    fn source(&self, path: &str) -> String {
        if path.is_empty() { self.source.to_owned() } else { format!("{}/{path}", self.source) }
    }

    fn pack(&mut self, folder: &str, budget: &mut Budget) -> Result<Found> {
        let members = self.layout.packs.remove(folder).ok_or(Error::NoSkill)?;
        members.read(&mut self.zip, if folder.is_empty() { self.name } else { name_of(folder) }, budget)
    }

    fn bytes(&mut self, path: &str, budget: &mut Budget) -> Result<Vec<u8>> {
        self.zip.bytes(self.layout.files.get(path).ok_or(Error::NothingFound)?, limits::FILE_BYTES, budget)
    }

    fn referred(&mut self, path: &str, budget: &mut Budget) -> Option<File> {
        let executable = self.layout.files.get(path).filter(|file| file.size <= limits::FILE_BYTES)?.executable;
        Some(File::new(self.bytes(path, budget).ok()?, executable))
    }

    fn has(&self, path: &str) -> bool {
        self.layout.files.contains_key(path)
    }

    fn files_under(&self, folder: &str, most: usize) -> Vec<String> {
        let from = self.layout.files.range((Bound::Included(within(folder, "")), Bound::Unbounded));
        from.map(|(path, _)| path).take_while(|path| below(folder, path).is_some()).take(most).cloned().collect()
    }

    fn warning(&self, path: &str) -> Option<String> {
        self.layout.guess.clone().filter(|_| !path.is_ascii())
    }
}

impl<R: Read + Seek> Container for ZipArchive<R> {
    type Handle = usize;

    fn bytes(&mut self, member: &Member<usize>, limit: u64, budget: &mut Budget) -> Result<Vec<u8>> {
        let entry = self.by_index(member.handle)?;
        if !SUPPORTED_COMPRESSION_METHODS.contains(&entry.compression()) {
            return Err(Error::UnsupportedArchive("a compression other than Deflate".into()));
        }
        budget.read(entry, &member.path, limit).map_err(|error| match error {
            Error::Io { path, source } => Error::DamagedArchive(format!("{path}: {source}")),
            other => other,
        })
    }
}

impl From<ZipError> for Error {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) | ZipError::InvalidPassword => Self::Encrypted,
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                Self::UnsupportedArchive(error.to_string())
            }
            _ => Self::DamagedArchive(error.to_string()),
        }
    }
}

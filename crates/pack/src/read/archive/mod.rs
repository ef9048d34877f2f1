//! Packs in a zip. Nothing is unpacked to disk.

mod layout;

use std::{
    io::{Cursor, Read, Seek},
    ops::ControlFlow,
    path::Path,
};

use zip::{SUPPORTED_COMPRESSION_METHODS, ZipArchive, read::Config, result::ZipError, unstable::read::ZipIterable};

use super::{
    Budget, Reader,
    found::{Container, Member},
    loose::{self, Trust},
};
use crate::{Error, Result, limits};
use layout::Layout;

pub(super) fn is_zip(start: &[u8]) -> bool {
    [b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08"].iter().any(|signature| start.starts_with(*signature))
}

impl Reader<'_> {
    pub(super) fn archive(&mut self, source: &str, path: &Path, file: impl Read + Seek) -> ControlFlow<()> {
        // People zip up several `.skill` files, so one level of zips inside zips is opened, and no more.
        self.unpack(source, path, file, |reader, source, path, bytes| {
            reader.unpack(&source, path, Cursor::new(bytes), |reader, source, _, _| {
                reader.emit(source, Err(Error::WrongKind("a zip inside a zip inside a zip (unpack it first)")))
            })
        })
    }

    fn unpack(
        &mut self,
        source: &str,
        path: &Path,
        file: impl Read + Seek,
        mut inner_zip: impl FnMut(&mut Self, String, &Path, Vec<u8>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (mut zip, layout) = match self.open(file) {
            Ok(opened) => opened,
            Err(error) => return self.emit(source.to_owned(), Err(error)),
        };
        let before = self.budget.packs();
        let inside = |name: &str| if name.is_empty() { source.to_owned() } else { format!("{source}/{name}") };
        for (path, reason) in layout.refused {
            self.emit(inside(&path), Err(Error::InvalidPath { path, reason }))?;
        }
        for (folder, members) in layout.packs {
            let fallback = folder.rsplit('/').next().filter(|name| !name.is_empty());
            let fallback = fallback.map_or_else(|| loose::stem(path), str::to_owned);
            let found = members.read(&mut zip, &fallback, &mut self.budget);
            self.emit(inside(&folder), found)?;
        }
        for (trust, file) in layout.loose {
            let (source, path) = (inside(&file.path), Path::new(&file.path));
            match zip.bytes(&file, limits::FILE_BYTES, &mut self.budget) {
                read if trust == Trust::IfEvident && !read.as_ref().is_ok_and(|bytes| loose::is_evident(bytes)) => {}
                Ok(bytes) if is_zip(&bytes) => inner_zip(self, source, path, bytes)?,
                Ok(bytes) => {
                    self.document(source, path, bytes, layout.guess.clone().filter(|_| !file.path.is_ascii()))?
                }
                Err(error) => self.emit(source, Err(error))?,
            }
        }
        self.require_item(before, source)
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

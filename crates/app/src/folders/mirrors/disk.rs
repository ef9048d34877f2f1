//! The only code that touches a mirror's files. It follows no link, and replaces or removes a file only
//! while that still holds what we wrote.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use playbook_disk::{NewFile, PARTIAL, Replaces};
use playbook_pack::{FileHash, SKILL_FILE, holds_secrets, limits};
use playbook_store::{MirrorRow, Stamp, Stamps};

use crate::base::{Code, Error, Result};

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Found {
    Nothing,
    File {
        hash: String,
    },
    /// A link or a folder, or something that lies behind a link.
    Other,
}

impl Found {
    pub(super) fn is(&self, stamp: &Stamp) -> bool {
        matches!(self, Self::File { hash } if *hash == stamp.hash)
    }
}

/// What is at `path` itself, even a dead link.
pub(super) fn entry(path: &Path) -> Result<Option<Metadata>> {
    match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        found => found.map(Some).map_err(Error::io("read", path)),
    }
}

/// What a pack's `folder` holds at `path`.
pub(super) fn probe(folder: &Path, path: &str) -> Result<Found> {
    let mut place = folder.to_owned();
    for part in path.split('/') {
        match entry(&place)? {
            None => return Ok(Found::Nothing),
            Some(found) if !found.is_dir() => return Ok(Found::Other),
            Some(_) => place.push(part),
        }
    }
    Ok(match entry(&place)? {
        None => Found::Nothing,
        Some(found) if found.is_file() && found.len() <= limits::FILE_BYTES => {
            Found::File { hash: FileHash::of(&fs::read(&place).map_err(Error::io("read", &place))?).to_string() }
        }
        Some(_) => Found::Other,
    })
}

/// Removes those of `ours` that are unchanged, and the folders which that leaves empty.
pub(super) fn remove<'a>(folder: &Path, ours: impl IntoIterator<Item = (&'a String, &'a Stamp)>) -> Result<()> {
    let mut ours: Vec<_> = ours.into_iter().collect();
    // Without its SKILL.md no agent takes what is left for a pack.
    ours.sort_by_key(|(path, _)| *path != SKILL_FILE);
    for (path, stamp) in ours {
        let (place, found) = (folder.join(path), probe(folder, path)?);
        if found.is(stamp) {
            fs::remove_file(&place).map_err(Error::io("remove", &place))?;
        }
        if found != Found::Other {
            // This fails for a folder that still holds something, which is as it should be.
            let parents = place.ancestors().skip(1).take_while(|parent| parent.starts_with(folder));
            parents.for_each(|parent| drop(fs::remove_dir(parent)));
        }
    }
    Ok(())
}

/// Where files are written before a rename puts them in place. It lies in the mirror, to be on its file
/// system, and keeps packs a level deeper than agents look.
pub(super) struct Staging(PathBuf);

impl Staging {
    pub(super) fn of(mirror: &MirrorRow) -> Self {
        Self(mirror.path.join(format!("{PARTIAL}{}", mirror.id)))
    }

    pub(super) fn open(&self) -> io::Result<()> {
        #[cfg_attr(not(unix), allow(unused_mut))]
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        match builder.create(&self.0) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
            made => made,
        }
    }

    /// Also clears what a pass that was killed has left.
    pub(super) fn clear(&self) -> Result<()> {
        if entry(&self.0)?.is_some() {
            fs::remove_dir_all(&self.0).map_err(Error::io("remove", &self.0))
        } else {
            Ok(())
        }
    }

    /// Makes a pack's folder, whole or not at all.
    pub(super) fn create(&self, folder: &Path, new: &Stamps, bytes: impl Fn(&str) -> Result<Vec<u8>>) -> Result<()> {
        let staged = self.0.join(folder.file_name().unwrap_or_default());
        for (path, stamp) in new {
            self.put(&staged.join(path), &bytes(path)?, stamp, None).map_err(Error::io("write", &folder.join(path)))?;
        }
        // A rename replaces neither a file, nor a link, nor a folder with anything in it.
        fs::rename(&staged, folder).map_err(Error::io("write", folder))
    }

    /// Changes the files that differ, each whole or not at all.
    pub(super) fn update(
        &self,
        folder: &Path,
        old: &Stamps,
        new: &Stamps,
        bytes: impl Fn(&str) -> Result<Vec<u8>>,
    ) -> Result<()> {
        // Removals go first, since a file may make way for a folder. Then new files, whose place may be taken,
        // and SKILL.md last, since it refers to the rest.
        remove(folder, old.iter().filter(|(path, _)| !new.contains_key(*path)))?;
        let mut new: Vec<_> = new.iter().collect();
        new.sort_by_key(|(path, _)| (*path == SKILL_FILE, old.contains_key(*path)));
        for (path, stamp) in new {
            let (place, found) = (folder.join(path), probe(folder, path)?);
            let replaces = old.get(path).filter(|ours| found.is(ours));
            if replaces == Some(stamp) || (replaces.is_none() && found.is(stamp)) {
                continue;
            }
            if replaces.is_none() && found != Found::Nothing {
                let message = format!(
                    "A file or folder that Playbooks did not write is in the way at {}. Move it elsewhere.",
                    place.display()
                );
                return Err(Error::new(Code::InTheWay, message));
            }
            self.put(&place, &bytes(path)?, stamp, replaces).map_err(Error::io("write", &place))?;
        }
        Ok(())
    }

    fn put(&self, place: &Path, bytes: &[u8], stamp: &Stamp, replaces: Option<&Stamp>) -> io::Result<()> {
        let is_ours = |bytes: &[u8]| replaces.is_some_and(|ours| FileHash::of(bytes).to_string() == ours.hash);
        fs::create_dir_all(place.parent().unwrap_or(place))?;
        let file = NewFile::staged_in(&self.0, place, Replaces::Unchanged(&is_ours))?.executable(stamp.executable);
        let name = place.file_name().unwrap_or_default().to_string_lossy();
        if holds_secrets(&name, bytes) { file.private() } else { file }.write(bytes)
    }
}

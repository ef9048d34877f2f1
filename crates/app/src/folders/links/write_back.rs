//! Writes a playbook's changes into its linked folder.
//!
//! Each file is replaced by a rename, so no reader sees half of one. If we are cut off between two
//! files, the next pass finds an edit that the library already has, and merges it without conflict.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use playbook_disk::{NewFile, Replaces};
use playbook_pack::{File, Layout, Pack, PackPath, SKILL_FILE, holds_secrets, is_outside};

use crate::base::{Code, Error, Result};

/// Changes the files that differ between `on_disk`, as just read from `folder`, and `wanted`.
pub(super) fn write_back(folder: &Path, on_disk: &Pack, wanted: &Pack, library: &Path) -> Result<()> {
    // Removals first, since a file may make way for a folder. SKILL.md last, since it refers to the rest.
    let removed = on_disk.files().filter(|(path, _)| wanted.file(path).is_none());
    let mut paths: Vec<&PackPath> = removed.chain(wanted.files()).map(|(path, _)| path).collect();
    paths.sort_by_key(|path| path.is_skill());
    for path in paths {
        let (old, new) = (on_disk.file(path), wanted.file(path));
        if old != new && !is_outside(path.as_str()) {
            change(folder, path, old, new, library).map_err(Error::io("write", &folder.join(path.as_str())))?;
        }
    }
    require_unchanged(on_disk, wanted, is_outside)
}

/// The same for a playbook that is one Markdown file.
pub(super) fn write_back_note(
    file: &Path,
    on_disk: &Pack,
    is_converted: bool,
    wanted: &Pack,
    library: &Path,
) -> Result<()> {
    if on_disk.skill_text() != wanted.skill_text() {
        if is_converted {
            let message = "Your change is not written to the file, which is in another tool's format. It stays in \
                           the library. To change both, edit the file.";
            return Err(Error::new(Code::Io, message));
        }
        let skill = PackPath::skill();
        let is_unchanged = |bytes: &[u8]| on_disk.file(&skill).is_some_and(|old| holds(bytes, &skill, old));
        let new = NewFile::new(file, Replaces::Unchanged(&is_unchanged), library);
        new.and_then(|new| new.write(wanted.skill_text().as_bytes())).map_err(Error::io("write", file))?;
    }
    require_unchanged(on_disk, wanted, |path| path != SKILL_FILE)
}

/// A file that a playbook only refers to may be others' too, so it is never written or deleted from here.
fn require_unchanged(on_disk: &Pack, wanted: &Pack, is_referred: impl Fn(&str) -> bool) -> Result<()> {
    match wanted.files().find(|(path, file)| is_referred(path.as_str()) && on_disk.file(path) != Some(file)) {
        Some((path, _)) => {
            let path = Layout::of(wanted).as_referred(path.as_str());
            let advice = "It stays in the library. To change both, edit it in the folder.";
            let message = format!(
                "{path} is not written to the folder, because there it does not belong to the playbook. {advice}"
            );
            Err(Error::new(Code::Io, message))
        }
        None => Ok(()),
    }
}

fn change(folder: &Path, path: &PackPath, old: Option<&File>, new: Option<&File>, library: &Path) -> io::Result<()> {
    let place = locate(folder, path)?;
    let is_unchanged = |bytes: &[u8]| old.is_some_and(|old| holds(bytes, path, old));
    let Some(new) = new else {
        if !is_unchanged(&fs::read(&place)?) {
            return Err(io::Error::other("it has just been changed"));
        }
        fs::remove_file(&place)?;
        // Removing fails at the first folder that is not empty, which is where to stop.
        place
            .ancestors()
            .skip(1)
            .take_while(|parent| *parent != folder && fs::remove_dir(parent).is_ok())
            .for_each(drop);
        return Ok(());
    };
    // A link to another file of the pack stays a link.
    let (target, replaces) = if old.is_some() {
        (place.canonicalize()?, Replaces::Unchanged(&is_unchanged))
    } else {
        (place, Replaces::Nothing)
    };
    fs::create_dir_all(target.parent().unwrap_or(folder))?;
    let file = NewFile::new(&target, replaces, library)?.executable(new.executable());
    if old.is_none() && holds_secrets(path.as_str(), new.bytes()) { file.private() } else { file }.write(new.bytes())
}

/// Where `path` is on disk, which may spell it another way (`skill.md`, decomposed accents).
/// It refuses to follow a link out of the pack.
fn locate(folder: &Path, path: &PackPath) -> io::Result<PathBuf> {
    let mut place = folder.to_owned();
    for part in path.as_str().split('/') {
        let is_part = |entry: &fs::DirEntry| {
            PackPath::parse(&entry.file_name().to_string_lossy()).is_ok_and(|name| name.as_str() == part)
        };
        let exact = place.join(part);
        place = if exact.exists() || !place.is_dir() {
            exact
        } else {
            fs::read_dir(&place)?.flatten().find(is_part).map_or(exact, |entry| entry.path())
        };
        if place.is_symlink() && !place.canonicalize()?.starts_with(folder) {
            return Err(io::Error::other("a link in its path leads out of the playbook's folder"));
        }
    }
    Ok(place)
}

fn holds(bytes: &[u8], path: &PackPath, file: &File) -> bool {
    let decodes_to_it = || playbook_disk::decode(bytes.to_vec()).is_ok_and(|read| read.text.as_bytes() == file.bytes());
    bytes == file.bytes() || path.is_skill() && decodes_to_it()
}

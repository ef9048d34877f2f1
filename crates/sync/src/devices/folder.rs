//! A folder that a sync service carries. Its files may come late, in any order, or in part.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use playbook_code::Code;
use playbook_disk::{NewFile, PARTIAL, Replaces};
use playbook_pack::FileHash;
use playbook_protocol::vault::FILE_BYTES;
use playbook_protocol::{DeviceId, FileName};

use super::Carrier;
use crate::{Error, Result};

pub struct Folder {
    chosen: PathBuf,
}

impl Folder {
    /// All of ours is in here, so the user may name a folder that holds other things too.
    pub const OURS: &str = "playbooks-sync";

    pub fn new(chosen: &Path) -> Self {
        Self { chosen: chosen.to_owned() }
    }

    /// The chosen folder is never made, since it may be missing only because its drive is.
    fn root(&self) -> Result<PathBuf> {
        if self.chosen.is_dir() {
            return Ok(self.chosen.join(Self::OURS));
        }
        let message = format!("There is no folder {}. If it is on a drive, connect that.", self.chosen.display());
        Err(Error::declined(Code::NotFound, message))
    }

    fn of(&self, device: &DeviceId) -> Result<PathBuf> {
        Ok(self.root()?.join(device.as_str()))
    }
}

impl Carrier for Folder {
    fn cards(&self) -> Result<Vec<(DeviceId, Vec<u8>)>> {
        let mut cards = Vec::new();
        for device in names_in(&self.root()?)?.iter().filter_map(|name| DeviceId::parse(name).ok()) {
            cards.extend(read(&self.of(&device)?.join(FileName::card().as_str()))?.map(|card| (device, card)));
        }
        Ok(cards)
    }

    fn names(&self, device: &DeviceId) -> Result<Vec<FileName>> {
        Ok(names_in(&self.of(device)?)?.iter().filter_map(|name| FileName::parse(name).ok()).collect())
    }

    fn hashes(&self, device: &DeviceId, names: &[FileName]) -> Result<Vec<Option<String>>> {
        let folder = self.of(device)?;
        let hash = |bytes: Vec<u8>| FileHash::of(&bytes).to_string();
        names.iter().map(|name| Ok(read(&folder.join(name.as_str()))?.map(hash))).collect()
    }

    fn get(&self, device: &DeviceId, names: &[FileName]) -> Result<Vec<Option<Vec<u8>>>> {
        let folder = self.of(device)?;
        names.iter().map(|name| read(&folder.join(name.as_str()))).collect()
    }

    fn put(&self, device: &DeviceId, files: Vec<(FileName, Vec<u8>)>) -> Result<()> {
        let folder = self.of(device)?;
        fs::create_dir_all(&folder).map_err(failed("write to", &folder))?;
        for (name, bytes) in files {
            let path = folder.join(name.as_str());
            let file = NewFile::staged_in(&folder, &path, Replaces::Unchanged(&|_| true));
            file.and_then(|file| file.write_in_haste(&bytes)).map_err(failed("write to", &folder))?;
        }
        Ok(())
    }

    /// Also takes what a kill has left half written, and the folder if that leaves it empty.
    fn delete(&self, device: &DeviceId, names: &[FileName]) -> Result<()> {
        let folder = self.of(device)?;
        let partial = names_in(&folder)?.into_iter().filter(|name| name.starts_with(PARTIAL));
        for name in names.iter().map(FileName::to_string).chain(partial) {
            unless_missing(fs::remove_file(folder.join(name))).map_err(failed("delete from", &folder))?;
        }
        fs::remove_dir(&folder).ok();
        Ok(())
    }
}

fn names_in(folder: &Path) -> Result<Vec<String>> {
    let names = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    let names: Vec<_> = unless_missing(names).map_err(failed("read", folder))?.unwrap_or_default();
    Ok(names.into_iter().filter_map(|name| name.into_string().ok()).collect())
}

/// Reads no more than any file of ours has, and nothing but a plain file, since a pipe could wait for ever.
fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    let read = path.metadata().and_then(|found| match found.is_file() {
        true => File::open(path)?.take(FILE_BYTES as u64).read_to_end(&mut bytes),
        false => Ok(0),
    });
    Ok(unless_missing(read).map_err(failed("read", path))?.map(|_| bytes))
}

fn unless_missing<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        outcome => outcome.map(Some),
    }
}

fn failed(action: &str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::declined(Code::Io, format!("Could not {action} {}: {error}.", path.display()))
}

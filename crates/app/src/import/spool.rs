//! Holds a preview's packs on disk: memory stays small, and a source that changes or vanishes
//! afterwards does not change what is committed.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use playbook_pack::{File, Pack, PackPath};

use crate::{Error, Result};

/// A file without a name, which the operating system removes however the process ends.
pub(super) struct Spool(Mutex<fs::File>);

/// Where a pack lies in the spool.
pub(super) struct Slot {
    offset: u64,
    /// Path, size and executable bit, in the order written.
    files: Vec<(PackPath, usize, bool)>,
}

impl Slot {
    pub fn bytes(&self) -> usize {
        self.files.iter().map(|(_, size, _)| size).sum()
    }
}

impl Spool {
    pub fn new(home: &Path) -> Result<Self> {
        Ok(Self(Mutex::new(tempfile::tempfile_in(home).map_err(Error::io("make a temporary file in", home))?)))
    }

    pub fn store(&self, pack: &Pack) -> Result<Slot> {
        let mut spool = self.lock();
        let offset = spool.seek(SeekFrom::End(0)).map_err(failure)?;
        let files = pack.files().map(|(path, file)| {
            spool.write_all(file.bytes()).map_err(failure)?;
            Ok((path.clone(), file.bytes().len(), file.executable()))
        });
        Ok(Slot { offset, files: files.collect::<Result<_>>()? })
    }

    pub fn load(&self, slot: &Slot) -> Result<Pack> {
        let mut spool = self.lock();
        spool.seek(SeekFrom::Start(slot.offset)).map_err(failure)?;
        let files = slot.files.iter().map(|(path, size, executable)| {
            let mut bytes = vec![0; *size];
            spool.read_exact(&mut bytes).map_err(failure)?;
            Ok((path.clone(), File::new(bytes, *executable)))
        });
        Ok(Pack::new(files.collect::<Result<Vec<_>>>()?)?)
    }

    /// Every use seeks first, so a panic leaves nothing to repair.
    fn lock(&self) -> MutexGuard<'_, fs::File> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn failure(error: io::Error) -> Error {
    Error::new("io", format!("Could not use the import's temporary file in the library's folder: {error}."))
}

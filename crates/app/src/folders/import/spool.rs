//! Holds a preview's packs on disk: memory stays small, and a source that changes or vanishes
//! afterwards does not change what is committed.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

use playbook_pack::{File, Pack, PackPath};

use crate::base::{Code, Error, Result};

/// How many packs are read ahead, and how large each may be.
const AHEAD_PACKS: usize = 32;
const AHEAD_BYTES: usize = 256 << 10;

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

    /// Gives `work` an entry for each of `slots`. Small packs are loaded on another thread meanwhile,
    /// which takes hashing and parsing off the writer's core; large ones are left for `work` to load.
    pub fn reading_ahead<'a, T>(
        &self,
        slots: impl Iterator<Item = Option<&'a Slot>> + Send,
        work: impl FnOnce(&mut dyn Iterator<Item = Option<Result<Pack>>>) -> T,
    ) -> T {
        let (sender, receiver) = mpsc::sync_channel(AHEAD_PACKS);
        thread::scope(|scope| {
            scope.spawn(move || {
                let mut packs =
                    slots.map(|slot| slot.filter(|slot| slot.bytes() <= AHEAD_BYTES).map(|slot| self.load(slot)));
                // Sending fails only when `work` has ended early, and then nothing more is wanted.
                packs.all(|pack| sender.send(pack).is_ok())
            });
            work(&mut receiver.into_iter())
        })
    }

    /// Every use seeks first, so a panic leaves nothing to repair.
    fn lock(&self) -> MutexGuard<'_, fs::File> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn failure(error: io::Error) -> Error {
    Error::new(Code::Io, format!("Could not use the import's temporary file in the library's folder: {error}."))
}

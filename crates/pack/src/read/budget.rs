use std::io::Read;

use crate::{Error, Result, limits};

/// What one import has used so far.
#[derive(Default)]
pub(super) struct Budget {
    packs: usize,
    entries: usize,
    bytes: u64,
}

impl Budget {
    pub fn pack(&mut self) -> Result<()> {
        self.packs += 1;
        if self.packs > limits::IMPORT_PACKS {
            return Err(Error::TooMany { what: "The import", limit: limits::IMPORT_PACKS, unit: "playbooks" });
        }
        Ok(())
    }

    pub fn packs(&self) -> usize {
        self.packs
    }

    /// Counts files and folders, unless they would not fit: a smaller source may still follow.
    pub fn entries(&mut self, count: usize) -> Result<()> {
        if self.entries.saturating_add(count) > limits::IMPORT_ENTRIES {
            let unit = "files and folders";
            return Err(Error::TooMany { what: "The import", limit: limits::IMPORT_ENTRIES, unit });
        }
        self.entries += count;
        Ok(())
    }

    /// Fails if this many more bytes would be too many.
    pub fn expect(&self, bytes: u64) -> Result<()> {
        if self.bytes.saturating_add(bytes) > limits::IMPORT_BYTES {
            return Err(Error::too_large("What the import unpacks to", limits::IMPORT_BYTES));
        }
        Ok(())
    }

    /// Reads at most `limit` bytes and counts what really arrives, since a declared size may be false.
    pub fn read(&mut self, file: impl Read, what: &str, limit: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(16 << 10);
        let outcome = file.take(limit + 1).read_to_end(&mut bytes);
        self.bytes += bytes.len() as u64;
        self.expect(0)?;
        outcome.map_err(|source| Error::Io { path: what.to_owned(), source })?;
        if bytes.len() as u64 > limit {
            return Err(Error::too_large(what, limit));
        }
        bytes.shrink_to_fit();
        Ok(bytes)
    }

    pub fn is_spent(&self) -> bool {
        self.packs > limits::IMPORT_PACKS || self.bytes > limits::IMPORT_BYTES
    }
}

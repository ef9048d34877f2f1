//! Keeps the decoder's state between prompts, so that each reads only what is new in it.
//!
//! Memory holds a state for each of the last few kinds of prompt. The fixed start of each also goes to disk, where
//! it outlasts the process. That holds nothing that a user wrote.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};

use super::{Config, state::State};
use crate::{ModelFiles, Result};

const MOST_IN_MEMORY: usize = 4;
/// Those that wait may take this many tokens together with the one in use, so a long conversation is kept alone.
const MOST_TOKENS: usize = 3072;
const MOST_ON_DISK: usize = 8;

pub(super) struct Kept {
    /// By the text of the prompt's first message, the latest last.
    states: Vec<(String, State)>,
    folder: Option<PathBuf>,
    /// Of all that a state depends on beside its tokens.
    identity: String,
}

impl Kept {
    pub fn new(files: &ModelFiles, folder: Option<&Path>) -> Self {
        let weights = files.shards.iter().flatten().map(|name| files.path().join(name)).chain([files.path().into()]);
        let stamp = |path: PathBuf| fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?))).ok();
        let identity = format!("{} {files:?} {:?}", env!("CARGO_PKG_VERSION"), weights.map(stamp).collect::<Vec<_>>());
        Self { states: Vec::new(), folder: folder.map(Path::to_owned), identity }
    }

    /// The state for a prompt of this `kind` and `length`.
    pub fn state(&mut self, kind: &str, length: usize, config: &Config) -> Result<&mut State> {
        let found = self.states.iter().position(|(known, _)| known == kind).map(|place| self.states.remove(place));
        let (kind, state) = found.map_or_else(|| State::new(config).map(|state| (kind.to_owned(), state)), Ok)?;
        let waiting = |states: &[(String, State)]| states.iter().map(|(_, state)| state.capacity()).sum::<usize>();
        let room = MOST_TOKENS.saturating_sub(length.max(state.capacity()));
        while self.states.len() >= MOST_IN_MEMORY || waiting(&self.states) > room {
            self.states.remove(0);
        }
        let place = self.states.len();
        self.states.push((kind, state));
        Ok(&mut self.states[place].1)
    }

    /// Where the state after these tokens is kept on disk.
    pub fn file(&self, tokens: &[u32]) -> Option<PathBuf> {
        let digest = Sha256::digest(format!("{} {tokens:?}", self.identity));
        Some(self.folder.as_ref()?.join(format!("{}.state", hex::encode(&digest[..16]))))
    }
}

/// The file only saves time, so a failure is no more than logged.
pub(super) fn save(state: &mut State, tokens: usize, path: &Path) {
    let (folder, partial) = (path.with_file_name(""), path.with_extension(std::process::id().to_string()));
    let mut write = || {
        fs::create_dir_all(&folder)?;
        let mut older: Vec<_> = fs::read_dir(&folder)?.flatten().collect();
        older.sort_by_cached_key(|entry| entry.metadata().and_then(|file| file.modified()).ok());
        older.iter().rev().skip(MOST_ON_DISK - 1).try_for_each(|entry| fs::remove_file(entry.path()))?;
        state.save(tokens, &partial).map_err(io::Error::other)?;
        fs::File::options().write(true).open(&partial)?.sync_all()?;
        fs::rename(&partial, path)
    };
    if let Err(error) = write() {
        fs::remove_file(&partial).ok();
        tracing::warn!(%error, "the prompt's state was not kept");
    }
}

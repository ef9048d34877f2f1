//! Where a chat model is on disk: a folder of safetensors, or a GGUF file.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::folder::{self, CONFIG, TOKENIZER};
use crate::{Error, Result, chat::Config, gguf::Gguf};

/// Every file of a model whose architecture we can run. Opening them reads no weights.
#[derive(Debug, Clone, PartialEq)]
pub struct ModelFiles {
    path: PathBuf,
    pub(crate) config: Config,
    /// The safetensors in the folder `path`. `None` if that is a GGUF file.
    pub(crate) shards: Option<Vec<String>>,
}

impl ModelFiles {
    /// `path` is a GGUF file, a folder with one, or a folder of safetensors.
    pub fn open(path: &Path) -> Result<Self> {
        let single = if path.is_file() { Some(path.to_owned()) } else { gguf_in(path)? };
        if let Some(path) = single {
            return Ok(Self { config: Gguf::open(&path)?.config, path, shards: None });
        }
        folder::require(path, CONFIG)?;
        let config = folder::read_config(path)?;
        folder::require(path, TOKENIZER)?;
        Ok(Self { path: path.to_owned(), config, shards: Some(folder::weight_files(path)?) })
    }

    /// The GGUF file, or the folder of safetensors.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().filter(|_| self.shards.is_none()).unwrap_or(&self.path)
    }

    /// The most tokens, prompt and answer together, that the model was trained for.
    pub fn context_tokens(&self) -> usize {
        self.config.context_tokens
    }
}

/// Safetensors go first, where a folder has both.
fn gguf_in(folder: &Path) -> Result<Option<PathBuf>> {
    if folder::weight_files(folder).is_ok() {
        return Ok(None);
    }
    let paths = fs::read_dir(folder).map_err(Error::io(folder))?.flatten().map(|entry| entry.path());
    let mut found = paths.filter(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gguf")));
    match (found.next(), found.next()) {
        (_, Some(_)) => Err(folder::unusable(folder, "it holds several GGUF files; choose one of them")),
        (only, None) => Ok(only),
    }
}

use std::{
    io,
    path::{Path, PathBuf},
};

use playbook_code::Code;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Messages are written for users.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Stopped.")]
    Cancelled,
    #[error("“{0}” is not a file, a folder or a Hugging Face model, which is named like HuggingFaceTB/SmolLM3-3B.")]
    InvalidRepo(String),
    #[error("The download of {repo} was refused (HTTP {status}). Check the name, or set HF_TOKEN if it needs a login.")]
    Refused { repo: String, status: u16 },
    #[error("{0} is not downloaded, and HF_HUB_OFFLINE forbids fetching it. Unset that, or choose a model's folder.")]
    Offline(String),
    #[error("The download of {repo} failed: {cause}. Try again; it resumes where it stopped.")]
    Download { repo: String, cause: String },
    #[error("{file} of {repo} arrived damaged and was thrown away. Try again.")]
    Checksum { repo: String, file: String },
    #[error(
        "{repo} needs {} of free disk space in {}, which has {}. Free some, or set HF_HOME to a folder on another disk.",
        size(*needed), folder.display(), size(*free)
    )]
    DiskFull { repo: String, folder: PathBuf, needed: u64, free: u64 },
    #[error("The model in {} cannot be used: {cause}.", path.display())]
    Unusable { path: PathBuf, cause: String },
    #[error("The conversation takes {tokens} tokens and this model holds {limit}. Shorten it, or start a new one.")]
    ContextOverflow { tokens: usize, limit: usize },
    #[error("Could not use {}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("The built-in model failed: {0}")]
    Inference(String),
}

impl Error {
    pub fn code(&self) -> Code {
        match self {
            Self::Cancelled => Code::Cancelled,
            Self::InvalidRepo(_) | Self::Unusable { .. } => Code::InvalidModel,
            Self::Refused { .. } => Code::DownloadRefused,
            Self::Offline(_) | Self::Download { .. } | Self::Checksum { .. } => Code::DownloadFailed,
            Self::DiskFull { .. } => Code::DiskFull,
            Self::ContextOverflow { .. } => Code::ContextOverflow,
            Self::Io { .. } => Code::Io,
            Self::Inference(_) => Code::ModelFailed,
        }
    }

    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io { path: path.to_owned(), source }
    }
}

impl From<candle_core::Error> for Error {
    fn from(error: candle_core::Error) -> Self {
        Self::Inference(error.to_string())
    }
}

/// Bytes as people read them.
pub fn size(bytes: u64) -> String {
    match bytes {
        ..1_000_000_000 => format!("{} MB", (bytes as f64 / 1e6).round()),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}

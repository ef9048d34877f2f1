use std::path::Path;

use super::Code;
use serde::Serialize;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure as the window and `--json` show it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type, thiserror::Error)]
#[serde(rename = "AppError")]
#[error("{message}")]
pub struct Error {
    pub code: Code,
    /// The cause and what to do next, for people.
    pub message: String,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// For `map_err`: "Could not `action` `path`: the cause."
    pub fn io(action: &str, path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |error| Self::new(Code::Io, format!("Could not {action} {}: {error}.", path.display()))
    }
}

impl From<playbook_pack::Error> for Error {
    fn from(error: playbook_pack::Error) -> Self {
        Self::new(error.code(), error.to_string())
    }
}

impl From<playbook_pack::Refusal> for Error {
    fn from(refusal: playbook_pack::Refusal) -> Self {
        Self::new(refusal.code(), refusal.to_string())
    }
}

impl From<playbook_store::Error> for Error {
    fn from(error: playbook_store::Error) -> Self {
        Self::new(error.code(), error.to_string())
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Self::new(Code::Internal, format!("Playbooks hit a bug and did not finish: {error}."))
    }
}

use std::{io, path::Path};

use playbook_code::Code;

use crate::limits;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something is not a pack. The messages are for users.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    InvalidName(String),
    #[error("The path {path:?} {reason}.")]
    InvalidPath { path: String, reason: &'static str },
    #[error("{0:?} and {1:?} would collide on Windows or macOS. Rename one of them.")]
    Collision(String, String),
    #[error("There is no SKILL.md. A playbook is a folder that holds one.")]
    NoSkill,
    #[error("Nothing in it can be a playbook. It has no SKILL.md, and no Markdown file, document or command.")]
    NothingFound,
    #[error(transparent)]
    Document(#[from] playbook_document::Error),
    #[error("This {0} cannot be read: {1}. Correct it, and import it again.")]
    Command(&'static str, String),
    #[error("The playbook is empty. It needs instructions or a description.")]
    Empty,
    #[error("Line {line} holds a NUL character, which text cannot contain. Remove it, or save the file as UTF-8.")]
    Nul { line: usize },
    #[error(transparent)]
    NotText(#[from] playbook_disk::NotText),
    #[error("Line {line} of {path} starts a merge conflict (<<<<<<<). Keep one side, and remove the markers.")]
    ConflictMarkers { path: String, line: usize },
    #[error("This is {0}, not a playbook. Use a Markdown, Word or PDF file, a web page, a zip or a folder.")]
    WrongKind(&'static str),
    #[error("{what} is over the limit of {}. Make it smaller, or split it.", size(*limit))]
    TooLarge { what: String, limit: u64 },
    #[error("{what} has more than {limit} {unit}, which is the limit. Make it smaller, or split it.")]
    TooMany { what: &'static str, limit: usize, unit: &'static str },
    #[error(
        "The settings at the top of SKILL.md repeat too much through YAML aliases. Write the values out, without * \
         and &."
    )]
    AliasExpansion,
    #[error("The zip is cut short or damaged ({0}). Download or copy it again.")]
    DamagedArchive(String),
    #[error("The zip is encrypted. Unpack it with its password, and import the folder.")]
    Encrypted,
    #[error("The zip uses a feature that cannot be read here ({0}). Unpack it, and import the folder.")]
    UnsupportedArchive(String),
    #[error("The JSON {0}. Expected a list of playbooks, each with a name and a body.")]
    Json(String),
    #[error("Its playbook.yaml has an error on line {line}. {message}")]
    Plan { line: usize, message: String },
    #[error("{0}")]
    BadInput(String),
    #[error(transparent)]
    Override(#[from] crate::Refusal),
    #[error("The test requests in {path} cannot be read: {reason}. Correct that file.")]
    TestRequests { path: &'static str, line: Option<usize>, reason: String },
    #[error("{0}")]
    TestRequest(&'static str),
    #[error("The answer tests in evals/evals.json cannot be read: {reason}. Correct that file.")]
    AnswerTests { line: Option<usize>, reason: String },
    #[error("{0}")]
    AnswerTest(String),
    #[error("Could not read {path}: {source}.")]
    Io { path: String, source: io::Error },
}

impl Error {
    /// A stable identifier for scripts and the UI.
    pub fn code(&self) -> Code {
        match self {
            Self::InvalidName(_) => Code::InvalidName,
            Self::InvalidPath { .. } => Code::InvalidPath,
            Self::Collision(..) => Code::PathCollision,
            Self::NoSkill | Self::NothingFound => Code::NoPlaybook,
            Self::Document(playbook_document::Error::TooLarge(..)) => Code::TooLarge,
            Self::Document(_) | Self::Command(..) => Code::BadDocument,
            Self::Empty => Code::Empty,
            Self::Nul { .. } | Self::NotText(_) | Self::WrongKind(_) => Code::NotText,
            Self::ConflictMarkers { .. } => Code::ConflictMarkers,
            Self::TooLarge { .. } | Self::TooMany { .. } | Self::AliasExpansion => Code::TooLarge,
            Self::DamagedArchive(_) | Self::UnsupportedArchive(_) => Code::BadArchive,
            Self::Encrypted => Code::EncryptedArchive,
            Self::Plan { .. } => Code::InvalidPlan,
            Self::BadInput(_) => Code::BadInput,
            Self::Override(refusal) => refusal.code(),
            Self::TestRequests { .. } => Code::InvalidTestRequests,
            Self::TestRequest(_) => Code::InvalidTestRequest,
            Self::AnswerTests { .. } => Code::InvalidAnswerTests,
            Self::AnswerTest(_) => Code::InvalidAnswerTest,
            Self::Json(_) => Code::BadJson,
            Self::Io { .. } => Code::Io,
        }
    }

    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { path: path.display().to_string(), source }
    }

    pub(crate) fn too_large(what: impl Into<String>, limit: u64) -> Self {
        Self::TooLarge { what: what.into(), limit }
    }

    pub(crate) fn too_many_files() -> Self {
        Self::TooMany { what: "The playbook", limit: limits::PACK_FILES, unit: "files" }
    }
}

fn size(bytes: u64) -> String {
    match bytes.ilog2() {
        30.. => format!("{} GiB", bytes >> 30),
        20.. => format!("{} MiB", bytes >> 20),
        _ => format!("{} KiB", bytes >> 10),
    }
}

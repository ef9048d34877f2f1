use std::path::PathBuf;

use playbook_code::Code;
use rusqlite::ErrorCode;
use rusqlite::ffi::SQLITE_IOERR_SHMSIZE;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("That {0} is no longer in the library.")]
    NotFound(&'static str),
    #[error("A playbook named \"{0}\" already exists. Choose another name.")]
    DuplicateName(String),
    #[error("\"{0}\" was added from your team's playbooks, so it is read-only. Make your own copy to change it.")]
    ReadOnly(String),
    #[error("{} was written by a newer version of Playbooks and was left untouched. Update the app to open it.", .0.display())]
    Newer(PathBuf),
    #[error("{} is not a Playbooks library.", .0.display())]
    Foreign(PathBuf),
    #[error("The library's database is damaged ({0}).")]
    Damaged(String),
    #[error("{} is damaged or is not a backup ({cause}). The library was not changed.", path.display())]
    BadBackup { path: PathBuf, cause: String },
    #[error("It is deleted, but traces may be left in the library's file until a later start clears them ({0}).")]
    NotScrubbed(String),
    #[error(
        "It is erased from the library, but the last backup still holds it. That backup stays, because the library is damaged ({0})."
    )]
    BackupKept(String),
    #[error("The disk is full, so nothing was written. Free some space and try again.")]
    DiskFull,
    #[error("The library's folder cannot be written. Check its permissions, or choose another with PLAYBOOK_HOME.")]
    Unwritable,
    #[error("Another program has kept the library busy for too long, so nothing was written. Try again.")]
    Busy,
    #[error("Could not use {}: {source}.", path.display())]
    Io { path: PathBuf, source: std::io::Error },
    #[error("The library's database failed: {0}.")]
    Sqlite(rusqlite::Error),
    #[error("The library holds a value that cannot be read: {0}.")]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Pack(#[from] playbook_pack::Error),
}

impl Error {
    pub fn code(&self) -> Code {
        match self {
            Self::NotFound(_) => Code::NotFound,
            Self::DuplicateName(_) => Code::DuplicateName,
            Self::ReadOnly(_) => Code::ReadOnly,
            Self::Newer(_) => Code::NewerLibrary,
            Self::Foreign(_) => Code::NotALibrary,
            Self::Damaged(_) | Self::Json(_) => Code::DamagedLibrary,
            Self::BadBackup { .. } => Code::BadBackup,
            Self::NotScrubbed(_) | Self::BackupKept(_) => Code::NotScrubbed,
            Self::DiskFull => Code::DiskFull,
            Self::Unwritable => Code::Unwritable,
            Self::Busy => Code::Busy,
            Self::Io { .. } => Code::Io,
            Self::Sqlite(_) => Code::Database,
            Self::Pack(error) => error.code(),
        }
    }

    pub(crate) fn io(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        |source| Self::Io { path: path.into(), source }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen) => Self::Unwritable,
            Some(ErrorCode::DatabaseBusy) => Self::Busy,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged(error.to_string()),
            // The file that processes share could not grow.
            _ if error.sqlite_error().is_some_and(|it| it.extended_code.get() == SQLITE_IOERR_SHMSIZE) => {
                Self::DiskFull
            }
            _ => Self::Sqlite(error),
        }
    }
}

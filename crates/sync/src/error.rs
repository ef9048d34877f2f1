use playbook_code::Code;
use playbook_protocol::{Invalid, Problem, code};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The server could not be reached: {0}.")]
    Unreachable(String),
    #[error("{}", problem.message)]
    Refused { status: u16, problem: Problem },
    #[error("The server's reply could not be read: {0}.")]
    Malformed(String),
    #[error("What the server sent was not saved. {0}")]
    BadDownload(Invalid),
    /// Something that the user asked for and cannot have.
    #[error("{message}")]
    Declined { code: Code, message: String },
    #[error(transparent)]
    Store(#[from] playbook_store::Error),
    #[error(transparent)]
    Pack(#[from] playbook_pack::Error),
}

impl From<playbook_seal::Error> for Error {
    fn from(error: playbook_seal::Error) -> Self {
        let code = match error {
            playbook_seal::Error::Random(_) => Code::Io,
            playbook_seal::Error::TooLarge => Code::TooLarge,
            _ => Code::WrongWords,
        };
        Self::declined(code, error.to_string())
    }
}

impl From<Invalid> for Error {
    fn from(Invalid { code, message }: Invalid) -> Self {
        Self::declined(code, message)
    }
}

impl Error {
    pub fn code(&self) -> Code {
        match self {
            Self::Unreachable(_) => Code::Offline,
            Self::Refused { status, problem } => match problem.code.as_str() {
                code::UNAUTHORIZED => Code::SignedOut,
                code::NOT_FOUND => Code::NotFound,
                code::RATE_LIMITED => Code::RateLimited,
                code::READ_ONLY => Code::ServerReadOnly,
                _ if *status >= 500 => Code::ServerError,
                _ => Code::Refused,
            },
            Self::Malformed(_) => Code::BadReply,
            Self::BadDownload(_) => Code::BadDownload,
            Self::Declined { code, .. } => *code,
            Self::Store(error) => error.code(),
            Self::Pack(error) => error.code(),
        }
    }

    pub(crate) fn declined(code: Code, message: impl Into<String>) -> Self {
        Self::Declined { code, message: message.into() }
    }

    /// For a decision about something that is no longer as it was shown.
    pub(crate) fn changed(name: impl std::fmt::Display) -> Self {
        Self::declined(
            Code::Changed,
            format!("\"{name}\" has changed since it was shown, so nothing was done. Review it again."),
        )
    }

    pub(crate) fn is(&self, wanted: &str) -> bool {
        matches!(self, Self::Refused { problem, .. } if problem.code == wanted)
    }

    /// Whether the server has judged the request, so that sending it again unchanged is of no use.
    pub(crate) fn is_verdict(&self) -> bool {
        matches!(self, Self::Refused { status: 400..500, .. }) && !self.ends_session()
    }

    /// Whether every further request would fail as well.
    pub(crate) fn ends_session(&self) -> bool {
        self.is(code::UNAUTHORIZED) || self.is(code::RATE_LIMITED)
    }

    /// Whether what was last seen is the best that there is to show.
    pub(crate) fn is_outage(&self) -> bool {
        matches!(self, Self::Unreachable(_) | Self::Malformed(_) | Self::Refused { status: 429 | 500.., .. })
    }
}

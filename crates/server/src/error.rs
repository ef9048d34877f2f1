use std::time::Duration;

use playbook_protocol::{Handle, Invalid, code};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The messages are for users and admins. Those of `Database` and `Internal` go only to the log.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{message}")]
    Invalid { code: &'static str, message: String },
    #[error("The token is missing, unknown, expired or revoked. Sign in again.")]
    Unauthorized,
    #[error("An admin has disabled this account.")]
    Disabled,
    #[error("This server does not allow anonymous sign-in. Use single sign-on, or ask an admin for a token.")]
    NotOpen,
    #[error("This server has no single sign-on. Ask an admin for a token.")]
    NoSingleSignOn,
    #[error("The sign-in was refused: {0}. Sign in again.")]
    SignInRefused(String),
    #[error(
        "Your account is not in a domain or a group that may use this server, or your email address is not verified. Sign in with your work account, or ask an admin."
    )]
    NotAdmitted,
    #[error(
        "This server takes no new users yet. Ask an admin to say who may join, with --oidc-domains, --oidc-groups or --oidc-anyone."
    )]
    NoNewUsers,
    #[error("The identity provider cannot be used: {0}. Try again, or tell an admin.")]
    Provider(String),
    #[error("There is no such playbook, or it is not shared with you.")]
    NoPlaybook,
    #[error("There is nothing at this address. The API is described at /api/v1/openapi.json.")]
    NoRoute,
    #[error("This address does not take that method. The API is described at /api/v1/openapi.json.")]
    WrongMethod,
    #[error("The server has another version of this playbook than the one that you changed. Sync again.")]
    HeadMoved,
    #[error("You already share a playbook named \"{0}\". Rename one of the two.")]
    NameTaken(String),
    #[error("An admin has taken this playbook down: {0}")]
    TakenDown(String),
    #[error("You have added {0} playbooks, which is this server's limit. Remove one first.")]
    TooManyAdded(u32),
    #[error("{what} is over this server's limit of {}. Make it smaller.", size(*limit))]
    TooLarge { what: &'static str, limit: u64 },
    #[error("Your shared versions would take more than the {} that this server gives a user. Erase some.", size(*.0))]
    StorageFull(u64),
    #[error(
        "Your devices would take more than the {} that this server gives a user. Empty the trash, sync through a folder, or ask an admin for more.", size(*.0)
    )]
    VaultFull(u64),
    #[error("Only the playbook's owner, {0}, can do that.")]
    NotOwner(Handle),
    #[error("There is no such suggestion, or it is not yours to see.")]
    NoSuggestion,
    #[error("That suggestion has been decided already.")]
    Decided,
    #[error("There is no such invitation. It may have been taken back.")]
    NoInvitation,
    #[error("Nobody named \"{0}\" uses this server. They must sign in to it once first.")]
    NoColleague(Handle),
    #[error("The request's body took too long to arrive. Try again on a better connection.")]
    SlowBody,
    #[error("There were too many requests. Wait a moment.")]
    RateLimited(Duration),
    #[error("An admin has made the server read-only for now. Try again later.")]
    ReadOnly,
    #[error("There is no user \"{0}\". `playbook-server user list` shows them.")]
    NoUser(Handle),
    #[error("The user \"{0}\" exists already. `playbook-server token issue {0}` makes another token.")]
    UserExists(Handle),
    #[error("There is no token {0}. `playbook-server token list` shows them.")]
    NoToken(i64),
    #[error(
        "The database has version {found}, and this playbook-server knows only up to {known}. Run a newer playbook-server."
    )]
    NewerDatabase { found: i64, known: i64 },
    #[error("{0}")]
    Settings(String),
    #[error("The database failed: {0}")]
    Database(String),
    #[error("{0}")]
    Internal(String),
}

impl From<Invalid> for Error {
    fn from(Invalid { code, message }: Invalid) -> Self {
        Self::invalid(code.as_str(), message)
    }
}

impl Error {
    /// Stable and in kebab case, for programs.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Invalid { code, .. } => code,
            Self::Unauthorized => code::UNAUTHORIZED,
            Self::Disabled => "disabled",
            Self::NotOpen => "not-open",
            Self::NoSingleSignOn => "no-single-sign-on",
            Self::SignInRefused(_) | Self::NotAdmitted | Self::NoNewUsers => "sign-in-refused",
            Self::Provider(_) => "identity-provider",
            Self::NoPlaybook
            | Self::NoSuggestion
            | Self::NoInvitation
            | Self::NoColleague(_)
            | Self::NoRoute
            | Self::NoUser(_)
            | Self::NoToken(_) => code::NOT_FOUND,
            Self::WrongMethod => "wrong-method",
            Self::HeadMoved => code::HEAD_MOVED,
            Self::NameTaken(_) => "name-taken",
            Self::TakenDown(_) => "taken-down",
            Self::TooManyAdded(_) => "too-many-added",
            Self::TooLarge { .. } => "too-large",
            Self::StorageFull(_) | Self::VaultFull(_) => "storage-full",
            Self::NotOwner(_) => "not-owner",
            Self::Decided => "decided",
            Self::SlowBody => "slow-body",
            Self::RateLimited(_) => code::RATE_LIMITED,
            Self::ReadOnly => code::READ_ONLY,
            Self::UserExists(_) => "user-exists",
            Self::NewerDatabase { .. } => "newer-database",
            Self::Settings(_) => "settings",
            Self::Database(_) => "database",
            Self::Internal(_) => "internal",
        }
    }

    pub(crate) fn invalid(code: &'static str, message: impl Into<String>) -> Self {
        Self::Invalid { code, message: message.into() }
    }

    pub(crate) fn database(error: impl std::error::Error) -> Self {
        Self::Database(with_causes(&error))
    }

    pub(crate) fn internal(error: impl std::error::Error) -> Self {
        Self::Internal(with_causes(&error))
    }
}

/// Libraries say "db error" or "error sending request", and keep the reason in the source.
pub(crate) fn with_causes(error: &dyn std::error::Error) -> String {
    let mut text = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()).map(ToString::to_string) {
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    text
}

fn size(bytes: u64) -> String {
    match bytes {
        ..0x10_0000 => format!("{bytes} bytes"),
        _ => format!("{} MiB", bytes >> 20),
    }
}

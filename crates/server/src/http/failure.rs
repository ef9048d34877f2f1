use axum::{
    Json,
    http::{
        HeaderValue, StatusCode,
        header::{RETRY_AFTER, WWW_AUTHENTICATE},
    },
    response::{IntoResponse, Response},
};
use playbook_protocol::{Failure, Problem};

use crate::Error;

/// A message may quote the request, which may be huge.
const MESSAGE_BYTES: usize = 2500;

/// Left on a response for the log.
#[derive(Clone)]
pub(super) struct Code(pub &'static str);

impl Error {
    fn status(&self) -> StatusCode {
        match self {
            Self::Invalid { code: "too-large", .. } => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Invalid { .. } => StatusCode::BAD_REQUEST,
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::Disabled
            | Self::NotOpen
            | Self::NoSingleSignOn
            | Self::SignInRefused(_)
            | Self::NotAdmitted
            | Self::NoNewUsers
            | Self::TakenDown(_)
            | Self::TooManyAdded(_)
            | Self::NotOwner(_)
            | Self::VaultFull(_)
            | Self::StorageFull(_) => StatusCode::FORBIDDEN,
            Self::NoPlaybook
            | Self::NoSuggestion
            | Self::NoInvitation
            | Self::NoColleague(_)
            | Self::NoRoute
            | Self::NoUser(_)
            | Self::NoToken(_) => StatusCode::NOT_FOUND,
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::SlowBody => StatusCode::REQUEST_TIMEOUT,
            Self::HeadMoved | Self::Decided | Self::NameTaken(_) | Self::UserExists(_) => StatusCode::CONFLICT,
            Self::TooLarge { .. } => StatusCode::PAYLOAD_TOO_LARGE,
            Self::RateLimited(_) => StatusCode::TOO_MANY_REQUESTS,
            Self::Settings(_) | Self::Internal(_) => StatusCode::INTERNAL_SERVER_ERROR,
            Self::Provider(_) => StatusCode::BAD_GATEWAY,
            Self::ReadOnly | Self::Database(_) | Self::NewerDatabase { .. } => StatusCode::SERVICE_UNAVAILABLE,
        }
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        if self.status().is_server_error() && !matches!(self, Self::ReadOnly) {
            tracing::error!(error = %self);
        }
        let mut message = match self {
            Self::Database(_) => "The server cannot use its database. Try again, or tell an admin.".into(),
            Self::Settings(_) | Self::Internal(_) => "The server failed. Its log has the cause; tell an admin.".into(),
            _ => self.to_string(),
        };
        if message.len() > MESSAGE_BYTES {
            message.replace_range(message.floor_char_boundary(MESSAGE_BYTES).., "…");
        }
        let failure = Failure { error: Problem { code: self.code().into(), message } };
        let mut response = (self.status(), Json(failure)).into_response();
        response.extensions_mut().insert(Code(self.code()));
        response.headers_mut().extend(match self {
            Self::Unauthorized => Some((WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
            Self::RateLimited(wait) => Some((RETRY_AFTER, (wait.as_secs() + 1).into())),
            _ => None,
        });
        response
    }
}

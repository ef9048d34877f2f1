use std::error::Error;
use std::time::Duration;

use rmcp::ServiceError;
use rmcp::service::ClientInitializeError;
use rmcp::transport::DynamicTransportError;
use rmcp::transport::auth::AuthError;
use rmcp::transport::streamable_http_client::StreamableHttpError;

use crate::support::{root_cause, shorten};

pub(super) const CLOSED: &str = "It ended, or closed the connection.";
const DETAIL_CHARS: usize = 300;

type HttpError = StreamableHttpError<reqwest::Error>;

/// Why a server is not ready, for the user.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct McpError {
    pub message: String,
    /// It lets in only those who have signed in, or who send a token of their own.
    pub wants_sign_in: bool,
}

impl From<String> for McpError {
    fn from(message: String) -> Self {
        Self { message, wants_sign_in: false }
    }
}

pub(super) enum CallFailure {
    /// The server said no, or was never asked.
    Refused(String),
    /// The call may have taken effect.
    Unanswered(String),
}

pub(super) fn too_slow(patience: Duration) -> String {
    format!("It did not answer within {} s.", patience.as_secs_f32())
}

/// Whether the server understood the request, and said no.
pub(super) fn is_refusal(error: &ClientInitializeError) -> bool {
    match error {
        ClientInitializeError::JsonRpcError(_) | ClientInitializeError::UncorrelatedErrorResponse { .. } => true,
        ClientInitializeError::TransportError { error, .. } => {
            matches!(of_http(error), Some(HttpError::UnexpectedServerResponse(_)))
        }
        _ => false,
    }
}

/// The scopes that a request lacked.
pub(super) fn missing_scopes(error: &ServiceError) -> Option<&str> {
    let ServiceError::TransportSend(error) = error else { return None };
    let HttpError::InsufficientScope(error) = of_http(error)? else { return None };
    error.required_scope.as_deref()
}

pub(super) fn of_start(error: ClientInitializeError) -> McpError {
    match error {
        ClientInitializeError::ConnectionClosed(_) => CLOSED.to_owned().into(),
        ClientInitializeError::TransportError { error, .. } => of_transport(&error),
        ClientInitializeError::JsonRpcError(error) => format!("It refused: {}", error.message).into(),
        other => format!("It does not answer as an MCP server does ({}).", detail(&other)).into(),
    }
}

pub(super) fn of_request(error: &ServiceError) -> McpError {
    match error {
        ServiceError::TransportClosed => CLOSED.to_owned().into(),
        ServiceError::TransportSend(error) => of_transport(error),
        ServiceError::McpError(error) => format!("It refused: {}", error.message).into(),
        other => format!("Its answer could not be read ({}).", detail(other)).into(),
    }
}

pub(super) fn of_sign_in(error: &AuthError) -> McpError {
    McpError::from(match error {
        AuthError::AuthorizationRequired | AuthError::TokenRefreshRejected(_) => {
            return wanting("It needs you to sign in.");
        }
        AuthError::NoAuthorizationSupport => {
            "It offers no sign-in. If it needs a token, add it again with an Authorization header.".to_owned()
        }
        AuthError::CredentialStoreError(cause) => format!("The keyring could not be used for its sign-in ({cause})."),
        AuthError::DiscoveryRequestFailed { url, source } => {
            format!("Could not reach {}: {}. Try again.", url.authority(), root_cause(&**source))
        }
        AuthError::TokenRefreshFailed(cause) => {
            format!("Its sign-in could not be renewed ({}). Try again.", detail(cause))
        }
        other => format!("The sign-in failed ({}).", detail(other)),
    })
}

/// rmcp's own text names its Rust types, and reqwest's repeats the address, which may hold a key.
fn of_transport(error: &DynamicTransportError) -> McpError {
    McpError::from(match of_http(error) {
        Some(HttpError::Client(error)) if error.source().is_some() => {
            format!("Could not reach it: {}. Check the address, and that it is running.", root_cause(error))
        }
        Some(HttpError::AuthRequired(_)) => return wanting("It needs you to sign in."),
        Some(HttpError::InsufficientScope(_)) => {
            return wanting("It needs more permission. Sign in again to give that.");
        }
        Some(HttpError::Auth(error)) => return of_sign_in(error),
        Some(HttpError::UnexpectedContentType(kind)) => {
            format!("It answers with {}, and not with MCP. Check the address.", kind.as_deref().unwrap_or("nothing"))
        }
        Some(other) => format!("The request failed ({}). Check the address and the headers.", detail(other)),
        None => CLOSED.into(),
    })
}

fn of_http(error: &DynamicTransportError) -> Option<&HttpError> {
    (&*error.error as &(dyn Error + 'static)).downcast_ref()
}

fn wanting(message: &str) -> McpError {
    McpError { message: message.to_owned(), wants_sign_in: true }
}

fn detail(error: &(impl ToString + ?Sized)) -> String {
    shorten(&error.to_string(), DETAIL_CHARS)
}

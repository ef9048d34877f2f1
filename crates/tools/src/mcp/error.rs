use std::error::Error;
use std::time::Duration;

use rmcp::ServiceError;
use rmcp::service::ClientInitializeError;
use rmcp::transport::DynamicTransportError;
use rmcp::transport::streamable_http_client::StreamableHttpError;

use crate::support::{root_cause, shorten};

/// Why a server is not ready, for the user.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct McpError(pub String);

pub(super) enum CallFailure {
    /// The server said no, or was never asked.
    Refused(String),
    /// The call may have taken effect.
    Unanswered(String),
}

pub(super) fn too_slow(patience: Duration) -> String {
    format!("It did not answer within {} s.", patience.as_secs_f32())
}

pub(super) fn of_start(error: ClientInitializeError) -> String {
    match error {
        ClientInitializeError::ConnectionClosed(_) => CLOSED.into(),
        ClientInitializeError::TransportError { error, .. } => of_transport(&error),
        ClientInitializeError::JsonRpcError(error) => format!("It refused: {}", error.message),
        other => format!("It does not answer as an MCP server does ({}).", shorten(&other.to_string(), 300)),
    }
}

pub(super) fn of_request(error: ServiceError) -> String {
    match error {
        ServiceError::TransportClosed => CLOSED.into(),
        ServiceError::TransportSend(error) => of_transport(&error),
        ServiceError::McpError(error) => format!("It refused: {}", error.message),
        other => format!("Its answer made no sense ({}).", shorten(&other.to_string(), 300)),
    }
}

pub(super) const CLOSED: &str = "It ended, or closed the connection.";

/// rmcp's own text names its Rust types, and reqwest's repeats the address, which may hold a key.
fn of_transport(error: &DynamicTransportError) -> String {
    let error: &(dyn Error + 'static) = &*error.error;
    match error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
        Some(StreamableHttpError::Client(error)) if error.source().is_some() => {
            format!("Could not reach it: {}. Check the address, and that it is running.", root_cause(error))
        }
        Some(StreamableHttpError::AuthRequired(_) | StreamableHttpError::InsufficientScope(_)) => {
            "It wants a credential that it accepts. Add it again with an Authorization header.".into()
        }
        Some(StreamableHttpError::UnexpectedContentType(kind)) => {
            format!("It answers with {}, and not with MCP. Check the address.", kind.as_deref().unwrap_or("nothing"))
        }
        Some(other) => {
            format!("The request failed ({}). Check the address and the headers.", shorten(&other.to_string(), 300))
        }
        None => CLOSED.into(),
    }
}

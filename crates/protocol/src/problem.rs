use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The body of every reply that is not a success.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Failure {
    pub error: Problem,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Problem {
    /// Stable and in kebab case, for programs.
    pub code: String,
    /// The cause and what to do next, for people.
    pub message: String,
}

/// The codes that a client acts on. It shows any other with its message.
pub mod code {
    /// 401: the token is missing, unknown or revoked.
    pub const UNAUTHORIZED: &str = "unauthorized";
    /// 404: there is no such thing, or none that the caller may see or change.
    pub const NOT_FOUND: &str = "not-found";
    /// 409: the release's parent is not the head.
    pub const HEAD_MOVED: &str = "head-moved";
    /// 429, with `Retry-After`.
    pub const RATE_LIMITED: &str = "rate-limited";
    /// 503: an admin has stopped all writes for now.
    pub const READ_ONLY: &str = "read-only";
}

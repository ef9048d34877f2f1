//! Working on a playbook together: suggestions to its owner, and co-owners.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Handle, PublicId, ReleaseId, SuggestionId};

/// Of a suggested SKILL.md.
pub const SUGGESTION_BYTES: usize = 256 << 10;
/// Of a suggestion's note, and of the reply.
pub const NOTE_CHARS: usize = 2000;

/// `GET /team`
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Team {
    /// As in a sync's reply.
    pub stamp: i64,
    /// The open ones, for playbooks that the caller owns or co-owns. Oldest first.
    pub incoming: Vec<Suggestion>,
    /// The caller's latest, newest first.
    pub sent: Vec<Suggestion>,
    /// The playbooks with co-owners or invitations that the caller owns, co-owns or is invited to.
    pub co_owned: Vec<CoOwned>,
    /// Those that the caller co-owns no longer.
    pub former: Vec<PublicId>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Suggestion {
    pub id: SuggestionId,
    pub playbook: PublicId,
    /// The playbook's, in the release that was changed.
    pub name: String,
    pub owner: Handle,
    pub author: Handle,
    pub note: String,
    pub state: SuggestionState,
    pub reply: String,
    /// In milliseconds since 1970. For display only.
    pub created_at: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SuggestionState {
    Open,
    Accepted,
    /// Accepted, with changes of the owner's.
    Edited,
    Declined,
}

/// `PUT /playbooks/{id}/suggestions/{suggestion}`. One that is there already stays as it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct NewSuggestion {
    /// The release whose SKILL.md was changed.
    pub base: ReleaseId,
    /// The whole SKILL.md as it should be.
    pub text: String,
    #[serde(default)]
    pub note: String,
}

/// `GET /playbooks/{id}/suggestions/{suggestion}`: SKILL.md before and after.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct SuggestionText {
    pub before: String,
    pub after: String,
}

/// `POST /playbooks/{id}/suggestions/{suggestion}/verdict`
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Verdict {
    pub state: SuggestionState,
    #[serde(default)]
    pub reply: String,
    /// Whether the latest release has the change already. If not, the next one credits its author.
    #[serde(default)]
    pub released: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct CoOwned {
    pub playbook: PublicId,
    /// Null while it is withdrawn.
    pub name: Option<String>,
    pub owner: Handle,
    pub co_owners: Vec<CoOwner>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct CoOwner {
    pub handle: Handle,
    /// Null until they have accepted.
    pub role: Option<Role>,
    /// What they have been asked to become.
    pub invited: Option<Role>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Publishes, and decides on suggestions.
    CoOwner,
    /// Also withdraws, purges and invites.
    Owner,
}

/// `PUT /playbooks/{id}/owners/{handle}`. From the owner it invites, and from the one invited it accepts.
/// Null takes back or declines an invitation, and where there is none it ends a co-ownership.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct SetRole {
    pub role: Option<Role>,
}

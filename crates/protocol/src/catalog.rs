use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Handle, PublicId, ReleaseId};

/// `GET /catalog`. Without `q`, entries come by the bytes of their name and then of their id.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CatalogQuery {
    /// Words that must all be in the name, description or owner; the last may be unfinished. Best first.
    pub q: Option<String>,
    /// Only this exact name.
    pub name: Option<String>,
    /// Only this exact handle.
    pub owner: Option<String>,
    /// Leaves out the caller's own playbooks and those that the caller has added.
    pub addable: Option<bool>,
    /// The `next` of the page before.
    pub after: Option<String>,
    /// From 1 to 200; 50 by default.
    pub limit: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct CatalogPage {
    pub entries: Vec<CatalogEntry>,
    /// On all pages together.
    pub total: u32,
    pub next: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct CatalogEntry {
    pub playbook: PublicId,
    pub release: ReleaseId,
    pub owner: Handle,
    pub name: String,
    /// One line.
    pub description: String,
    /// When the server got the release, in milliseconds since 1970. For display only.
    pub released_at: i64,
    /// How many users have added it.
    pub users: u32,
}

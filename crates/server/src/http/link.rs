//! The page that a link to a playbook leads to. It takes no token, so it says nothing of the playbook, not even
//! whether there is one.

use axum::{
    extract::State,
    http::header::CONTENT_SECURITY_POLICY,
    response::{Html, IntoResponse},
};

use super::extract::Id;
use crate::Server;

/// Both ids are letters, digits and hyphens, so they need no escaping.
pub(super) async fn page(State(server): State<Server>, Id(id): Id) -> impl IntoResponse {
    let page = include_str!("link.html").replace("{link}", &format!("playbooks://shared/{}/{id}", server.parts.id));
    ([(CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'")], Html(page))
}

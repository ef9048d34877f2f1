//! The discovery index. `skills` sends no credential, so these routes take none.

use axum::{
    Json, Router,
    extract::{Path, State, rejection::PathRejection},
    http::header::CONTENT_TYPE,
    response::IntoResponse,
    routing::get,
};
use playbook_pack::Name;
use playbook_protocol::{Handle, Invalid};
use serde::Deserialize;

use super::extract::{Address, Id, bad_path};
use crate::{
    Result, Server,
    discovery::{DiscoveryIndex, Scope},
};

pub(super) fn routes() -> Router<Server> {
    Router::new()
        .route("/.well-known/agent-skills/index.json", get(index))
        .route("/u/{owner}/.well-known/agent-skills/index.json", get(index))
        .route("/u/{owner}/{name}/.well-known/agent-skills/index.json", get(index))
        .route("/.well-known/agent-skills/archives/{id}", get(archive))
}

#[derive(Deserialize)]
struct Segments {
    owner: Option<String>,
    name: Option<String>,
}

async fn index(
    State(server): State<Server>,
    address: Address,
    path: Result<Path<Segments>, PathRejection>,
) -> Result<Json<DiscoveryIndex>> {
    server.parts.limits.costly(address)?;
    let Path(Segments { owner, name }) = path.map_err(bad_path)?;
    let scope = match (owner, name) {
        (None, _) => Scope::All,
        (Some(owner), None) => Scope::Owner(Handle::parse(&owner)?),
        (Some(owner), Some(name)) => Scope::One(Handle::parse(&owner)?, Name::parse(&name).map_err(Invalid::from)?),
    };
    server.discovery_index(scope).await.map(Json)
}

async fn archive(State(server): State<Server>, address: Address, Id(id): Id) -> Result<impl IntoResponse> {
    server.parts.limits.stranger(address)?;
    let share = server.parts.room.take(server.head_bytes(&id).await?).await?;
    Ok(([(CONTENT_TYPE, "application/zip")], share.holding(server.discovery_archive(&id).await?)))
}

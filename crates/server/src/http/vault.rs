//! The routes for a user's own devices.

use axum::{Json, extract::State, http::StatusCode};
use playbook_protocol::vault::{BATCH_BYTES, Cards, Contents, Hashes, Names, Write};
use playbook_protocol::{DeviceId, Failure};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::extract::{Body, Named};
use crate::{Result, Server, accounts::Caller};

/// Room for Base64, and for the names.
const WRITE_BYTES: u64 = BATCH_BYTES as u64 / 2 * 3;

pub(super) fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(cards))
        .routes(routes!(names, write))
        .routes(routes!(hashes))
        .routes(routes!(read))
}

/// The file named `card` of each of the caller's devices
#[utoipa::path(get, path = "/vault", responses((status = 200, body = Cards)))]
async fn cards(State(server): State<Server>, caller: Caller) -> Result<Json<Cards>> {
    server.vault_cards(&caller).await.map(Json)
}

/// The names of all of one device's files
#[utoipa::path(get, path = "/vault/{device}", params(("device" = String, Path)), responses((status = 200, body = Names)))]
async fn names(State(server): State<Server>, caller: Caller, Named(device): Named<DeviceId>) -> Result<Json<Names>> {
    server.vault_names(&caller, &device).await.map(Json)
}

/// Store, replace and delete files of one device
#[utoipa::path(post, path = "/vault/{device}", params(("device" = String, Path)), request_body = Write, responses(
    (status = 204, description = "Done"),
    (status = 403, body = Failure, description = "`storage-full`"),
    (status = 413, body = Failure, description = "`too-large`"),
))]
async fn write(
    State(server): State<Server>,
    caller: Caller,
    Named(device): Named<DeviceId>,
    Body(write): Body<Write, WRITE_BYTES>,
) -> Result<StatusCode> {
    server.vault_write(&caller, &device, write).await.map(|()| StatusCode::NO_CONTENT)
}

/// The hashes of some of one device's files
#[utoipa::path(post, path = "/vault/{device}/hashes", params(("device" = String, Path)), request_body = Names, responses(
    (status = 200, body = Hashes),
))]
async fn hashes(
    State(server): State<Server>,
    caller: Caller,
    Named(device): Named<DeviceId>,
    Body(asked): Body<Names>,
) -> Result<Json<Hashes>> {
    server.vault_hashes(&caller, &device, &asked.names).await.map(Json)
}

/// Some of one device's files
#[utoipa::path(post, path = "/vault/{device}/read", params(("device" = String, Path)), request_body = Names, responses(
    (status = 200, body = Contents),
))]
async fn read(
    State(server): State<Server>,
    caller: Caller,
    Named(device): Named<DeviceId>,
    Body(asked): Body<Names>,
) -> Result<Json<Contents>> {
    server.vault_read(&caller, &device, &asked.names).await.map(Json)
}

//! The routes under `/api/v1`. Their doc comments become the OpenAPI description.

use axum::{
    Json,
    extract::State,
    http::{StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
};
use playbook_protocol::{
    Account, Added, CatalogPage, CatalogQuery, Current, Failure, NewRelease, Own, ServerInfo, Session, SetAdded,
    SsoGrant, SyncReply, SyncRequest,
};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::extract::{Address, Body, Id, Params, Upload};
use crate::{Error, Result, Server, accounts::Caller};

pub(super) fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(server_info))
        .routes(routes!(sign_in))
        .routes(routes!(sign_in_anonymously))
        .routes(routes!(me))
        .routes(routes!(sign_out))
        .routes(routes!(sync))
        .routes(routes!(playbook))
        .routes(routes!(publish))
        .routes(routes!(set_added))
        .routes(routes!(catalog))
}

/// The server's id, and the ways to sign in
#[utoipa::path(get, path = "/server", security(()), responses((status = 200, body = ServerInfo)))]
async fn server_info(State(server): State<Server>, address: Address) -> Result<Json<ServerInfo>> {
    server.parts.limits.stranger(address)?;
    Ok(Json(server.info().await))
}

/// Trade an authorization code for a token
#[utoipa::path(post, path = "/sessions/sso", security(()), request_body = SsoGrant, responses(
    (status = 200, body = Session),
    (status = 403, body = Failure, description = "`sign-in-refused`, `disabled` or `no-single-sign-on`"),
    (status = 502, body = Failure, description = "`identity-provider`"),
))]
async fn sign_in(State(server): State<Server>, address: Address, Body(grant): Body<SsoGrant>) -> Result<Json<Session>> {
    server.parts.limits.costly(address)?;
    server.sign_in(&grant).await.map(Json)
}

/// Get a new anonymous identity from an open server
#[utoipa::path(post, path = "/sessions/anonymous", security(()), responses(
    (status = 200, body = Session),
    (status = 403, body = Failure, description = "`not-open`"),
))]
async fn sign_in_anonymously(State(server): State<Server>, address: Address) -> Result<Json<Session>> {
    server.parts.limits.costly(address)?;
    server.sign_in_anonymously().await.map(Json)
}

/// Whose token this is
#[utoipa::path(get, path = "/me", responses((status = 200, body = Account)))]
async fn me(State(server): State<Server>, caller: Caller) -> Json<Account> {
    Json(server.account(caller.handle))
}

/// Revoke the calling token
#[utoipa::path(delete, path = "/session", responses((status = 204, description = "Revoked")))]
async fn sign_out(State(server): State<Server>, caller: Caller) -> Result<StatusCode> {
    server.sign_out(&caller).await.map(|()| StatusCode::NO_CONTENT)
}

/// The caller's own and added playbooks, if they differ from what the client holds
#[utoipa::path(post, path = "/sync", request_body = SyncRequest, responses((status = 200, body = SyncReply)))]
async fn sync(State(server): State<Server>, caller: Caller, Body(held): Body<SyncRequest>) -> Result<Json<SyncReply>> {
    server.sync(caller, held).await.map(Json)
}

/// A playbook's chain of releases, and the files of the latest
#[utoipa::path(get, path = "/playbooks/{id}", params(("id" = String, Path)), responses(
    (status = 200, body = Current),
    (status = 404, body = Failure, description = "`not-found`"),
))]
async fn playbook(State(server): State<Server>, caller: Caller, Id(id): Id) -> Result<impl IntoResponse> {
    let share = server.parts.room.take(server.head_bytes(&id).await?).await?;
    let body = serde_json::to_vec(&server.current(&caller, &id).await?).map_err(Error::internal)?;
    Ok(([(CONTENT_TYPE, "application/json")], share.holding(body)))
}

/// Publish, withdraw or purge a playbook
#[utoipa::path(post, path = "/playbooks/{id}/releases", params(("id" = String, Path)), request_body = NewRelease, responses(
    (status = 200, body = Own),
    (status = 403, body = Failure, description = "`taken-down`, `not-owner` or `storage-full`"),
    (status = 404, body = Failure, description = "`not-found`"),
    (status = 409, body = Failure, description = "`head-moved` or `name-taken`"),
    (status = 413, body = Failure, description = "`too-large`"),
))]
async fn publish(State(server): State<Server>, caller: Caller, Id(id): Id, upload: Upload) -> Result<Json<Own>> {
    let Upload { release, share: _share } = upload;
    server.publish(&caller, &id, release).await.map(Json)
}

/// Add a playbook to the caller's library, or remove it
#[utoipa::path(put, path = "/added/{id}", params(("id" = String, Path)), request_body = SetAdded, responses(
    (status = 200, body = Added),
    (status = 403, body = Failure, description = "`too-many-added`"),
    (status = 404, body = Failure, description = "`not-found`"),
))]
async fn set_added(
    State(server): State<Server>,
    caller: Caller,
    Id(id): Id,
    Body(request): Body<SetAdded>,
) -> Result<Json<Added>> {
    server.set_added(&caller, &id, request).await.map(Json)
}

/// Search or page through the public playbooks
#[utoipa::path(get, path = "/catalog", params(CatalogQuery), responses((status = 200, body = CatalogPage)))]
async fn catalog(State(server): State<Server>, caller: Caller, Params(query): Params) -> Result<Json<CatalogPage>> {
    server.catalog(&caller, &query).await.map(Json)
}

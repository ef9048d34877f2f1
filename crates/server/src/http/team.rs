//! The routes for working on a playbook together.

use axum::{Json, extract::State, http::StatusCode};
use playbook_protocol::{
    Failure, Handle, NewSuggestion, PublicId, SUGGESTION_BYTES, SetRole, SuggestionId, SuggestionText, Team, Verdict,
};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::extract::{Body, Named};
use crate::{Result, Server, accounts::Caller};

/// Room for what JSON escapes, and for the note.
const SUGGESTING_BYTES: u64 = SUGGESTION_BYTES as u64 * 4;

type Which = Named<(PublicId, SuggestionId)>;

pub(super) fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(team))
        .routes(routes!(suggest, suggestion))
        .routes(routes!(decide))
        .routes(routes!(set_role))
}

/// The suggestions, co-owners and invitations that concern the caller
#[utoipa::path(get, path = "/team", responses((status = 200, body = Team)))]
async fn team(State(server): State<Server>, caller: Caller) -> Result<Json<Team>> {
    server.team(&caller).await.map(Json)
}

/// Suggest a change to a public playbook
#[utoipa::path(put, path = "/playbooks/{id}/suggestions/{suggestion}", params(("id" = String, Path), ("suggestion" = String, Path)),
    request_body = NewSuggestion, responses(
    (status = 204, description = "Its owner has it"),
    (status = 404, body = Failure, description = "`not-found`"),
    (status = 409, body = Failure, description = "`head-moved`: the server does not have that release"),
))]
async fn suggest(
    State(server): State<Server>,
    caller: Caller,
    Named((id, which)): Which,
    Body(new): Body<NewSuggestion, SUGGESTING_BYTES>,
) -> Result<StatusCode> {
    server.suggest(&caller, &id, &which, new).await.map(|()| StatusCode::NO_CONTENT)
}

/// What an open suggestion changes, for an owner or co-owner
#[utoipa::path(get, path = "/playbooks/{id}/suggestions/{suggestion}", params(("id" = String, Path), ("suggestion" = String, Path)), responses(
    (status = 200, body = SuggestionText),
    (status = 404, body = Failure, description = "`not-found`"),
    (status = 409, body = Failure, description = "`decided`"),
))]
async fn suggestion(
    State(server): State<Server>,
    caller: Caller,
    Named((id, which)): Which,
) -> Result<Json<SuggestionText>> {
    server.suggestion_text(&caller, &id, &which).await.map(Json)
}

/// Tell a suggestion's author what became of it. The change itself comes as a release
#[utoipa::path(post, path = "/playbooks/{id}/suggestions/{suggestion}/verdict", params(("id" = String, Path), ("suggestion" = String, Path)),
    request_body = Verdict, responses(
    (status = 204, description = "Decided"),
    (status = 404, body = Failure, description = "`not-found`"),
    (status = 409, body = Failure, description = "`decided`"),
))]
async fn decide(
    State(server): State<Server>,
    caller: Caller,
    Named((id, which)): Which,
    Body(verdict): Body<Verdict>,
) -> Result<StatusCode> {
    server.decide(&caller, &id, &which, verdict).await.map(|()| StatusCode::NO_CONTENT)
}

/// Invite a co-owner or a new owner, answer an invitation, or end a co-ownership
#[utoipa::path(put, path = "/playbooks/{id}/owners/{handle}", params(("id" = String, Path), ("handle" = String, Path)),
    request_body = SetRole, responses(
    (status = 204, description = "Done"),
    (status = 403, body = Failure, description = "`not-owner` or `storage-full`"),
    (status = 404, body = Failure, description = "`not-found`"),
    (status = 409, body = Failure, description = "`name-taken`"),
))]
async fn set_role(
    State(server): State<Server>,
    caller: Caller,
    Named((id, who)): Named<(PublicId, Handle)>,
    Body(wish): Body<SetRole>,
) -> Result<StatusCode> {
    server.set_role(&caller, &id, &who, wish.role).await.map(|()| StatusCode::NO_CONTENT)
}

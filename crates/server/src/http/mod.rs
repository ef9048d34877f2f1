//! The HTTP side: routes, and how requests and errors cross it. The rules are elsewhere.

mod api;
mod discovery;
mod extract;
mod failure;
mod limits;
mod link;
mod observe;
mod openapi;
mod room;
mod team;
mod vault;

use std::sync::LazyLock;

use axum::{Json, Router, extract::State, middleware, routing::get};
pub(crate) use limits::Limits;
pub(crate) use observe::Metrics;
use playbook_protocol::API;
pub(crate) use room::Room;
use serde_json::{Value, json};
use utoipa::openapi::OpenApi;

use crate::{Error, Result, Server};

/// The routes and their description come from one list, so neither can lack what the other has.
static DESCRIBED: LazyLock<(Router<Server>, OpenApi)> =
    LazyLock::new(|| openapi::describe(api::routes().merge(team::routes()).merge(vault::routes())));

impl Server {
    /// Rate limits tell addresses apart if it is served with `ConnectInfo<SocketAddr>`.
    pub fn router(&self) -> Router {
        let router = (DESCRIBED.0.clone())
            .route(&format!("{API}/openapi.json"), get(async || Json(&DESCRIBED.1)))
            .route("/p/{id}", get(link::page))
            .route("/healthz", get(async || Json(json!({ "status": "ok" }))))
            .route("/readyz", get(ready))
            .route("/metrics", get(observe::metrics));
        let router = if self.settings().discovery { router.merge(discovery::routes()) } else { router };
        router
            .fallback(async || Error::NoRoute)
            .method_not_allowed_fallback(async || Error::WrongMethod)
            .layer(middleware::from_fn_with_state(self.clone(), observe::observe))
            .with_state(self.clone())
    }
}

/// Unlike `/healthz`, this asks the database.
async fn ready(State(server): State<Server>) -> Result<Json<Value>> {
    Ok(Json(json!({ "status": "ok", "readOnly": server.is_read_only().await? })))
}

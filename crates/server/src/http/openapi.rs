use axum::Router;
use playbook_protocol::{API, Failure};
use utoipa::{
    OpenApi as _,
    openapi::{
        Content, OpenApi, Ref, ResponseBuilder,
        security::{Http, HttpAuthScheme, SecurityScheme},
    },
};
use utoipa_axum::router::OpenApiRouter;

use crate::Server;

const ANY_FAILURE: &str = "400 for bad input, 401 `unauthorized`, 429 `rate-limited` with Retry-After, \
    503 `read-only` for a write, or 503 `database`";

#[derive(utoipa::OpenApi)]
#[openapi(info(title = "playbook-server"), components(schemas(Failure)), security(("token" = [])))]
struct Preamble;

/// Mounts the routes, and adds to their description what holds for all of them.
pub(super) fn describe(routes: OpenApiRouter<Server>) -> (Router<Server>, OpenApi) {
    let (router, mut api) = OpenApiRouter::with_openapi(Preamble::openapi()).nest(API, routes).split_for_parts();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    api.components.get_or_insert_default().add_security_scheme("token", bearer);
    let body = Content::new(Some(Ref::from_schema_name("Failure")));
    let failure = ResponseBuilder::new().description(ANY_FAILURE).content("application/json", body).build();
    for path in api.paths.paths.values_mut() {
        for operation in [&mut path.get, &mut path.post, &mut path.put, &mut path.delete].into_iter().flatten() {
            operation.responses.responses.insert("default".into(), failure.clone().into());
        }
    }
    (router, api)
}

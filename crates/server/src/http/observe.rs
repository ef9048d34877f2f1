//! A log line and metrics for each request. Both name the route's pattern, so neither holds what was searched for.

use std::time::Instant;

use axum::{
    extract::{MatchedPath, Request, State},
    http::{
        HeaderValue, Method,
        header::{CACHE_CONTROL, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS},
    },
    middleware::Next,
    response::{IntoResponse, Response},
};
use prometheus_client::{
    encoding::{EncodeLabelSet, text::encode},
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Registry, Unit},
};
use tracing::{Instrument, field::Empty};

use super::failure::Code;
use crate::{Error, Result, Server};

pub(crate) struct Metrics {
    registry: Registry,
    requests: Family<Outcome, Counter>,
    durations: Family<Route, Histogram, fn() -> Histogram>,
    read_only: Gauge,
    database_up: Gauge,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Route {
    route: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Outcome {
    route: String,
    status: u16,
}

impl Metrics {
    pub fn new() -> Self {
        let histogram: fn() -> Histogram = || Histogram::new(exponential_buckets(0.001, 2.0, 14));
        let (requests, durations) = (Family::default(), Family::new_with_constructor(histogram));
        let (read_only, database_up) = (Gauge::default(), Gauge::default());
        let mut registry = Registry::with_prefix("playbook");
        registry.register("http_requests", "Requests answered", requests.clone());
        registry.register_with_unit("http_request_duration", "Time to answer", Unit::Seconds, durations.clone());
        registry.register("read_only", "Whether an admin has stopped writes", read_only.clone());
        registry.register("database_up", "Whether the database answered this scrape", database_up.clone());
        Self { registry, requests, durations, read_only, database_up }
    }
}

pub(super) async fn observe(State(server): State<Server>, request: Request, next: Next) -> Response {
    let started = Instant::now();
    let route = request.extensions().get::<MatchedPath>().map_or("unknown", MatchedPath::as_str).to_owned();
    let only_reads = matches!(*request.method(), Method::GET | Method::HEAD) || route.ends_with("/sync");
    // Every client polls, so a read that succeeds is logged only on request.
    let span = match only_reads {
        true => tracing::debug_span!("request", user = Empty),
        false => tracing::info_span!("request", user = Empty),
    };
    let method = request.method().clone();
    let mut response = next.run(request).instrument(span.clone()).await;
    response.headers_mut().extend([
        (CACHE_CONTROL, HeaderValue::from_static("no-store")),
        (X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
    ]);

    let (method, status, seconds) = (method.as_str(), response.status().as_u16(), started.elapsed().as_secs_f64());
    match response.extensions().get::<Code>().map(|code| code.0) {
        None if only_reads => tracing::debug!(parent: &span, method, route, status, seconds, "answered"),
        code => tracing::info!(parent: &span, method, route, status, code, seconds, "answered"),
    }
    let metrics = &server.parts.metrics;
    metrics.durations.get_or_create(&Route { route: route.clone() }).observe(seconds);
    metrics.requests.get_or_create(&Outcome { route, status }).inc();
    response
}

pub(super) async fn metrics(State(server): State<Server>) -> Result<impl IntoResponse> {
    let metrics = &server.parts.metrics;
    let read_only = server.is_read_only().await;
    metrics.database_up.set(read_only.is_ok().into());
    if let Ok(read_only) = read_only {
        metrics.read_only.set(read_only.into());
    }
    let mut text = String::new();
    encode(&mut text, &metrics.registry).map_err(Error::internal)?;
    Ok(([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}

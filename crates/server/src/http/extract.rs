//! Reads a request. Whatever is wrong with one becomes a 4xx with a code and a message.

use std::{
    convert::Infallible,
    fmt::Display,
    net::{IpAddr, Ipv6Addr, SocketAddr},
    time::Duration,
};

use axum::{
    body::HttpBody,
    extract::{ConnectInfo, FromRequest, FromRequestParts, Path, Query, Request, rejection::PathRejection},
    http::{header::AUTHORIZATION, request::Parts},
};
use futures_util::TryStreamExt;
use playbook_protocol::{CatalogQuery, NewRelease, PublicId};
use serde::de::DeserializeOwned;

use super::room::{SMALL_BYTES, Share};
use crate::{Error, Result, Server, accounts::Caller};

/// Of a request that carries no files.
const BODY_BYTES: u64 = 64 << 10;
/// A release's paths and missed links, beside its files.
const ENVELOPE_BYTES: u64 = 8 << 20;
const BODY_TIMEOUT: Duration = Duration::from_secs(30);
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(300);

impl FromRequestParts<Server> for Caller {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> Result<Self> {
        let header = parts.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
        let found = match header.and_then(|header| header.split_once(' ')) {
            Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => server.authenticate(token.trim()).await,
            _ => Err(Error::Unauthorized),
        };
        match &found {
            Ok(caller) => {
                tracing::Span::current().record("user", caller.handle.as_str());
                server.parts.limits.user(caller)?;
            }
            Err(Error::Unauthorized) => server.parts.limits.stranger(Address::of(parts, server))?,
            Err(_) => {}
        }
        found
    }
}

/// Where a request came from, as far as that is known.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Address(Option<IpAddr>);

impl Address {
    fn of(parts: &Parts, server: &Server) -> Self {
        // Only the last is the proxy's word. The client can write those before it.
        let forwarded = (parts.headers.get_all("x-forwarded-for").iter().next_back())
            .filter(|_| server.settings().behind_proxy)
            .and_then(|value| value.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
        let peer = || parts.extensions.get::<ConnectInfo<SocketAddr>>().map(|peer| peer.ip());
        Self(forwarded.or_else(peer).map(|address: IpAddr| match address.to_canonical() {
            // One host commonly has a whole /64.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        }))
    }
}

impl FromRequestParts<Server> for Address {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> Result<Self, Infallible> {
        Ok(Self::of(parts, server))
    }
}

/// The playbook that the path names.
pub(super) struct Id(pub PublicId);

impl FromRequestParts<Server> for Id {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> Result<Self> {
        let Path(id) = Path::<String>::from_request_parts(parts, server).await.map_err(bad_path)?;
        Ok(Self(id.try_into()?))
    }
}

/// What the path names, where that is not one playbook.
pub(super) struct Named<T>(pub T);

impl<T: DeserializeOwned + Send> FromRequestParts<Server> for Named<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> Result<Self> {
        Path::from_request_parts(parts, server).await.map(|Path(named)| Self(named)).map_err(bad_path)
    }
}

pub(super) fn bad_path(rejection: PathRejection) -> Error {
    Error::invalid("invalid-address", rejection.body_text())
}

pub(super) struct Params(pub CatalogQuery);

impl FromRequestParts<Server> for Params {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &Server) -> Result<Self> {
        if parts.uri.query().is_some_and(|query| query.contains("%00")) {
            return Err(nul());
        }
        let read = Query::try_from_uri(&parts.uri).map(|Query(query)| Self(query));
        read.map_err(|rejection| Error::invalid("invalid-query", rejection.body_text()))
    }
}

/// A JSON object of no more than `LIMIT` bytes.
pub(super) struct Body<T, const LIMIT: u64 = BODY_BYTES>(pub T);

impl<T: DeserializeOwned, const LIMIT: u64> FromRequest<Server> for Body<T, LIMIT> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &Server) -> Result<Self> {
        let bytes = read(request, LIMIT, if LIMIT > BODY_BYTES { UPLOAD_TIMEOUT } else { BODY_TIMEOUT }).await?;
        parse(&bytes.ok_or(Error::TooLarge { what: "The request", limit: LIMIT })?).map(Self)
    }
}

pub(super) struct Upload {
    pub release: NewRelease,
    /// To be kept until the release is stored.
    pub share: Share,
}

impl FromRequest<Server> for Upload {
    type Rejection = Error;

    async fn from_request(request: Request, server: &Server) -> Result<Self> {
        let limit = server.settings().max_pack_bytes;
        let in_base64 = limit.div_ceil(3).saturating_mul(4);
        let size = request.body().size_hint().upper().map_or(limit, |declared| declared / 4 * 3);
        let share = server.parts.room.take(size).await?;
        let bytes = read(request, in_base64.saturating_add(ENVELOPE_BYTES), UPLOAD_TIMEOUT).await?;
        let bytes = bytes.ok_or(Error::TooLarge { what: "The playbook", limit })?;
        let release = match size {
            ..=SMALL_BYTES => parse(&bytes)?,
            _ => tokio::task::spawn_blocking(move || parse(&bytes)).await.map_err(Error::internal)??,
        };
        Ok(Self { release, share })
    }
}

/// `None` if the body is over the limit.
async fn read(request: Request, limit: u64, timeout: Duration) -> Result<Option<Vec<u8>>> {
    let declared = request.body().size_hint().lower();
    if declared > limit {
        return Ok(None);
    }
    let mut chunks = request.into_body().into_data_stream();
    let mut bytes = Vec::with_capacity(declared as usize);
    let broken = |error| Error::invalid("invalid-body", format!("The request's body broke off: {error}."));
    let all = async {
        while let Some(chunk) = chunks.try_next().await.map_err(broken)? {
            if (bytes.len() + chunk.len()) as u64 > limit {
                return Ok(None);
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(Some(bytes))
    };
    tokio::time::timeout(timeout, all).await.map_err(|_| Error::SlowBody)?
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    // Serde would take an array of the fields too.
    if bytes.trim_ascii_start().first() != Some(&b'{') {
        return Err(Error::invalid("invalid-body", "The request's body must be a JSON object."));
    }
    if escapes_nul(bytes) {
        return Err(nul());
    }
    let invalid = |why: &dyn Display| Error::invalid("invalid-body", format!("The request's body is wrong: {why}."));
    let mut json = serde_json::Deserializer::from_slice(bytes);
    let value = serde_path_to_error::deserialize(&mut json).map_err(|error| invalid(&error))?;
    json.end().map(|()| value).map_err(|error| invalid(&error))
}

/// JSON has no other way to hold one. PostgreSQL cannot store it, so it is refused in every field.
fn escapes_nul(mut json: &[u8]) -> bool {
    while let Some(at) = json.iter().position(|byte| *byte == b'\\') {
        if json[at..].starts_with(br"\u0000") {
            return true;
        }
        json = json.get(at + 2..).unwrap_or_default();
    }
    false
}

fn nul() -> Error {
    Error::invalid("not-text", "The request holds a NUL character, which text cannot contain. Remove it.")
}

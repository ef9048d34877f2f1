//! The server's routes as functions.

use std::collections::BTreeSet;

use playbook_code::Code;
use playbook_pack::{Name, Pack};
use playbook_protocol::{
    API, Account, Added, CatalogPage, CatalogQuery, Credit, Current, Failure, Handle, Link, LinkKind, NewRelease, Own,
    Problem, PublicId, ReleaseId, ServerInfo, Session, SetAdded, SsoGrant, SyncReply, SyncRequest,
};
use reqwest::Method;
use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Result};

const MESSAGE_CHARS: usize = 600;

/// Carries one request to a server, as one user.
pub trait Transport {
    /// Fails only if no reply came.
    fn send(&self, request: Request) -> Result<Reply>;
}

#[derive(Debug, Clone)]
pub struct Request {
    pub method: Method,
    /// From the server's root, with any query.
    pub path: String,
    /// JSON, or nothing.
    pub body: Vec<u8>,
}

pub struct Reply {
    pub status: u16,
    pub body: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct Remote<'a>(pub &'a dyn Transport);

/// A playbook's head, checked as an import would be.
pub(crate) struct Fetched {
    pub owner: Handle,
    pub head: Link,
    /// With the head.
    pub chain: Vec<Link>,
    /// `None` if it is withdrawn or taken down.
    pub pack: Option<(Name, Pack)>,
    pub credits: Vec<Credit>,
}

impl Fetched {
    pub fn check(current: &Current) -> Result<Self> {
        let head = current.chain.last().ok_or_else(|| Error::Malformed("a playbook has no shared version".into()))?;
        let packed = current.pack.as_ref().filter(|_| head.kind == LinkKind::Published);
        let pack = packed.map(|packed| packed.unpack().map_err(Error::BadDownload)).transpose()?;
        Ok(Self {
            owner: current.owner.clone(),
            head: head.clone(),
            chain: current.chain.clone(),
            pack,
            credits: current.credits.clone(),
        })
    }

    /// Those whose suggestions are in the releases after `since`, or in any. Each once.
    pub fn credited(&self, since: Option<&ReleaseId>) -> Vec<String> {
        let later = self.chain.rsplit(|link| Some(&link.id) == since).next().unwrap_or_default();
        let credits = self.credits.iter().filter(|credit| later.iter().any(|link| link.id == credit.release));
        credits.map(|credit| credit.author.to_string()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub fn files(&self) -> Result<&(Name, Pack)> {
        self.pack.as_ref().ok_or_else(|| Error::declined(Code::Withdrawn, "That playbook is no longer shared."))
    }
}

impl Remote<'_> {
    pub fn server(self) -> Result<ServerInfo> {
        self.call(Method::GET, "/server", Vec::new())
    }

    pub fn me(self) -> Result<Account> {
        self.call(Method::GET, "/me", Vec::new())
    }

    pub fn sign_in(self, grant: &SsoGrant) -> Result<Session> {
        self.call(Method::POST, "/sessions/sso", json(grant)?)
    }

    pub fn sign_in_anonymously(self) -> Result<Session> {
        self.call(Method::POST, "/sessions/anonymous", Vec::new())
    }

    /// Revokes the token.
    pub fn sign_out(self) -> Result<()> {
        self.send(Method::DELETE, "/session", Vec::new()).map(drop)
    }

    pub(crate) fn sync(self, digest: Option<String>) -> Result<SyncReply> {
        self.call(Method::POST, "/sync", json(&SyncRequest { digest, co_owned: true })?)
    }

    pub(crate) fn current(self, id: &PublicId) -> Result<Current> {
        self.call(Method::GET, &format!("/playbooks/{id}"), Vec::new())
    }

    pub(crate) fn fetch(self, id: &PublicId) -> Result<Fetched> {
        Fetched::check(&self.current(id)?)
    }

    pub(crate) fn release(self, id: &PublicId, release: &NewRelease) -> Result<Own> {
        self.call(Method::POST, &format!("/playbooks/{id}/releases"), json(release)?)
    }

    pub(crate) fn set_added(self, id: &PublicId, wish: &SetAdded) -> Result<Added> {
        self.call(Method::PUT, &format!("/added/{id}"), json(wish)?)
    }

    pub(crate) fn catalog(self, query: &CatalogQuery) -> Result<CatalogPage> {
        let query = serde_urlencoded::to_string(query).map_err(unwritable)?;
        self.call(Method::GET, &format!("/catalog?{query}"), Vec::new())
    }

    pub(crate) fn call<T: DeserializeOwned>(self, method: Method, route: &str, body: Vec<u8>) -> Result<T> {
        serde_json::from_slice(&self.send(method, route, body)?)
            .map_err(|error| Error::Malformed(format!("it is not what a Playbooks server sends ({error})")))
    }

    pub(crate) fn send(self, method: Method, route: &str, body: Vec<u8>) -> Result<Vec<u8>> {
        let Reply { status, body } = self.0.send(Request { method, path: format!("{API}{route}"), body })?;
        if (200..300).contains(&status) {
            return Ok(body);
        }
        let problem = match serde_json::from_slice::<Failure>(&body) {
            Ok(Failure { error }) => Problem { message: one_line(&error.message), ..error },
            Err(_) if status == 413 => Problem {
                code: "too-large".into(),
                message: "A proxy in front of the server refused it as too large. Ask the admin to allow more.".into(),
            },
            // A proxy's page, which says nothing about the request.
            Err(_) => return Err(Error::Malformed(format!("it is HTTP {status}, and not from a Playbooks server"))),
        };
        Err(Error::Refused { status, problem })
    }
}

/// A server's words, made safe to show among ours.
pub(crate) fn one_line(text: &str) -> String {
    playbook_pack::excerpt(text, MESSAGE_CHARS)
}

pub(crate) fn json(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).map_err(unwritable)
}

fn unwritable(error: impl std::fmt::Display) -> Error {
    Error::declined(Code::Internal, format!("Playbooks hit a bug and could not write its request: {error}."))
}

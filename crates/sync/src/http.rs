//! The transport that ships.

use std::error::Error as _;
use std::fmt;
use std::time::Duration;

use playbook_code::Code;
use playbook_protocol::is_loopback;
use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use reqwest::{Client, Response, StatusCode, Url, redirect};
use tokio::runtime::Handle;

use crate::{Error, Reply, Request, Result, Transport};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(20);
/// The clock for silence also runs while a body is being sent, so a large one gets more time.
const SLOWEST_BYTES_A_SECOND: u64 = 50_000;
/// Twice the largest pack, which is room for its Base64.
const MOST_REPLY_BYTES: u64 = 2 * playbook_pack::limits::PACK_BYTES;
const RATE_LIMIT_TRIES: usize = 4;
const LONGEST_WAIT_SECONDS: u64 = 10;

/// Where a server is, checked and without a final slash.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Address(Url);

impl Address {
    /// A bare host name means https. Plain http is for loopback, unless `allow_http`.
    pub fn parse(text: &str, allow_http: bool) -> Result<Self> {
        let text = text.trim();
        let invalid = |why: &str| Error::declined(Code::InvalidUrl, format!("That is not a server's address: {why}."));
        let full = if text.contains("://") { text.to_owned() } else { format!("https://{text}") };
        let url = Url::parse(&full).map_err(|error| invalid(&error.to_string()))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(invalid("it must start with https://"));
        }
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() || url.fragment().is_some() {
            return Err(invalid("it cannot hold a user name, a password, ? or #"));
        }
        if !is_protected(&url) && !allow_http {
            let message = "That address is plain http, so anyone on the way could read your token and alter \
                           playbooks. Use https, or allow plain http for this server.";
            return Err(Error::declined(Code::PlainHttp, message));
        }
        Ok(Self(url))
    }

    pub(crate) fn is_protected(&self) -> bool {
        is_protected(&self.0)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str().trim_end_matches('/'))
    }
}

pub(crate) fn is_protected(url: &Url) -> bool {
    url.scheme() == "https" || url.scheme() == "http" && is_loopback(url.host_str())
}

/// It blocks on `runtime`, so use it from a thread that may block. Clones share their connections.
#[derive(Clone)]
pub struct Http {
    client: Client,
    address: Address,
    token: Option<String>,
    runtime: Handle,
}

impl Http {
    pub fn new(address: Address, token: Option<String>, runtime: Handle) -> Result<Self> {
        // A redirect could carry the token and a pack to a host that the user never named.
        let mut builder = Client::builder().redirect(redirect::Policy::none()).connect_timeout(CONNECT_TIMEOUT);
        if is_loopback(address.0.host_str()) {
            builder = builder.no_proxy();
        }
        Ok(Self { client: builder.build().map_err(unreachable)?, address, token, runtime })
    }

    async fn exchange(&self, request: &Request) -> Result<Reply> {
        let mut response = self.start(request).await?;
        for _ in 1..RATE_LIMIT_TRIES {
            let Some(wait) = retry_after(&response) else { break };
            tokio::time::sleep(wait).await;
            response = self.start(request).await?;
        }
        let mut reply = Reply { status: response.status().as_u16(), body: Vec::new() };
        while let Some(chunk) = within(SILENCE_TIMEOUT, response.chunk()).await? {
            reply.body.extend_from_slice(&chunk);
            if reply.body.len() as u64 > MOST_REPLY_BYTES {
                return Err(Error::Malformed("it is larger than any playbook".into()));
            }
        }
        Ok(reply)
    }

    async fn start(&self, Request { method, path, body }: &Request) -> Result<Response> {
        let mut request = self.client.request(method.clone(), format!("{}{path}", self.address));
        if let Some(token) = &self.token {
            request = request.bearer_auth(token);
        }
        if !body.is_empty() {
            request = request.header(CONTENT_TYPE, "application/json").body(body.clone());
        }
        within(SILENCE_TIMEOUT + Duration::from_secs(body.len() as u64 / SLOWEST_BYTES_A_SECOND), request.send()).await
    }
}

impl Transport for Http {
    fn send(&self, request: Request) -> Result<Reply> {
        self.runtime.block_on(self.exchange(&request))
    }
}

fn retry_after(response: &Response) -> Option<Duration> {
    let header = response.headers().get(RETRY_AFTER).filter(|_| response.status() == StatusCode::TOO_MANY_REQUESTS)?;
    let seconds: u64 = header.to_str().ok()?.parse().ok()?;
    (seconds <= LONGEST_WAIT_SECONDS).then(|| Duration::from_secs(seconds.max(1)))
}

async fn within<T>(limit: Duration, step: impl Future<Output = reqwest::Result<T>>) -> Result<T> {
    let silent = |_| Error::Unreachable(format!("it said nothing for {} seconds", limit.as_secs()));
    tokio::time::timeout(limit, step).await.map_err(silent)?.map_err(unreachable)
}

/// The innermost cause is the one that means something to a person.
fn unreachable(error: reqwest::Error) -> Error {
    let cause = std::iter::successors(error.source(), |&cause| cause.source()).last();
    Error::Unreachable(cause.map_or_else(|| error.to_string(), ToString::to_string))
}

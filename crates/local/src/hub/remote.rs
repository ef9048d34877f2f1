//! The two requests that a download makes of the hub.

use std::{fmt::Display, time::Duration};

use reqwest::{
    Client, RequestBuilder, Response,
    header::{ACCEPT_ENCODING, RANGE},
    redirect::Policy,
};

use super::RepoId;
use crate::{Error, Result, folder::is_plain_name};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
const MAX_REDIRECTS: usize = 5;

pub(super) struct RemoteFile {
    pub name: String,
    pub commit: String,
    /// The blob's name in the cache. For a large file it is the SHA-256.
    pub etag: String,
    pub size: u64,
}

pub(super) struct Remote {
    pub repo: RepoId,
    endpoint: String,
    token: Option<String>,
    /// Stops at a redirect to another host: the hub describes a large file on that redirect, its CDN does not.
    describer: Client,
    /// Follows every redirect. reqwest drops the token when the host changes.
    fetcher: Client,
}

impl Remote {
    pub fn new(endpoint: &str, repo: &RepoId, token: Option<&str>, timeout: Duration) -> Result<Self> {
        let client = |redirect| {
            Client::builder()
                .user_agent(concat!("playbooks/", env!("CARGO_PKG_VERSION")))
                .connect_timeout(CONNECT_TIMEOUT)
                .read_timeout(timeout)
                .redirect(redirect)
                .build()
                .map_err(|error| Error::Download { repo: repo.to_string(), cause: root_cause(&error) })
        };
        let within_the_hub = Policy::custom(|attempt| {
            let same_origin = attempt.previous().iter().all(|url| url.origin() == attempt.url().origin());
            if same_origin && attempt.previous().len() <= MAX_REDIRECTS { attempt.follow() } else { attempt.stop() }
        });
        Ok(Self {
            repo: repo.clone(),
            endpoint: endpoint.to_owned(),
            token: token.map(str::trim).filter(|token| !token.is_empty()).map(str::to_owned),
            describer: client(within_the_hub)?,
            fetcher: client(Policy::limited(MAX_REDIRECTS))?,
        })
    }

    pub async fn describe(&self, revision: &str, name: &str) -> Result<RemoteFile> {
        let response = self.send(self.describer.head(self.url(revision, name))).await?;
        let header = |key: &str| response.headers().get(key).and_then(|value| value.to_str().ok());
        let file = || {
            let commit = if revision == "main" { header("x-repo-commit")? } else { revision };
            let etag = header("x-linked-etag").or(header("etag"))?.trim_start_matches("W/").trim_matches('"');
            let own_length = header("content-length").filter(|_| response.status().is_success());
            let size = header("x-linked-size").or(own_length)?.parse().ok()?;
            (is_plain_name(commit) && is_plain_name(etag)).then(|| RemoteFile {
                name: name.to_owned(),
                commit: commit.to_owned(),
                etag: etag.to_owned(),
                size,
            })
        };
        file().ok_or_else(|| self.failed(format!("{} does not answer like a Hugging Face hub", self.endpoint)))
    }

    /// Asks for the file from byte `from` on. A server may ignore that and send all of it, with status 200.
    pub async fn open(&self, file: &RemoteFile, from: u64) -> Result<Response> {
        let request = self.fetcher.get(self.url(&file.commit, &file.name));
        self.send(if from == 0 { request } else { request.header(RANGE, format!("bytes={from}-")) }).await
    }

    pub fn failed(&self, cause: impl Display) -> Error {
        Error::Download { repo: self.repo.to_string(), cause: cause.to_string() }
    }

    pub fn unreachable(&self, error: &reqwest::Error) -> Error {
        self.failed(format!("{}: {}", self.endpoint, root_cause(error)))
    }

    fn url(&self, revision: &str, name: &str) -> String {
        format!("{}/{}/resolve/{revision}/{name}", self.endpoint, self.repo)
    }

    async fn send(&self, mut request: RequestBuilder) -> Result<Response> {
        if let Some(token) = &self.token {
            request = request.bearer_auth(token);
        }
        // Sizes and ranges count the bytes as stored.
        let response = request.header(ACCEPT_ENCODING, "identity").send().await.map_err(|e| self.unreachable(&e))?;
        match response.status().as_u16() {
            status @ (401 | 403 | 404 | 410 | 451) => Err(Error::Refused { repo: self.repo.to_string(), status }),
            400.. => Err(self.failed(format!("the server answered {}", response.status()))),
            _ => Ok(response),
        }
    }
}

/// reqwest's own message says only that a request failed; the last source says why.
fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

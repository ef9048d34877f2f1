//! The HTTP side of a provider.

use std::net::IpAddr;
use std::time::Duration;

use futures_util::TryStreamExt;
use reqwest::{RequestBuilder, Response, Url, redirect};
use serde_json::Value;

use super::fault::{Fault, Reporter};
use super::{Dialect, Endpoint};
use crate::ModelError;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// A model on a CPU can read a long prompt for minutes before it sends anything.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(600);
const LIST_TIMEOUT: Duration = Duration::from_secs(20);

pub(super) struct Client {
    http: reqwest::Client,
    key: Option<String>,
    pub base: Url,
    pub reporter: Reporter,
}

impl Client {
    pub(super) fn new(endpoint: &Endpoint) -> Result<Self, ModelError> {
        let base = Url::parse(endpoint.base_url.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let base = base.ok_or_else(|| {
            ModelError::BadEndpoint(format!(
                "The base URL “{}” is not an http:// or https:// address",
                endpoint.base_url
            ))
        })?;
        let key = endpoint.api_key.as_deref().map(str::trim).filter(|key| !key.is_empty()).map(str::to_owned);
        if key.as_ref().is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ')) {
            return Err(ModelError::BadEndpoint(
                "The API key holds a line break or another stray character".to_owned(),
            ));
        }

        // A redirect could carry the key and the conversation to a host that the user never named.
        let mut builder = reqwest::Client::builder()
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .read_timeout(SILENCE_TIMEOUT);
        if is_loopback(&base) {
            builder = builder.no_proxy();
            // Reading the system's certificates takes longer than all else before a request.
            if base.scheme() == "http" {
                builder = builder.tls_certs_only([]);
            }
        }
        let reporter = Reporter::new(&base, key.clone());
        let http = builder.build().map_err(|error| reporter.transport(&error).error)?;
        Ok(Self { http, key, base, reporter })
    }

    pub(super) async fn chat(&self, dialect: &dyn Dialect, body: &Value) -> Result<Response, Fault> {
        self.send(dialect, dialect.headers(self.http.post(dialect.chat_url(&self.base)).json(body), body)).await
    }

    pub(super) async fn models(&self, dialect: &dyn Dialect) -> Result<Value, ModelError> {
        let request = self.http.get(dialect.models_url(&self.base)).timeout(LIST_TIMEOUT);
        let response = self.send(dialect, request).await.map_err(|fault| fault.error)?;
        let text: String = super::frames::lines(response).try_collect().await.map_err(ModelError::Malformed)?;
        serde_json::from_str(&text).map_err(|_| ModelError::Malformed(self.reporter.excerpt(&text)))
    }

    async fn send(&self, dialect: &dyn Dialect, request: RequestBuilder) -> Result<Response, Fault> {
        let request = dialect.authorize(request, self.key.as_deref());
        let response = request.send().await.map_err(|error| self.reporter.transport(&error))?;
        if response.status().is_success() { Ok(response) } else { Err(self.reporter.refusal(response).await) }
    }
}

/// A proxy cannot reach a server on this machine.
pub fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

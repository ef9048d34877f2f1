//! Models behind an HTTP API. Each protocol is a [`Dialect`]; transport, retries and errors are shared.

mod anthropic;
mod assembly;
mod client;
mod fault;
mod frames;
mod ollama;
mod openai;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use backon::{BackoffBuilder, ExponentialBuilder};
use futures_util::StreamExt;
use reqwest::{RequestBuilder, Url};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use self::assembly::Assembly;
use self::client::Client;
pub use self::client::is_loopback;
use self::fault::Fault;
use self::frames::Framing;
use crate::{Delta, Model, ModelError, Profile, Reply, Request};

const RETRIES: usize = 3;
const FIRST_DELAY: Duration = Duration::from_millis(500);
/// A server that asks for a longer wait gets its message shown instead.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    OpenAi,
    Anthropic,
    Ollama,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Endpoint {
    pub protocol: Protocol,
    pub base_url: String,
    pub api_key: Option<String>,
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint")
            .field("protocol", &self.protocol)
            .field("base_url", &self.base_url)
            .finish_non_exhaustive()
    }
}

/// Checks the endpoint's form. Nothing is sent until the model is asked something.
pub fn connect(endpoint: Endpoint, profile: Profile) -> Result<Arc<dyn Model>, ModelError> {
    Ok(Arc::new(Remote { client: Client::new(&endpoint)?, profile }))
}

/// The names of the models that a server offers, sorted.
pub async fn list_models(endpoint: &Endpoint) -> Result<Vec<String>, ModelError> {
    let client = Client::new(endpoint)?;
    let list = client.models().await?;
    let models = (list["data"].as_array().or(list["models"].as_array()).or(list.as_array()))
        .ok_or_else(|| ModelError::Malformed("it is not a list of models".to_owned()))?;
    let mut names: Vec<_> =
        models.iter().filter_map(|model| model["id"].as_str().or(model["name"].as_str())).map(str::to_owned).collect();
    names.sort_unstable();
    Ok(names)
}

/// What differs between the protocols.
trait Dialect: Send + Sync {
    fn framing(&self) -> Framing;

    fn chat_url(&self, base: &Url) -> Url;

    fn models_url(&self, base: &Url) -> Url;

    fn authorize(&self, request: RequestBuilder, key: Option<&str>) -> RequestBuilder {
        match key {
            Some(key) => request.bearer_auth(key),
            None => request,
        }
    }

    fn body(&self, base: &Url, profile: &Profile, request: &Request) -> Result<Value, ModelError>;

    /// Adds one event of the stream to the reply. Error events never get here.
    fn decode(&self, event: &Value, reply: &mut Assembly);
}

impl Protocol {
    fn dialect(self) -> &'static dyn Dialect {
        match self {
            Self::OpenAi => &openai::OpenAi,
            Self::Anthropic => &anthropic::Anthropic,
            Self::Ollama => &ollama::Ollama,
        }
    }
}

/// `path` below `base`, without the `optional` last segment that people add or leave out.
fn below(base: &Url, optional: &str, path: &str) -> Url {
    let folder = base.path().trim_end_matches('/');
    let mut url = base.clone();
    url.set_path(&format!("{}/{path}", folder.strip_suffix(optional).unwrap_or(folder)));
    url
}

struct Remote {
    client: Client,
    profile: Profile,
}

#[async_trait]
impl Model for Remote {
    fn profile(&self) -> Profile {
        self.profile.clone()
    }

    async fn complete(
        &self,
        request: &Request,
        sink: &mut (dyn FnMut(Delta) + Send),
        cancel: &CancellationToken,
    ) -> Result<Reply, ModelError> {
        let body = self.client.dialect.body(&self.client.base, &self.profile, request)?;
        cancel.run_until_cancelled(self.with_retries(&body, sink)).await.unwrap_or(Err(ModelError::Cancelled))
    }
}

impl Remote {
    async fn with_retries(&self, body: &Value, sink: &mut (dyn FnMut(Delta) + Send)) -> Result<Reply, ModelError> {
        let mut delays =
            ExponentialBuilder::new().with_min_delay(FIRST_DELAY).with_max_times(RETRIES).with_jitter().build();
        loop {
            let fault = match self.attempt(body, sink).await {
                Ok(reply) => return Ok(reply),
                Err(fault) => fault,
            };
            let wait = delays.next().map(|backoff| fault.retry_after.unwrap_or(backoff));
            let Some(wait) = wait.filter(|wait| fault.transient && *wait <= LONGEST_WAIT) else {
                return Err(fault.error);
            };
            tracing::debug!(error = %fault.error, ?wait, "retrying");
            let cause = if matches!(fault.error, ModelError::RateLimited { .. }) {
                "Rate limited"
            } else {
                "The server failed"
            };
            sink(Delta::Notice(format!("{cause}; trying again in {} s", wait.as_secs_f32().ceil())));
            tokio::time::sleep(wait).await;
        }
    }

    async fn attempt(&self, body: &Value, sink: &mut (dyn FnMut(Delta) + Send)) -> Result<Reply, Fault> {
        let response = self.client.chat(body).await?;
        let mut frames = frames::read(response, self.client.dialect.framing())?;
        let mut reply = Assembly::new(sink);
        while !reply.closed {
            let frame = match frames.next().await {
                Some(Ok(frame)) => frame,
                Some(Err(cause)) if !reply.finished() => return Err(ModelError::Cut(cause).into()),
                Some(Err(_)) | None => break,
            };
            if frame.trim() == "[DONE]" {
                reply.close();
                break;
            }
            let Ok(event) = serde_json::from_str::<Value>(&frame) else {
                return Err(reply.broken(ModelError::Malformed(self.client.reporter.excerpt(&frame))).into());
            };
            if !event["error"].is_null() {
                let fault = self.client.reporter.in_stream(&event);
                // Text that the user has seen must not be streamed a second time.
                return Err(if reply.has_text() { reply.broken(fault.error).into() } else { fault });
            }
            self.client.dialect.decode(&event, &mut reply);
            reply.require_room()?;
        }
        Ok(reply.into_reply()?)
    }
}

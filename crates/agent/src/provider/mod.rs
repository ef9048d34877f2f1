//! Models behind an HTTP API. Each protocol is a [`Dialect`]; transport, retries and errors are shared.

mod anthropic;
mod assembly;
mod client;
mod fault;
mod frames;
mod manner;
mod ollama;
mod openai;
mod remote;
mod responses;
mod service;

use std::fmt;
use std::sync::Arc;

use reqwest::{RequestBuilder, Url};
use serde_json::Value;

use self::assembly::Assembly;
use self::client::Client;
pub use self::client::is_loopback;
use self::frames::Framing;
use self::manner::Manner;
use self::remote::Remote;
pub use self::service::Service;
use crate::{Model, ModelError, Profile, Request};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    /// Chat completions, or the Responses API where the address or the server calls for it.
    OpenAi,
    Responses,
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
    Ok(Arc::new(Remote::new(endpoint.protocol, Client::new(&endpoint)?, profile)))
}

/// The names of the models that a server offers, sorted.
pub async fn list_models(endpoint: &Endpoint) -> Result<Vec<String>, ModelError> {
    let client = Client::new(endpoint)?;
    let list = client.models(Manner::new(endpoint.protocol, &client.base).dialect()).await?;
    let models = (list["data"].as_array().or(list["models"].as_array()).or(list.as_array()))
        .ok_or_else(|| ModelError::Malformed("it is not a list of models".to_owned()))?;
    let mut names: Vec<_> =
        models.iter().filter_map(|model| model["id"].as_str().or(model["name"].as_str())).map(str::to_owned).collect();
    names.sort_unstable();
    Ok(names)
}

/// What differs between the protocols.
trait Dialect: Send + Sync {
    /// It is stored with reasoning.
    fn name(&self) -> &'static str;

    fn wants_earlier_reasoning(&self) -> bool {
        true
    }

    fn framing(&self) -> Framing;

    fn chat_url(&self, base: &Url) -> Url;

    fn models_url(&self, base: &Url) -> Url;

    fn authorize(&self, request: RequestBuilder, key: Option<&str>) -> RequestBuilder {
        match key {
            Some(key) => request.bearer_auth(key),
            None => request,
        }
    }

    /// Those that `body` needs.
    fn headers(&self, request: RequestBuilder, _body: &Value) -> RequestBuilder {
        request
    }

    fn body(&self, asking: &Asking) -> Result<Value, ModelError>;

    /// The error that an event reports, if it does.
    fn fault<'e>(&self, event: &'e Value) -> Option<&'e Value> {
        Some(&event["error"]).filter(|error| !error.is_null())
    }

    /// Adds one of the other events to the reply.
    fn decode(&self, event: &Value, reply: &mut Assembly);
}

struct Asking<'a> {
    service: Option<Service>,
    profile: &'a Profile,
    /// With only the reasoning that may go back.
    request: Request,
    manner: Manner,
}

/// `path` below `base`, without the `optional` last segment that people add or leave out.
fn below(base: &Url, optional: &str, path: &str) -> Url {
    let folder = base.path().trim_end_matches('/');
    let mut url = base.clone();
    url.set_path(&format!("{}/{path}", folder.strip_suffix(optional).unwrap_or(folder)));
    url
}

//! `fetch_url`. It follows redirects itself, since each new host takes an approval.

mod addresses;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use encoding_rs::Encoding;
use playbook_agent::{Ask, Call, Effect, Tool, ToolError, ToolOutput, ToolSpec};
use playbook_document::{Kind, may_be_document};
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderName, LOCATION};
use reqwest::{Client, ClientBuilder, Response, Url, redirect::Policy};
use serde::Deserialize;
use serde_json::json;

use self::addresses::PublicOnly;
use crate::support::{blocking, cut_text, markdown_of, root_cause, spec, stopped, text_of};

const MOST_REDIRECTS: usize = 10;
const MOST_BYTES: usize = 4 * 1024 * 1024;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// For one request with its body. Waiting for an approval does not count.
const TIMEOUT: Duration = Duration::from_secs(60);

pub(crate) struct FetchUrl;

#[async_trait]
impl Tool for FetchUrl {
    fn spec(&self) -> ToolSpec {
        spec("fetch_url", include_str!("../../prompts/fetch_url.txt"), json!({"url": {"type": "string"}}), &["url"])
    }

    fn effect(&self) -> Effect {
        Effect::Read
    }

    async fn run(&self, call: &Call<'_>) -> Result<ToolOutput, ToolError> {
        #[derive(Deserialize)]
        struct Arguments {
            url: String,
        }
        let Arguments { url } = call.parse()?;
        let mut url = Url::parse(&url).map_err(|error| {
            ToolError(format!("That is no web address ({error}). Give one that starts with https://."))
        })?;
        let mut approved = HashSet::new();
        for _ in 0..=MOST_REDIRECTS {
            let host = host_of(&url)?;
            if approved.insert(host.clone()) {
                call.approve(Ask { effect: Effect::Read, scope: Some(host.clone()) }).await?;
            }
            let response = get_approved(call, &url, &host).await?;
            let Some(location) = header(&response, LOCATION).filter(|_| response.status().is_redirection()) else {
                return call.cancel().run_until_cancelled(read(response)).await.ok_or_else(stopped)?;
            };
            url = url.join(&location).map_err(|error| ToolError(format!("{url} redirects to no address: {error}.")))?;
        }
        Err(ToolError(format!("The address was still redirecting after {MOST_REDIRECTS} steps, last to {url}.")))
    }
}

/// What is approved. Another port is another service, so it counts as another host.
fn host_of(url: &Url) -> Result<String, ToolError> {
    let Some(host) = url.host_str().filter(|_| matches!(url.scheme(), "http" | "https")) else {
        return Err(ToolError(format!("Only http and https addresses are fetched, not {}.", url.scheme())));
    };
    if !url.username().is_empty() || url.password().is_some() {
        return Err(ToolError(format!("The address has a user name or a password before {host}. Leave that out.")));
    }
    Ok(url.port().map_or_else(|| host.to_owned(), |port| format!("{host}:{port}")))
}

/// A client that follows no redirect, and leaves the proxy out for this machine.
pub(crate) fn client_for(url: &Url) -> ClientBuilder {
    let client = Client::builder()
        .user_agent(concat!("playbooks/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        .redirect(Policy::none());
    if playbook_agent::is_loopback(url) { client.no_proxy() } else { client }
}

/// A name that points at a private address is asked about again, with that address.
async fn get_approved(call: &Call<'_>, url: &Url, host: &str) -> Result<Response, ToolError> {
    // "localhost" has said where it leads, and an address is not looked up.
    let name = url.host_str().filter(|_| !playbook_agent::is_loopback(url)).unwrap_or_default();
    let mut lookup = PublicOnly { host: name.to_owned(), allowed: None, refused: Arc::default() };
    let response = call.cancel().run_until_cancelled(get(url, lookup.clone())).await.ok_or_else(stopped)?;
    let Some(address) = lookup.refused.get().filter(|_| response.is_err()) else { return response };
    call.approve(Ask { effect: Effect::Read, scope: Some(format!("{host} at the private address {address}")) }).await?;
    lookup.allowed = Some(*address);
    call.cancel().run_until_cancelled(get(url, lookup)).await.ok_or_else(stopped)?
}

async fn get(url: &Url, lookup: PublicOnly) -> Result<Response, ToolError> {
    let client = client_for(url).dns_resolver(lookup).timeout(TIMEOUT).build().map_err(failure(url))?;
    let request = client.get(url.clone()).header(ACCEPT, "text/markdown, text/html;q=0.9, */*;q=0.8");
    request.send().await.map_err(failure(url))
}

async fn read(mut response: Response) -> Result<ToolOutput, ToolError> {
    let (url, status) = (response.url().clone(), response.status());
    let content_type = header(&response, CONTENT_TYPE).unwrap_or_default().to_lowercase();
    let media_type = content_type.split(';').next().unwrap_or_default().trim();
    let charset = content_type.split(';').find_map(|part| part.trim().strip_prefix("charset="));
    let encoding = charset.and_then(|label| Encoding::for_label(label.trim_matches('"').as_bytes()));

    // A document cannot be read in part.
    let most = |bytes: &[u8]| if may_be_document(bytes) { playbook_document::MOST_BYTES } else { MOST_BYTES };
    let mut bytes = Vec::new();
    while (bytes.len() <= MOST_BYTES || bytes.len() <= most(&bytes[..playbook_document::START_BYTES]))
        && let Some(chunk) = response.chunk().await.map_err(failure(&url))?
    {
        bytes.extend(chunk);
    }
    let kind = Kind::of(&bytes);
    let cut = kind.is_none() && bytes.len() > MOST_BYTES;
    if cut {
        cut_text(&mut bytes, MOST_BYTES);
    }

    let not_text = || ToolError(format!("{url} answered {status} with {media_type:?}, which is not text."));
    let (bytes, kind) = match kind {
        Some(kind) => (bytes, Some(kind)),
        None => {
            let is_page = matches!(media_type, "text/html" | "application/xhtml+xml");
            (text_of(bytes, encoding).ok_or_else(not_text)?.into_bytes(), is_page.then_some(Kind::Html))
        }
    };
    let mut text = match kind {
        Some(kind) => blocking(move || markdown_of(bytes, kind)).await?,
        None => String::from_utf8_lossy(&bytes).into_owned(),
    };
    if cut {
        text.push_str("\n[Only the first 4 MiB were fetched.]");
    }
    Ok(if status.is_success() {
        ToolOutput { text, sources: vec![url.into()], partial: cut, ..ToolOutput::default() }
    } else {
        ToolOutput { failed: true, ..ToolOutput::text(format!("{url} answered {status}.\n{text}")) }
    })
}

fn header(response: &Response, name: HeaderName) -> Option<String> {
    response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
}

fn failure(url: &Url) -> impl FnOnce(reqwest::Error) -> ToolError {
    move |error| ToolError(format!("Could not fetch {url}: {}.", root_cause(&error)))
}

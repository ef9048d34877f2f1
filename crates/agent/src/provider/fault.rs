//! Turns what went wrong on the wire into an error that names the cause.

use std::time::{Duration, SystemTime};

use reqwest::header::{HeaderMap, LOCATION, RETRY_AFTER};
use reqwest::{Response, Url};
use serde_json::Value;

use crate::ModelError;

const EXCERPT_CHARS: usize = 300;
const MOST_BODY_BYTES: usize = 64 * 1024;
const SHORTEST_SECRET: usize = 8;

/// Servers agree on no code for these faults, so their words are all that there is to go by.
const OVERFLOW: &[&str] =
    &["context length", "context_length", "context size", "context window", "prompt is too long", "input token count"];
const RATE_LIMIT: &[&str] = &["rate_limit", "rate limit", "tokens per min"];
const MALFORMED_CALL: &[&str] = &[
    "tool_use_failed",
    "failed to call a function",
    "malformed_function_call",
    "parsing tool call",
    "parse tool call",
];
const NO_TOOLS: &[&str] = &[
    "does not support tools",
    "tools param requires",
    "enable-auto-tool-choice",
    "support tool use",
    "tools is not supported",
    "tools are not supported",
];
const NO_IMAGES: &[&str] = &[
    "image input",
    "image_url",
    "support image",
    "support vision",
    "support multimodal",
    "not a multimodal",
    "image exceeds",
    "image dimensions",
    "process image",
    "invalid image",
    "unsupported image",
];

pub(super) struct Fault {
    pub error: ModelError,
    /// Whether the same request may work later.
    pub transient: bool,
    pub retry_after: Option<Duration>,
    /// All that the server said of the cause, in lower case.
    pub said: String,
}

impl From<ModelError> for Fault {
    fn from(error: ModelError) -> Self {
        Self { error, transient: false, retry_after: None, said: String::new() }
    }
}

pub(super) struct Reporter {
    host: String,
    key: Option<String>,
}

impl Reporter {
    pub(super) fn new(base: &Url, key: Option<String>) -> Self {
        let name = base.host_str().unwrap_or_default();
        let host = base.port().map_or_else(|| name.to_owned(), |port| format!("{name}:{port}"));
        // Local servers take placeholders such as "x", which are no secret and occur in any sentence.
        Self { host, key: key.filter(|key| key.len() >= SHORTEST_SECRET) }
    }

    /// A server's words as one short line. Errors are stored, and some servers repeat the key in theirs.
    pub(super) fn excerpt(&self, text: &str) -> String {
        let text = self.key.as_ref().map_or_else(|| text.to_owned(), |key| text.replace(key, "[key]"));
        let words: Vec<_> =
            text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty()).collect();
        words.join(" ").trim_end_matches('.').chars().take(EXCERPT_CHARS).collect()
    }

    /// No response came. A connection that was dropped is worth another try; one that was refused is not.
    pub(super) fn transport(&self, error: &reqwest::Error) -> Fault {
        let unreachable = ModelError::Unreachable { host: self.host.clone(), cause: self.excerpt(&cause(error)) };
        Fault { transient: error.is_request() && !error.is_connect() && !error.is_timeout(), ..unreachable.into() }
    }

    pub(super) async fn refusal(&self, mut response: Response) -> Fault {
        let status = response.status().as_u16();
        let retry_after = retry_after(response.headers());
        let mut body = Vec::new();
        while let (true, Ok(Some(chunk))) = (body.len() < MOST_BODY_BYTES, response.chunk().await) {
            body.extend_from_slice(&chunk);
        }
        let body = String::from_utf8_lossy(&body);
        let json: Value = serde_json::from_str(&body).unwrap_or_default();
        let said = match response.headers().get(LOCATION).and_then(|to| to.to_str().ok()) {
            Some(to) => format!("it redirects to {to}"),
            None if body.trim().is_empty() || body.trim_start().starts_with('<') => {
                response.status().canonical_reason().unwrap_or("no reason given").to_owned()
            }
            None => message(&json).unwrap_or_else(|| body.to_string()),
        };
        let param = json["error"]["param"].as_str().map(|name| format!("param '{name}'")).unwrap_or_default();
        let mut detail = format!("HTTP {status}: {}", self.excerpt(&said));
        if let Some(wait) = retry_after {
            detail.push_str(&format!("; it asks for a wait of {} s", wait.as_secs()));
        }
        Fault { retry_after, said: format!("{said} {param}").to_lowercase(), ..self.classify(status, &body, detail) }
    }

    /// An error in a stream that began with 200.
    pub(super) fn in_stream(&self, error: &Value) -> Fault {
        let is = |kinds: &[&str]| kinds.iter().any(|kind| error["type"] == *kind || error["code"] == *kind);
        let status = error["code"].as_u64().and_then(|code| code.try_into().ok()).unwrap_or(match () {
            () if is(&["insufficient_quota"]) => 429,
            () if is(&["authentication_error"]) => 401,
            () if is(&["invalid_request_error", "invalid_prompt"]) => 400,
            () => 500,
        });
        let said = message(error)
            .unwrap_or_else(|| if error.is_null() { "no reason given".into() } else { error.to_string() });
        Fault { said: said.to_lowercase(), ..self.classify(status, &error.to_string(), self.excerpt(&said)) }
    }

    fn classify(&self, status: u16, body: &str, detail: String) -> Fault {
        let body = body.to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| body.contains(phrase));
        let host = self.host.clone();
        let (error, transient) = match status {
            401 | 403 => (ModelError::Unauthorized { host, detail }, false),
            429 => (ModelError::RateLimited { host, detail }, !says(&["insufficient_quota", "request too large"])),
            // Such a refusal quotes the model, whose words could be any of those below.
            _ if says(MALFORMED_CALL) => (ModelError::MalformedCall(detail), false),
            // A request that is larger than a minute's allowance will be so after any wait.
            _ if says(RATE_LIMIT) => (ModelError::RateLimited { host, detail }, status != 413),
            _ if status == 413 || says(OVERFLOW) => (ModelError::ContextOverflow(detail), false),
            _ if says(NO_TOOLS) => (ModelError::ToolsUnsupported(detail), false),
            _ if says(NO_IMAGES) => (ModelError::ImagesRefused(detail), false),
            404 => (ModelError::NotFound { host, detail }, false),
            408 | 500.. => (ModelError::Server { host, detail }, true),
            _ => (ModelError::Rejected { host, detail }, false),
        };
        Fault { transient, ..error.into() }
    }
}

/// The innermost cause, such as "Connection refused". The outer ones only repeat the URL.
pub(super) fn cause(error: &reqwest::Error) -> String {
    if error.is_timeout() {
        return "the server did not answer in time".to_owned();
    }
    let mut cause: &dyn std::error::Error = error;
    while let Some(inner) = cause.source() {
        cause = inner;
    }
    cause.to_string()
}

/// OpenRouter's own message may say only that a provider failed. That provider's words are beside it, often as JSON.
fn message(body: &Value) -> Option<String> {
    let places = ["", "/error/message", "/error", "/message", "/detail", "/0/error/message"];
    let own = places.iter().find_map(|place| body.pointer(place)?.as_str())?;
    let raw = ["/error/metadata/raw", "/metadata/raw"].iter().find_map(|place| body.pointer(place));
    let cause = raw.and_then(|raw| {
        raw.as_str().and_then(|text| message(&serde_json::from_str(text).ok()?)).or_else(|| message(raw))
    });
    Some(cause.map_or_else(|| own.to_owned(), |cause| format!("{own}: {cause}")))
}

/// The header holds either seconds or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    match value.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => Some(httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).unwrap_or_default()),
    }
}

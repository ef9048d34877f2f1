//! The servers that we know of, and asking one what it has.

use std::time::Duration;

use futures_util::future::join_all;
use playbook_agent::Endpoint;
use serde::Serialize;
use tokio::time::timeout;

use super::choice::parse_base_url;
use super::{ModelChoice, Models, Provider, State};
use crate::base::{Caller, Code, Error, Result};

const OPENAI: &str = "https://api.openai.com/v1";
const ANTHROPIC: &str = "https://api.anthropic.com";
const HOSTED: [(&str, Provider, &str); 8] = [
    ("Anthropic", Provider::Anthropic, ANTHROPIC),
    ("OpenAI", Provider::OpenAi, OPENAI),
    ("Azure OpenAI", Provider::OpenAi, "https://YOUR-RESOURCE.openai.azure.com/openai/v1"),
    ("Google Gemini", Provider::OpenAi, "https://generativelanguage.googleapis.com/v1beta/openai"),
    ("OpenRouter", Provider::OpenAi, "https://openrouter.ai/api/v1"),
    ("Mistral", Provider::OpenAi, "https://api.mistral.ai/v1"),
    ("Groq", Provider::OpenAi, "https://api.groq.com/openai/v1"),
    ("DeepSeek", Provider::OpenAi, "https://api.deepseek.com/v1"),
];
const LM_STUDIO: &str = "http://127.0.0.1:1234/v1";
const OLLAMA_PORT: u16 = 11434;

const FIND_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Preset {
    pub label: String,
    pub provider: Provider,
    pub base_url: String,
    pub needs_key: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct FoundServer {
    pub preset: Preset,
    pub models: Vec<String>,
}

impl Models {
    /// `key` is one that is not saved yet; without it, the one that the base URL has is used.
    pub async fn list_models(&self, caller: Caller, choice: ModelChoice, key: Option<String>) -> Result<Vec<String>> {
        caller.require_user("list models")?;
        let Some(protocol) = choice.provider.protocol() else {
            return Ok(self.state.built_in_models().into_iter().map(|model| model.id).collect());
        };
        let base_url = self.state.settle(choice)?.base_url;
        Ok(playbook_agent::list_models(&self.endpoint(protocol, &base_url, key).await?).await?)
    }

    /// Ollama and LM Studio, if they are running. No key is sent.
    pub async fn find_servers(&self, caller: Caller) -> Result<Vec<FoundServer>> {
        caller.require_user("look for model servers")?;
        Ok(join_all(self.state.local_presets().map(find)).await.into_iter().flatten().collect())
    }
}

async fn find(preset: Preset) -> Option<FoundServer> {
    let base_url = parse_base_url(&preset.base_url).ok()?;
    let endpoint = Endpoint { protocol: preset.provider.protocol()?, base_url, api_key: None };
    let models = timeout(FIND_TIMEOUT, playbook_agent::list_models(&endpoint)).await.ok()?.ok()?;
    Some(FoundServer { preset, models })
}

/// A server with a single model, as llama.cpp's is, needs no model named.
pub(super) async fn only_model(endpoint: &Endpoint) -> Result<String> {
    let offer = match &playbook_agent::list_models(endpoint).await?[..] {
        [only] => return Ok(only.clone()),
        [] => "none".to_owned(),
        several => format!("{}, such as {}", several.len(), several[..several.len().min(5)].join(", ")),
    };
    let message =
        format!("No model is named, and {} has {offer}. Set PLAYBOOK_MODEL, or choose one.", endpoint.base_url);
    Err(Error::new(Code::InvalidModel, message))
}

impl State {
    pub(super) fn presets(&self) -> Vec<Preset> {
        let hosted = HOSTED.map(|(label, provider, url)| Preset {
            label: label.into(),
            provider,
            base_url: url.into(),
            needs_key: true,
        });
        hosted.into_iter().chain(self.local_presets()).collect()
    }

    pub(super) fn usual_base_url(&self, provider: Provider) -> String {
        match provider {
            Provider::OpenAi | Provider::OpenAiResponses => OPENAI.into(),
            Provider::Anthropic => ANTHROPIC.into(),
            Provider::Ollama => ollama_url(self.options.variable("OLLAMA_HOST").unwrap_or_default()),
            Provider::BuiltIn => String::new(),
        }
    }

    fn local_presets(&self) -> [Preset; 2] {
        let lm_studio = self.options.variable("PLAYBOOK_LM_STUDIO_URL").unwrap_or(LM_STUDIO).to_owned();
        [
            ("Ollama", Provider::Ollama, self.usual_base_url(Provider::Ollama)),
            ("LM Studio", Provider::OpenAi, lm_studio),
        ]
        .map(|(label, provider, base_url)| Preset {
            label: label.into(),
            provider,
            base_url,
            needs_key: false,
        })
    }
}

/// `OLLAMA_HOST` is a URL, or a host and a port of which either may be missing. It also says where Ollama listens, so
/// the host is often "every address", which cannot be connected to on every system.
fn ollama_url(host: &str) -> String {
    if host.contains("://") {
        return host.replacen("://0.0.0.0", "://127.0.0.1", 1).trim_end_matches('/').to_owned();
    }
    let with_port = host.rsplit_once(':').and_then(|(name, port)| Some((name, port.parse().ok()?)));
    let (name, port) = with_port.unwrap_or((host, OLLAMA_PORT));
    format!("http://{}:{port}", if matches!(name, "" | "0.0.0.0" | "[::]") { "127.0.0.1" } else { name })
}

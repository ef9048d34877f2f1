use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use playbook_agent::{Protocol, Service, Tooling};
use reqwest::Url;
use serde::{Deserialize, Serialize};

use crate::base::{Code, Error, Result};

const CONTEXT_TOKENS: RangeInclusive<u32> = 512..=10_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Provider {
    /// Any server with OpenAI's chat completions. At OpenAI's and Azure's addresses, the Responses API.
    #[serde(rename = "openai")]
    OpenAi,
    #[serde(rename = "openai-responses")]
    OpenAiResponses,
    Anthropic,
    Ollama,
    BuiltIn,
}

impl Provider {
    fn name(self) -> &'static str {
        match self {
            Self::OpenAi => "openai",
            Self::OpenAiResponses => "openai-responses",
            Self::Anthropic => "anthropic",
            Self::Ollama => "ollama",
            Self::BuiltIn => "built-in",
        }
    }

    /// `None` for the model in this process.
    pub(super) fn protocol(self) -> Option<Protocol> {
        match self {
            Self::OpenAi => Some(Protocol::OpenAi),
            Self::OpenAiResponses => Some(Protocol::Responses),
            Self::Anthropic => Some(Protocol::Anthropic),
            Self::Ollama => Some(Protocol::Ollama),
            Self::BuiltIn => None,
        }
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Provider {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let all = [Self::OpenAi, Self::Anthropic, Self::Ollama, Self::BuiltIn, Self::OpenAiResponses];
        all.into_iter().find(|provider| provider.name().eq_ignore_ascii_case(text)).ok_or_else(|| {
            let names = all.map(Self::name).join(", ");
            Error::new(Code::UnknownProvider, format!("“{text}” is not a provider. Choose one of: {names}."))
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ModelChoice {
    pub provider: Provider,
    /// Empty for the provider's usual one.
    pub base_url: String,
    /// For the built-in provider, a Hugging Face name, a folder or a GGUF file.
    pub model: String,
    /// If not, it picks its playbook among a few that search has found. The built-in model always calls tools.
    pub calls_tools: bool,
    /// `None` for the provider's default.
    pub context_tokens: Option<u32>,
}

impl ModelChoice {
    /// A provider with nothing else chosen. A model that we do not know is taken to call tools.
    pub fn new(provider: Provider) -> Self {
        Self { provider, base_url: String::new(), model: String::new(), calls_tools: true, context_tokens: None }
    }

    /// The same model at the same server, whatever is said of its tools and context.
    pub(super) fn is(&self, other: &Self) -> bool {
        (self.provider, &self.base_url, &self.model) == (other.provider, &other.base_url, &other.model)
    }

    pub(super) fn tooling(&self) -> Tooling {
        match self.provider {
            Provider::BuiltIn => Tooling::Few,
            _ if self.calls_tools => Tooling::All,
            _ => Tooling::None,
        }
    }

    /// The window to fit prompts to. Too large a guess costs a retry, except with Ollama, where it costs memory.
    pub(super) fn context(&self, listed: Option<u32>) -> u32 {
        self.context_tokens.or(listed).unwrap_or(match self.provider {
            Provider::Anthropic => 200_000,
            Provider::OpenAi | Provider::OpenAiResponses if self.base_url.starts_with("https:") => 128_000,
            Provider::OpenAi | Provider::OpenAiResponses => 32_768,
            Provider::Ollama | Provider::BuiltIn => 8192,
        })
    }
}

impl super::State {
    /// The choice with its defaults filled in and its URL in the one form that keys are filed under.
    pub(super) fn settle(&self, mut choice: ModelChoice) -> Result<ModelChoice> {
        if choice.context_tokens.is_some_and(|tokens| !CONTEXT_TOKENS.contains(&tokens)) {
            let (least, most) = CONTEXT_TOKENS.into_inner();
            return Err(Error::new(Code::InvalidModel, format!("A context has from {least} to {most} tokens.")));
        }
        choice.model = choice.model.trim().to_owned();
        if choice.provider == Provider::BuiltIn {
            let model = self.built_in_name(&choice.model)?;
            return Ok(ModelChoice {
                model,
                context_tokens: choice.context_tokens,
                ..ModelChoice::new(Provider::BuiltIn)
            });
        }
        if matches!(choice.provider, Provider::OpenAi | Provider::OpenAiResponses) {
            settle_azure(&mut choice)?;
        }
        choice.base_url = match choice.base_url.trim() {
            "" => parse_base_url(&self.usual_base_url(choice.provider))?,
            url => parse_base_url(url)?,
        };
        Ok(choice)
    }
}

/// Azure's portal shows a resource's address in several forms. All stand for its `v1` API, in which the model is the
/// name of a deployment.
fn settle_azure(choice: &mut ModelChoice) -> Result<()> {
    let Some(mut url) = Url::parse(choice.base_url.trim()).ok().filter(|url| Service::at(url) == Some(Service::Azure))
    else {
        return Ok(());
    };
    if url.host_str().is_some_and(|host| host.starts_with("your-resource.")) {
        let message = "Put the name of your Azure resource in the place of YOUR-RESOURCE, or paste its endpoint.";
        return Err(Error::new(Code::BadEndpoint, message));
    }
    match url.path().split('/').filter(|segment| !segment.is_empty()).collect::<Vec<_>>()[..] {
        ["openai", "v1", "chat", "completions"] => return Ok(()),
        ["openai", "deployments", name, ..] if choice.model.is_empty() => name.clone_into(&mut choice.model),
        [] | ["openai", ..] | ["api", "projects", _] => {}
        _ => return Ok(()),
    }
    url.set_path("/openai/v1");
    url.set_query(None);
    choice.base_url = url.into();
    Ok(())
}

/// The messages do not quote the URL: what is wrong with it may be that it holds a secret.
pub(super) fn parse_base_url(text: &str) -> Result<String> {
    let invalid = |message: &str| Error::new(Code::BadEndpoint, message);
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
        invalid("The base URL must be a whole http:// or https:// address, such as https://api.openai.com/v1.")
    })?;
    if !url.username().is_empty() || url.password().is_some() || url.query().is_some() || url.fragment().is_some() {
        return Err(invalid("The base URL cannot hold a login, a ? or a #. Give a secret as the API key."));
    }
    Ok(url.as_str().trim_end_matches('/').to_owned())
}

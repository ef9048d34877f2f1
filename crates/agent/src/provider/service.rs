//! The hosted services that we can tell by their address.

use reqwest::Url;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Service {
    OpenAi,
    Azure,
    Anthropic,
    Gemini,
    OpenRouter,
    Mistral,
    Groq,
    DeepSeek,
    Xai,
    Together,
    Cerebras,
    Moonshot,
}

const DOMAINS: &[(&str, Service)] = &[
    ("api.openai.com", Service::OpenAi),
    ("openai.azure.com", Service::Azure),
    ("services.ai.azure.com", Service::Azure),
    ("cognitiveservices.azure.com", Service::Azure),
    ("api.anthropic.com", Service::Anthropic),
    ("generativelanguage.googleapis.com", Service::Gemini),
    ("openrouter.ai", Service::OpenRouter),
    ("mistral.ai", Service::Mistral),
    ("api.groq.com", Service::Groq),
    ("api.deepseek.com", Service::DeepSeek),
    ("api.x.ai", Service::Xai),
    ("api.together.xyz", Service::Together),
    ("api.together.ai", Service::Together),
    ("api.cerebras.ai", Service::Cerebras),
    ("api.moonshot.ai", Service::Moonshot),
];

impl Service {
    pub fn at(url: &Url) -> Option<Self> {
        let host = url.host_str()?;
        let is_under = |domain| host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
        DOMAINS.iter().find(|(domain, _)| is_under(*domain)).map(|(_, service)| *service)
    }
}

/// A service that the server can stand in for. To reach it at that address, a client takes the server as its HTTP proxy.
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
    Ollama,
    /// With no parser for reasoning.
    Vllm,
}

impl Service {
    pub const ALL: [Self; 10] = [
        Self::OpenAi,
        Self::Azure,
        Self::Anthropic,
        Self::Gemini,
        Self::OpenRouter,
        Self::Mistral,
        Self::Groq,
        Self::DeepSeek,
        Self::Ollama,
        Self::Vllm,
    ];

    /// The provider, the base URL and a model that reasons.
    pub fn choice(self) -> [&'static str; 3] {
        match self {
            Self::OpenAi => ["openai", "http://api.openai.com/v1", "gpt-6-astra"],
            Self::Azure => ["openai", "http://tea.openai.azure.com/openai/v1", "gpt-5.6-ours"],
            Self::Anthropic => ["anthropic", "http://api.anthropic.com", "claude-opus-5-5"],
            Self::Gemini => ["openai", "http://generativelanguage.googleapis.com/v1beta/openai", "gemini-3.5-flash"],
            Self::OpenRouter => ["openai", "http://openrouter.ai/api/v1", "google/gemini-3.5-flash"],
            Self::Mistral => ["openai", "http://api.mistral.ai/v1", "magistral-medium-latest"],
            Self::Groq => ["openai", "http://api.groq.com/openai/v1", "openai/gpt-oss-120b"],
            Self::DeepSeek => ["openai", "http://api.deepseek.com/v1", "deepseek-v4-pro"],
            Self::Ollama => ["ollama", "http://ollama.test", "qwen3:8b"],
            Self::Vllm => ["openai", "http://vllm.test/v1", "Qwen/Qwen3-8B"],
        }
    }

    pub(crate) fn at(host: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|service| service.choice()[1].split('/').nth(2) == Some(host))
    }
}

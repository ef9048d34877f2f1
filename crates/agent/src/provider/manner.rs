//! How one model at one server wants to be asked. It starts from what the address tells, and learns the rest from
//! refusals, since a gateway or a deployment can have any model behind any name.

use reqwest::Url;

use super::{Dialect, Protocol, Service, anthropic, ollama, openai, responses};

/// A smaller number in a refusal is no limit on tokens.
const LEAST_REPLY_TOKENS: u32 = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Manner {
    pub protocol: Protocol,
    /// OpenAI's reasoning models refuse `max_tokens`, and many other servers know only that.
    pub max_completion_tokens: bool,
    pub most_reply_tokens: u32,
    /// Every message with calls needs a `reasoning_content`, even an empty one.
    pub reasoning_content: bool,
    /// It may be asked for a summary of its reasoning, and told what to do with reasoning that is out of date.
    pub reasoning_options: bool,
    /// It may be asked for its reasoning in sealed form.
    pub sealed_reasoning: bool,
    pub returns: Returns,
}

/// Whose reasoning goes back. A seal can stop being valid, as when the key is changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Returns {
    EveryTurn,
    ThisTurn,
    None,
}

impl Manner {
    pub(super) fn new(protocol: Protocol, base: &Url) -> Self {
        let (service, path) = (Service::at(base), base.path().trim_end_matches('/'));
        let is_openais = matches!(service, Some(Service::OpenAi | Service::Azure));
        let has_responses = path.ends_with("/responses") || is_openais && path.ends_with("/v1");
        Self {
            protocol: if protocol == Protocol::OpenAi && has_responses { Protocol::Responses } else { protocol },
            max_completion_tokens: is_openais,
            most_reply_tokens: u32::MAX,
            reasoning_content: service == Some(Service::DeepSeek),
            reasoning_options: true,
            sealed_reasoning: true,
            returns: Returns::EveryTurn,
        }
    }

    pub(super) fn dialect(self) -> &'static dyn Dialect {
        match self.protocol {
            Protocol::Responses => &responses::Responses,
            Protocol::OpenAi => &openai::ChatCompletions,
            Protocol::Anthropic => &anthropic::Anthropic,
            Protocol::Ollama => &ollama::Ollama,
        }
    }

    /// The manners that might answer a refusal, the likeliest first. None undoes what an earlier one did.
    /// `said` is in lower case, and `asked` is the request's limit on tokens.
    pub(super) fn after(self, said: &str, asked: u32) -> impl Iterator<Item = Self> {
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
        let is_unwanted = says(&["unsupported", "not supported", "unknown", "unrecognized", "not permitted"]);
        let is_about_reasoning = says(&["reasoning", "thinking", "signature", "encrypted"]);
        let limit = says(&["max_tokens", "max_completion_tokens", "max_output_tokens"]).then(|| {
            let numbers = said.split(|c: char| !c.is_ascii_alphanumeric()).filter_map(|word| word.parse().ok());
            numbers.filter(|number| (LEAST_REPLY_TOKENS..asked.min(self.most_reply_tokens)).contains(number)).max()
        });
        let is_about_options =
            says(&["reasoning.summary", "reasoning summar", "'reasoning", "adaptive", "thinking.display"])
                || says(&["block_binding", "anthropic-beta"]) && !says(&["signature"]);
        [
            (self.protocol == Protocol::OpenAi && says(&["/v1/responses", "reasoning_effort"]))
                .then_some(Self { protocol: Protocol::Responses, ..self }),
            (is_unwanted && says(&["max_completion_tokens"])).then_some(Self { max_completion_tokens: true, ..self }),
            limit.flatten().map(|most_reply_tokens| Self { most_reply_tokens, ..self }),
            (!is_unwanted && says(&["reasoning_content"])).then_some(Self { reasoning_content: true, ..self }),
            (is_unwanted && says(&["encrypted"])).then_some(Self { sealed_reasoning: false, ..self }),
            is_about_options.then_some(Self { reasoning_options: false, ..self }),
            (is_about_reasoning && self.returns == Returns::EveryTurn)
                .then_some(Self { returns: Returns::ThisTurn, ..self }),
            is_about_reasoning.then_some(Self { returns: Returns::None, ..self }),
        ]
        .into_iter()
        .flatten()
    }
}

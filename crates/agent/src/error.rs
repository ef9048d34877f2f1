use playbook_code::Code;

use crate::Cap;

/// Why a model gave no whole reply. The messages are for users, and say what to do next.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("{0}. Correct it in the model settings.")]
    BadEndpoint(String),
    #[error("Could not reach {host}: {cause}. Check the address, and that the server is running.")]
    Unreachable { host: String, cause: String },
    #[error("{host} did not accept the API key ({detail}). Check the key in the model settings.")]
    Unauthorized { host: String, detail: String },
    #[error("{host} has no such model or address ({detail}). Check the model's name and the base URL.")]
    NotFound { host: String, detail: String },
    #[error("{host} is limiting requests ({detail}). Try again later, or check your plan's quota.")]
    RateLimited { host: String, detail: String },
    #[error("{host} failed ({detail}). Try again in a moment.")]
    Server { host: String, detail: String },
    #[error("{host} refused the request ({detail}).")]
    Rejected { host: String, detail: String },
    #[error("This model cannot call tools ({0}). Switch tool calling off in the model settings.")]
    ToolsUnsupported(String),
    #[error("The server refused the request ({0}).")]
    ImagesRefused(String),
    #[error("The request is too long for this model ({0}). Shorten it, or choose a model with a larger context.")]
    ContextOverflow(String),
    #[error("The answer was cut off: {0}. Try again.")]
    Cut(String),
    #[error("The server's reply could not be read ({0}). Check the provider and the base URL.")]
    Malformed(String),
    #[error("The model's reply went past the limit of {0}, so it was stopped. Try again, or try another model.")]
    TooLong(&'static str),
    #[error("The model wrote a tool call that could not be read ({0}). Try again, or try another model.")]
    MalformedCall(String),
    #[error("The model gave an empty answer. Try again, or try another model.")]
    Empty,
    #[error("Stopped at {0}. You can continue, or raise the limit in Settings.")]
    Capped(Cap),
    /// The [`Supervisor`](crate::Supervisor) ended the turn.
    #[error("{message}")]
    Halted { code: Code, message: String },
    /// A model in this process failed. The text is the whole message.
    #[error("{0}")]
    Local(String),
    #[error("Stopped.")]
    Cancelled,
}

impl ModelError {
    pub fn code(&self) -> Code {
        match self {
            Self::BadEndpoint(_) => Code::BadEndpoint,
            Self::Unreachable { .. } => Code::Unreachable,
            Self::Unauthorized { .. } => Code::Unauthorized,
            Self::NotFound { .. } => Code::ModelNotFound,
            Self::RateLimited { .. } => Code::RateLimited,
            Self::Server { .. } => Code::ProviderFailed,
            Self::Rejected { .. } => Code::RequestRejected,
            Self::ToolsUnsupported(_) => Code::ToolsUnsupported,
            Self::ImagesRefused(_) => Code::RequestRejected,
            Self::ContextOverflow(_) => Code::ContextOverflow,
            Self::Cut(_) => Code::StreamCut,
            Self::Malformed(_) | Self::MalformedCall(_) => Code::MalformedReply,
            Self::TooLong(_) => Code::ReplyTooLarge,
            Self::Empty => Code::EmptyAnswer,
            Self::Capped(cap) => cap.code(),
            Self::Halted { code, .. } => *code,
            Self::Local(_) => Code::ModelFailed,
            Self::Cancelled => Code::Cancelled,
        }
    }
}

/// A tool could not do what was asked. A model is told why, and may try something else.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ToolError(pub String);

//! A server as the library keeps it: everything but its secrets.

use std::time::{SystemTime, UNIX_EPOCH};

use playbook_tools::{Launch, Transport, looks_secret};
use serde::{Deserialize, Serialize};

use super::config::{McpConfig, Pair, check_name};
use super::tokens::{HIDDEN, masked, tokens};
use crate::base::{Code, Error, Result};
use crate::tools::ToolOptions;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Saved {
    pub name: String,
    /// Tells its secrets from a namesake's, in this library or another.
    pub id: String,
    pub enabled: bool,
    /// How many the vault has for it.
    pub secrets: usize,
    transport: SavedTransport,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum SavedTransport {
    Stdio { command: String, args: Vec<Value>, env: Vec<(String, Value)> },
    Http { url: Value, headers: Vec<(String, Value)> },
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Value {
    Plain {
        text: String,
    },
    /// `${NAME}` or `Bearer ${NAME}`, read from our environment when the server starts.
    Variable {
        prefix: String,
        name: String,
    },
    Secret {
        index: usize,
        shown: String,
    },
}

impl Saved {
    /// The server, switched off, and the secrets that were taken out of it.
    pub(super) fn split(name: String, config: McpConfig) -> Result<(Self, Vec<String>)> {
        check_name(&name)?;
        config.check(&name)?;
        let mut secrets = Vec::new();
        let mut value = |text: String, shown: Option<String>| match (variable(&text), shown) {
            (Some(variable), _) => variable,
            (None, Some(shown)) if !text.is_empty() => {
                secrets.push(text);
                Value::Secret { index: secrets.len() - 1, shown }
            }
            (None, _) => Value::Plain { text },
        };
        let transport = match config {
            McpConfig::Stdio { command, args, env } => {
                let args =
                    args.iter().enumerate().map(|(at, arg)| value(arg.clone(), masked(arg, &args[..at]))).collect();
                let env = env.into_iter().map(|pair| (pair.name, value(pair.value, Some(HIDDEN.into())))).collect();
                SavedTransport::Stdio { command: command.trim().to_owned(), args, env }
            }
            McpConfig::Http { url, headers } => {
                let url = value(url.trim().to_owned(), masked(url.trim(), &[]));
                let header = |Pair { name, value: text }| (name, value(text.trim().to_owned(), Some(HIDDEN.into())));
                SavedTransport::Http { url, headers: headers.into_iter().map(header).collect() }
            }
        };
        let id = format!("{name}/{}", SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos());
        Ok((Self { name, id, enabled: false, secrets: secrets.len(), transport }, secrets))
    }

    pub(super) fn has_plain_token(&self) -> bool {
        !self.with_tokens_out(Vec::new()).1.is_empty()
    }

    /// The server without the tokens that stand in its address and arguments, and `secrets` with those after them.
    pub(super) fn with_tokens_out(&self, mut secrets: Vec<String>) -> (Self, Vec<String>) {
        let mut transport = self.transport.clone();
        let values = match &mut transport {
            SavedTransport::Stdio { args, .. } => &mut args[..],
            SavedTransport::Http { url, .. } => std::slice::from_mut(url),
        };
        for value in values {
            if let Value::Plain { text } = value
                && let Some(shown) = masked(text, &[])
            {
                secrets.push(std::mem::take(text));
                *value = Value::Secret { index: secrets.len() - 1, shown };
            }
        }
        (Self { transport, secrets: secrets.len(), ..self.clone() }, secrets)
    }

    pub(super) fn target(&self) -> String {
        let quoted = |word: String| {
            if word.is_empty() || word.contains(|it: char| it.is_whitespace() || it == '"') {
                format!("{word:?}")
            } else {
                word
            }
        };
        match &self.transport {
            SavedTransport::Stdio { command, args, .. } => {
                let words = std::iter::once(command.clone()).chain(args.iter().map(Value::shown));
                words.map(quoted).collect::<Vec<_>>().join(" ")
            }
            SavedTransport::Http { url, .. } => url.shown(),
        }
    }

    /// Puts the secrets back.
    pub(super) fn launch(&self, secrets: &[String], options: &ToolOptions) -> Result<Launch> {
        let mut redacted = Vec::new();
        // A variable such as ROOT=/data is kept like a secret, but the server may well have to say it.
        let mut fill = |value: &Value, sensitive: bool| {
            let text = value.fill(secrets, options)?;
            if sensitive && !matches!(value, Value::Plain { .. }) {
                redacted.push(text.clone());
                redacted.extend(tokens(&text).map(str::to_owned));
                redacted.extend(text.rsplit_once([' ', '=']).map(|(_, last)| last.to_owned()));
            }
            Ok::<_, Error>(text)
        };
        let transport = match &self.transport {
            SavedTransport::Stdio { command, args, env } => {
                let secret_arg = |arg: &Value| !matches!(arg, Value::Variable { name, .. } if !looks_secret(name));
                let args = args.iter().map(|arg| fill(arg, secret_arg(arg))).collect::<Result<_>>()?;
                let env = env.iter().map(|(name, value)| Ok((name.clone(), fill(value, looks_secret(name))?)));
                let (inherited, folder) = (options.environment(), options.neutral_folder());
                Transport::Stdio { command: command.clone(), args, inherited, env: env.collect::<Result<_>>()?, folder }
            }
            SavedTransport::Http { url, headers } => {
                let url = fill(url, true)?;
                let headers = headers.iter().map(|(name, value)| Ok((name.clone(), fill(value, looks_secret(name))?)));
                Transport::Http { url, headers: headers.collect::<Result<_>>()? }
            }
        };
        let (name, target) = (self.name.clone(), self.target());
        Ok(Launch { name, target, transport, secrets: redacted, patience: options.mcp_patience })
    }
}

impl Value {
    fn shown(&self) -> String {
        match self {
            Self::Plain { text } | Self::Secret { shown: text, .. } => {
                tokens(text).fold(text.clone(), |text, token| text.replace(token, HIDDEN))
            }
            Self::Variable { prefix, name } => format!("{prefix}${{{name}}}"),
        }
    }

    fn fill(&self, secrets: &[String], options: &ToolOptions) -> Result<String> {
        let missing = |why: String| Error::new(Code::InvalidServer, why);
        match self {
            Self::Plain { text } => Ok(text.clone()),
            Self::Secret { index, .. } => {
                secrets.get(*index).cloned().ok_or_else(|| missing("A secret is missing. Add it again.".into()))
            }
            Self::Variable { name, .. } if name.to_uppercase().starts_with("PLAYBOOK_") => {
                Err(missing(format!("It asks for {name}, which is Playbooks' own and is given to no server.")))
            }
            Self::Variable { prefix, name } => {
                let value = options.variables.iter().find(|(set, _)| set == name.as_str());
                let value = value.map(|(_, value)| format!("{prefix}{}", value.to_string_lossy()));
                value.ok_or_else(|| {
                    missing(format!("It needs the variable {name}. Set that, and start Playbooks again."))
                })
            }
        }
    }
}

pub(super) fn is_variable(text: &str) -> bool {
    variable(text).is_some()
}

fn variable(text: &str) -> Option<Value> {
    let (prefix, name) = text.strip_suffix('}')?.split_once("${")?;
    let name = name.trim_start_matches("env:");
    let plain = !name.is_empty() && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
    (plain && matches!(prefix, "" | "Bearer ")).then(|| Value::Variable { prefix: prefix.into(), name: name.into() })
}

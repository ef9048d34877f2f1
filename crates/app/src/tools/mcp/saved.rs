//! A server as the library keeps it: everything but its secrets.

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use playbook_tools::{Environment, Launch, OAuthClient, SignInStore, ToolFilter, Transport, looks_secret};
use serde::{Deserialize, Serialize};

use super::config::{McpClient, McpConfig, Pair, check_name};
use super::template::{self, is_template, own_text};
use super::tokens::{HIDDEN, holds_secret, is_flagged, masked, tokens};
use crate::base::{Code, Error, Result};
use crate::tools::ToolOptions;
use crate::tools::variables::Variables;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Saved {
    pub name: String,
    /// Tells its secrets from a namesake's, in this library or another.
    pub id: String,
    pub enabled: bool,
    /// How many the vault has for it.
    pub secrets: usize,
    /// When the user signed in. Without that, the keyring is not asked for tokens.
    pub signed_in: Option<playbook_store::Timestamp>,
    transport: SavedTransport,
    #[serde(default)]
    filter: ToolFilter,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum SavedTransport {
    Stdio { command: String, args: Vec<Value>, env: Vec<(String, Value)>, folder: Option<String> },
    Http { url: Value, headers: Vec<(String, Value)>, client: Option<SavedClient> },
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct SavedClient {
    id: Option<String>,
    secret: Option<Value>,
    port: Option<u16>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Value {
    Plain {
        text: String,
    },
    Template {
        text: String,
    },
    Secret {
        index: usize,
        shown: String,
        #[serde(default)]
        is_template: bool,
    },
}

/// What it takes to sign in to a server.
pub(super) struct Door {
    pub url: String,
    pub client: Option<OAuthClient>,
    pub port: Option<u16>,
}

/// Puts a server's secrets and variables into its values, and notes what must be blanked out of what it says.
struct Filler<'a> {
    secrets: &'a [String],
    variables: &'a Variables,
    redacted: Vec<String>,
}

impl Saved {
    /// The server, switched off, and the secrets that were taken out of it.
    pub(super) fn split(name: String, config: McpConfig) -> Result<(Self, Vec<String>)> {
        check_name(&name)?;
        config.check(&name)?;
        let mut secrets = Vec::new();
        let mut value = |text: String, shown: Option<String>, is_named: bool| {
            let is_template = is_template(&text);
            let shown = match is_template {
                true if !holds_secret(&own_text(&text), is_named) => return Value::Template { text },
                true => Some(shown.unwrap_or(HIDDEN.into())),
                false => shown.filter(|_| !text.is_empty()),
            };
            let Some(shown) = shown else { return Value::Plain { text } };
            secrets.push(text);
            Value::Secret { index: secrets.len() - 1, shown, is_template }
        };
        let (McpConfig::Stdio { filter, .. } | McpConfig::Http { filter, .. }) = config.clone();
        let transport = match config {
            McpConfig::Stdio { command, args, env, folder, .. } => {
                let arg =
                    |(at, arg): (usize, &String)| value(arg.clone(), masked(arg, &args[..at]), is_flagged(&args[..at]));
                let args = args.iter().enumerate().map(arg).collect();
                let variable =
                    |Pair { name, value: text }| (name.clone(), value(text, Some(HIDDEN.into()), looks_secret(&name)));
                SavedTransport::Stdio {
                    command: command.trim().to_owned(),
                    args,
                    env: env.into_iter().map(variable).collect(),
                    folder,
                }
            }
            McpConfig::Http { url, headers, client, .. } => {
                let url = value(url.trim().to_owned(), masked(url.trim(), &[]), false);
                let mut hidden = |text: &str, is_named| value(text.trim().to_owned(), Some(HIDDEN.into()), is_named);
                let headers =
                    headers.iter().map(|it| (it.name.clone(), hidden(&it.value, looks_secret(&it.name)))).collect();
                let saved = |McpClient { id, secret, port }| SavedClient {
                    id,
                    secret: secret.map(|it| hidden(&it, true)),
                    port,
                };
                SavedTransport::Http { url, headers, client: client.map(saved) }
            }
        };
        let id = format!("{name}/{}", SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos());
        Ok((Self { name, id, enabled: false, secrets: secrets.len(), signed_in: None, transport, filter }, secrets))
    }

    /// Whether the two differ in no more than their names and their secrets.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.transport == other.transport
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
                *value = Value::Secret { index: secrets.len() - 1, shown, is_template: false };
            }
        }
        (Self { transport, secrets: secrets.len(), ..self.clone() }, secrets)
    }

    /// Whether it is a remote server with no token of the user's own.
    pub(super) fn can_sign_in(&self) -> bool {
        let SavedTransport::Http { headers, .. } = &self.transport else { return false };
        !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("authorization"))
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
            SavedTransport::Stdio { command, args, folder, .. } => {
                let words = std::iter::once(command.clone()).chain(args.iter().map(Value::shown));
                let place = folder.iter().map(|folder| format!("(in {folder})"));
                words.map(quoted).chain(place).collect::<Vec<_>>().join(" ")
            }
            SavedTransport::Http { url, .. } => url.shown(),
        }
    }

    pub(super) fn launch(
        &self,
        secrets: &[String],
        sign_in: Arc<dyn SignInStore>,
        (variables, options): (&Variables, &ToolOptions),
    ) -> Result<Launch> {
        let mut filler = Filler { secrets, variables, redacted: Vec::new() };
        let transport = match &self.transport {
            SavedTransport::Stdio { command, args, env, folder } => {
                let home = options.neutral_folder();
                let folder = folder.as_ref().map(|folder| filler.template(folder, false)).transpose()?;
                let folder =
                    folder.map_or(home.clone(), |folder| home.join(folder.strip_prefix("~/").unwrap_or(&folder)));
                if !folder.is_dir() {
                    return Err(Error::new(
                        Code::InvalidServer,
                        format!("Its folder {} does not exist.", folder.display()),
                    ));
                }
                Transport::Stdio {
                    command: filler.template(command, false)?,
                    args: args
                        .iter()
                        .map(|arg| filler.fill(arg, matches!(arg, Value::Secret { .. })))
                        .collect::<Result<_>>()?,
                    inherited: Environment::without_secrets(variables.all()),
                    env: filler.pairs(env)?,
                    folder,
                }
            }
            SavedTransport::Http { url, headers, .. } => Transport::Http {
                url: filler.fill(url, !matches!(url, Value::Template { text } if !own_text(text).is_empty()))?,
                headers: filler.pairs(headers)?,
                sign_in: self.signed_in.map(|_| sign_in),
            },
        };
        let (name, target) = (self.name.clone(), self.target());
        Ok(Launch {
            name,
            target,
            transport,
            secrets: filler.redacted,
            patience: options.mcp_patience,
            filter: self.filter.clone(),
        })
    }

    pub(super) fn door(&self, secrets: &[String], variables: &Variables) -> Result<Door> {
        let (SavedTransport::Http { url, client, .. }, true) = (&self.transport, self.can_sign_in()) else {
            let message = format!(
                "{} is a program, or has a token in its Authorization header, so there is nothing to sign in to.",
                self.name
            );
            return Err(Error::new(Code::InvalidServer, message));
        };
        let mut filler = Filler { secrets, variables, redacted: Vec::new() };
        let SavedClient { id, secret, port } =
            client.clone().unwrap_or(SavedClient { id: None, secret: None, port: None });
        let secret = secret.map(|secret| filler.fill(&secret, true)).transpose()?;
        let client = id.map(|id| filler.template(&id, false)).transpose()?.map(|id| OAuthClient { id, secret });
        Ok(Door { url: filler.fill(url, true)?, client, port })
    }
}

impl Value {
    fn shown(&self) -> String {
        match self {
            Self::Plain { text } | Self::Secret { shown: text, .. } => {
                tokens(text).fold(text.clone(), |text, token| text.replace(token, HIDDEN))
            }
            Self::Template { text } => text.clone(),
        }
    }
}

impl Filler<'_> {
    /// A variable such as ROOT=/data is kept like a secret, but the server may well have to say it.
    fn pairs(&mut self, pairs: &[(String, Value)]) -> Result<Vec<(String, String)>> {
        pairs.iter().map(|(name, value)| Ok((name.clone(), self.fill(value, looks_secret(name))?))).collect()
    }

    fn fill(&mut self, value: &Value, is_sensitive: bool) -> Result<String> {
        let (index, is_template) = match value {
            Value::Plain { text } => return Ok(text.clone()),
            Value::Template { text } => return self.template(text, is_sensitive),
            Value::Secret { index, is_template, .. } => (*index, *is_template),
        };
        let missing = || Error::new(Code::InvalidServer, "A secret is missing. Add it again.");
        let text = self.secrets.get(index).ok_or_else(missing)?;
        let text = if is_template { self.template(text, false)? } else { text.clone() };
        self.redacted.extend(secret_parts(&text).filter(|_| is_sensitive));
        Ok(text)
    }

    fn template(&mut self, text: &str, is_sensitive: bool) -> Result<String> {
        template::fill(text, self.variables, &mut |name, value| match is_sensitive || looks_secret(name) {
            true => self.redacted.extend(secret_parts(value)),
            false => self.redacted.extend(tokens(value).map(str::to_owned)),
        })
    }
}

fn secret_parts(text: &str) -> impl Iterator<Item = String> {
    [text].into_iter().chain(tokens(text)).chain(text.rsplit_once([' ', '=']).map(|(_, last)| last)).map(str::to_owned)
}

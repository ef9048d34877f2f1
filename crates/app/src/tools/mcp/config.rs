//! A server as the user describes it.

use playbook_tools::ToolFilter;
use reqwest::Url;
use reqwest::header::{HeaderName, HeaderValue};
use serde::Deserialize;

use super::template::is_template;
use crate::base::{Code, Error, Result};

/// Leaves room in a provider's 64 characters for the tool's own name.
const MOST_NAME_CHARS: usize = 32;

/// It holds secrets, and so has no `Debug`.
#[derive(Clone, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum McpConfig {
    Stdio {
        command: String,
        args: Vec<String>,
        env: Vec<Pair>,
        folder: Option<String>,
        #[serde(skip)]
        filter: ToolFilter,
    },
    Http {
        url: String,
        headers: Vec<Pair>,
        client: Option<McpClient>,
        #[serde(skip)]
        filter: ToolFilter,
    },
}

/// For signing in to a server at which the user has registered an app.
#[derive(Clone, Deserialize, specta::Type)]
pub struct McpClient {
    pub id: Option<String>,
    pub secret: Option<String>,
    /// To which the browser comes back, if the server does not allow any.
    pub port: Option<u16>,
}

#[derive(Clone, Deserialize, specta::Type)]
pub struct Pair {
    pub name: String,
    pub value: String,
}

impl McpConfig {
    /// The messages never repeat a value.
    pub(super) fn check(&self, server: &str) -> Result<()> {
        let refuse = |why: &str| Err(Error::new(Code::InvalidServer, format!("The MCP server {server} {why}")));
        match self {
            Self::Stdio { command, args, env, .. } => {
                if command.trim().is_empty() {
                    return refuse("has no command. Give the program that starts it.");
                }
                if env.iter().any(|Pair { name, .. }| name.is_empty() || name.contains(['=', '\0', ' '])) {
                    return refuse("has a variable whose name is empty, or holds a space or an equals sign.");
                }
                if args.iter().chain([command]).chain(env.iter().map(|pair| &pair.value)).any(|it| it.contains('\0')) {
                    return refuse("has a NUL character in its command, arguments or variables.");
                }
            }
            Self::Http { url, headers, client, .. } => {
                if client.as_ref().is_some_and(|client| client.id.is_none() && client.secret.is_some()) {
                    return refuse("has a client secret but no client ID.");
                }
                if !is_template(url) && !Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
                    return refuse("needs an address that starts with https:// or http://.");
                }
                let valid = |Pair { name, value }: &Pair| {
                    HeaderName::try_from(name).is_ok() && HeaderValue::try_from(value.trim()).is_ok()
                };
                if !headers.iter().all(valid) {
                    return refuse("has a header with a malformed name, or a line break in its value.");
                }
            }
        }
        Ok(())
    }
}

/// With no double underscore and none at an end, no two servers' tools can have the same name.
pub(super) fn check_name(name: &str) -> Result<()> {
    if !name.is_empty() && name == slug(name) {
        return Ok(());
    }
    let rule = format!("Use up to {MOST_NAME_CHARS} letters from a to z and digits, with single - or _ between them.");
    Err(Error::new(Code::InvalidName, format!("{name:?} cannot be the name of an MCP server. {rule}")))
}

/// `name`, or the first of `name-2`, `name-3` and so on that `fits`.
pub(super) fn first_name(name: String, fits: impl Fn(&String) -> bool) -> String {
    let stem: String = name.chars().take(MOST_NAME_CHARS - 8).collect();
    [name].into_iter().chain((2..).map(|number| slug(&format!("{stem}-{number}")))).find(fits).unwrap_or(stem)
}

/// The nearest valid name, which may be empty.
pub(super) fn slug(name: &str) -> String {
    let mut slug = String::new();
    for character in name.chars() {
        if character.is_ascii_alphanumeric() {
            slug.push(character);
        } else if slug.ends_with(|last: char| last.is_ascii_alphanumeric()) {
            slug.push(if character == '_' { '_' } else { '-' });
        }
    }
    slug.truncate(MOST_NAME_CHARS);
    slug.trim_end_matches(['-', '_']).to_owned()
}

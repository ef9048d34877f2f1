//! The `mcpServers` block that other apps and servers' manuals use.

use serde_json::{Map, Value};

use super::config::{McpConfig, Pair, slug};
use crate::base::{Code, Error, Result};

/// Room for the whole of another app's settings file.
pub const MOST_MCP_BLOCK_BYTES: usize = 16 << 20;
const MOST_SERVERS: usize = 200;
const EXAMPLE: &str = r#"{"mcpServers": {"NAME": {"command": "…", "args": []}}}"#;

/// Takes a whole settings file, VS Code's `servers`, the inner object alone, or lines copied without their braces.
pub(super) fn parse(text: &str) -> Result<Vec<(String, McpConfig)>> {
    if text.len() > MOST_MCP_BLOCK_BYTES {
        return Err(Error::new(Code::TooLarge, "That is larger than 16 MiB. Give only its mcpServers block."));
    }
    let text = text.trim_start_matches('\u{FEFF}').trim().trim_end_matches(',');
    let text = if text.starts_with('"') { format!("{{{text}}}") } else { text.to_owned() };
    let root: Value = serde_json::from_str(&text).map_err(|error| invalid(format!("That is not JSON ({error}).")))?;
    let servers = root.get("mcpServers").or(root.get("servers")).unwrap_or(&root).as_object();
    let servers = servers.filter(|servers| !servers.is_empty()).ok_or_else(|| invalid("That names no server."))?;
    if servers.len() > MOST_SERVERS {
        return Err(Error::new(
            Code::TooLarge,
            format!("That names more than {MOST_SERVERS} servers. Add fewer at a time."),
        ));
    }
    let server = |(name, fields): (&String, &Value)| {
        let config = fields.as_object().ok_or_else(|| "is not an object".to_owned()).and_then(config);
        let config = config.map_err(|why| invalid(format!("The entry {name:?} {why}.")))?;
        Ok((Some(slug(name)).filter(|slug| !slug.is_empty()).unwrap_or_else(|| name.clone()), config))
    };
    servers.iter().map(server).collect()
}

fn config(fields: &Map<String, Value>) -> Result<McpConfig, String> {
    let text = |key| fields.get(key).and_then(Value::as_str).map(str::to_owned);
    if text("type").as_deref() == Some("sse") {
        return Err("uses the old SSE transport. Use the server's streamable HTTP address, often /mcp".into());
    }
    match (text("command"), text("url").or_else(|| text("serverUrl")).or_else(|| text("httpUrl"))) {
        (Some(command), None) => {
            let args = match fields.get("args") {
                None | Some(Value::Null) => Some(Vec::new()),
                Some(args) => args.as_array().and_then(|args| args.iter().map(scalar).collect()),
            };
            let args = args.ok_or("has \"args\" that are not a list of texts")?;
            Ok(McpConfig::Stdio { command, args, env: pairs(fields, "env")? })
        }
        (None, Some(url)) => Ok(McpConfig::Http { url, headers: pairs(fields, "headers")? }),
        _ => Err("needs either a \"command\" or a \"url\"".into()),
    }
}

fn pairs(fields: &Map<String, Value>, key: &str) -> Result<Vec<Pair>, String> {
    let pair = |(name, value): (&String, &Value)| Some(Pair { name: name.clone(), value: scalar(value)? });
    let pairs = match fields.get(key) {
        None | Some(Value::Null) => Some(Vec::new()),
        Some(pairs) => pairs.as_object().and_then(|pairs| pairs.iter().map(pair).collect()),
    };
    pairs.ok_or_else(|| format!("has {key:?} that is not an object of texts"))
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::InvalidServer, format!("{cause} Nothing was added. A block looks like {EXAMPLE}."))
}

//! Servers as other apps' settings and servers' manuals describe them.

use std::sync::LazyLock;

use playbook_tools::ToolFilter;
use regex::Regex;
use serde_json::Value;

use super::config::{McpClient, McpConfig, Pair, slug};
use crate::base::{Code, Error, Result};

/// Room for the whole of another app's settings file.
pub const MOST_MCP_BLOCK_BYTES: usize = 16 << 20;
const MOST_SERVERS: usize = 200;
const EXAMPLE: &str = r#"{"mcpServers": {"NAME": {"command": "…", "args": []}}}"#;
/// Where each app keeps them.
const PLACES: [&str; 6] = ["/mcpServers", "/servers", "/mcp/servers", "/mcp_servers", "/context_servers", "/mcp"];

/// What only an editor can fill in.
static EDITORS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{(?:(?:input|config|command):[^}]*|workspace\w*)\}"));
/// OpenCode's `{env:NAME}`.
static BRACED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(^|[^$])\{env:(\w+)\}"));
/// Gemini CLI's `$NAME`. Inside a longer word, it is more likely part of a password.
static BARE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\w+ )?\$([A-Z][A-Z0-9_]*)($|/)"));

/// A server's name, and the server or what is wrong with it.
pub(super) type Entry = (String, Result<McpConfig, String>);

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is constant")
}

/// Takes a whole settings file, the object of servers alone, or lines copied without their braces.
pub(super) fn parse(text: &str) -> Result<Vec<(String, McpConfig)>> {
    if text.len() > MOST_MCP_BLOCK_BYTES {
        return Err(Error::new(Code::TooLarge, "That is larger than 16 MiB. Give only its mcpServers block."));
    }
    let root = read(text).map_err(invalid)?;
    let entries = entries(servers_in(&root).unwrap_or(&root));
    if entries.is_empty() {
        return Err(invalid("There is no MCP server in that text."));
    }
    if entries.len() > MOST_SERVERS {
        return Err(Error::new(
            Code::TooLarge,
            format!("That names more than {MOST_SERVERS} servers. Add fewer at a time."),
        ));
    }
    let checked = |(name, config): Entry| match config {
        Ok(config) => Ok((name, config)),
        Err(why) => Err(invalid(format!("The entry {name:?} {why}."))),
    };
    entries.into_iter().map(checked).collect()
}

/// JSON with comments and trailing commas, or Codex's TOML.
pub(super) fn read(text: &str) -> Result<Value, String> {
    let lines = text.trim_start_matches('\u{FEFF}').lines().filter(|line| !line.trim_start().starts_with("```"));
    let text = lines.collect::<Vec<_>>().join("\n");
    if text.lines().any(|line| line.trim_start().starts_with("[mcp_servers")) {
        return toml::from_str(&text).map_err(|error| format!("That is not TOML ({}).", error.message()));
    }
    let json = |text: &str| jsonc_parser::parse_to_serde_value::<Value>(text, &Default::default());
    let whole = json(text.trim_end().trim_end_matches(','));
    whole.or_else(|error| json(&format!("{{{text}\n}}")).map_err(|_| error)).map_err(|error| {
        let advice = if text.contains(['“', '”']) { " Replace its curly quotes with straight ones." } else { "" };
        format!("That is not JSON ({error}).{advice}")
    })
}

pub(super) fn servers_in(root: &Value) -> Option<&Value> {
    let is_server = |value: &Value| value["command"].is_string() || value["url"].is_string();
    PLACES.iter().find_map(|place| root.pointer(place).filter(|found| found.is_object() && !is_server(found)))
}

pub(super) fn entries(servers: &Value) -> Vec<Entry> {
    let entry = |(name, fields): (&String, &Value)| {
        (Some(slug(name)).filter(|slug| !slug.is_empty()).unwrap_or_else(|| name.clone()), config(fields))
    };
    servers.as_object().into_iter().flatten().map(entry).collect()
}

fn config(fields: &Value) -> Result<McpConfig, String> {
    let text = |keys: &[&str]| keys.iter().find_map(|key| fields[key].as_str()).map(with_our_variables);
    if !fields.is_object() {
        return Err("is not an object".into());
    }
    // Zed's older form.
    if let Some(inner) = fields["command"].as_object().filter(|inner| inner.get("path").is_some_and(Value::is_string)) {
        return config(
            &serde_json::json!({"command": inner["path"], "args": inner.get("args"), "env": inner.get("env")}),
        );
    }
    if fields["type"] == "sse" {
        return Err("uses the old SSE transport. Use the server's streamable HTTP address, often /mcp".into());
    }
    if let Some(found) = EDITORS.find(&fields.to_string()) {
        return Err(format!(
            "has {}, which only its editor can fill in. Put a value or ${{NAME}} in its place",
            found.as_str()
        ));
    }
    if fields["envFile"].is_string() {
        return Err("takes its variables from an \"envFile\". Put them in its \"env\"".into());
    }
    match (&fields["command"], text(&["httpUrl", "serverUrl", "url"])) {
        (Value::Null, Some(url)) => {
            let mut headers = pairs(fields, &["headers", "http_headers"])?;
            let from =
                |name: String, scheme: &str, variable: &str| Pair { name, value: format!("{scheme}${{{variable}}}") };
            headers.extend(pairs(fields, &["env_http_headers"])?.into_iter().map(|it| from(it.name, "", &it.value)));
            headers.extend(text(&["bearer_token_env_var"]).map(|it| from("Authorization".into(), "Bearer ", &it)));
            Ok(McpConfig::Http { url, headers, client: client(fields), filter: filter(fields) })
        }
        (command @ (Value::String(_) | Value::Array(_)), None) => {
            let mut words = words(command, &fields["args"])?.into_iter();
            let mut env = pairs(fields, &["env", "environment"])?;
            let passed = fields["env_vars"].as_array().into_iter().flatten().filter_map(Value::as_str);
            env.extend(passed.map(|name| Pair { name: name.into(), value: format!("${{{name}:-}}") }));
            Ok(McpConfig::Stdio {
                command: words.next().unwrap_or_default(),
                args: words.collect(),
                env,
                folder: text(&["cwd"]),
                filter: filter(fields),
            })
        }
        _ => Err("needs either a \"command\" or a \"url\"".into()),
    }
}

/// A command may be a program, a list of words, or a whole line such as `npx -y server`.
fn words(command: &Value, args: &Value) -> Result<Vec<String>, String> {
    let list = |value: &Value| match value {
        Value::Null => Some(Vec::new()),
        list => list.as_array()?.iter().map(value_of).collect(),
    };
    let is_line = |line: &&str| line.split_once(' ').is_some_and(|(program, _)| !program.contains(['/', '\\']));
    let command = match command.as_str() {
        Some(program) => {
            Some(program).filter(is_line).and_then(shlex::split).or(Some(vec![with_our_variables(program)]))
        }
        None => list(command),
    };
    let (command, args) =
        command.zip(list(args)).ok_or("has a \"command\" or \"args\" that are not a list of texts")?;
    Ok([command, args].concat())
}

/// The tools that the user has switched off in the other app stay off.
fn filter(fields: &Value) -> ToolFilter {
    let names = |keys: &[&str]| {
        let listed = keys.iter().find_map(|key| fields[key].as_array())?;
        Some(listed.iter().filter_map(scalar).collect::<Vec<_>>())
    };
    ToolFilter {
        only: names(&["includeTools", "enabled_tools", "tools"]).filter(|names| names != &["*"]),
        never: names(&["excludeTools", "disabled_tools", "disabledTools"]).unwrap_or_default(),
    }
}

fn client(fields: &Value) -> Option<McpClient> {
    let (oauth, auth) = (&fields["oauth"], &fields["auth"]);
    let text = |ours: &str, cursors: &str| oauth[ours].as_str().or(auth[cursors].as_str()).map(with_our_variables);
    let port = oauth["callbackPort"].as_u64().and_then(|port| port.try_into().ok());
    let client = McpClient { id: text("clientId", "CLIENT_ID"), secret: text("clientSecret", "CLIENT_SECRET"), port };
    (client.id.is_some() || client.port.is_some()).then_some(client)
}

fn pairs(fields: &Value, keys: &[&str]) -> Result<Vec<Pair>, String> {
    let Some(key) = keys.iter().find(|key| !fields[key].is_null()) else { return Ok(Vec::new()) };
    let pair = |(name, value): (&String, &Value)| Some(Pair { name: name.clone(), value: value_of(value)? });
    let pairs = fields[key]
        .as_object()
        .and_then(|pairs| pairs.iter().filter(|(_, value)| !value.is_null()).map(pair).collect());
    pairs.ok_or_else(|| format!("has {key:?} that is not an object of texts"))
}

fn value_of(value: &Value) -> Option<String> {
    Some(BARE.replace(&with_our_variables(&scalar(value)?), "$1$${$2}$3").into_owned())
}

fn with_our_variables(text: &str) -> String {
    BRACED.replace_all(&text.replace("${/}", "${pathSeparator}"), "$1$${$2}").into_owned()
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

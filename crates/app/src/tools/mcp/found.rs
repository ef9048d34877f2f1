//! The servers that other agents on this device have, on offer to be added here. Their files are only read.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

use super::config::{McpConfig, first_name};
use super::paste::{self, Entry, MOST_MCP_BLOCK_BYTES};
use super::saved::Saved;
use crate::base::{Caller, Code, Error, Result};
use crate::tools::Tools;

/// Below the user's home folder.
const IN_HOME: &[(&str, &str)] = &[
    ("Claude Code", ".claude.json"),
    ("Codex", ".codex/config.toml"),
    ("Copilot CLI", ".copilot/mcp-config.json"),
    ("Cursor", ".cursor/mcp.json"),
    ("Gemini CLI", ".gemini/settings.json"),
    ("LM Studio", ".lmstudio/mcp.json"),
    ("OpenCode", ".config/opencode/opencode.json"),
    ("OpenCode", ".config/opencode/opencode.jsonc"),
    ("Windsurf", ".codeium/windsurf/mcp_config.json"),
    ("Zed", ".config/zed/settings.json"),
];
/// Below the system's folder for apps' settings.
const IN_SETTINGS: &[(&str, &str)] = &[
    ("Claude Desktop", "Claude/claude_desktop_config.json"),
    ("Cline", "Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"),
    ("VS Code", "Code/User/mcp.json"),
    ("VS Code", "Code/User/settings.json"),
];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct FoundMcpServer {
    /// The one that it would have here. For a file that cannot be read, the file's.
    pub name: String,
    pub agent: String,
    /// The command line or the address, without secrets.
    pub target: String,
    /// Why it cannot be added.
    pub problem: Option<String>,
}

impl Tools {
    /// Without those that are here already.
    pub fn find_mcp_servers(&self, caller: Caller) -> Result<Vec<FoundMcpServer>> {
        caller.require_user("look for MCP servers")?;
        Ok(self.found_mcp_servers()?.into_iter().map(|(found, _)| found).collect())
    }

    /// Adds all of `names`, switched off, or none.
    pub fn take_mcp_servers(&self, caller: Caller, names: &[String]) -> Result<()> {
        caller.require_user("add an MCP server")?;
        let found = self.found_mcp_servers()?;
        let take = |name: &String| match found.iter().find(|(found, _)| found.name == *name) {
            Some((_, Some(config))) => Ok((name.clone(), config.clone())),
            Some((found, None)) => Err(Error::new(Code::InvalidServer, found.problem.clone().unwrap_or_default())),
            None => {
                Err(Error::new(Code::NotFound, format!("No other agent has a server {name} that is not here yet.")))
            }
        };
        self.add_mcp_servers(names.iter().map(take).collect::<Result<_>>()?)
    }

    fn found_mcp_servers(&self) -> Result<Vec<(FoundMcpServer, Option<McpConfig>)>> {
        let mut known: Vec<_> = self.home.read(super::saved)?.iter().map(|it| (it.name.clone(), it.target())).collect();
        let mut all = Vec::new();
        for (agent, file) in self.agents_files() {
            let unusable = |name, target, problem| {
                (FoundMcpServer { name, agent: agent.into(), target, problem: Some(problem) }, None)
            };
            let entries = entries(&file).unwrap_or_else(|why| {
                let name = file.file_name().unwrap_or_default().to_string_lossy().into();
                all.push(unusable(name, file.display().to_string(), format!("This file could not be read. {why}")));
                Vec::new()
            });
            for (own_name, config) in entries.into_iter().filter(|(_, config)| !config.as_ref().is_ok_and(is_ours)) {
                let config = config.map_err(|why| format!("It {why}."));
                let split = |config: McpConfig| {
                    Ok((Saved::split(own_name.clone(), config.clone()).map_err(|it| it.message)?.0, config))
                };
                let (target, config) = match config.and_then(split) {
                    Ok((server, config)) => (server.target(), config),
                    Err(problem) => {
                        all.push(unusable(own_name, file.display().to_string(), problem));
                        continue;
                    }
                };
                let is_free_or_it = |name: &String| known.iter().all(|known| known.0 != *name || known.1 == target);
                let server = (first_name(own_name, is_free_or_it), target);
                if !known.contains(&server) {
                    known.push(server.clone());
                    all.push((
                        FoundMcpServer { name: server.0, agent: agent.into(), target: server.1, problem: None },
                        Some(config),
                    ));
                }
            }
        }
        all.sort_by_key(|(_, config)| config.is_none());
        Ok(all)
    }

    fn agents_files(&self) -> Vec<(&'static str, PathBuf)> {
        let Some(home) = &self.state.options.user_home else { return Vec::new() };
        let named =
            |variable| self.state.variables.get(variable).map(PathBuf::from).filter(|folder| folder.is_absolute());
        let settings = match std::env::consts::OS {
            "macos" => home.join("Library/Application Support"),
            "windows" => named("APPDATA").unwrap_or_else(|| home.join("AppData/Roaming")),
            _ => named("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config")),
        };
        let below = |folder: PathBuf, files: &'static [(&str, &str)]| {
            files.iter().map(move |(agent, file)| (*agent, folder.join(file)))
        };
        below(settings, IN_SETTINGS).chain(below(home.clone(), IN_HOME)).filter(|(_, file)| file.is_file()).collect()
    }
}

/// Claude Code also has servers for single projects.
fn entries(file: &Path) -> Result<Vec<Entry>, String> {
    let mut bytes = Vec::new();
    let read = File::open(file).and_then(|file| file.take(MOST_MCP_BLOCK_BYTES as u64 + 1).read_to_end(&mut bytes));
    let text = read
        .and_then(|_| playbook_disk::decode(bytes).map_err(io::Error::other))
        .map_err(|error| format!("{error}."))?
        .text;
    // Most of these files hold all of an app's settings, and often no server.
    if !["mcp", "ervers"].iter().any(|word| text.contains(word))
        || file.ends_with("config.toml") && !text.contains("[mcp_servers")
    {
        return Ok(Vec::new());
    }
    let root = paste::read(&text)?;
    let projects = root["projects"].as_object().into_iter().flat_map(|projects| projects.values());
    let places: Vec<&Value> = [&root].into_iter().chain(projects).filter_map(paste::servers_in).collect();
    Ok(places.into_iter().flat_map(paste::entries).collect())
}

/// Other agents may have Playbooks itself as a server.
fn is_ours(config: &McpConfig) -> bool {
    matches!(config, McpConfig::Stdio { command, .. } if Path::new(command).file_stem().is_some_and(|it| it == "playbook"))
}

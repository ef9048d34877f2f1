//! The other agents that we know: where each reads packs, and how it is told of an MCP server.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

/// The server's name in an agent's configuration.
const SERVER: &str = "playbooks";
const SHARED_FOLDER: &str = ".agents/skills";

/// Paths are under the user's home.
struct Agent {
    name: &'static str,
    /// It is installed if one of these exists.
    signs: &'static [&'static str],
    folder: &'static str,
    /// Where the snippet goes.
    config: &'static str,
    syntax: Syntax,
}

#[derive(Clone, Copy)]
enum Syntax {
    ClaudeCommand,
    CodexToml,
    Json,
    CopilotJson,
    ZedJson,
    GooseYaml,
}

#[rustfmt::skip]
const AGENTS: [Agent; 8] = [
    Agent { name: "Claude Code", signs: &[".claude"], folder: ".claude/skills", config: "", syntax: Syntax::ClaudeCommand },
    Agent { name: "Codex", signs: &[".codex"], folder: ".codex/skills", config: "~/.codex/config.toml", syntax: Syntax::CodexToml },
    Agent { name: "Cursor", signs: &[".cursor"], folder: ".cursor/skills", config: "~/.cursor/mcp.json", syntax: Syntax::Json },
    Agent { name: "Gemini CLI", signs: &[".gemini"], folder: ".gemini/skills", config: "~/.gemini/settings.json", syntax: Syntax::Json },
    Agent { name: "Copilot", signs: &[".copilot"], folder: ".copilot/skills", config: "~/.copilot/mcp-config.json", syntax: Syntax::CopilotJson },
    Agent { name: "goose", signs: &[".config/goose", "AppData/Roaming/Block/goose"], folder: SHARED_FOLDER, config: "goose's config.yaml", syntax: Syntax::GooseYaml },
    Agent { name: "Cline", signs: &[".cline"], folder: SHARED_FOLDER, config: "cline_mcp_settings.json", syntax: Syntax::Json },
    Agent { name: "Zed", signs: &[".config/zed", "AppData/Roaming/Zed"], folder: SHARED_FOLDER, config: "Zed's settings.json", syntax: Syntax::ZedJson },
];

/// What makes one agent start `playbook mcp`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct McpSnippet {
    /// What to do with the text.
    pub instruction: String,
    pub language: &'static str,
    pub text: String,
}

/// How an agent is to start our server.
pub(super) struct Launch {
    pub program: String,
    /// The library's folder, unless it is the default one.
    pub home: Option<String>,
}

/// A folder that installed agents read.
pub(super) struct Installed {
    pub title: String,
    pub folder: PathBuf,
    pub snippets: Vec<McpSnippet>,
}

/// Every known agent's folder of packs, whether or not it exists.
pub(crate) fn agent_folders(user_home: &Path) -> Vec<PathBuf> {
    let mut folders: Vec<_> = AGENTS.iter().map(|agent| user_home.join(agent.folder)).collect();
    folders.dedup();
    folders
}

pub(super) fn installed(user_home: &Path, launch: &Launch) -> Vec<Installed> {
    let group = |all: &[Agent]| {
        let folder = user_home.join(all.first()?.folder);
        let is_installed = |agent: &&Agent| agent.signs.iter().any(|sign| user_home.join(sign).is_dir());
        let mut agents: Vec<_> = all.iter().filter(is_installed).collect();
        // Something reads the shared folder, and we cannot tell what.
        if agents.is_empty() && folder.parent()?.is_dir() {
            agents = all.iter().collect();
        }
        let title = agents.iter().map(|agent| agent.name).collect::<Vec<_>>().join(", ");
        let snippets = agents.iter().map(|agent| agent.snippet(launch)).collect();
        (!agents.is_empty()).then_some(Installed { title, folder, snippets })
    };
    AGENTS.chunk_by(|a, b| a.folder == b.folder).filter_map(group).collect()
}

/// For an agent that we do not know. Most take this form.
pub(super) fn common_snippet(launch: &Launch) -> McpSnippet {
    Agent { name: "", signs: &[], folder: "", config: "the agent's list of MCP servers", syntax: Syntax::Json }
        .snippet(launch)
}

impl Agent {
    fn snippet(&self, Launch { program, home }: &Launch) -> McpSnippet {
        let mut server = json!({"command": program, "args": ["mcp"]});
        if let Some(home) = home {
            server["env"] = json!({"PLAYBOOK_HOME": home});
        }
        // A JSON string is a TOML string and a YAML string too.
        let (command, quoted_home) = (json!(program), home.as_ref().map(|home| json!(home)));
        let line = |start: &str| quoted_home.as_ref().map(|home| format!("\n{start} {home} }}")).unwrap_or_default();
        let under = |key: &str, server: Value| ("json", format!("{:#}", json!({key: {SERVER: server}})));
        let (language, text) = match self.syntax {
            Syntax::ClaudeCommand => {
                let env = home.as_ref().map(|home| format!(" --env {}", word(&format!("PLAYBOOK_HOME={home}"))));
                // `--env` takes every word up to the next flag.
                (
                    "sh",
                    format!("claude mcp add{} --scope user {SERVER} -- {} mcp", env.unwrap_or_default(), word(program)),
                )
            }
            Syntax::CodexToml => {
                let env = line("env = { PLAYBOOK_HOME =");
                ("toml", format!("[mcp_servers.{SERVER}]\ncommand = {command}\nargs = [\"mcp\"]{env}"))
            }
            Syntax::GooseYaml => {
                let fields = ["type: stdio", &format!("name: {SERVER}"), "enabled: true", &format!("cmd: {command}")];
                let (fields, env) = (fields.join("\n    "), line("    envs: { PLAYBOOK_HOME:"));
                ("yaml", format!("extensions:\n  {SERVER}:\n    {fields}\n    args: [mcp]{env}"))
            }
            Syntax::Json => under("mcpServers", server),
            Syntax::ZedJson => under("context_servers", server),
            Syntax::CopilotJson => {
                (server["type"], server["tools"]) = (json!("stdio"), json!(["*"]));
                under("mcpServers", server)
            }
        };
        let instruction = match self.syntax {
            Syntax::ClaudeCommand => "Run this in a terminal.".to_owned(),
            _ => format!("Add this to {}.", self.config),
        };
        McpSnippet { instruction, language, text }
    }
}

/// Quoting fails only on a NUL, which no path holds.
fn word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| text.to_owned(), String::from)
}

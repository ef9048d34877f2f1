//! The user's MCP servers. Adding one runs nothing: each is off until it is switched on.

mod config;
mod found;
mod paste;
mod pool;
mod saved;
mod sign_in;
mod template;
mod tokens;
mod vault;

use std::sync::Arc;

use playbook_agent::Tool;
use playbook_store::{Db, Topic};
use playbook_tools::{McpError, McpTool};
use serde::Serialize;

use self::config::first_name;
pub use self::config::{McpClient, McpConfig, Pair};
pub use self::found::FoundMcpServer;
pub use self::paste::MOST_MCP_BLOCK_BYTES;
pub(super) use self::pool::Pool;
use self::pool::State;
use self::saved::Saved;
pub use self::sign_in::McpSignIn;
pub(super) use self::vault::Vault;
use crate::base::{Caller, Code, Error, Result};
use crate::tools::Tools;

const SETTING: &str = "mcp-servers";
/// OpenAI refuses a request with more than 128 tools, and ours need room too.
const MOST_TOOLS: usize = 108;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct McpServer {
    pub name: String,
    /// The command line or the address, without secrets.
    pub target: String,
    pub enabled: bool,
    pub state: McpState,
    /// Why it failed.
    pub problem: Option<String>,
    /// Worth knowing, though no failure.
    pub note: Option<String>,
    /// `None` for a server that takes none.
    pub sign_in: Option<McpSignIn>,
    pub tools: Vec<McpTool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum McpState {
    Off,
    Starting,
    Ready,
    Failed,
}

impl Tools {
    /// Starts those that are on, and does not wait for them: [`Topic::Settings`] tells of each change of state.
    pub async fn list_mcp_servers(&self, caller: Caller) -> Result<Vec<McpServer>> {
        caller.require_user("list the MCP servers")?;
        let servers = self.protected_mcp_servers().await?;
        self.follow_mcp_settings(&servers, |_| false);
        Ok(servers.iter().map(|server| self.describe_mcp_server(server)).collect())
    }

    /// The same, once each is ready or has failed.
    pub async fn check_mcp_servers(&self, caller: Caller) -> Result<Vec<McpServer>> {
        for server in self.list_mcp_servers(caller).await? {
            self.state.pool.settled(&server.name).await;
        }
        self.list_mcp_servers(caller).await
    }

    pub fn add_mcp_server(&self, caller: Caller, name: &str, config: McpConfig) -> Result<()> {
        caller.require_user("add an MCP server")?;
        self.add_mcp_servers(vec![(name.trim().to_owned(), config)])
    }

    /// Adds every server of an `mcpServers` block, or none, and returns their names. One whose name another server
    /// has gets a number.
    pub fn paste_mcp_servers(&self, caller: Caller, json: &str) -> Result<Vec<String>> {
        caller.require_user("add an MCP server")?;
        let (mut known, mut servers) = (self.home.read(saved)?, Vec::new());
        for (name, config) in paste::parse(json)? {
            let (new, _) = Saved::split(name.clone(), config.clone())?;
            let name = first_name(name, |name| known.iter().all(|known| known.name != *name || known.is_like(&new)));
            known.push(Saved::split(name.clone(), config.clone())?.0);
            servers.push((name, config));
        }
        let names = servers.iter().map(|(name, _)| name.clone()).collect();
        self.add_mcp_servers(servers).map(|()| names)
    }

    /// Returns once the server is ready or has failed. Switching on one that is on starts it afresh.
    pub async fn set_mcp_server_enabled(&self, caller: Caller, name: &str, enabled: bool) -> Result<McpServer> {
        caller.require_user("switch an MCP server on or off")?;
        let (server, servers) = self.change_mcp_server(name, |servers, index| {
            servers[index].enabled = enabled;
            servers[index].clone()
        })?;
        self.state.pool.stop(name);
        self.follow_mcp_settings(&servers, |_| false);
        self.state.pool.settled(name).await;
        Ok(self.describe_mcp_server(&server))
    }

    /// Ends the server, and erases its secrets.
    pub fn remove_mcp_server(&self, caller: Caller, name: &str) -> Result<()> {
        caller.require_user("remove an MCP server")?;
        let (server, _) = self.change_mcp_server(name, Vec::remove)?;
        self.home.write(Topic::Settings, |db| Ok(db.revoke_grants_of_tools(&format!("mcp__{name}__"))?))?;
        self.state.pool.stop(name);
        self.state.vault.erase(&server)
    }

    pub(crate) async fn mcp_tools(&self) -> Result<(Vec<Arc<dyn Tool>>, Vec<String>)> {
        let servers = self.protected_mcp_servers().await?;
        self.follow_mcp_settings(&servers, State::is_down);
        let (mut tools, mut warnings) = (Vec::new(), Vec::new());
        for saved @ Saved { name, .. } in servers.iter().filter(|server| server.enabled) {
            self.state.pool.settled_or_late(name).await;
            let trouble = match self.state.pool.state(name) {
                Some(State::Ready(server)) if tools.len() + server.tools().len() <= MOST_TOOLS => {
                    tools.extend(server.tools());
                    continue;
                }
                Some(State::Ready(_)) => format!("Together the servers that are on have over {MOST_TOOLS} tools."),
                Some(State::Failed(problem) | State::Lost(problem)) => in_words(saved, problem),
                Some(State::Starting) => "It is still starting.".to_owned(),
                None => continue,
            };
            warnings.push(format!("This answer goes without the MCP server {name}. {trouble}"));
        }
        Ok((tools, warnings))
    }

    /// The saved servers, after moving to the keyring any token that one of them has in the library.
    async fn protected_mcp_servers(&self) -> Result<Vec<Saved>> {
        for server in self.home.read(saved)?.into_iter().filter(Saved::has_plain_token) {
            let tools = self.clone();
            if let Err(error) = tokio::task::spawn_blocking(move || tools.protect_mcp_server(&server)).await? {
                tracing::warn!(%error, "an MCP server's token stays in the library for now");
            }
        }
        self.home.read(saved)
    }

    fn protect_mcp_server(&self, server: &Saved) -> Result<()> {
        let (protected, secrets) = server.with_tokens_out(self.state.vault.read(server)?);
        self.state.vault.keep_in_keyring(&protected, &secrets)?;
        self.home.write(Topic::Settings, |db| {
            let mut servers = saved(db)?;
            servers.iter_mut().filter(|now| *now == server).for_each(|now| now.clone_from(&protected));
            db.set_setting(SETTING, &servers)?;
            Ok(db.mark_unscrubbed()?)
        })?;
        self.home.scrub()
    }

    fn add_mcp_servers(&self, new: Vec<(String, McpConfig)>) -> Result<()> {
        let split = new.into_iter().map(|(name, config)| Saved::split(name, config)).collect::<Result<Vec<_>>>()?;
        let (new, secrets): (Vec<_>, Vec<_>) = split.into_iter().unzip();
        let vault = &self.state.vault;
        let keep = |(server, secrets)| vault.keep(server, secrets);
        let added = new.iter().zip(secrets).try_for_each(keep).and_then(|()| {
            self.home.write(Topic::Settings, |db| {
                let mut servers = saved(db)?;
                for server in &new {
                    if servers.iter().any(|other| other.name == server.name) {
                        let message =
                            format!("There is an MCP server {} already. Remove it, or use another name.", server.name);
                        return Err(Error::new(Code::DuplicateName, message));
                    }
                    servers.push(server.clone());
                }
                Ok(db.set_setting(SETTING, &servers)?)
            })
        });
        if added.is_err() {
            for error in new.iter().filter_map(|server| vault.erase(server).err()) {
                tracing::debug!(%error, "a server that was not added may have left secrets in the keyring");
            }
        }
        added
    }

    fn change_mcp_server(
        &self,
        name: &str,
        change: impl FnOnce(&mut Vec<Saved>, usize) -> Saved,
    ) -> Result<(Saved, Vec<Saved>)> {
        self.home.write(Topic::Settings, |db| {
            let mut servers = saved(db)?;
            let index = position(&servers, name)?;
            let changed = change(&mut servers, index);
            db.set_setting(SETTING, &servers)?;
            Ok((changed, servers))
        })
    }

    fn describe_mcp_server(&self, server: &Saved) -> McpServer {
        let (state, problem, tools) = match self.state.pool.state(&server.name) {
            None => (McpState::Off, None, Vec::new()),
            Some(State::Starting) => (McpState::Starting, None, Vec::new()),
            Some(State::Ready(connection)) => (McpState::Ready, None, connection.describe_tools()),
            Some(State::Failed(problem) | State::Lost(problem)) => (McpState::Failed, Some(problem), Vec::new()),
        };
        let note = "This server's secrets could not be saved in a keyring, so they last only until Playbooks quits.";
        let note = self.state.vault.holds_in_memory(server).then(|| note.to_owned());
        let sign_in = server.can_sign_in().then_some(match (&problem, server.signed_in) {
            (Some(McpError { wants_sign_in: true, .. }), _) => McpSignIn::Needed,
            (_, Some(_)) => McpSignIn::Done,
            (_, None) => McpSignIn::Possible,
        });
        McpServer {
            name: server.name.clone(),
            target: server.target(),
            enabled: server.enabled,
            state,
            problem: problem.map(|problem| in_words(server, problem)),
            note,
            sign_in,
            tools,
        }
    }
}

/// Switches off a backup's servers but for those that are on in the `current` library.
pub(crate) fn narrow_mcp_servers(backup: &Db, current: Option<&Db>) -> playbook_store::Result<()> {
    let saved = |db: &Db| db.setting::<Vec<Saved>>(SETTING).map(Option::unwrap_or_default);
    let (mut servers, now) = (saved(backup)?, current.map(saved).transpose()?.unwrap_or_default());
    for server in &mut servers {
        server.enabled &= now.iter().any(|now| now.id == server.id && now.enabled);
    }
    backup.set_setting(SETTING, &servers)
}

fn in_words(server: &Saved, problem: McpError) -> String {
    let refused = "It does not accept the token in its Authorization header. Add it again with a new one.";
    if problem.wants_sign_in && !server.can_sign_in() { refused.into() } else { problem.message }
}

fn position(servers: &[Saved], name: &str) -> Result<usize> {
    let index = servers.iter().position(|server| server.name == name);
    index.ok_or_else(|| Error::new(Code::NotFound, format!("There is no MCP server {name}.")))
}

fn saved(db: &Db) -> Result<Vec<Saved>> {
    Ok(db.setting(SETTING)?.unwrap_or_default())
}

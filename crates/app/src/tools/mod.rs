//! What a turn may use outside the library: granted folders, MCP servers, and the tools built from them.

mod folders;
mod mcp;
mod narrowed;
mod own;
mod scripts;
mod variables;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fmt};

pub use mcp::{FoundMcpServer, MOST_MCP_BLOCK_BYTES, McpClient, McpConfig, McpServer, McpSignIn, McpState, Pair};
use playbook_agent::Tool;
use playbook_store::Leeway;
use playbook_tools::{Confiner, Environment, Patience, Sandbox};

pub(crate) use self::folders::narrow_folders;
pub(crate) use self::mcp::narrow_mcp_servers;
pub(crate) use self::narrowed::narrowed;
pub(crate) use self::scripts::Revisions;
use self::scripts::Scripts;
use self::variables::Variables;
use crate::base::{Code, Error, Home, Result};
use crate::library::Library;

/// What the process says about tools, apart from what the library has saved. The default says nothing.
#[derive(Clone)]
pub struct ToolOptions {
    /// The environment. Commands and MCP servers inherit it, less its secrets.
    pub variables: Vec<(OsString, OsString)>,
    /// Whether to add what the user's login shell sets, for a process that no shell has started.
    pub login_shell: bool,
    /// The user's home folder, not the library's.
    pub user_home: Option<PathBuf>,
    /// Where commands run and relative paths start. By default the first granted folder, else `user_home`.
    pub working_folder: Option<PathBuf>,
    /// Whether an MCP server's secrets may be held in memory if no keyring takes them.
    /// That is of no use to a process that is about to end.
    pub hold_secrets: bool,
    pub mcp_patience: Patience,
    /// How long a turn waits for MCP servers that are starting.
    pub mcp_wait: Duration,
}

impl Default for ToolOptions {
    fn default() -> Self {
        Self {
            variables: Vec::new(),
            login_shell: false,
            user_home: None,
            working_folder: None,
            hold_secrets: true,
            mcp_patience: Patience::default(),
            mcp_wait: Duration::from_secs(15),
        }
    }
}

impl ToolOptions {
    pub(crate) fn from_env() -> Self {
        Self { variables: env::vars_os().collect(), user_home: dirs::home_dir(), ..Self::default() }
    }

    fn neutral_folder(&self) -> PathBuf {
        self.user_home.clone().filter(|home| home.is_dir()).unwrap_or_else(env::temp_dir)
    }
}

/// Leaves out the variables, which hold secrets.
impl fmt::Debug for ToolOptions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("ToolOptions").field("working_folder", &self.working_folder).finish_non_exhaustive()
    }
}

/// What the app remembers of tools while it runs.
pub(crate) struct State {
    pub options: Arc<ToolOptions>,
    variables: Arc<Variables>,
    vault: Arc<mcp::Vault>,
    pool: mcp::Pool,
    sandbox: Sandbox,
}

impl State {
    pub(crate) fn new(options: ToolOptions, keyring: bool, home: &Path) -> Self {
        let (variables, vault) =
            (Arc::new(Variables::new(&options)), Arc::new(mcp::Vault::new(keyring, options.hold_secrets, home)));
        Self { options: Arc::new(options), variables, vault, pool: mcp::Pool::default(), sandbox: Sandbox::default() }
    }
}

/// Granted folders, MCP servers, and the tools built from them.
#[derive(Clone)]
pub struct Tools {
    pub(crate) home: Arc<Home>,
    pub(crate) library: Library,
    pub(crate) state: Arc<State>,
}

impl Tools {
    /// The built-in and MCP tools for one turn, and a warning for each server that it goes without.
    ///
    /// `playbooks` are those whose scripts the turn may run, by name.
    pub(crate) async fn outside_tools(&self, playbooks: Revisions) -> Result<(Vec<Arc<dyn Tool>>, Vec<String>)> {
        let (remote, warnings) = self.mcp_tools().await?;
        let mut tools = self.built_in_tools(playbooks).await?;
        tools.extend(remote);
        Ok((tools, warnings))
    }

    /// For a model, whose commands run in the sandbox.
    pub(crate) async fn built_in_tools(&self, playbooks: Revisions) -> Result<Vec<Arc<dyn Tool>>> {
        self.built_in(playbooks, Some(Confiner::new(self.state.sandbox.clone()))).await
    }

    /// For a run's steps, whose commands the user approves word for word as their author wrote them.
    pub(crate) async fn step_tools(&self, playbooks: Revisions) -> Result<Vec<Arc<dyn Tool>>> {
        self.built_in(playbooks, None).await
    }

    /// Why commands cannot run in a sandbox here, if they cannot.
    pub(crate) fn sandbox_problem(&self) -> Result<Option<String>> {
        Ok(self.state.sandbox.program(&self.environment(), &self.places()?).err().map(str::to_owned))
    }

    /// `leeway` with the real path of each folder. Refuses one that the sandbox does not open.
    pub fn settle_leeway(&self, leeway: Leeway) -> Result<Leeway> {
        let places = self.places()?;
        let settle = |folder: &PathBuf| {
            let real = places.resolve(&folder.to_string_lossy()).map_err(|error| error.0)?;
            playbook_tools::check_folder(&places, &real)?;
            if real.is_file() { Err(format!("{} is a file. Give its folder.", real.display())) } else { Ok(real) }
        };
        let folders = leeway.folders.iter().map(settle).collect::<Result<_, String>>();
        Ok(Leeway { folders: folders.map_err(|why| Error::new(Code::InvalidPath, why))?, ..leeway })
    }

    async fn built_in(&self, playbooks: Revisions, confiner: Option<Confiner>) -> Result<Vec<Arc<dyn Tool>>> {
        let tools = self.clone();
        let (places, environment) = tokio::task::spawn_blocking(move || (tools.places(), tools.environment())).await?;
        let scripts = Arc::new(Scripts { tools: self.clone(), playbooks });
        Ok(playbook_tools::built_in(places?, environment, scripts, confiner))
    }

    /// The first use may wait for the user's login shell.
    pub fn environment(&self) -> Environment {
        Environment::without_secrets(self.state.variables.all())
    }
}

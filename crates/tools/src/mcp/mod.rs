//! The MCP client: one [`Connection`] a server, and its tools as the agent's.

mod connection;
mod content;
mod error;
mod offer;
mod sign_in;
mod start;
mod tool;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use connection::Connection;
pub use error::McpError;
pub use offer::{McpTool, ToolFilter};
pub use sign_in::{OAuthClient, SignIn, SignInStore};

use crate::Environment;

/// All that it takes to reach a server. It holds secrets, and so has no `Debug`.
pub struct Launch {
    /// Letters, digits, `-` and single `_` inside: it becomes part of each tool's name.
    pub name: String,
    /// The command line or address without secrets. Standing grants are bound to it, and not only to the name.
    pub target: String,
    pub transport: Transport,
    /// Blanked out of whatever the server says, which is stored and shown.
    pub secrets: Vec<String>,
    pub patience: Patience,
    pub filter: ToolFilter,
}

#[derive(Clone)]
pub enum Transport {
    Stdio { command: String, args: Vec<String>, inherited: Environment, env: Vec<(String, String)>, folder: PathBuf },
    Http { url: String, headers: Vec<(String, String)>, sign_in: Option<Arc<dyn SignInStore>> },
}

/// How long a server may take.
#[derive(Debug, Clone, Copy)]
pub struct Patience {
    /// To start and list its tools. `npx` may have to download it first.
    pub start: Duration,
    pub call: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        Self { start: Duration::from_secs(60), call: Duration::from_secs(120) }
    }
}

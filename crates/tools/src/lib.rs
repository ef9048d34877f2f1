//! What the agent can do outside the library: files, commands, the web, charts and MCP servers.
//!
//! Every effect here comes after `Call::approve`, with the real path, host or command as its scope.
//! Nothing here knows a database or decides who may do what.

mod chart;
mod files;
mod images;
mod mcp;
mod process;
mod sandbox;
mod support;
mod web;

use std::sync::Arc;

use playbook_agent::Tool;

pub use chart::Chart;
pub use files::{Places, real_path};
pub use images::image_type;
pub use mcp::{
    Connection, Launch, McpError, McpTool, OAuthClient, Patience, SignIn, SignInStore, ToolFilter, Transport,
};
pub use process::{
    Environment, PackFolder, PackTool, Packs, RUN_COMMAND, Wanted, hides_value, hindrance, is_named, login_environment,
    looks_secret, quote_value, refer_to_value, strict_schema,
};
pub use sandbox::{Confiner, Sandbox, check_folder};

/// The file, command, web and chart tools for one turn. Without a `confiner`, commands run with the user's rights.
pub fn built_in(
    places: Places,
    environment: Environment,
    packs: Arc<dyn Packs>,
    confiner: Option<Confiner>,
) -> Vec<Arc<dyn Tool>> {
    let places = Arc::new(places);
    vec![
        Arc::new(files::ReadFile(places.clone())),
        Arc::new(files::ListFiles(places.clone())),
        Arc::new(files::SearchFiles(places.clone())),
        Arc::new(files::WriteFile(places.clone())),
        Arc::new(process::RunCommand { places, environment, packs, confiner }),
        Arc::new(web::FetchUrl),
        Arc::new(chart::ShowChart),
    ]
}

//! The MCP servers whose tools the agent uses.

use std::path::PathBuf;

use playbook_app::Caller::User;
use playbook_app::{App, Code, Error, MOST_MCP_BLOCK_BYTES, McpConfig, McpServer, McpState, Pair, Result};
use serde_json::json;

use crate::output::{Outcome, Output};

#[derive(clap::Subcommand, Default)]
pub enum Command {
    /// List the servers, and start those that are on to list their tools
    #[default]
    List,
    /// Add a server, switched off: NAME -- COMMAND [ARG]..., or NAME --url URL
    Add {
        name: String,
        /// The address of a streamable HTTP server
        #[arg(long, conflicts_with_all = ["command", "env"])]
        url: Option<String>,
        /// NAME=VALUE; a value of ${NAME} is read from the environment when the server starts
        #[arg(long, value_parser = pair)]
        env: Vec<Pair>,
        /// NAME=VALUE; a value of ${NAME} or Bearer ${NAME} is read likewise
        #[arg(long, value_parser = pair, conflicts_with = "command")]
        header: Vec<Pair>,
        #[arg(last = true, required_unless_present = "url")]
        command: Vec<String>,
    },
    /// Add the servers of an mcpServers block, switched off
    Import {
        /// A JSON file, or - for standard input
        file: PathBuf,
    },
    /// Switch a server on, and check that it starts
    On { name: String },
    /// Switch a server off
    Off { name: String },
    /// Remove a server and its secrets
    Remove { name: String },
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    match command {
        Command::List => {
            let servers = until_interrupted(app.tools().check_mcp_servers(User))?;
            output.result(&servers, || servers.iter().map(describe).collect())
        }
        Command::Add { name, url, env, header, command } => {
            let mut words = command.into_iter();
            let config = match url {
                Some(url) => McpConfig::Http { url, headers: header },
                None => McpConfig::Stdio { command: words.next().unwrap_or_default(), args: words.collect(), env },
            };
            app.tools().add_mcp_server(User, &name, config)?;
            added(output, &[name])
        }
        Command::Import { file } => added(
            output,
            &app.tools().paste_mcp_servers(User, &crate::input::read(output, &file, MOST_MCP_BLOCK_BYTES)?)?,
        ),
        Command::On { name } => switch(app, output, &name, true),
        Command::Off { name } => switch(app, output, &name, false),
        Command::Remove { name } => {
            app.tools().remove_mcp_server(User, &name)?;
            output.result(&json!({"name": name}), || format!("Removed {name}."))
        }
    }
}

fn added(output: Output, names: &[String]) -> Result<Outcome> {
    let line = |name| format!("Added {name}. To use it: playbook mcp-server on {name}\n");
    output.result(&json!({"added": names}), || names.iter().map(line).collect())
}

fn switch(app: &App, output: Output, name: &str, on: bool) -> Result<Outcome> {
    let server = until_interrupted(app.tools().set_mcp_server_enabled(User, name, on))?;
    output.result(&server, || describe(&server))?;
    Ok(if server.state == McpState::Failed { Outcome::Failed } else { Outcome::Done })
}

fn until_interrupted<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    crate::block_on(async |cancel| {
        cancel.run_until_cancelled(work).await.ok_or(Error::new(Code::Cancelled, "Stopped."))?
    })
}

fn describe(server: &McpServer) -> String {
    let state = match server.state {
        McpState::Off => "off",
        McpState::Starting => "starting",
        McpState::Ready => "ready",
        McpState::Failed => "failed",
    };
    let problem = server.problem.iter().flat_map(|problem| problem.lines());
    let details = problem.chain(server.tools.iter().map(|tool| tool.name.as_str())).map(|line| format!("  {line}\n"));
    format!("{} ({state}): {}\n{}", server.name, server.target, details.collect::<String>())
}

fn pair(text: &str) -> Result<Pair, &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok(Pair { name: name.into(), value: value.into() })
}

//! The MCP servers whose tools the agent uses.

use std::path::PathBuf;

use playbook_app::Caller::User;
use playbook_app::{
    App, Code, Error, FoundMcpServer, MOST_MCP_BLOCK_BYTES, McpClient, McpConfig, McpServer, McpSignIn, McpState, Pair,
    Result,
};
use serde_json::json;

use crate::output::{Outcome, Output};

#[derive(clap::Subcommand, Default)]
pub enum Command {
    /// List the servers, and start those that are on to list their tools
    #[default]
    List,
    /// Add a server, switched off: NAME -- COMMAND [ARG]..., or NAME --url URL
    Add {
        /// A short name of your choice, such as github
        name: String,
        /// The address of a streamable HTTP server
        #[arg(long, conflicts_with_all = ["command", "env"])]
        url: Option<String>,
        /// A variable, as NAME=VALUE. ${NAME} in any value is read from the environment when the server starts
        #[arg(long, value_parser = pair)]
        env: Vec<Pair>,
        /// An HTTP header, as NAME=VALUE, such as 'Authorization=Bearer ${TOKEN}'
        #[arg(long, value_parser = pair, conflicts_with = "command")]
        header: Vec<Pair>,
        /// The client ID of an app that you registered with the server, if its sign-in needs one
        #[arg(long, value_name = "ID", requires = "url")]
        client_id: Option<String>,
        /// That app's secret. Prefer ${NAME}: others can read a command line
        #[arg(long, value_name = "SECRET", requires = "client_id")]
        client_secret: Option<String>,
        /// The port in that app's redirect address, http://127.0.0.1:PORT/callback
        #[arg(long, value_name = "PORT", requires = "url")]
        redirect_port: Option<u16>,
        /// The program that starts the server, and its arguments
        #[arg(last = true, required_unless_present = "url")]
        command: Vec<String>,
    },
    /// Add the servers in another agent's settings file (an mcpServers block), switched off
    Import {
        /// A file of JSON or Codex's TOML, or - for standard input
        file: PathBuf,
    },
    /// List the servers that other agents on this computer have
    Find,
    /// Add servers that `find` lists, switched off
    Take {
        /// Names from `playbook mcp-server find`
        #[arg(required_unless_present = "all")]
        names: Vec<String>,
        /// Add all that can be added
        #[arg(long, conflicts_with = "names")]
        all: bool,
    },
    /// Sign in to a remote server in the browser, and switch it on
    SignIn {
        /// The server's name
        name: String,
        /// Only print the address of the sign-in page
        #[arg(long)]
        no_browser: bool,
    },
    /// Erase a server's sign-in from this computer
    SignOut {
        /// The server's name
        name: String,
    },
    /// Switch a server on, and check that it starts
    On {
        /// The server's name
        name: String,
    },
    /// Switch a server off
    Off {
        /// The server's name
        name: String,
    },
    /// Remove a server and its secrets
    Remove {
        /// The server's name
        name: String,
    },
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    match command {
        Command::List => {
            let servers = until_interrupted(app.tools().check_mcp_servers(User))?;
            output.note_if_empty(&servers, "There are no MCP servers. See `playbook mcp-server add --help`.");
            output.result(&servers, || servers.iter().map(describe).collect())
        }
        Command::Add { name, url, env, header, client_id: id, client_secret: secret, redirect_port: port, command } => {
            let client = (id.is_some() || port.is_some()).then_some(McpClient { id, secret, port });
            let mut words = command.into_iter();
            let config = match url {
                Some(url) => McpConfig::Http { filter: Default::default(), url, headers: header, client },
                None => McpConfig::Stdio {
                    filter: Default::default(),
                    command: words.next().unwrap_or_default(),
                    args: words.collect(),
                    env,
                    folder: None,
                },
            };
            app.tools().add_mcp_server(User, &name, config)?;
            added(output, &[name])
        }
        Command::Import { file } => added(
            output,
            &app.tools().paste_mcp_servers(User, &crate::input::read(output, &file, MOST_MCP_BLOCK_BYTES)?)?,
        ),
        Command::Find => {
            let found = app.tools().find_mcp_servers(User)?;
            output.result(&found, || describe_found(&found))
        }
        Command::Take { mut names, all } => {
            if all {
                let found = app.tools().find_mcp_servers(User)?;
                for FoundMcpServer { name, problem, .. } in found {
                    let take = || app.tools().take_mcp_servers(User, std::slice::from_ref(&name)).err();
                    match problem.or_else(|| take().map(|error| error.message)) {
                        Some(why) => output.note(&format!("warning: {name} is left out. {why}")),
                        None => names.push(name),
                    }
                }
            } else {
                app.tools().take_mcp_servers(User, &names)?;
            }
            added(output, &names)
        }
        Command::SignIn { name, no_browser } => {
            let open_browser = |page: &str| crate::browser::show_sign_in(output, page, no_browser);
            report(output, &until_interrupted(app.tools().sign_in_to_mcp_server(User, &name, open_browser))?)
        }
        Command::SignOut { name } => {
            app.tools().sign_out_of_mcp_server(User, &name)?;
            output.result(&json!({"name": name}), || format!("Signed out of {name}."))
        }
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
    let lines = || if names.is_empty() { "There was nothing to add.".into() } else { names.iter().map(line).collect() };
    output.result(&json!({"added": names}), lines)
}

fn switch(app: &App, output: Output, name: &str, on: bool) -> Result<Outcome> {
    report(output, &until_interrupted(app.tools().set_mcp_server_enabled(User, name, on))?)
}

fn report(output: Output, server: &McpServer) -> Result<Outcome> {
    output.result(server, || describe(server))?;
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
    let advice = (server.sign_in == Some(McpSignIn::Needed))
        .then(|| format!("Run: playbook mcp-server sign-in {}", server.name));
    let problem = server.problem.iter().chain(&advice).flat_map(|problem| problem.lines());
    let details = problem.chain(server.tools.iter().map(|tool| tool.name.as_str())).map(|line| format!("  {line}\n"));
    format!("{} ({state}): {}\n{}", server.name, server.target, details.collect::<String>())
}

fn describe_found(found: &[FoundMcpServer]) -> String {
    if found.is_empty() {
        return "No new MCP servers were found in the other agents on this computer.".into();
    }
    let lines = found.iter().map(|FoundMcpServer { name, agent, target, problem }| {
        format!(
            "{name} (from {agent}): {target}\n{}",
            problem.iter().map(|why| format!("  {why}\n")).collect::<String>()
        )
    });
    lines.chain(["To add them: playbook mcp-server take NAME, or --all".into()]).collect()
}

fn pair(text: &str) -> Result<Pair, &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok(Pair { name: name.into(), value: value.into() })
}

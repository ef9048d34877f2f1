use clap::{Parser, Subcommand};

/// Save a procedure once, and your AI agent follows it from then on.
#[derive(Parser)]
#[command(name = "playbook", version)]
pub struct Args {
    /// Print the result, or the error, as JSON
    #[arg(long, global = true)]
    pub json: bool,

    /// Use this provider instead of the saved one: openai, anthropic, ollama or built-in
    #[arg(long, global = true)]
    pub provider: Option<playbook_app::Provider>,

    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the playbooks in the library
    List(crate::library::ListArgs),
    /// Print a playbook
    Show { name: String },
    /// Write a playbook, in $EDITOR or from a file
    New(crate::edit::Args),
    /// Change a playbook's SKILL.md, in $EDITOR or from a file
    Edit(crate::edit::Args),
    /// Move a playbook to the trash
    Delete { name: String },
    /// Take a playbook out of the trash
    Restore { name: String },
    /// Erase a playbook that is in the trash, with its history
    Purge { name: String },
    /// List a playbook's revisions, newest first
    History { name: String },
    /// Print a playbook's body with its arguments filled in
    Render {
        name: String,
        /// The text after the name; put `--` before text that starts with a dash
        #[arg(allow_negative_numbers = true)]
        arguments: Vec<String>,
    },
    /// Ask the model, which follows the playbook that the request names or matches
    Ask(crate::ask::Args),
    /// Show, accept or discard the changes to playbooks that a model has asked for
    Cards {
        #[command(subcommand)]
        command: Option<crate::cards::Command>,
    },
    /// List, export or import conversations
    #[command(subcommand)]
    Conversation(crate::conversation::Command),
    /// List or revoke what playbooks may do without asking
    Grants {
        #[command(subcommand)]
        command: Option<crate::grants::Command>,
    },
    /// Show or set the caps on a turn and a day, and the model's price
    Limits(crate::limits::Args),
    /// Show, choose, test or download the model
    Model {
        #[command(subcommand)]
        command: Option<crate::model::Command>,
    },
    /// List, grant or revoke the folders that the agent reads without asking
    Folder {
        #[command(subcommand)]
        command: Option<crate::folder::Command>,
    },
    /// List, add, switch or remove the MCP servers whose tools the agent uses
    McpServer {
        #[command(subcommand)]
        command: Option<crate::mcp_server::Command>,
    },
    /// Follow a folder of packs in both directions; without one, list the linked folders
    Link { folder: Option<std::path::PathBuf> },
    /// Stop following a folder; its playbooks stay in the library
    Unlink { folder: std::path::PathBuf },
    /// Bring playbooks in from folders, zips, Markdown, JSON or the web
    Import(crate::import::Args),
    /// Write playbooks to a zip
    Export(crate::export::Args),
    /// List the problems of a playbook, or of files before they are imported
    Check(crate::check::Args),
    /// Back up or restore the whole library
    #[command(subcommand)]
    Backup(crate::backup::Command),
}

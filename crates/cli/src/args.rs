use clap::{Parser, Subcommand};

/// Save a procedure once, and your AI agent follows it from then on.
#[derive(Parser)]
#[command(name = "playbook", version)]
pub struct Args {
    /// Print the result, or the error, as JSON
    #[arg(long, global = true)]
    pub json: bool,

    /// Use this provider instead of the saved one: openai, openai-responses, anthropic, ollama or built-in
    #[arg(long, global = true)]
    pub provider: Option<playbook_app::Provider>,

    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Library(Box<LibraryCommand>),
    /// Check the library, the keyring, the tray, the model and the team server, and say where the logs are
    Doctor,
    /// Keep a damaged library aside, and go back to its last automatic backup
    Recover(crate::doctor::RecoverArgs),
    /// Print the script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Manual,
}

/// Those that need the library open.
#[derive(Subcommand)]
pub enum LibraryCommand {
    /// List the playbooks in the library
    List(crate::library::ListArgs),
    /// Print a playbook
    Show { name: String },
    /// Write a playbook, in $EDITOR or from a file
    New(crate::edit::NewArgs),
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
        #[command(flatten)]
        arguments: Words,
    },
    /// Ask the model, which follows the playbook that the request names or matches
    ///
    /// TEXT is the request, or `/name arguments` to run a playbook. Piped input is appended.
    Ask(crate::ask::Args),
    /// Walk through a playbook's steps, and keep the record
    ///
    /// NAME is the playbook. `playbook runs` lists the runs, and goes on with one that has halted.
    Run(crate::run::Args),
    /// List, show, resume, cancel or delete runs
    Runs {
        #[command(subcommand)]
        command: Option<crate::runs::Command>,
    },
    /// Show or change a playbook's settings, without touching its files
    Override(crate::overrides::Args),
    /// Rank the playbooks for a request, as a turn would
    Route(crate::route::Args),
    /// Download the embedding model if need be, and index the library by meaning
    Index(crate::route::IndexArgs),
    /// List, add or remove the requests that a playbook has learnt
    #[command(subcommand)]
    Examples(crate::route::ExamplesCommand),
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
    /// Keep the library written out in a folder for another agent; without one, check and list the mirrors
    Mirror(crate::mirror::Args),
    /// Switch a mirror off, and remove the files that are still as they were written
    Unmirror { folder: std::path::PathBuf },
    /// Decide on edits made in mirrors, and on mirroring other people's playbooks
    MirrorReview {
        #[command(subcommand)]
        command: Option<crate::mirror_review::Command>,
    },
    /// Serve the library to another agent, as an MCP server on standard input and output
    Mcp,
    /// Bring playbooks in from folders, zips, Markdown, JSON or the web
    Import(crate::import::Args),
    /// Install playbooks from git repositories, and keep them up to date
    #[command(subcommand)]
    Source(crate::source::Command),
    /// Write playbooks to a zip
    Export(crate::export::Args),
    /// List the problems of a playbook, or of files before they are imported, and run their test requests
    Check(crate::check::Args),
    #[command(flatten)]
    Sharing(crate::sharing::Command),
    /// Back up or restore the whole library
    #[command(subcommand)]
    Backup(crate::backup::Command),
}

impl LibraryCommand {
    /// Whether it makes the automatic backup first. A command that only reads should not wait for that.
    pub fn backs_up(&self) -> bool {
        use LibraryCommand::{Ask, Delete, Edit, Import, New, Run, Sharing, Source};
        matches!(self, New(_) | Edit(_) | Delete { .. } | Import(_) | Ask(_) | Run(_) | Sharing(_) | Source(_))
    }
}

// Two fields, because only a positional with one value can start with a dash and still be followed by flags.
#[derive(clap::Args)]
pub struct Words {
    /// The text, which may start with a dash if it is quoted
    #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
    text: Option<String>,
    /// More of it
    #[arg(allow_negative_numbers = true, value_name = "MORE")]
    more: Vec<String>,
}

impl Words {
    pub fn joined(&self) -> String {
        self.text.iter().chain(&self.more).cloned().collect::<Vec<_>>().join(" ")
    }
}

/// A mistyped flag must not be sent to a model as the request.
fn not_a_flag(text: &str) -> Result<String, &'static str> {
    let is_escaped = std::env::args_os().any(|argument| argument == "--");
    let is_flag = text.starts_with('-') && !text.contains(char::is_whitespace) && text.contains(char::is_alphabetic);
    if is_flag && !is_escaped {
        Err("there is no such flag; to pass it as text, put -- before it")
    } else {
        Ok(text.to_owned())
    }
}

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
    /// Check that everything works, and say where the logs are
    Doctor,
    /// Replace a damaged library with its last automatic backup
    Recover(crate::doctor::RecoverArgs),
    /// Print the script that gives your shell Tab completion
    Completions {
        /// The shell that you use
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Manual,
}

/// Those that need the library open.
#[derive(Subcommand)]
pub enum LibraryCommand {
    /// List or search your playbooks
    List(crate::library::ListArgs),
    /// Print a playbook
    Show {
        /// The playbook's name
        name: String,
    },
    /// Write a new playbook, in your text editor or from a file
    New(crate::edit::NewArgs),
    /// Change a playbook, in your text editor or from a file
    Edit(crate::edit::Args),
    /// Move a playbook to the trash
    Delete {
        /// The playbook's name
        name: String,
    },
    /// Take a playbook out of the trash
    Restore {
        /// A name from `playbook list --trash`
        name: String,
    },
    /// Erase a playbook in the trash for good, with all its versions
    Purge {
        /// A name from `playbook list --trash`
        name: String,
    },
    /// List a playbook's saved versions, newest first
    History {
        /// The playbook's name
        name: String,
    },
    /// Print a playbook's instructions, with the details that you give filled in
    Render {
        /// The playbook's name
        name: String,
        #[command(flatten)]
        arguments: Words,
    },
    /// Ask the AI model, which follows the playbook that fits your request
    ///
    /// To choose the playbook yourself, start with a slash and its name. Text that you pipe in is added.
    Ask(crate::ask::Args),
    /// Run a checklist or a playbook's steps, and keep a record
    ///
    /// `playbook runs` lists earlier runs, and `playbook runs resume` continues one that has stopped.
    Run(crate::run::Args),
    /// List, show, resume, cancel or delete runs
    Runs {
        #[command(subcommand)]
        command: Option<crate::runs::Command>,
    },
    /// Have playbooks run by themselves, at set times or when a file arrives
    Schedule {
        #[command(subcommand)]
        command: Option<crate::schedule::Command>,
    },
    /// See the results of schedules, and answer what is waiting for you
    Inbox {
        #[command(subcommand)]
        command: Option<crate::inbox::Command>,
    },
    /// Show or change your own settings for a playbook, without editing it
    Override(crate::overrides::Args),
    /// Show which playbooks match a request, best first
    Route(crate::route::Args),
    /// Set up search by meaning, which downloads a small model the first time
    Index(crate::route::IndexArgs),
    /// Teach a playbook which requests it should be chosen for
    #[command(subcommand)]
    Examples(crate::route::ExamplesCommand),
    /// Review the changes to your playbooks that a model has proposed
    Cards {
        #[command(subcommand)]
        command: Option<crate::cards::Command>,
    },
    /// List, export or import conversations
    #[command(subcommand)]
    Conversation(crate::conversation::Command),
    /// List or remove saved permissions: what playbooks may do without asking
    Grants {
        #[command(subcommand)]
        command: Option<crate::grants::Command>,
    },
    /// Show or set the limits on cost, time and tool calls
    Limits(crate::limits::Args),
    /// Show, choose, test or download the AI model
    Model {
        #[command(subcommand)]
        command: Option<crate::model::Command>,
    },
    /// Choose the folders that the agent may read without asking
    Folder {
        #[command(subcommand)]
        command: Option<crate::folder::Command>,
    },
    /// Give the agent more tools, by connecting MCP servers
    McpServer {
        #[command(subcommand)]
        command: Option<crate::mcp_server::Command>,
    },
    /// Keep a folder of playbooks and your library in sync, both ways
    Link {
        /// The folder to link. Leave it out to list the linked folders
        folder: Option<std::path::PathBuf>,
    },
    /// Stop syncing with a linked folder; its playbooks stay in the library
    Unlink {
        /// A folder that `playbook link` lists
        folder: std::path::PathBuf,
    },
    /// Keep a copy of your playbooks up to date in another agent's folder (a mirror)
    Mirror(crate::mirror::Args),
    /// Stop updating a mirror, and remove the copies that you have not edited
    Unmirror {
        /// A folder that `playbook mirror` lists
        folder: std::path::PathBuf,
    },
    /// Review edits made in a mirror, and teammates' playbooks before they are copied there
    MirrorReview {
        #[command(subcommand)]
        command: Option<crate::mirror_review::Command>,
    },
    /// Let another agent use your playbooks, as an MCP server on standard input and output
    Mcp,
    /// Bring in playbooks from documents, folders, zips or the web
    Import(crate::import::Args),
    /// Install playbooks from git repositories, and keep them up to date
    #[command(subcommand)]
    Source(crate::source::Command),
    /// Save playbooks to a zip file
    Export(crate::export::Args),
    /// Look for problems in a playbook or a folder, and run its test requests
    Check(crate::check::Args),
    /// Run a playbook's answer tests, to see whether it gives good answers
    ///
    /// The exit status is 1 if a test fails or could not be judged.
    Eval(crate::eval::Args),
    /// Have the model propose a small edit, with the test scores before and after; nothing is saved
    Improve(crate::eval::improve::Args),
    #[command(flatten)]
    Sharing(crate::sharing::Command),
    /// Back up or restore the whole library
    #[command(subcommand)]
    Backup(crate::backup::Command),
}

impl LibraryCommand {
    /// A firing must do the same whichever process takes it up, so the folder that this one was started in is none of its.
    pub fn fires_schedules(&self) -> bool {
        matches!(self, Self::Schedule { .. } | Self::Inbox { .. })
    }

    /// Whether it makes the automatic backup first. A command that only reads should not wait for that.
    pub fn backs_up(&self) -> bool {
        use LibraryCommand::{Ask, Delete, Edit, Import, New, Run, Sharing, Source};
        matches!(self, New(_) | Edit(_) | Delete { .. } | Import(_) | Ask(_) | Run(_) | Sharing(_) | Source(_))
    }
}

// Two fields, because only a positional with one value can start with a dash and still be followed by flags.
#[derive(clap::Args)]
pub struct Words {
    /// Your request or details. Put it in quotes if it starts with a dash
    #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
    text: Option<String>,
    /// Further words, which are added to TEXT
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

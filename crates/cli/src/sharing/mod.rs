//! The commands for sharing with a team, and for syncing with one's own devices.

mod added;
mod catalog;
mod devices;
mod login;
mod own;
mod owners;
mod review;
mod status;
mod suggestions;

use std::collections::HashMap;

use playbook_app::{App, Caller, Code, Error, Filter, Playbook, PlaybookId, Result, Side};

pub use self::review::diff_text;
use crate::output::{Outcome, Output};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Sign in to a team server
    Login(login::Args),
    /// Sign out; what you shared stays shared, and what you added still works
    Logout,
    /// Sync with your team and with your other devices
    Sync,
    /// Keep your whole library on all your devices, encrypted
    Devices {
        #[command(subcommand)]
        command: Option<devices::Command>,
    },
    /// Suggest a change to a colleague's playbook
    Suggest(suggestions::SuggestArgs),
    /// See and answer the changes that colleagues suggest to your playbooks
    Suggestions {
        #[command(subcommand)]
        command: Option<suggestions::Command>,
    },
    /// Name co-owners of a shared playbook, hand one over, or answer an invitation
    Owners {
        #[command(subcommand)]
        command: Option<owners::Command>,
    },
    /// Show your team server, the state of each shared playbook, and notices
    Status {
        /// Dismiss the notices once they are shown
        #[arg(long)]
        dismiss: bool,
    },
    /// Share a playbook with your team; `playbook sync` then sends it
    Publish {
        /// The playbook's name
        name: String,
        /// Share it even though some lines look like passwords or keys
        #[arg(long)]
        allow_secrets: bool,
        /// Share a change that needed your review, by the code that was shown with it
        #[arg(long, value_name = "CODE")]
        accept: Option<String>,
    },
    /// Stop sharing a playbook; `playbook sync` then tells the server
    Unpublish {
        /// The playbook's name
        name: String,
        /// Also erase all its shared versions from the server, for good
        #[arg(long)]
        purge: bool,
    },
    /// Choose a version when a playbook was also changed in a linked folder or on another device
    Resolve {
        /// The playbook's name
        name: String,
        /// The version to keep; the other stays in the history. Leave this out to compare them
        #[arg(long)]
        keep: Option<Keep>,
    },
    /// List or search your team's playbooks
    Catalog(catalog::Args),
    /// Read one of your team's playbooks without adding it
    Preview {
        /// A name from `playbook catalog`, or a link
        #[arg(value_name = "OWNER/NAME")]
        name: String,
        /// Print this file of the playbook instead of its instructions
        file: Option<String>,
    },
    /// Add one of your team's playbooks to your library
    Add {
        /// A name from `playbook catalog`
        #[arg(value_name = "OWNER/NAME")]
        name: String,
    },
    /// Remove a playbook that you added from your team
    Remove {
        /// A playbook that you added
        #[arg(value_name = "OWNER/NAME")]
        name: String,
    },
    /// Accept the updates to your team's playbooks that `playbook sync` has fetched
    Update(added::UpdateArgs),
    /// Update a teammate's playbook automatically, unless its scripts or tools change
    Follow {
        /// A playbook that you added
        #[arg(value_name = "OWNER/NAME")]
        name: String,
        /// Go back to reviewing each update
        #[arg(long)]
        off: bool,
    },
    /// Make your own copy of a playbook
    Copy {
        /// The playbook's name, or OWNER/NAME for a teammate's
        name: String,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Keep {
    /// The version in your library
    Mine,
    /// The other version
    Theirs,
}

impl From<Keep> for Side {
    fn from(keep: Keep) -> Self {
        match keep {
            Keep::Mine => Self::Mine,
            Keep::Theirs => Self::Theirs,
        }
    }
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    match command {
        Command::Login(args) => login::log_in(app, output, args),
        Command::Logout => login::log_out(app, output),
        Command::Sync => status::sync(app, output),
        Command::Devices { command } => devices::run(app, output, command.unwrap_or_default()),
        Command::Suggest(args) => suggestions::suggest(app, output, args),
        Command::Suggestions { command } => suggestions::run(app, output, command.unwrap_or_default()),
        Command::Owners { command } => owners::run(app, output, command.unwrap_or_default()),
        Command::Status { dismiss } => status::show(app, output, dismiss),
        Command::Publish { name, allow_secrets, accept } => {
            own::publish(app, output, &name, allow_secrets, accept.as_deref())
        }
        Command::Unpublish { name, purge } => own::unpublish(app, output, &name, purge),
        Command::Resolve { name, keep } => own::resolve(app, output, &name, keep.map(Side::from)),
        Command::Catalog(args) => catalog::list(app, output, &args),
        Command::Preview { name, file } => catalog::preview(app, output, &name, file.as_deref()),
        Command::Add { name } => catalog::add(app, output, &name),
        Command::Remove { name } => added::remove(app, output, &name),
        Command::Update(args) => added::update(app, output, &args),
        Command::Follow { name, off } => added::follow(app, output, &name, !off),
        Command::Copy { name } => added::copy(app, output, &name),
    }
}

/// The library and its trash, by id.
struct Playbooks(HashMap<PlaybookId, Playbook>);

impl Playbooks {
    fn load(app: &App) -> Result<Self> {
        let list = |trashed| app.library().list_playbooks(Caller::User, &Filter { trashed, ..Filter::default() });
        let all = list(false)?.into_iter().chain(list(true)?);
        Ok(Self(all.map(|playbook| (playbook.id.clone(), playbook)).collect()))
    }

    fn get(&self, id: &PlaybookId) -> Result<&Playbook> {
        self.0.get(id).ok_or_else(|| Error::new(Code::Changed, "The library has just changed. Run the command again."))
    }
}

/// Waits for the server. Ctrl+C ends the process at once, since sharing is safe to stop anywhere.
fn wait<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    crate::runtime()?.block_on(work)
}

//! The commands for sharing with a team.

mod added;
mod catalog;
mod login;
mod own;
mod review;
mod status;

use std::collections::HashMap;

use playbook_app::{App, Caller, Code, Error, Filter, Playbook, PlaybookId, Result, Side};

pub use self::review::diff_text;
use crate::output::{Outcome, Output};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Sign in to a team server
    Login(login::Args),
    /// Sign out; public playbooks stay public, and added ones stay usable
    Logout,
    /// Send what waits, and take in what is new
    Sync,
    /// Show the server, where each shared playbook stands, and notices
    Status {
        /// Dismiss the notices once they are shown
        #[arg(long)]
        dismiss: bool,
    },
    /// Make a playbook public, or show a change that is held; `sync` sends it
    Publish {
        name: String,
        /// Send the lines that look like credentials too
        #[arg(long)]
        allow_secrets: bool,
        /// Let a held change go, by the code that was shown with it
        #[arg(long, value_name = "CODE")]
        accept: Option<String>,
    },
    /// Make a playbook private again; `sync` withdraws it
    Unpublish {
        name: String,
        /// Also have the server erase all its releases
        #[arg(long)]
        purge: bool,
    },
    /// Show a conflict with a linked folder or another device, or end it
    Resolve {
        name: String,
        /// The version that wins; the other stays in the history
        #[arg(long)]
        keep: Option<Keep>,
    },
    /// List or search the public playbooks
    Catalog(catalog::Args),
    /// Print a public playbook without adding it
    Preview {
        #[arg(value_name = "OWNER/NAME")]
        name: String,
        /// One of its other files
        file: Option<String>,
    },
    /// Add a public playbook to the library
    Add {
        #[arg(value_name = "OWNER/NAME")]
        name: String,
    },
    /// Take an added playbook out of the library
    Remove {
        #[arg(value_name = "OWNER/NAME")]
        name: String,
    },
    /// Accept the releases that `sync` has fetched, or merge its original's into a copy
    Update(added::UpdateArgs),
    /// Take an added playbook's releases without review, unless they change its scripts or tools
    Follow {
        #[arg(value_name = "OWNER/NAME")]
        name: String,
        /// Go back to reviewing each
        #[arg(long)]
        off: bool,
    },
    /// Make your own copy of a playbook
    Copy { name: String },
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Keep {
    Mine,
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

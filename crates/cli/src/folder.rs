use std::path::PathBuf;

use playbook_app::Caller::User;
use playbook_app::{App, Result};
use serde_json::json;

use crate::output::{Outcome, Output};

#[derive(clap::Subcommand, Default)]
pub enum Command {
    /// List the folders that the agent may read without asking
    #[default]
    List,
    /// Let the agent read a folder without asking
    Grant {
        /// The folder, with everything in it
        path: PathBuf,
    },
    /// Make the agent ask again before it reads a folder
    Revoke {
        /// A folder that `playbook folder` lists
        path: PathBuf,
    },
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    match command {
        Command::List => {
            let folders = app.tools().list_granted_folders(User)?;
            output.note_if_empty(&folders, "You have not allowed any folder. To allow one: playbook folder grant PATH");
            output.result(&folders, || folders.iter().map(|folder| format!("{}\n", folder.display())).collect())
        }
        Command::Grant { path } => {
            let folder = app.tools().grant_folder(User, &path)?;
            output
                .result(&json!({"path": folder}), || format!("The agent may read {} without asking.", folder.display()))
        }
        Command::Revoke { path } => {
            app.tools().revoke_folder(User, &path)?;
            output.result(&json!({"path": path.to_string_lossy()}), || {
                format!("Removed the permission to read {}.", path.display())
            })
        }
    }
}

use std::path::PathBuf;

use playbook_app::Caller::User;
use playbook_app::{App, Result};
use serde_json::json;

use crate::output::{Outcome, Output};

#[derive(clap::Subcommand, Default)]
pub enum Command {
    /// List the granted folders
    #[default]
    List,
    /// Let the agent read a folder without asking
    Grant { path: PathBuf },
    /// Take that back
    Revoke { path: PathBuf },
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    match command {
        Command::List => {
            let folders = app.tools().list_granted_folders(User)?;
            output.result(&folders, || folders.iter().map(|folder| format!("{}\n", folder.display())).collect())
        }
        Command::Grant { path } => {
            let folder = app.tools().grant_folder(User, &path)?;
            output
                .result(&json!({"path": folder}), || format!("The agent may read {} without asking.", folder.display()))
        }
        Command::Revoke { path } => {
            app.tools().revoke_folder(User, &path)?;
            output.result(&json!({"path": path.to_string_lossy()}), || format!("Revoked {}.", path.display()))
        }
    }
}

use std::path::PathBuf;

use playbook_app::{App, Caller, Result};
use serde_json::json;

use crate::output::{Outcome, Output};

/// Said once a backup has taken the library's place.
pub const AFTERWARDS: &str = "Your folders are no longer linked. To link one again, run `playbook link FOLDER`. \
    A saved permission comes back only if the replaced library had it too.";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write the whole library, history and conversations included, to one file
    Create {
        /// The backup file to write
        file: PathBuf,
    },
    /// Replace the library with a backup; a copy of the current library is kept
    Restore {
        /// A file that `playbook backup create` wrote
        file: PathBuf,
    },
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    match command {
        Command::Create { file } => {
            app.upkeep().back_up(Caller::User, &file)?;
            output.result(&json!({ "file": file.to_string_lossy() }), || format!("Backed up to {}.", file.display()))
        }
        Command::Restore { file } => {
            let kept = app.upkeep().restore_backup(Caller::User, &file)?;
            output.note(AFTERWARDS);
            output.result(&json!({ "kept": kept.to_string_lossy() }), || {
                format!("Restored {}. The library as it was is in {}.", file.display(), kept.display())
            })
        }
    }
}

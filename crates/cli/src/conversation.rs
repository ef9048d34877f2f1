//! `playbook conversation`: conversations as files.

use std::path::PathBuf;

use playbook_app::{App, Caller, Code, ConversationFormat, Error, Result};
use serde_json::json;

use crate::output::{Outcome, Output};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List conversations, the latest first
    List {
        /// Only conversations that contain all these words
        query: Vec<String>,
    },
    /// Write a conversation to a file
    Export {
        /// An id from `conversation list`; without one, the latest
        id: Option<String>,
        /// The file to write: Markdown to read, or a .zip that can be imported again
        #[arg(short, long)]
        output: PathBuf,
    },
    /// Add a conversation that was exported as a .zip
    Import {
        /// The .zip file
        file: PathBuf,
    },
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    match command {
        Command::List { query } => {
            let found = app.chat().list_conversations(Caller::User, &query.join(" "))?;
            output.note_if_empty(&found, "No conversations were found. To start one: playbook ask TEXT");
            output.result(&found, || found.iter().map(|found| format!("{}  {}\n", found.id, found.title)).collect())
        }
        Command::Export { id, output: file } => {
            let all = app.chat().list_conversations(Caller::User, "")?;
            let chosen = all.iter().find(|each| id.as_ref().is_none_or(|id| id == each.id.as_str()));
            let none =
                || Error::new(Code::NotFound, "There is no such conversation. See `playbook conversation list`.");
            let chosen = chosen.ok_or_else(none)?;
            let zip = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
            let format = if zip { ConversationFormat::Bundle } else { ConversationFormat::Markdown };
            app.chat().export_conversation(Caller::User, &chosen.id, &file, format)?;
            output.result(&json!({"conversation": chosen.id, "file": file.to_string_lossy()}), || {
                format!("Exported \"{}\" to {}.", chosen.title, file.display())
            })
        }
        Command::Import { file } => {
            let id = app.chat().import_conversation(Caller::User, &file)?;
            output.result(&json!({"conversation": id}), || format!("Imported {} as {id}.", file.display()))
        }
    }
}

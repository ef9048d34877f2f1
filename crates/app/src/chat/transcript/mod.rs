//! A conversation as a file: Markdown to read, or a bundle that imports again.

mod bundle;
mod markdown;
mod record;

use std::io::Write;
use std::path::Path;

use playbook_store::ConversationId;
use serde::Deserialize;

use crate::base::{Caller, Error, Result};
use crate::chat::Chat;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum ConversationFormat {
    Markdown,
    /// A zip with the attachments, and a digest of every file.
    Bundle,
}

impl Chat {
    /// `path` appears whole or not at all.
    pub fn export_conversation(
        &self,
        caller: Caller,
        id: &ConversationId,
        path: &Path,
        format: ConversationFormat,
    ) -> Result<()> {
        caller.require_user("export a conversation")?;
        let turns = self.list_turns(caller, id)?;
        let title = self.home.read(|db| Ok(db.conversation_title(id)?))?;
        self.home.write_output(path, |mut file| match format {
            ConversationFormat::Markdown => {
                let text = markdown::render(self, &title, &turns, &self.cards.list_cards(caller, id)?)?;
                file.write_all(text.as_bytes()).map_err(Error::io("write", path))
            }
            ConversationFormat::Bundle => bundle::write(self, title, turns, file, path),
        })
    }

    /// Adds a bundle as a new conversation, whole or not at all. It is only a record: it brings no
    /// playbook, card or grant, and runs nothing.
    pub fn import_conversation(&self, caller: Caller, path: &Path) -> Result<ConversationId> {
        caller.require_user("import a conversation")?;
        bundle::import(self, path)
    }
}

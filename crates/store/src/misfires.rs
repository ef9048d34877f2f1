//! Requests for which the user said that a playbook was the wrong one.

use playbook_pack::request_key;
use serde::Serialize;

use crate::values::id;
use crate::{ConversationId, Db, PlaybookId, Result, Timestamp};

id! { MisfireId }

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Misfire {
    pub id: MisfireId,
    pub text: String,
    pub created_at: Timestamp,
}

impl Db<'_> {
    /// Newest first.
    pub fn misfires(&self, playbook: &PlaybookId) -> Result<Vec<Misfire>> {
        self.all(
            "SELECT id, text, created_at FROM misfires WHERE playbook = ? ORDER BY rowid DESC",
            [playbook],
            |row| Ok(Misfire { id: row.get(0)?, text: row.get(1)?, created_at: row.get(2)? }),
        )
    }

    /// The one that says the same as `text`.
    pub fn find_misfire(&self, playbook: &PlaybookId, text: &str) -> Result<Option<MisfireId>> {
        let key = request_key(text);
        Ok(self.misfires(playbook)?.into_iter().find(|known| request_key(&known.text) == key).map(|known| known.id))
    }

    /// It is erased with the conversation.
    pub fn add_misfire(&self, playbook: &PlaybookId, conversation: &ConversationId, text: &str) -> Result<()> {
        if self.find_misfire(playbook, text)?.is_some() {
            return Ok(());
        }
        self.execute(
            "INSERT INTO misfires SELECT ?, id, ?, ?, ? FROM playbooks WHERE id = ?",
            (MisfireId::generate(), conversation, Timestamp::now(), text, playbook),
        )
        .map(drop)
    }

    pub fn remove_misfire(&self, id: &MisfireId) -> Result<()> {
        self.execute("DELETE FROM misfires WHERE id = ?", [id]).map(drop)
    }
}

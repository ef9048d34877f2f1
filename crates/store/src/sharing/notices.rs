use serde::Serialize;

use crate::{Db, PlaybookId, Result};

/// Something that a sync did unasked, kept until the user has seen it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct SyncNotice {
    pub id: u32,
    pub message: String,
}

impl Db<'_> {
    /// Takes the place of an earlier notice about the same playbook.
    pub fn add_notice(&self, playbook: &PlaybookId, message: &str) -> Result<()> {
        self.execute("REPLACE INTO notices (playbook, message) VALUES (?, ?)", (playbook, message)).map(drop)
    }

    /// Oldest first.
    pub fn notices(&self) -> Result<Vec<SyncNotice>> {
        let read = |row: &rusqlite::Row| Ok(SyncNotice { id: row.get(0)?, message: row.get(1)? });
        self.all("SELECT key, message FROM notices ORDER BY key", [], read)
    }

    pub fn dismiss_notice(&self, id: u32) -> Result<()> {
        self.execute("DELETE FROM notices WHERE key = ?", [id]).map(drop)
    }

    /// For when what it said no longer holds.
    pub fn clear_notice(&self, playbook: &PlaybookId) -> Result<()> {
        self.execute("DELETE FROM notices WHERE playbook = ?", [playbook]).map(drop)
    }
}

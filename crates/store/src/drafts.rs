//! Unsaved work in the editor. Its shape is the editor's business.

use serde::{Serialize, de::DeserializeOwned};

use crate::{Db, PlaybookId, Result, Timestamp};

impl Db<'_> {
    pub fn draft<T: DeserializeOwned>(&self, playbook: &PlaybookId) -> Result<Option<T>> {
        self.json("SELECT draft FROM drafts WHERE playbook = ?", playbook.as_str())
    }

    /// The drafts of playbooks that were never saved, newest first.
    pub fn new_drafts<T: DeserializeOwned>(&self) -> Result<Vec<T>> {
        let drafts: Vec<String> = self.all(
            "SELECT draft FROM drafts WHERE playbook NOT IN (SELECT id FROM playbooks) ORDER BY playbook DESC",
            [],
            |row| row.get(0),
        )?;
        drafts.iter().map(|json| Ok(serde_json::from_str(json)?)).collect()
    }

    /// Says whether this is the playbook's first draft since its last save.
    pub fn keep_draft(&self, playbook: &PlaybookId, draft: &impl Serialize) -> Result<bool> {
        let replaced = self.execute("DELETE FROM drafts WHERE playbook = ?", [playbook])?;
        self.execute(
            "INSERT INTO drafts VALUES (?, ?, ?)",
            (playbook, serde_json::to_string(draft)?, Timestamp::now()),
        )?;
        Ok(replaced == 0)
    }

    pub fn discard_draft(&self, playbook: &PlaybookId) -> Result<()> {
        self.execute("DELETE FROM drafts WHERE playbook = ?", [playbook]).map(drop)
    }
}

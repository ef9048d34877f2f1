//! What the user has said of how a playbook's instructions are to be read as steps.

use playbook_pack::Reading;
use serde::{Deserialize, Serialize};

use crate::values::Json;
use crate::{Db, PlaybookId, Result};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct SaidOfSteps {
    pub roles: Reading,
    /// The digest of instructions and steps that the user has said may differ.
    pub accepted: Option<String>,
}

impl Db<'_> {
    pub fn said_of_steps(&self, playbook: &PlaybookId) -> Result<SaidOfSteps> {
        Ok(self.json("SELECT said FROM readings WHERE playbook = ?", playbook.as_str())?.unwrap_or_default())
    }

    pub fn say_of_steps(&self, playbook: &PlaybookId, said: &SaidOfSteps) -> Result<()> {
        self.playbook(playbook)?;
        self.execute("REPLACE INTO readings VALUES (?, ?)", (playbook, Json(said))).map(drop)
    }
}

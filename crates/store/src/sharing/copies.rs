use playbook_protocol::{PublicId, ReleaseId};
use serde::{Deserialize, Serialize};

use super::{Audience, Json};
use crate::{Db, PlaybookId, Result, RevisionId};

/// The public playbook that one of the user's own began as.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CopiedFrom {
    pub audience: Audience,
    pub id: PublicId,
    pub owner: String,
    pub name: String,
    /// A revision of the copy with the files of the last release that it took in.
    pub base: RevisionId,
    /// The releases before that one, which are no update.
    pub ancestors: Vec<ReleaseId>,
}

impl Db<'_> {
    pub fn copied_from(&self, playbook: &PlaybookId) -> Result<Option<CopiedFrom>> {
        self.json("SELECT origin FROM copies WHERE playbook = ?", playbook.as_str())
    }

    pub fn set_copied_from(&self, playbook: &PlaybookId, origin: &CopiedFrom) -> Result<()> {
        self.execute("REPLACE INTO copies VALUES (?, ?)", (playbook, Json(origin))).map(drop)
    }
}

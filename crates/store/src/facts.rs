//! What the library's list is sorted and filtered by, beyond a playbook's own row.

use serde::Serialize;

use crate::values::Word;
use crate::{Db, PlaybookId, Result, Timestamp};

/// Where a playbook came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, serde::Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Provenance {
    /// In the editor, in chat or by another agent, on this device or another of the user's.
    Written,
    Imported,
    LinkedFolder,
    Repository,
    /// Added from the team's server, a copy of one that was, or one that has had co-owners.
    Team,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct PlaybookFacts {
    pub id: PlaybookId,
    pub provenance: Provenance,
    pub uses: u32,
    pub last_used_at: Option<Timestamp>,
}

impl Db<'_> {
    /// Of all outside the trash, by name.
    pub fn playbook_facts(&self) -> Result<Vec<PlaybookFacts>> {
        self.facts("p.trashed_at IS NULL", ())
    }

    pub fn provenance(&self, playbook: &PlaybookId) -> Result<Provenance> {
        Ok(self.facts("p.id = ?", [playbook])?.pop().ok_or(crate::Error::NotFound("playbook"))?.provenance)
    }

    pub fn mark_co_written(&self, playbook: &PlaybookId) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO co_written SELECT id FROM playbooks WHERE id = ?", [playbook]).map(drop)
    }

    fn facts(&self, which: &str, params: impl rusqlite::Params) -> Result<Vec<PlaybookFacts>> {
        self.all(
            &format!(
                "SELECT p.id,
                 CASE WHEN p.owner IS NOT NULL OR EXISTS (SELECT 1 FROM copies WHERE playbook = p.id)
                         OR p.id IN co_written THEN 'team'
                     WHEN EXISTS (SELECT 1 FROM installed WHERE playbook = p.id) THEN 'repository'
                     WHEN EXISTS (SELECT 1 FROM pairings WHERE playbook = p.id) THEN 'linked-folder'
                     WHEN (SELECT origin FROM revisions WHERE playbook = p.id ORDER BY key LIMIT 1)
                         IN ('import', 'linked-folder', 'source') THEN 'imported'
                     ELSE 'written' END,
                 count(u.key), max(u.created_at)
             FROM playbooks p LEFT JOIN uses u ON u.playbook = p.id WHERE {which}
             GROUP BY p.id ORDER BY p.name"
            ),
            params,
            |row| {
                let provenance = row.get::<_, Word<_>>(1)?.0;
                Ok(PlaybookFacts { id: row.get(0)?, provenance, uses: row.get(2)?, last_used_at: row.get(3)? })
            },
        )
    }
}

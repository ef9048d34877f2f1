//! Purges, as ids that no device is to keep. An edit that the purging device had not seen outlives one.

use crate::values::Json;
use crate::{Db, PlaybookId, Result, RevisionId};

impl Db<'_> {
    pub(crate) fn note_erased(&self, playbook: &PlaybookId) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO erased (id) SELECT ?1
                   UNION SELECT id FROM revisions WHERE playbook = ?1 UNION SELECT id FROM kin WHERE playbook = ?1";
        if self.syncs_devices()? { self.execute(sql, [playbook]).map(drop) } else { Ok(()) }
    }

    pub fn learn_erased(&self, ids: &[String]) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO erased (id) SELECT value FROM json_each(?) RETURNING id";
        for id in self.all::<String>(sql, [Json(ids)], |row| row.get(0))? {
            let sql = "INSERT INTO touch SELECT id FROM playbooks WHERE id = ?1
                       UNION SELECT playbook FROM revisions WHERE id = ?1 UNION SELECT playbook FROM kin WHERE id = ?1";
            self.execute(sql, [id])?;
        }
        Ok(())
    }

    pub fn is_erased(&self, revision: &RevisionId) -> Result<bool> {
        Ok(self.optional("SELECT 1 FROM erased WHERE id = ?", [revision], |_| Ok(()))?.is_some())
    }

    /// The revision that gives a playbook its right to exist: its first, or after a purge the first that someone
    /// wrote and that the purge did not cover. `None` if it is to be purged here too.
    pub fn witness(&self, playbook: &PlaybookId) -> Result<Option<RevisionId>> {
        let sql = "SELECT id FROM revisions WHERE playbook = ?1 AND id NOT IN (SELECT id FROM erased)
                   AND (origin NOT IN ('merge', 'sync', 'privacy') OR NOT EXISTS (SELECT 1 FROM erased WHERE id IN (
                       SELECT ?1 UNION SELECT id FROM revisions WHERE playbook = ?1 UNION SELECT id FROM kin WHERE playbook = ?1)))
                   ORDER BY key LIMIT 1";
        self.optional(sql, [playbook], |row| row.get(0))
    }

    pub fn unsent_erased(&self, most: u32) -> Result<Vec<String>> {
        self.all("SELECT id FROM erased WHERE NOT sent LIMIT ?", [most], |row| row.get(0))
    }

    /// The files of this device's chain that hold what those ids stand for are no longer part of it.
    pub fn note_erased_sent(&self, ids: &[String]) -> Result<()> {
        self.execute("UPDATE erased SET sent = 1 WHERE id IN (SELECT value FROM json_each(?))", [Json(ids)])?;
        self.execute("DELETE FROM carried WHERE witness IN (SELECT value FROM json_each(?))", [Json(ids)]).map(drop)
    }
}

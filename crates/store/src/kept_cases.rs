//! Answer tests that stay on this device.

use playbook_pack::TestCase;

use crate::deletions::NOT_DELETED;
use crate::values::{Json, id};
use crate::{Db, Error, PlaybookId, Result};

id! { KeptCaseId }

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeptCase {
    pub id: KeptCaseId,
    pub playbook: PlaybookId,
    /// Its files are names, for [`Db::kept_file`].
    pub case: TestCase,
}

impl Db<'_> {
    /// Oldest first.
    pub fn kept_cases(&self, playbook: &PlaybookId) -> Result<Vec<KeptCase>> {
        self.kept_cases_by("playbook", playbook.as_str())
    }

    pub fn kept_case(&self, id: &KeptCaseId) -> Result<KeptCase> {
        self.kept_cases_by("id", id.as_str())?.pop().ok_or(Error::NotFound("test"))
    }

    /// Files that the case no longer names are erased.
    pub fn put_kept_case(&self, KeptCase { id, playbook, case }: &KeptCase) -> Result<()> {
        let sql = "INSERT INTO kept_cases VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET test = excluded.test";
        self.execute(sql, (id, playbook, Json(case)))?;
        let sql = "DELETE FROM kept_files WHERE kept_case = ? AND name NOT IN (SELECT value FROM json_each(?))";
        self.execute(sql, (id, Json(&case.files))).map(drop)
    }

    pub fn put_kept_file(&self, id: &KeptCaseId, name: &str, bytes: &[u8]) -> Result<()> {
        self.execute("REPLACE INTO kept_files VALUES (?, ?, ?)", (id, name, bytes)).map(drop)
    }

    pub fn kept_file(&self, id: &KeptCaseId, name: &str) -> Result<Option<Vec<u8>>> {
        self.optional("SELECT bytes FROM kept_files WHERE kept_case = ? AND name = ?", (id, name), |row| row.get(0))
    }

    /// For one that the pack now has. Its results stay.
    pub fn release_kept_case(&self, id: &KeptCaseId) -> Result<()> {
        self.execute("UPDATE test_results SET kept_case = NULL WHERE kept_case = ?", [id])?;
        self.execute("DELETE FROM kept_cases WHERE id = ?", [id]).map(drop)
    }

    fn kept_cases_by(&self, column: &str, value: &str) -> Result<Vec<KeptCase>> {
        let sql =
            format!("SELECT id, playbook, test FROM kept_cases WHERE {column} = ? AND id {NOT_DELETED} ORDER BY rowid");
        self.all(&sql, [value], |row| {
            Ok(KeptCase { id: row.get(0)?, playbook: row.get(1)?, case: row.get::<_, Json<_>>(2)?.0 })
        })
    }
}

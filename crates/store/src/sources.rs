//! Git repositories that playbooks were installed from, and what each playbook last had from there.

use playbook_pack::{Digest, Pack};
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use crate::values::{Json, id};
use crate::{Db, Error, PlaybookId, Result, Timestamp};

const SOURCES: &str = "SELECT id, address, commit_id, checked_at, problem FROM sources";
const INSTALLED: &str = "SELECT playbook, source, place, i.name, base, waiting IS NOT NULL, problem
                         FROM installed i JOIN playbooks p ON p.id = playbook WHERE p.trashed_at IS NULL";

id! { SourceId }

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct SourceAddress {
    pub url: String,
    /// A branch, a tag or a commit. `None` for the repository's own choice.
    #[serde(rename = "ref")]
    pub reference: Option<String>,
    /// A folder in the repository.
    pub path: Option<String>,
    /// Of the marketplace that lies there.
    pub plugin: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceRow {
    pub id: SourceId,
    pub address: SourceAddress,
    /// The one that was last looked at.
    pub commit: String,
    pub checked_at: Timestamp,
    /// Why the last look failed.
    pub problem: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Installed {
    pub playbook: PlaybookId,
    pub source: SourceId,
    /// Its path and its name in the repository.
    pub place: String,
    pub name: String,
    /// What was last taken from there.
    pub base: Digest,
    pub has_update: bool,
    /// Why it cannot be updated now.
    pub problem: Option<String>,
}

impl Db<'_> {
    /// In the order in which they were added.
    pub fn all_sources(&self) -> Result<Vec<SourceRow>> {
        self.all(&format!("{SOURCES} ORDER BY rowid"), [], source)
    }

    pub fn source(&self, id: &SourceId) -> Result<SourceRow> {
        self.optional(&format!("{SOURCES} WHERE id = ?"), [id], source)?.ok_or(Error::NotFound("source"))
    }

    pub fn source_at(&self, address: &SourceAddress) -> Result<Option<SourceRow>> {
        self.optional(&format!("{SOURCES} WHERE address = ?"), [Json(address)], source)
    }

    /// Adds it, unless it is there.
    pub fn add_source(&self, address: &SourceAddress, commit: &str) -> Result<SourceId> {
        let row = (SourceId::generate(), Json(address), commit, Timestamp::now());
        self.execute("INSERT OR IGNORE INTO sources VALUES (?, ?, ?, ?, NULL)", row)?;
        Ok(self.source_at(address)?.ok_or(Error::NotFound("source"))?.id)
    }

    /// Records a look that found this commit, or failed for this reason.
    pub fn mark_source_checked(&self, id: &SourceId, outcome: Result<&str, &str>) -> Result<()> {
        let sql = "UPDATE sources SET commit_id = coalesce(?, commit_id), problem = ?, checked_at = ? WHERE id = ?";
        self.execute(sql, (outcome.ok(), outcome.err(), Timestamp::now(), id)).map(drop)
    }

    pub fn remove_source(&self, id: &SourceId) -> Result<()> {
        self.execute("DELETE FROM sources WHERE id = ?", [id])?;
        self.collect_garbage()
    }

    /// Outside the trash, by name.
    pub fn installed(&self, source: &SourceId) -> Result<Vec<Installed>> {
        self.all(&format!("{INSTALLED} AND source = ? ORDER BY p.name"), [source], installed)
    }

    pub fn installed_playbook(&self, playbook: &PlaybookId) -> Result<Option<Installed>> {
        self.optional(&format!("{INSTALLED} AND playbook = ?"), [playbook], installed)
    }

    /// `update` is what waits for a review.
    pub fn put_installed(&self, it: &Installed, update: Option<&Pack>) -> Result<()> {
        let waiting = update.map(|pack| self.put_pack(pack)).transpose()?;
        let row = (&it.playbook, &it.source, &it.place, &it.name, it.base.as_str(), waiting, &it.problem);
        self.execute("REPLACE INTO installed VALUES (?, ?, ?, ?, ?, ?, ?)", row).map(drop)
    }

    pub fn waiting_update(&self, playbook: &PlaybookId) -> Result<Option<Pack>> {
        let sql = "SELECT waiting FROM installed WHERE playbook = ? AND waiting IS NOT NULL";
        self.optional(sql, [playbook], |row| row.get(0))?.map(|key| self.pack_with_key(key)).transpose()
    }
}

fn source(row: &Row) -> rusqlite::Result<SourceRow> {
    Ok(SourceRow {
        id: row.get(0)?,
        address: row.get::<_, Json<_>>(1)?.0,
        commit: row.get(2)?,
        checked_at: row.get(3)?,
        problem: row.get(4)?,
    })
}

fn installed(row: &Row) -> rusqlite::Result<Installed> {
    Ok(Installed {
        playbook: row.get(0)?,
        source: row.get(1)?,
        place: row.get(2)?,
        name: row.get(3)?,
        base: Digest::from_stored(row.get(4)?),
        has_update: row.get(5)?,
        problem: row.get(6)?,
    })
}

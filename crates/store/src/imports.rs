//! What an import compares itself with, and what it leaves behind for its undo.

use playbook_pack::{Digest, Name};

use crate::playbooks::visibility;
use crate::values::{StoredName, Word, id};
use crate::{Db, PlaybookId, Result, RevisionId, Visibility};

const LATEST: &str = "latest-import";

id! { ImportId }

impl From<String> for ImportId {
    fn from(typed: String) -> Self {
        Self(typed)
    }
}

id! {
    /// An import that has been read and not yet committed. It lasts as long as its process.
    PreviewId
}

/// A playbook's present state, without its text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Head {
    pub playbook: PlaybookId,
    pub name: Name,
    pub revision: RevisionId,
    pub digest: Digest,
    pub visibility: Visibility,
}

impl Db<'_> {
    /// Of the user's own playbooks outside the trash, by name.
    pub fn heads(&self) -> Result<Vec<Head>> {
        self.all(
            concat!(
                "SELECT p.id, p.name, p.head, k.digest, ",
                visibility!(),
                " FROM playbooks p JOIN revisions r ON r.id = p.head JOIN packs k ON k.key = r.pack
                 WHERE p.trashed_at IS NULL AND p.owner IS NULL ORDER BY p.name"
            ),
            [],
            |row| {
                Ok(Head {
                    playbook: row.get(0)?,
                    name: row.get::<_, StoredName>(1)?.0,
                    revision: row.get(2)?,
                    digest: Digest::from_stored(row.get(3)?),
                    visibility: row.get::<_, Word<_>>(4)?.0,
                })
            },
        )
    }

    pub fn record_import(&self, import: &ImportId, revision: &RevisionId) -> Result<()> {
        self.execute("INSERT INTO imported VALUES ((SELECT key FROM revisions WHERE id = ?), ?)", (revision, import))
            .map(drop)
    }

    /// The import that an undo is meant for, whether or not that changed anything.
    pub fn latest_import(&self) -> Result<Option<ImportId>> {
        self.setting::<Option<ImportId>>(LATEST)?.flatten().map_or_else(|| self.undoable_import(), |id| Ok(Some(id)))
    }

    pub fn set_latest_import(&self, import: Option<&ImportId>) -> Result<()> {
        self.set_setting(LATEST, &import)
    }

    /// The newest import that added something and has not been undone.
    pub fn undoable_import(&self) -> Result<Option<ImportId>> {
        self.optional("SELECT import FROM imported ORDER BY revision DESC LIMIT 1", [], |row| row.get(0))
    }

    /// Forgets an import, and returns the revisions that it added.
    pub fn take_import(&self, import: &ImportId) -> Result<Vec<RevisionId>> {
        let sql = "SELECT r.id FROM imported i JOIN revisions r ON r.key = i.revision WHERE import = ? ORDER BY r.key";
        let revisions = self.all(sql, [import], |row| row.get(0))?;
        self.execute("DELETE FROM imported WHERE import = ?", [import])?;
        Ok(revisions)
    }
}

//! Every change to a playbook's pack or name goes through here, as a revision.

use playbook_pack::{Digest, Name, Pack};
use playbook_protocol::Handle;
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use crate::values::{StoredName, Word};
use crate::{Db, Error, PlaybookId, Result, RevisionId, Timestamp};

const SELECT: &str = "SELECT id, playbook, parent, name, origin, created_at FROM revisions";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Editor,
    Chat,
    Import,
    LinkedFolder,
    /// An edit in a mirror that the user saved.
    Mirror,
    /// A proposal that the user accepted.
    McpClient,
    Sync,
    /// An update from the git repository that it was installed from.
    Source,
    /// Private files were taken out of it.
    Privacy,
    /// Joins what two of the user's devices have made of it.
    Merge,
    /// A colleague's suggestion that the user accepted.
    Suggestion,
}

impl Origin {
    /// Whether someone made the revision, rather than the app by itself.
    pub fn is_written(self) -> bool {
        !matches!(self, Self::Merge | Self::Sync | Self::Privacy)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Revision {
    pub id: RevisionId,
    pub playbook: PlaybookId,
    pub parent: Option<RevisionId>,
    /// The playbook's name at the time.
    pub name: Name,
    pub origin: Origin,
    pub created_at: Timestamp,
}

#[derive(Clone, Copy)]
pub struct NewRevision<'a> {
    pub playbook: &'a PlaybookId,
    pub name: &'a Name,
    pub pack: &'a Pack,
    pub origin: Origin,
}

impl Db<'_> {
    /// Adds a private playbook with its first revision.
    pub fn create_playbook(&self, new: NewRevision) -> Result<RevisionId> {
        self.claim_name(new.name, new.playbook)?;
        self.insert_playbook(new, None)
    }

    pub(crate) fn insert_playbook(&self, new: NewRevision, owner: Option<&Handle>) -> Result<RevisionId> {
        let id = RevisionId::generate();
        self.execute(
            "INSERT INTO playbooks (id, name, head, updated_at, invocation, argument_hint, description, summary, owner)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
            head_row(new, &id, owner),
        )?;
        self.present(self.connection.last_insert_rowid(), new)?;
        self.insert_revision(&id, new, None, None)?;
        Ok(id)
    }

    /// Adds a revision on top of the head, and makes it the head. `merged` is its second parent.
    pub fn add_revision(&self, new: NewRevision, merged: Option<&RevisionId>) -> Result<RevisionId> {
        let playbook = self.playbook(new.playbook)?;
        playbook.require_own()?;
        if playbook.trashed_at.is_none() {
            self.claim_name(new.name, new.playbook)?;
        }
        self.advance(new, &playbook.revision, merged)
    }

    pub(crate) fn advance(
        &self,
        new: NewRevision,
        head: &RevisionId,
        merged: Option<&RevisionId>,
    ) -> Result<RevisionId> {
        let id = RevisionId::generate();
        self.insert_revision(&id, new, Some(head), merged)?;
        let key = self.optional(
            "UPDATE playbooks SET name = ?2, head = ?3, updated_at = ?4, invocation = ?5, argument_hint = ?6,
                 description = ?7, summary = ?8, owner = coalesce(?9, owner)
             WHERE id = ?1 RETURNING key",
            head_row(new, &id, None),
            |row| row.get(0),
        )?;
        self.present(key.ok_or(Error::NotFound("playbook"))?, new)?;
        Ok(id)
    }

    /// Records one side of a merge as it was written, on top of `parent`. The head stays.
    pub fn add_side_revision(&self, new: NewRevision, parent: Option<&RevisionId>) -> Result<RevisionId> {
        let id = RevisionId::generate();
        self.insert_revision(&id, new, parent, None)?;
        Ok(id)
    }

    pub fn revision(&self, id: &RevisionId) -> Result<Revision> {
        self.optional(&format!("{SELECT} WHERE id = ?"), [id], read)?.ok_or(Error::NotFound("version"))
    }

    pub(crate) fn has_revision(&self, id: &RevisionId) -> Result<bool> {
        Ok(self.optional("SELECT 1 FROM revisions WHERE id = ?", [id], |_| Ok(()))?.is_some())
    }

    /// Newest first.
    pub fn history(&self, playbook: &PlaybookId) -> Result<Vec<Revision>> {
        self.all(&format!("{SELECT} WHERE playbook = ? ORDER BY key DESC"), [playbook], read)
    }

    /// The revisions, of any of the user's own playbooks, that hold exactly this pack. Newest first.
    pub fn revisions_with(&self, digest: &Digest) -> Result<Vec<Revision>> {
        let sql = format!(
            "{SELECT} WHERE pack = (SELECT key FROM packs WHERE digest = ?)
                 AND (SELECT owner FROM playbooks p WHERE p.id = playbook) IS NULL ORDER BY key DESC"
        );
        self.all(&sql, [digest.as_str()], read)
    }

    /// The newest revision of this playbook that holds exactly this pack.
    pub fn revision_holding(&self, playbook: &PlaybookId, digest: &Digest) -> Result<Option<Revision>> {
        Ok(self.revisions_with(digest)?.into_iter().find(|revision| revision.playbook == *playbook))
    }

    /// Settles a conflict for the head: the history gets `theirs`, on top of `parent`, as merged and overruled.
    pub fn overrule(&self, theirs: NewRevision, parent: Option<&RevisionId>) -> Result<RevisionId> {
        let ours = &self.pack(&self.playbook(theirs.playbook)?.revision)?;
        let side = self.add_side_revision(theirs, parent)?;
        self.add_revision(NewRevision { pack: ours, origin: Origin::Editor, ..theirs }, Some(&side))
    }

    fn insert_revision(
        &self,
        id: &RevisionId,
        new: NewRevision,
        parent: Option<&RevisionId>,
        merged: Option<&RevisionId>,
    ) -> Result<()> {
        let pack = self.put_pack(new.pack)?;
        self.execute(
            "INSERT INTO revisions (id, playbook, parent, merged, pack, name, origin, created_at)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (id, new.playbook, parent, merged, pack, new.name.as_str(), Word(new.origin), Timestamp::now()),
        )
        .map(drop)
    }
}

fn head_row<'a>(new: NewRevision<'a>, id: &'a RevisionId, owner: Option<&'a Handle>) -> impl rusqlite::Params + 'a {
    let skill = new.pack.skill();
    let (name, now, invocation) = (new.name.as_str(), Timestamp::now(), Word(skill.invocation));
    let owner = owner.map(Handle::as_str);
    (new.playbook, name, id, now, invocation, &skill.argument_hint, &skill.description, skill.summary(), owner)
}

fn read(row: &Row) -> rusqlite::Result<Revision> {
    Ok(Revision {
        id: row.get(0)?,
        playbook: row.get(1)?,
        parent: row.get(2)?,
        name: row.get::<_, StoredName>(3)?.0,
        origin: row.get::<_, Word<_>>(4)?.0,
        created_at: row.get(5)?,
    })
}

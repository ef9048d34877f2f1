//! A playbook's revisions as a graph, and the revisions and heads that other devices have made.

use playbook_pack::{FileHash, Name, Pack};
use serde::{Deserialize, Serialize};

use crate::values::{StoredName, Word};
use crate::{Db, Error, NewRevision, Origin, PlaybookId, Result, RevisionId, Timestamp};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    pub id: RevisionId,
    pub parent: Option<RevisionId>,
    pub merged: Option<RevisionId>,
    pub name: String,
    pub origin: Origin,
    pub created_at: Timestamp,
    /// Its place in this library's order.
    #[serde(skip)]
    pub key: i64,
    /// Within this library, equal for equal files.
    #[serde(skip)]
    pub pack: i64,
    #[serde(skip)]
    pub received: bool,
}

impl Node {
    pub fn parents(&self) -> impl Iterator<Item = &RevisionId> {
        self.parent.iter().chain(&self.merged)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tip {
    pub revision: RevisionId,
    pub conflicts: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TravellingFile {
    pub path: String,
    pub hash: FileHash,
    pub executable: bool,
}

impl Db<'_> {
    /// Parents come before their children.
    pub fn lineage(&self, playbook: &PlaybookId) -> Result<Vec<Node>> {
        let sql = "SELECT id, parent, merged, coalesce(real_name, name), origin, created_at, key, pack, received
                   FROM revisions WHERE playbook = ? ORDER BY key";
        self.all(sql, [playbook], |row| {
            Ok(Node {
                id: row.get(0)?,
                parent: row.get(1)?,
                merged: row.get(2)?,
                name: row.get(3)?,
                origin: row.get::<_, Word<_>>(4)?.0,
                created_at: row.get(5)?,
                key: row.get(6)?,
                pack: row.get(7)?,
                received: row.get(8)?,
            })
        })
    }

    /// The name that [`Db::lineage`] is to give for a revision, in place of the one that it was saved with.
    pub fn set_real_name(&self, revision: &RevisionId, name: &str) -> Result<()> {
        self.execute("UPDATE revisions SET real_name = ? WHERE id = ?", (name, revision)).map(drop)
    }

    /// A revision's files, without the private ones that were left out since.
    pub fn travelling_files(&self, playbook: &PlaybookId, node: &Node) -> Result<Vec<TravellingFile>> {
        let sql =
            "SELECT p.path, f.hash, p.executable FROM pack_files p JOIN files f ON f.key = p.file WHERE p.pack = ?";
        let all = self.all(sql, [node.pack], |row| {
            Ok(TravellingFile { path: row.get(0)?, hash: FileHash::from_bytes(row.get(1)?), executable: row.get(2)? })
        })?;
        if self.left_out(playbook)?.is_empty() {
            return Ok(all);
        }
        let travels = |file: TravellingFile| Ok((!self.is_left_out(playbook, &file.path)?).then_some(file));
        all.into_iter().filter_map(|file| travels(file).transpose()).collect()
    }

    /// Adds a revision under the id that it has. A playbook that is new here gets it as its head.
    pub fn put_node(&self, playbook: &PlaybookId, node: &Node, pack: &Pack) -> Result<()> {
        let Node { id, parent, merged, name, origin, created_at, received, .. } = node;
        let name = Name::parse(name)?;
        let is_new = self.optional("SELECT 1 FROM playbooks WHERE id = ?", [playbook], |_| Ok(()))?.is_none();
        if is_new {
            let sql = "INSERT INTO playbooks (id, name, head, updated_at, invocation, description, summary)
                       VALUES (?, ?, ?, ?, ?, '', '')";
            self.execute(
                sql,
                (playbook, self.free_name(&name)?.as_str(), id, created_at, Word(pack.skill().invocation)),
            )?;
        }
        self.execute(
            "INSERT INTO revisions (id, playbook, parent, merged, pack, name, origin, created_at, received)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (id, playbook, parent, merged, self.put_pack(pack)?, name.as_str(), Word(origin), created_at, received),
        )?;
        if is_new { self.present_head(playbook, pack) } else { Ok(()) }
    }

    /// The playbook keeps its name.
    pub fn move_head(&self, playbook: &PlaybookId, to: &Node) -> Result<()> {
        self.execute("UPDATE playbooks SET head = ?, updated_at = ? WHERE id = ?", (&to.id, to.created_at, playbook))?;
        self.present_head(playbook, &self.pack(&to.id)?)
    }

    pub(super) fn present_head(&self, playbook: &PlaybookId, pack: &Pack) -> Result<()> {
        let sql = "UPDATE playbooks SET invocation = ?, argument_hint = ? WHERE id = ? RETURNING key, name";
        let row = (Word(pack.skill().invocation), &pack.skill().argument_hint, playbook);
        let found = self.optional(sql, row, |row| Ok((row.get(0)?, row.get::<_, StoredName>(1)?.0)))?;
        let (key, name) = found.ok_or(Error::NotFound("playbook"))?;
        self.present(key, NewRevision { playbook, name: &name, pack, origin: Origin::Merge })
    }

    pub fn tips(&self, playbook: &PlaybookId) -> Result<Vec<Tip>> {
        let sql = "SELECT revision, conflicts FROM tips WHERE playbook = ? ORDER BY revision";
        self.all(sql, [playbook], |row| Ok(Tip { revision: row.get(0)?, conflicts: row.get(1)? }))
    }

    pub fn add_tip(&self, playbook: &PlaybookId, revision: &RevisionId) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO tips (playbook, revision) VALUES (?, ?)", (playbook, revision))?;
        self.execute("INSERT INTO touch VALUES (?)", [playbook]).map(drop)
    }

    /// Leaves only these tips.
    pub fn set_conflicts(&self, playbook: &PlaybookId, revisions: &[RevisionId]) -> Result<()> {
        self.execute("DELETE FROM tips WHERE playbook = ?", [playbook])?;
        revisions.iter().try_for_each(|it| self.execute("INSERT INTO tips VALUES (?, ?, 1)", (playbook, it)).map(drop))
    }

    /// The playbooks outside the trash that wait for the user to choose a version.
    pub fn in_conflict(&self) -> Result<Vec<PlaybookId>> {
        let sql =
            "SELECT DISTINCT playbook FROM tips JOIN playbooks ON id = playbook WHERE conflicts AND trashed_at IS NULL";
        self.all(sql, [], |row| row.get(0))
    }
}

//! Two devices may have one playbook under two ids, and two playbooks under one name.

use playbook_pack::Name;

use crate::{Db, NewRevision, Origin, PlaybookId, Result, RevisionId};

impl Db<'_> {
    /// The user's own playbook that has this id, or else had it.
    pub fn known_as(&self, id: &PlaybookId) -> Result<Option<PlaybookId>> {
        let sql = "SELECT coalesce((SELECT id FROM playbooks WHERE id = ?1 AND owner IS NULL),
                                   (SELECT playbook FROM kin WHERE id = ?1))";
        Ok(self.optional(sql, [id], |row| row.get(0))?.flatten())
    }

    pub fn playbook_with(&self, revision: &RevisionId) -> Result<Option<PlaybookId>> {
        self.optional("SELECT playbook FROM revisions WHERE id = ?", [revision], |row| row.get(0))
    }

    pub fn add_kin(&self, id: &PlaybookId, playbook: &PlaybookId) -> Result<()> {
        self.execute("REPLACE INTO kin SELECT ?1, ?2 WHERE ?1 <> ?2", (id, playbook)).map(drop)
    }

    /// Gives a playbook an id that no other has.
    pub fn change_id(&self, from: &PlaybookId, to: &PlaybookId) -> Result<()> {
        self.move_rows(from, to)?;
        self.execute("UPDATE playbooks SET id = ?2 WHERE id = ?1", (from, to))?;
        self.execute(
            "REPLACE INTO changed_playbooks SELECT '', counter FROM changed_playbooks WHERE playbook = ?",
            [to],
        )
        .map(drop)
    }

    /// Makes two playbooks one, with the history, tags and uses of both. The head of `from` becomes a tip.
    pub fn fold(&self, from: &PlaybookId, into: &PlaybookId) -> Result<()> {
        let lost = self.playbook(from)?;
        self.write_index()?;
        self.move_rows(from, into)?;
        self.execute("DELETE FROM playbook_text WHERE rowid = (SELECT key FROM playbooks WHERE id = ?)", [from])?;
        self.execute("DELETE FROM playbooks WHERE id = ?", [from])?;
        self.execute("UPDATE playbooks SET pinned = pinned OR ? WHERE id = ?", (lost.pinned, into))?;
        if lost.trashed_at.is_none() {
            self.revive(into)?;
        }
        self.add_tip(into, &lost.revision)?;
        self.resolve_again(into)
    }

    /// A share stays, since a server knows it by its id. Where there can be only one row, that of `to` is kept.
    fn move_rows(&self, from: &PlaybookId, to: &PlaybookId) -> Result<()> {
        self.connection.pragma_update(None, "defer_foreign_keys", true)?;
        self.execute("DELETE FROM sent WHERE playbook IN (?, ?)", (from, to))?;
        let sql = "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c
                   WHERE t.type = 'table' AND c.name = 'playbook' AND t.name NOT IN ('shares', 'changed_playbooks')";
        for table in self.all::<String>(sql, [], |row| row.get(0))? {
            self.execute(&format!("UPDATE OR IGNORE {table} SET playbook = ?2 WHERE playbook = ?1"), (from, to))?;
        }
        self.execute("UPDATE drafts SET draft = json_set(draft, '$.id', playbook) WHERE playbook = ?", [to])?;
        self.execute("INSERT INTO touch VALUES (?)", [to])?;
        self.add_kin(from, to)
    }

    /// Whether both have ever had the same files.
    pub fn have_pack_in_common(&self, one: &PlaybookId, other: &PlaybookId) -> Result<bool> {
        let sql = "SELECT 1 FROM revisions a JOIN revisions b USING (pack) WHERE a.playbook = ? AND b.playbook = ?";
        Ok(self.optional(sql, (one, other), |_| Ok(()))?.is_some())
    }

    /// Those of the user's own whose name is not their head's.
    pub fn misnamed(&self) -> Result<Vec<PlaybookId>> {
        let sql =
            "SELECT p.id FROM playbooks p JOIN revisions r ON r.id = p.head WHERE p.owner IS NULL AND p.name <> r.name";
        self.all(sql, [], |row| row.get(0))
    }

    /// All at once, so that two can swap. It makes no revision.
    pub fn set_names(&self, names: &[(PlaybookId, Name)]) -> Result<()> {
        for (id, _) in names {
            self.execute("UPDATE playbooks SET name = id WHERE id = ?", [id])?;
        }
        for (id, name) in names {
            self.execute("UPDATE playbooks SET name = ? WHERE id = ?", (name.as_str(), id))?;
        }
        names.iter().try_for_each(|(id, _)| self.present_head(id, &self.pack(&self.playbook(id)?.revision)?))
    }

    /// Saves a playbook again as it is, since other devices know only what its revisions say.
    pub fn put_name_in_history(&self, id: &PlaybookId) -> Result<()> {
        let playbook = self.playbook(id)?;
        let pack = &self.pack(&playbook.revision)?;
        let new = NewRevision { playbook: id, name: &playbook.name, pack, origin: Origin::Editor };
        self.advance(new, &playbook.revision, None).map(drop)
    }

    /// Takes a playbook out of the trash, under any name that is free.
    pub(super) fn revive(&self, id: &PlaybookId) -> Result<()> {
        let name = self.free_name(&self.playbook(id)?.name)?;
        let sql = "UPDATE playbooks SET trashed_at = NULL, name = ? WHERE id = ? AND trashed_at IS NOT NULL";
        self.execute(sql, (name.as_str(), id)).map(drop)
    }
}

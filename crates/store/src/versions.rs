//! A turn that is answered again is kept, with all that followed it, as an earlier version.

use crate::{ConversationId, Db, Error, Result, TurnId};

impl Db<'_> {
    /// See [`crate::Turn::versions`].
    pub fn versions(&self, turn: &TurnId) -> Result<Vec<TurnId>> {
        let sql = "SELECT v.id FROM turns t JOIN turns v ON v.conversation = t.conversation AND v.parent IS t.parent
                   WHERE t.id = ? ORDER BY v.key";
        let versions = self.all(sql, [turn], |row| row.get(0))?;
        Ok(if versions.len() > 1 { versions } else { Vec::new() })
    }

    /// Hides a turn and those after it, to make way for one that asks `input`. A try at the same request that came
    /// to nothing is not worth keeping.
    pub fn set_aside(&self, turn: &TurnId, input: &str) -> Result<()> {
        let conversation = self.conversation_of(turn)?;
        let key = self.optional("SELECT key FROM turns WHERE id = ? AND shown", [turn], |row| row.get::<_, i64>(0))?;
        let key = key.ok_or(Error::NotFound("reply"))?;
        self.hide_after(&conversation, key - 1)?;
        self.execute("UPDATE turns SET chosen = 0 WHERE key = ?", [key])?;
        self.execute(
            "DELETE FROM turns WHERE key = ?1 AND input = ?2 AND status <> 'done' AND answer = '' AND run IS NULL
                 AND NOT EXISTS (SELECT 1 FROM tool_calls WHERE turn = turns.id)
                 AND NOT EXISTS (SELECT 1 FROM turns later WHERE later.conversation = ?3 AND later.parent = ?1)",
            (key, input, conversation),
        )
        .map(drop)
    }

    /// Shows this version of a turn, with what followed it when it was last shown.
    pub fn show_version(&self, turn: &TurnId) -> Result<()> {
        let sql = "SELECT conversation, key, parent FROM turns t
                   WHERE id = ? AND coalesce((SELECT shown FROM turns WHERE key = t.parent), 1)";
        let found: Option<(ConversationId, i64, Option<i64>)> = self.optional(sql, [turn], |row| row.try_into())?;
        let (conversation, key, parent) = found.ok_or(Error::NotFound("reply"))?;
        self.hide_after(&conversation, parent.unwrap_or(0))?;
        let choose = "UPDATE turns SET chosen = key = ? WHERE conversation = ? AND parent IS ?";
        self.execute(choose, (key, &conversation, parent))?;
        self.execute(
            "WITH RECURSIVE path (key) AS (
                 SELECT ?1 UNION ALL
                 SELECT t.key FROM path JOIN turns t ON t.conversation = ?2 AND t.parent = path.key WHERE t.chosen)
             UPDATE turns SET shown = 1 WHERE key IN path",
            (key, conversation),
        )
        .map(drop)
    }

    fn hide_after(&self, conversation: &ConversationId, key: i64) -> Result<()> {
        let sql = "UPDATE turns SET shown = 0 WHERE conversation = ? AND shown = 1 AND key > ?";
        self.execute(sql, (conversation, key)).map(drop)
    }
}

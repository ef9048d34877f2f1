//! Requests for which the user said that a playbook was the wrong one.

use playbook_pack::request_key;
use serde::Serialize;

use crate::deletions::STILL_LEARNT;
use crate::values::id;
use crate::{ConversationId, Db, PlaybookId, Result, Timestamp};

id! { MisfireId }

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Misfire {
    pub id: MisfireId,
    pub text: String,
    pub created_at: Timestamp,
}

/// What the user has said of one request.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Misfired {
    pub id: MisfireId,
    /// The wrong one.
    pub playbook: PlaybookId,
    /// No other was right either.
    pub declined: bool,
}

impl Db<'_> {
    /// Newest first.
    pub fn misfires(&self, playbook: &PlaybookId) -> Result<Vec<Misfire>> {
        let sql = format!(
            "SELECT id, text, created_at FROM misfires learnt WHERE playbook = ? AND {STILL_LEARNT} ORDER BY rowid DESC"
        );
        self.all(&sql, [playbook], |row| Ok(Misfire { id: row.get(0)?, text: row.get(1)?, created_at: row.get(2)? }))
    }

    /// Those of any playbook that say the same as `text`.
    pub fn misfired(&self, text: &str) -> Result<Vec<Misfired>> {
        let sql = format!("SELECT id, playbook, declined, text FROM misfires learnt WHERE {STILL_LEARNT}");
        let key = request_key(text);
        let all = self.all(&sql, [], |row| {
            let misfired = Misfired { id: row.get(0)?, playbook: row.get(1)?, declined: row.get(2)? };
            Ok((request_key(row.get_ref(3)?.as_str()?) == key).then_some(misfired))
        })?;
        Ok(all.into_iter().flatten().collect())
    }

    /// Records that `text` is not for the `wrong` playbooks, but for `right` or for none. That overrules what was said
    /// of it before. It is erased with the conversation.
    pub fn add_misfires(
        &self,
        text: &str,
        wrong: &[PlaybookId],
        right: Option<&PlaybookId>,
        conversation: &ConversationId,
    ) -> Result<()> {
        for Misfired { id, playbook, .. } in self.misfired(text)? {
            if Some(&playbook) == right || wrong.contains(&playbook) {
                self.execute("DELETE FROM misfires WHERE id = ?", [id])?;
            } else {
                self.execute("UPDATE misfires SET declined = ? WHERE id = ?", (right.is_none(), id))?;
            }
        }
        for playbook in wrong {
            self.execute(
                "INSERT INTO misfires SELECT ?, id, ?, ?, ?, ? FROM playbooks WHERE id = ?",
                (MisfireId::generate(), conversation, Timestamp::now(), text, right.is_none(), playbook),
            )?;
        }
        Ok(())
    }
}

//! How often and when a playbook was used.

use serde::Serialize;

use crate::deletions::NOT_DELETED;
use crate::values::Word;
use crate::{ConversationId, Db, How, PlaybookId, Result, Timestamp, UsedPlaybook};

const DAYS: u32 = 30;
const RECENT: u32 = 20;
const COUNTS: &str = "count(*) FILTER (WHERE how IN ('model', 'search')),
    count(*) FILTER (WHERE how NOT IN ('model', 'search'))";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct Uses {
    pub total: UseCount,
    /// The last 30 local days, ending with today.
    pub days: Vec<UseCount>,
    /// The latest 20, newest first.
    pub recent: Vec<Use>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, specta::Type)]
pub struct UseCount {
    pub automatic: u32,
    /// Corrections included.
    pub named: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Use {
    pub how: How,
    pub created_at: Timestamp,
    /// `None` once it is deleted, as is its title, and for a run that was started outside chat.
    pub conversation: Option<ConversationId>,
    pub title: Option<String>,
}

impl Db<'_> {
    pub fn add_use(&self, used: &UsedPlaybook, conversation: Option<&ConversationId>, time: Timestamp) -> Result<()> {
        self.execute(
            "INSERT INTO uses (playbook, conversation, how, created_at) SELECT id, ?, ?, ? FROM playbooks WHERE id = ?",
            (conversation, Word(used.how), time, &used.playbook),
        )
        .map(drop)
    }

    pub fn uses(&self, playbook: &PlaybookId) -> Result<Uses> {
        let count = |row: &rusqlite::Row| Ok(UseCount { automatic: row.get(0)?, named: row.get(1)? });
        let total = self.optional(&format!("SELECT {COUNTS} FROM uses WHERE playbook = ?"), [playbook], count)?;
        let by_day = format!(
            "SELECT {COUNTS}, ?2 - 1 - CAST(julianday(date('now', 'localtime'))
                 - julianday(date(created_at / 1000, 'unixepoch', 'localtime')) AS INTEGER) AS day
             FROM uses WHERE playbook = ?1 GROUP BY day HAVING day BETWEEN 0 AND ?2 - 1"
        );
        let mut days = vec![UseCount::default(); DAYS as usize];
        for (day, uses) in self.all(&by_day, (playbook, DAYS), |row| Ok((row.get::<_, u32>(2)?, count(row)?)))? {
            days[day as usize] = uses;
        }
        let recent = self.all(
            &format!(
                "SELECT how, created_at, c.id, c.title
                 FROM uses LEFT JOIN conversations c ON c.id = conversation AND c.id {NOT_DELETED}
                 WHERE playbook = ? ORDER BY key DESC LIMIT ?"
            ),
            (playbook, RECENT),
            |row| {
                let how = row.get::<_, Word<_>>(0)?.0;
                Ok(Use { how, created_at: row.get(1)?, conversation: row.get(2)?, title: row.get(3)? })
            },
        )?;
        Ok(Uses { total: total.unwrap_or_default(), days, recent })
    }
}

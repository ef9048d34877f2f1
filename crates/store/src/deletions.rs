//! Deletions that the user can still take back.

use serde::{Deserialize, Serialize};

use crate::values::Json;
use crate::{
    ConversationId, Db, Error, ExampleId, KeptCaseId, LessonId, MisfireId, Result, RunId, ScheduleId, Timestamp, Topic,
};

/// For a `WHERE`, after an id.
pub(crate) const NOT_DELETED: &str = "NOT IN (SELECT id FROM deletions)";
/// For a `WHERE` on something that was learnt in a conversation, and goes with it.
pub(crate) const STILL_LEARNT: &str =
    "NOT EXISTS (SELECT 1 FROM deletions d WHERE d.id IN (learnt.id, learnt.conversation))";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", content = "id", rename_all = "kebab-case")]
pub enum Deleted {
    Conversation(ConversationId),
    Run(RunId),
    Example(ExampleId),
    Misfire(MisfireId),
    Schedule(ScheduleId),
    KeptCase(KeptCaseId),
    Lesson(LessonId),
}

impl Deleted {
    /// Its id, the table that holds it, and what the user calls it.
    fn row(&self) -> (&str, &'static str, &'static str) {
        match self {
            Self::Conversation(id) => (id.as_str(), "conversations", "conversation"),
            Self::Run(id) => (id.as_str(), "runs", "run"),
            Self::Example(id) => (id.as_str(), "examples", "example"),
            Self::Misfire(id) => (id.as_str(), "misfires", "correction"),
            Self::Schedule(id) => (id.as_str(), "schedules", "schedule"),
            Self::KeptCase(id) => (id.as_str(), "kept_cases", "test"),
            Self::Lesson(id) => (id.as_str(), "lessons", "lesson"),
        }
    }

    fn topics(&self) -> &'static [Topic] {
        match self {
            Self::Conversation(_) => &[Topic::Conversations, Topic::Search, Topic::Schedules],
            Self::Run(_) => &[Topic::Runs],
            Self::Example(_) => &[Topic::Search],
            Self::Misfire(_) => &[Topic::Conversations],
            Self::Schedule(_) => &[Topic::Schedules],
            Self::KeptCase(_) | Self::Lesson(_) => &[Topic::Tests],
        }
    }
}

impl Db<'_> {
    /// Hides it from every list and ranking.
    pub fn mark_deleted(&self, deleted: &Deleted) -> Result<()> {
        let (id, table, noun) = deleted.row();
        let sql = format!("REPLACE INTO deletions SELECT id, ?, ? FROM {table} WHERE id = ?");
        if self.execute(&sql, (Json(deleted), Timestamp::now(), id))? == 0 {
            return Err(Error::NotFound(noun));
        }
        deleted.topics().iter().try_for_each(|topic| self.announce(*topic))
    }

    pub fn undo_deletion(&self, deleted: &Deleted) -> Result<()> {
        let (id, _, noun) = deleted.row();
        if self.execute("DELETE FROM deletions WHERE id = ?", [id])? == 0 {
            return Err(Error::NotFound(noun));
        }
        deleted.topics().iter().try_for_each(|topic| self.announce(*topic))
    }

    pub fn deleted_before(&self, time: Timestamp) -> Result<Vec<Deleted>> {
        self.all("SELECT deleted FROM deletions WHERE deleted_at < ?", [time], |row| Ok(row.get::<_, Json<_>>(0)?.0))
    }

    /// Erases it with all that belongs to it, if it is still marked. Follow it with [`crate::Store::scrub`].
    pub fn erase_deleted(&self, deleted: &Deleted) -> Result<()> {
        let (id, table, _) = deleted.row();
        if self.execute("DELETE FROM deletions WHERE id = ?", [id])? > 0 {
            self.execute(&format!("DELETE FROM {table} WHERE id = ?"), [id])?;
            self.mark_unscrubbed()?;
        }
        deleted.topics().iter().try_for_each(|topic| self.announce(*topic))
    }
}

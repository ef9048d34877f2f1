//! What the user has said was wrong with a playbook's answers.

use serde::Serialize;

use crate::deletions::NOT_DELETED;
use crate::values::id;
use crate::{Db, PlaybookId, Result, Timestamp};

id! { LessonId }

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Lesson {
    pub id: LessonId,
    /// The one whose answer fell short.
    pub request: String,
    pub note: String,
    pub created_at: Timestamp,
}

impl Db<'_> {
    /// Newest first.
    pub fn lessons(&self, playbook: &PlaybookId) -> Result<Vec<Lesson>> {
        let sql = format!(
            "SELECT id, request, note, created_at FROM lessons WHERE playbook = ? AND id {NOT_DELETED} ORDER BY rowid DESC"
        );
        self.all(&sql, [playbook], |row| {
            Ok(Lesson { id: row.get(0)?, request: row.get(1)?, note: row.get(2)?, created_at: row.get(3)? })
        })
    }

    pub fn add_lesson(&self, playbook: &PlaybookId, Lesson { id, request, note, created_at }: &Lesson) -> Result<()> {
        self.execute("INSERT INTO lessons VALUES (?, ?, ?, ?, ?)", (id, playbook, created_at, request, note)).map(drop)
    }
}

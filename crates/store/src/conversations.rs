//! The list of conversations. Their content is in [`crate::turns`].

use rusqlite::Row;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::deletions::NOT_DELETED;
use crate::values::{Json, id};
use crate::{Db, Error, Owner, Result, Timestamp};

const MOST_WORDS: usize = 16;
const LONGEST_WORD: usize = 200;

id! { ConversationId }

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Conversation {
    pub id: ConversationId,
    pub title: String,
    pub updated_at: Timestamp,
}

impl Db<'_> {
    /// The conversations that hold every word of `query`, the latest first. With `most`, no more than so many.
    ///
    /// A scan, not an index: it matches inside words, which scripts without spaces need, and it
    /// leaves no second copy of the text to erase.
    pub fn conversations(&self, query: &str, most: Option<u32>) -> Result<Vec<Conversation>> {
        let sql = format!(
            "SELECT id, title, updated_at FROM conversations c
             WHERE id {NOT_DELETED} AND (listed OR ?1 <> '[]') AND NOT EXISTS (
                 SELECT 1 FROM json_each(?1) word WHERE c.title NOT GLOB word.value AND NOT EXISTS (
                     SELECT 1 FROM turns
                     WHERE conversation = c.id AND (input GLOB word.value OR answer GLOB word.value)))
             ORDER BY (SELECT max(key) FROM turns WHERE conversation = c.id) DESC LIMIT coalesce(?2, -1)"
        );
        self.all(&sql, (Json(word_patterns(query)), most), read)
    }

    pub fn find_conversation(&self, id: &ConversationId) -> Result<Option<Conversation>> {
        let sql = format!("SELECT id, title, updated_at FROM conversations WHERE id = ? AND id {NOT_DELETED}");
        self.optional(&sql, [id], read)
    }

    pub fn create_conversation(&self, id: &ConversationId) -> Result<()> {
        self.execute("INSERT INTO conversations (id, title, updated_at) VALUES (?, '', ?)", (id, Timestamp::now()))
            .map(drop)
    }

    /// One that is not listed is still found by a search.
    pub fn list_conversation(&self, id: &ConversationId, listed: bool) -> Result<()> {
        self.execute("UPDATE conversations SET listed = ?1 WHERE id = ?2 AND listed <> ?1", (listed, id)).map(drop)
    }

    pub fn conversation_title(&self, id: &ConversationId) -> Result<String> {
        self.optional("SELECT title FROM conversations WHERE id = ?", [id], |row| row.get(0))?
            .ok_or(Error::NotFound("conversation"))
    }

    /// Sets the title, unless the user has given one.
    pub fn suggest_title(&self, id: &ConversationId, title: &str) -> Result<()> {
        self.execute("UPDATE conversations SET title = ? WHERE id = ? AND NOT renamed", (title, id)).map(drop)
    }

    pub fn rename_conversation(&self, id: &ConversationId, title: &str) -> Result<()> {
        found(self.execute("UPDATE conversations SET title = ?, renamed = 1 WHERE id = ?", (title, id))?)
    }

    /// The model that the user chose for a conversation or a run.
    pub fn model_of<T: DeserializeOwned>(&self, owner: &Owner) -> Result<Option<T>> {
        let Some((table, id)) = row_of(owner) else { return Ok(None) };
        self.json(&format!("SELECT model FROM {table} WHERE id = ? AND model IS NOT NULL"), id)
    }

    pub fn set_model_of(&self, owner: &Owner, model: &impl Serialize) -> Result<()> {
        let Some((table, id)) = row_of(owner) else { return Ok(()) };
        found(self.execute(&format!("UPDATE {table} SET model = ? WHERE id = ?"), (Json(model), id))?)
    }

    pub(crate) fn touch_conversation(&self, id: &ConversationId, time: Timestamp) -> Result<()> {
        found(self.execute("UPDATE conversations SET updated_at = ? WHERE id = ?", (time, id))?)
    }
}

fn read(row: &Row) -> rusqlite::Result<Conversation> {
    Ok(Conversation { id: row.get(0)?, title: row.get(1)?, updated_at: row.get(2)? })
}

fn row_of(owner: &Owner) -> Option<(&'static str, &str)> {
    match owner {
        Owner::Conversation(id) => Some(("conversations", id.as_str())),
        Owner::Run(id) => Some(("runs", id.as_str())),
        Owner::Nobody => None,
    }
}

fn found(rows: usize) -> Result<()> {
    if rows == 0 { Err(Error::NotFound("conversation")) } else { Ok(()) }
}

pub(crate) fn word_patterns(query: &str) -> Vec<String> {
    let words = query.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.take(MOST_WORDS).map(containing).collect()
}

/// A GLOB pattern for `word` in any letter case. LIKE knows the cases of ASCII letters only.
fn containing(word: &str) -> String {
    let class = |c: char| {
        let cases = [c.to_lowercase().next(), c.to_uppercase().next()];
        match cases.into_iter().flatten().find(|other| *other != c) {
            Some(other) => format!("[{c}{other}]"),
            None if matches!(c, '*' | '?' | '[') => format!("[{c}]"),
            None => c.to_string(),
        }
    };
    format!("*{}*", word.chars().take(LONGEST_WORD).map(class).collect::<String>())
}

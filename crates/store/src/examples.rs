//! Requests that are known to belong to a playbook.

use playbook_pack::request_key;
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use crate::deletions::STILL_LEARNT;
use crate::values::{Word, id};
use crate::{ConversationId, Db, PlaybookId, Result, Timestamp, stems};

/// Beyond this many, a playbook forgets the oldest, and first those that the user took no trouble over.
const MOST_A_PLAYBOOK: u32 = 20;
const COLUMNS: &str = "id, playbook, text, source, created_at";

id! { ExampleId }

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum ExampleSource {
    /// The user ran the playbook by name on it.
    Named,
    /// The user said that the playbook should have been used for it.
    Corrected,
    Added,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Example {
    pub id: ExampleId,
    pub playbook: PlaybookId,
    pub text: String,
    pub source: ExampleSource,
    pub created_at: Timestamp,
    /// It has become a test request of the playbook, so it is not indexed.
    pub tested: bool,
}

#[derive(Clone, Copy)]
pub struct NewExample<'a> {
    pub playbook: &'a PlaybookId,
    pub text: &'a str,
    pub source: ExampleSource,
    /// Deleting this conversation erases the example.
    pub conversation: Option<&'a ConversationId>,
}

/// An example as routing reads it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct IndexedExample {
    pub example: Example,
    pub stems: Vec<String>,
    /// `None` until the model has embedded it.
    pub vector: Option<Vec<u8>>,
}

impl Db<'_> {
    /// Newest first.
    pub fn examples(&self, playbook: &PlaybookId) -> Result<Vec<Example>> {
        let sql =
            format!("SELECT {COLUMNS} FROM examples learnt WHERE playbook = ? AND {STILL_LEARNT} ORDER BY key DESC");
        let mut examples = self.all(&sql, [playbook], read)?;
        let tests = self.test_keys(playbook)?;
        examples.iter_mut().for_each(|example| example.tested = tests.contains(&request_key(&example.text)));
        Ok(examples)
    }

    /// Every example that is not a test request of its playbook.
    pub fn indexed_examples(&self, model: Option<&str>) -> Result<Vec<IndexedExample>> {
        let sql = format!(
            "SELECT {COLUMNS}, stems, iif(model = ?, vector, NULL) FROM examples learnt
             WHERE {STILL_LEARNT} ORDER BY playbook, key"
        );
        let all = self.all(&sql, [model], |row| {
            let stems = row.get_ref(5)?.as_str()?.split_whitespace().map(str::to_owned).collect();
            Ok(IndexedExample { example: read(row)?, stems, vector: row.get(6)? })
        })?;
        let mut indexed = Vec::new();
        for group in all.chunk_by(|a, b| a.example.playbook == b.example.playbook) {
            let tests = self.test_keys(&group[0].example.playbook)?;
            indexed.extend(group.iter().filter(|one| !tests.contains(&request_key(&one.example.text))).cloned());
        }
        Ok(indexed)
    }

    /// `None` if the text is a test request of the playbook. One that is an example already stays as it is, unless
    /// the user now says so in a stronger way.
    pub fn add_example(&self, new: NewExample) -> Result<Option<Example>> {
        let NewExample { playbook, text, source, conversation } = new;
        let key = request_key(text);
        if self.test_keys(playbook)?.contains(&key) {
            return Ok(None);
        }
        let deleted =
            format!("DELETE FROM examples AS learnt WHERE playbook = ? AND request_key = ? AND NOT ({STILL_LEARNT})");
        self.execute(&deleted, (playbook, &key))?;
        let (id, stems) = (ExampleId::generate(), stems(&[text])?.concat().join(" "));
        self.execute(
            "INSERT INTO examples (id, playbook, conversation, source, created_at, text, request_key, stems)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT (playbook, request_key) DO UPDATE SET source = excluded.source, conversation = excluded.conversation
             WHERE source != 'added' AND excluded.source != 'named'",
            (id, playbook, conversation, Word(source), Timestamp::now(), text, &key, stems),
        )?;
        self.execute(
            "DELETE FROM examples WHERE key IN (SELECT key FROM examples WHERE playbook = ?1
                 ORDER BY request_key = ?2 DESC, source = 'named', key DESC LIMIT -1 OFFSET ?3)",
            (playbook, &key, MOST_A_PLAYBOOK),
        )?;
        let sql = format!("SELECT {COLUMNS} FROM examples WHERE playbook = ? AND request_key = ?");
        self.optional(&sql, (playbook, key), read)
    }

    /// Takes a request from the examples of every playbook but `keeper`.
    pub fn disown_request(&self, text: &str, keeper: Option<&PlaybookId>) -> Result<()> {
        let sql = "DELETE FROM examples WHERE request_key = ? AND playbook IS NOT ?";
        self.execute(sql, (request_key(text), keeper)).map(drop)
    }

    /// Erases what was learnt from turns that a conversation no longer shows. Returns whether there was any.
    pub fn forget_unsaid_examples(&self, conversation: &ConversationId) -> Result<bool> {
        let sql = "DELETE FROM examples WHERE conversation = ?1 AND source = 'named'
                   AND NOT EXISTS (SELECT 1 FROM turns WHERE conversation = ?1 AND shown AND instr(input, examples.text))";
        Ok(self.execute(sql, [conversation])? > 0)
    }

    pub fn unembedded_examples(&self, model: &str) -> Result<Vec<(ExampleId, String)>> {
        self.all("SELECT id, text FROM examples WHERE model IS NOT ?", [model], |row| row.try_into())
    }

    pub fn set_example_vector(&self, id: &ExampleId, model: &str, vector: &[u8]) -> Result<()> {
        self.execute("UPDATE examples SET model = ?, vector = ? WHERE id = ?", (model, vector, id)).map(drop)
    }

    /// A test file that cannot be read has no requests; the editor says why.
    fn test_keys(&self, playbook: &PlaybookId) -> Result<Vec<String>> {
        let tests = self.test_requests(&self.playbook(playbook)?.revision)?.unwrap_or_default();
        Ok(tests.iter().map(|test| request_key(&test.query)).collect())
    }
}

fn read(row: &Row) -> rusqlite::Result<Example> {
    Ok(Example {
        id: row.get(0)?,
        playbook: row.get(1)?,
        text: row.get(2)?,
        source: row.get::<_, Word<_>>(3)?.0,
        created_at: row.get(4)?,
        tested: false,
    })
}

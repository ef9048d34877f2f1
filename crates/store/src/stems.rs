//! The text index as routing reads it: stems, where they stand, and how long each text is.
//!
//! FTS5's own `bm25()` knows one length for a whole row and cannot score a text that is not saved.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use rusqlite::Connection;

use crate::{Db, PlaybookId, Result, text};

/// A playbook's row in the text index.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Indexed {
    pub key: u32,
    /// In stems: the name, the description and the body.
    pub lengths: [u32; 3],
}

/// Where a stem stands. Sorts as the index does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub key: u32,
    /// An index into [`Indexed::lengths`].
    pub column: u8,
    pub offset: u32,
}

impl Db<'_> {
    pub fn indexed(&self) -> Result<HashMap<PlaybookId, Indexed>> {
        let sql = "SELECT p.id, p.key, s.sz FROM playbooks p JOIN playbook_text_docsize s ON s.id = p.key";
        let read = |row: &rusqlite::Row| {
            Ok((row.get(0)?, Indexed { key: row.get(1)?, lengths: varints(row.get_ref(2)?.as_blob()?) }))
        };
        Ok(self.all(sql, [], read)?.into_iter().collect())
    }

    /// How many [`Db::places`] would find, in a tenth of the time.
    pub fn count_places(&self, stem: &str) -> Result<u32> {
        let sql = "SELECT cnt FROM playbook_stem_counts WHERE term = ?";
        Ok(self.optional(sql, [stem], |row| row.get(0))?.unwrap_or(0))
    }

    /// In order.
    pub fn places(&self, stem: &str) -> Result<Vec<Place>> {
        // One number a row: there may be 100,000 for a request, and each column read has its price.
        let sql = "SELECT (doc << 32) | (CASE col WHEN 'body' THEN 2 WHEN 'name' THEN 0 ELSE 1 END << 30) | offset
                   FROM playbook_stems WHERE term = ?";
        self.all(sql, [stem], |row| {
            let packed: i64 = row.get(0)?;
            Ok(Place {
                key: (packed >> 32) as u32,
                column: (packed >> 30 & 3) as u8,
                offset: packed as u32 & (!0 >> 2),
            })
        })
    }
}

/// Each text as the index would hold it. SQLite offers its tokeniser only through a table.
pub fn stems(texts: &[impl AsRef<str>]) -> Result<Vec<Vec<String>>> {
    static SCRATCH: Mutex<Option<Connection>> = Mutex::new(None);
    let mut scratch = SCRATCH.lock().unwrap_or_else(PoisonError::into_inner);
    let connection = match scratch.take() {
        Some(connection) => scratch.insert(connection),
        None => scratch.insert(scratch_index()?),
    };
    // Rolled back when dropped.
    let transaction = connection.transaction()?;
    let mut insert = transaction.prepare_cached("INSERT INTO texts (rowid, text) VALUES (?, ?)")?;
    for (row, text) in (0u32..).zip(texts) {
        insert.execute((row, &*text::indexable(text.as_ref())))?;
    }
    let mut stems = vec![Vec::new(); texts.len()];
    let mut select = transaction.prepare_cached("SELECT doc, term FROM stems ORDER BY doc, offset")?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        // The stemmer works on bytes, and a stem cut off inside a character is no text.
        let stem = String::from_utf8_lossy(row.get_ref(1)?.as_bytes().unwrap_or_default());
        stems[row.get::<_, u32>(0)? as usize].push(stem.into_owned());
    }
    Ok(stems)
}

fn scratch_index() -> Result<Connection> {
    let connection = Connection::open_in_memory()?;
    connection.execute_batch(
        "PRAGMA temp_store = MEMORY;
         CREATE VIRTUAL TABLE texts USING fts5 (text, content = '', tokenize = 'porter unicode61 remove_diacritics 2');
         CREATE VIRTUAL TABLE stems USING fts5vocab (texts, instance);",
    )?;
    Ok(connection)
}

/// SQLite's varints: seven bits a byte, the highest first.
fn varints(bytes: &[u8]) -> [u32; 3] {
    let mut numbers = bytes.split_inclusive(|byte| byte & 0x80 == 0);
    [(); 3].map(|()| numbers.next().unwrap_or_default().iter().fold(0, |sum, byte| sum << 7 | u32::from(byte & 0x7f)))
}

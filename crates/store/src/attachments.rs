//! The files that came with requests and the pictures that tools gave, each stored once.

use rusqlite::Row;
use serde::{Deserialize, Serialize};

use crate::values::Word;
use crate::{CallId, Db, Result, TurnId};

const SELECT: &str = "SELECT name, digest, kind, media_type, length(bytes) FROM attachments";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Attachment {
    /// A label. It is never used as a path.
    pub name: String,
    /// The SHA-256 of its bytes, in hex.
    pub digest: String,
    pub kind: AttachmentKind,
    pub media_type: String,
    pub size: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum AttachmentKind {
    Text,
    Image,
}

impl Db<'_> {
    pub fn attach(&self, turn: &TurnId, attachment: &Attachment, bytes: &[u8]) -> Result<()> {
        self.keep_file(attachment, bytes)?;
        let params = (turn, &attachment.digest, &attachment.name);
        self.execute("INSERT INTO turn_attachments (turn, digest, name) VALUES (?, ?, ?)", params).map(drop)
    }

    pub fn add_picture(&self, call: &CallId, picture: &Attachment, bytes: &[u8]) -> Result<()> {
        self.keep_file(picture, bytes)?;
        let params = (call, &picture.digest, &picture.name);
        self.execute("INSERT INTO call_pictures (call, digest, name) VALUES (?, ?, ?)", params).map(drop)
    }

    pub fn attachment_bytes(&self, digest: &str) -> Result<Option<Vec<u8>>> {
        self.optional("SELECT bytes FROM attachments WHERE digest = ?", [digest], |row| row.get(0))
    }

    /// In the order in which they were attached.
    pub fn attachments_of(&self, turn: &TurnId) -> Result<Vec<Attachment>> {
        self.all(&format!("{SELECT} JOIN turn_attachments USING (digest) WHERE turn = ? ORDER BY key"), [turn], read)
    }

    pub(crate) fn pictures_of(&self, call: &CallId) -> Result<Vec<Attachment>> {
        self.all(&format!("{SELECT} JOIN call_pictures USING (digest) WHERE call = ? ORDER BY key"), [call], read)
    }

    fn keep_file(&self, Attachment { digest, kind, media_type, .. }: &Attachment, bytes: &[u8]) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO attachments VALUES (?, ?, ?, ?)", (digest, Word(kind), media_type, bytes))
            .map(drop)
    }
}

fn read(row: &Row) -> rusqlite::Result<Attachment> {
    Ok(Attachment {
        name: row.get(0)?,
        digest: row.get(1)?,
        kind: row.get::<_, Word<_>>(2)?.0,
        media_type: row.get(3)?,
        size: row.get(4)?,
    })
}

//! The files that came with requests, each stored once.

use serde::{Deserialize, Serialize};

use crate::values::Word;
use crate::{Db, Result, TurnId};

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
        let Attachment { name, digest, kind, media_type, .. } = attachment;
        self.execute("INSERT OR IGNORE INTO attachments VALUES (?, ?, ?, ?)", (digest, Word(kind), media_type, bytes))?;
        self.execute("INSERT INTO turn_attachments (turn, digest, name) VALUES (?, ?, ?)", (turn, digest, name))
            .map(drop)
    }

    pub fn attachment_bytes(&self, digest: &str) -> Result<Option<Vec<u8>>> {
        self.optional("SELECT bytes FROM attachments WHERE digest = ?", [digest], |row| row.get(0))
    }

    /// In the order in which they were attached.
    pub fn attachments_of(&self, turn: &TurnId) -> Result<Vec<Attachment>> {
        self.all(
            "SELECT name, digest, kind, media_type, length(bytes)
             FROM turn_attachments JOIN attachments USING (digest) WHERE turn = ? ORDER BY key",
            [turn],
            |row| {
                Ok(Attachment {
                    name: row.get(0)?,
                    digest: row.get(1)?,
                    kind: row.get::<_, Word<_>>(2)?.0,
                    media_type: row.get(3)?,
                    size: row.get(4)?,
                })
            },
        )
    }
}

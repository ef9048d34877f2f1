//! Linked folders, and which of their packs is which playbook.

use std::path::PathBuf;

use playbook_pack::Digest;
use rusqlite::Row;

use crate::values::id;
use crate::{Db, Error, PlaybookId, Result};

const PAIRINGS: &str = "SELECT folder, link, playbook, digest, conflict, problem, guess FROM pairings";

const FORMER: &str = "SELECT playbook, folder, digest FROM former_pairings";

id! { LinkId }

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LinkRow {
    pub id: LinkId,
    pub path: PathBuf,
    pub problem: Option<String>,
}

/// A pack's folder inside a linked folder, and the playbook that follows it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pairing {
    /// Absolute, with symbolic links resolved.
    pub folder: String,
    pub link: LinkId,
    /// `None` for a pack that cannot be read, that was purged, or that repeats another exactly.
    pub playbook: Option<PlaybookId>,
    /// What the folder held when the library last took it in, or wrote it: the base of a merge.
    pub digest: Option<Digest>,
    pub conflict: bool,
    pub problem: Option<String>,
    /// The warning that the encoding of its SKILL.md was guessed.
    pub guess: Option<String>,
}

/// Where a playbook last was in a linked folder, and what that held then.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Former {
    pub playbook: PlaybookId,
    pub folder: String,
    pub digest: Option<Digest>,
}

impl Db<'_> {
    pub fn links(&self) -> Result<Vec<LinkRow>> {
        self.all("SELECT id, path, problem FROM links ORDER BY path", [], |row| {
            Ok(LinkRow { id: row.get(0)?, path: row.get::<_, String>(1)?.into(), problem: row.get(2)? })
        })
    }

    pub fn link(&self, id: &LinkId) -> Result<LinkRow> {
        self.links()?.into_iter().find(|link| link.id == *id).ok_or(Error::NotFound("linked folder"))
    }

    /// Returns the link that is there already, if there is one.
    pub fn add_link(&self, path: &str) -> Result<LinkRow> {
        self.execute("INSERT OR IGNORE INTO links (id, path) VALUES (?, ?)", (LinkId::generate(), path))?;
        self.links()?.into_iter().find(|link| link.path.as_os_str() == path).ok_or(Error::NotFound("linked folder"))
    }

    pub fn remove_link(&self, id: &LinkId) -> Result<()> {
        self.execute("DELETE FROM links WHERE id = ?", [id]).map(drop)
    }

    pub fn set_link_problem(&self, id: &LinkId, problem: Option<&str>) -> Result<()> {
        self.execute("UPDATE links SET problem = ?2 WHERE id = ?1 AND problem IS NOT ?2", (id, problem)).map(drop)
    }

    pub fn pairings(&self, link: &LinkId) -> Result<Vec<Pairing>> {
        self.all(&format!("{PAIRINGS} WHERE link = ? ORDER BY folder"), [link], read)
    }

    pub fn pairing(&self, folder: &str) -> Result<Option<Pairing>> {
        self.optional(&format!("{PAIRINGS} WHERE folder = ?"), [folder], read)
    }

    pub fn pairing_of(&self, playbook: &PlaybookId) -> Result<Option<Pairing>> {
        self.optional(&format!("{PAIRINGS} WHERE playbook = ?"), [playbook], read)
    }

    /// The pairings whose playbook differs from what its folder last held.
    pub fn pairings_behind(&self) -> Result<Vec<Pairing>> {
        let sql = format!(
            "{PAIRINGS} WHERE EXISTS (
                 SELECT 1 FROM playbooks p JOIN revisions r ON r.id = p.head JOIN packs ON packs.key = r.pack
                 WHERE p.id = pairings.playbook AND p.trashed_at IS NULL AND packs.digest IS NOT pairings.digest)"
        );
        self.all(&sql, [], read)
    }

    /// Those of links that have ended. Without a folder, all.
    pub fn former_pairings(&self, folder: Option<&str>) -> Result<Vec<Former>> {
        let read = |row: &Row| {
            let digest = row.get::<_, Option<String>>(2)?.map(Digest::from_stored);
            Ok(Former { playbook: row.get(0)?, folder: row.get(1)?, digest })
        };
        match folder {
            Some(folder) => self.all(&format!("{FORMER} WHERE folder = ?"), [folder], read),
            None => self.all(FORMER, [], read),
        }
    }

    pub fn remove_pairing(&self, folder: &str) -> Result<()> {
        self.execute("DELETE FROM pairings WHERE folder = ?", [folder]).map(drop)
    }

    /// A playbook has one pairing, so this also drops the one that it had before its folder moved.
    /// It writes nothing if nothing differs, so that a pass without news wakes no other process.
    pub fn put_pairing(&self, pairing: &Pairing) -> Result<()> {
        let Pairing { folder, link, playbook, digest, conflict, problem, guess } = pairing;
        if self.pairing(folder)?.as_ref() == Some(pairing) {
            return Ok(());
        }
        let row = (folder, link, playbook, digest.as_ref().map(Digest::as_str), conflict, problem, guess);
        self.execute("REPLACE INTO pairings VALUES (?, ?, ?, ?, ?, ?, ?)", row).map(drop)
    }
}

fn read(row: &Row) -> rusqlite::Result<Pairing> {
    Ok(Pairing {
        folder: row.get(0)?,
        link: row.get(1)?,
        playbook: row.get(2)?,
        digest: row.get::<_, Option<String>>(3)?.map(Digest::from_stored),
        conflict: row.get(4)?,
        problem: row.get(5)?,
        guess: row.get(6)?,
    })
}

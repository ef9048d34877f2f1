//! What this device has put in its chain, and what it is yet to.

use crate::{Db, PlaybookId, Result, RevisionId};

#[derive(Debug, Clone)]
pub struct Touched {
    pub playbook: PlaybookId,
    count: i64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sent {
    pub witness: RevisionId,
    /// The highest [`crate::Node::key`].
    pub last_key: i64,
    pub state: String,
}

/// A file of the chain.
#[derive(Debug, Clone)]
pub struct Carried {
    pub name: String,
    pub hash: String,
    /// `None` for a record.
    pub witness: Option<RevisionId>,
}

impl Db<'_> {
    /// Some may be gone, or not be the user's own.
    pub fn touched(&self) -> Result<Vec<Touched>> {
        self.all("SELECT playbook, count FROM touched", [], |row| {
            Ok(Touched { playbook: row.get(0)?, count: row.get(1)? })
        })
    }

    /// Unless it has changed again.
    pub fn untouch(&self, touched: &Touched) -> Result<()> {
        self.execute("DELETE FROM touched WHERE playbook = ? AND count = ?", (&touched.playbook, touched.count))
            .map(drop)
    }

    pub fn has_news_for_devices(&self) -> Result<bool> {
        let sql = "SELECT 1 FROM touched UNION ALL SELECT 1 FROM erased WHERE NOT sent";
        Ok(self.syncs_devices()? && self.optional(sql, [], |_| Ok(()))?.is_some())
    }

    pub fn sent(&self, playbook: &PlaybookId) -> Result<Option<Sent>> {
        self.optional("SELECT witness, last_key, state FROM sent WHERE playbook = ?", [playbook], |row| {
            Ok(Sent { witness: row.get(0)?, last_key: row.get(1)?, state: row.get(2)? })
        })
    }

    pub fn note_sent(&self, playbook: &PlaybookId, Sent { witness, last_key, state }: &Sent) -> Result<()> {
        let sql = "REPLACE INTO sent SELECT id, ?, ?, ? FROM playbooks WHERE id = ?";
        self.execute(sql, (witness, last_key, state, playbook)).map(drop)
    }

    pub fn note_carried(&self, Carried { name, hash, witness }: &Carried) -> Result<()> {
        self.execute("REPLACE INTO carried VALUES (?, ?, ?)", (name, hash, witness)).map(drop)
    }

    /// By name, from `first` on. With `most`, no more than so many.
    pub fn carried(&self, first: &str, most: Option<u32>) -> Result<Vec<Carried>> {
        let sql = "SELECT name, hash, witness FROM carried WHERE name >= ? ORDER BY name LIMIT coalesce(?, -1)";
        self.all(sql, (first, most), |row| Ok(Carried { name: row.get(0)?, hash: row.get(1)?, witness: row.get(2)? }))
    }

    /// Everything is to be sent again.
    pub fn begin_chain(&self) -> Result<()> {
        for sql in [
            "DELETE FROM sent",
            "DELETE FROM carried",
            "UPDATE erased SET sent = 0",
            "INSERT INTO touch SELECT id FROM playbooks WHERE owner IS NULL",
        ] {
            self.execute(sql, [])?;
        }
        Ok(())
    }
}

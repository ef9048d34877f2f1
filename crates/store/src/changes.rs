//! What has been written, for whatever keeps a copy: a counter for each topic, and the playbooks by name.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::values::Word;
use crate::{Db, PlaybookId, Result};

/// Past this many, reading everything again costs less than reading each.
const MOST_NAMED: u32 = 100;

/// What a write concerns, so that a window reloads only that.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Library,
    Conversations,
    Runs,
    Settings,
    /// What mirrors hold, and the consents for them.
    Mirrors,
    /// The connection to the team server.
    Sharing,
    /// Embeddings, examples and the choice of their model.
    Search,
    /// Schedules, and what has come of them.
    Schedules,
    /// Answer tests that are kept on the device, results and lessons.
    Tests,
}

impl Topic {
    const ALL: [Self; 9] = [
        Self::Library,
        Self::Conversations,
        Self::Runs,
        Self::Settings,
        Self::Mirrors,
        Self::Sharing,
        Self::Search,
        Self::Schedules,
        Self::Tests,
    ];
}

impl Db<'_> {
    /// Marks `topic` as changed, for a write that concerns more than one.
    pub fn announce(&self, topic: Topic) -> Result<()> {
        self.execute("INSERT INTO changes VALUES (?, 1) ON CONFLICT DO UPDATE SET counter = counter + 1", [Word(topic)])
            .map(drop)
    }

    /// A counter for each topic, which moves when any process writes to it.
    pub fn changes(&self) -> Result<HashMap<Topic, i64>> {
        let rows =
            self.all("SELECT topic, counter FROM changes", [], |row| Ok((row.get::<_, Word<_>>(0)?.0, row.get(1)?)))?;
        Ok(rows.into_iter().collect())
    }

    /// The playbooks whose own rows have changed since the library's counter was `seen`. `None` if any may have.
    pub fn changed_playbooks(&self, seen: Option<i64>) -> Result<Option<Vec<PlaybookId>>> {
        let sql = "SELECT nullif(playbook, '') FROM changed_playbooks WHERE counter >= ? LIMIT ?";
        let changed: Vec<Option<PlaybookId>> = self.all(sql, (seen.unwrap_or(0), MOST_NAMED + 1), |row| row.get(0))?;
        Ok(if changed.len() > MOST_NAMED as usize { None } else { changed.into_iter().collect() })
    }

    /// For a library that takes the place of one whose counters had reached `highest`.
    pub(crate) fn announce_everything(&self, highest: i64) -> Result<()> {
        Topic::ALL.into_iter().try_for_each(|topic| self.announce(topic))?;
        self.execute("UPDATE changes SET counter = counter + ?", [highest])?;
        self.execute("REPLACE INTO changed_playbooks SELECT '', counter - 1 FROM changes WHERE topic = 'library'", [])
            .map(drop)
    }
}

//! When the user has asked for a playbook to run by itself.

use std::path::PathBuf;

use rusqlite::Row;
use serde::{Deserialize, Serialize};

use crate::deletions::NOT_DELETED;
use crate::values::{Json, Word, id};
use crate::{Db, Error, PlaybookId, Result, RevisionId, Timestamp, Topic};

const SELECT: &str = "SELECT id, playbook, terms, settled_until, paused, failures, changed_since FROM schedules";

id! { ScheduleId }

/// All that the user says of a schedule.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Terms {
    /// What would follow `/name`.
    pub arguments: String,
    pub rule: Rule,
    /// An IANA name. Left empty, it becomes this device's.
    pub zone: String,
    /// The file that each result is written to.
    pub output: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Rule {
    Cron {
        line: String,
    },
    /// A date and a time of day, in the schedule's zone.
    Once {
        at: String,
    },
    /// Once for each file that arrives.
    Folder {
        path: PathBuf,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Pause {
    User,
    Failures,
    /// It came back with a backup, which knows nothing of what has fired since.
    Restored,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ScheduleRow {
    pub id: ScheduleId,
    pub playbook: PlaybookId,
    pub terms: Terms,
    /// No time up to this one is still to fire.
    pub settled_until: Timestamp,
    pub paused: Option<Pause>,
    /// In a row.
    pub failures: u32,
    /// The revision that the user last knew, while a change by someone else waits for a look.
    pub changed_since: Option<RevisionId>,
}

impl ScheduleRow {
    pub fn may_fire(&self) -> bool {
        self.paused.is_none() && self.changed_since.is_none()
    }
}

/// A file in a watched folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Arrival {
    pub name: String,
    pub stamp: String,
    pub volume: i64,
    /// When it was first seen with this stamp. `None` once it needs no firing.
    pub since: Option<Timestamp>,
}

impl Db<'_> {
    /// Oldest first.
    pub fn schedules(&self) -> Result<Vec<ScheduleRow>> {
        self.all(&format!("{SELECT} WHERE id {NOT_DELETED} ORDER BY key"), [], read)
    }

    pub fn find_schedule(&self, id: &ScheduleId) -> Result<Option<ScheduleRow>> {
        self.optional(&format!("{SELECT} WHERE id = ? AND id {NOT_DELETED}"), [id], read)
    }

    pub fn schedule(&self, id: &ScheduleId) -> Result<ScheduleRow> {
        self.find_schedule(id)?.ok_or(Error::NotFound("schedule"))
    }

    /// Adds a schedule, or rewrites the one with its id.
    pub fn put_schedule(&self, row: &ScheduleRow) -> Result<()> {
        let ScheduleRow { id, playbook, terms, settled_until, paused, failures, changed_since } = row;
        self.execute(
            "INSERT INTO schedules (id, playbook, terms, settled_until, paused, failures, changed_since)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
             ON CONFLICT (id) DO UPDATE SET terms = ?3, settled_until = ?4, paused = ?5, failures = ?6, changed_since = ?7",
            (id, playbook, Json(terms), settled_until, paused.map(Word), failures, changed_since),
        )?;
        self.announce(Topic::Schedules)
    }

    /// Makes a playbook's schedules wait for the user's look, before a change that no revision's origin gives away.
    pub(crate) fn hold_schedules_of(&self, playbook: &PlaybookId) -> Result<()> {
        let sql = "UPDATE schedules SET changed_since = (SELECT head FROM playbooks WHERE id = ?1)
                   WHERE playbook = ?1 AND changed_since IS NULL";
        if self.execute(sql, [playbook])? > 0 { self.announce(Topic::Schedules) } else { Ok(()) }
    }

    /// For a backup. What it has under way may have been finished since, so none of that goes on.
    pub(crate) fn pause_restored_schedules(&self) -> Result<()> {
        self.execute("UPDATE schedules SET paused = ?", [Word(Pause::Restored)])?;
        self.abandon_all_parked()?;
        let sql = "UPDATE firings SET state = 'missed', seen = 1, message = 'A backup was restored before it ended.'
                   WHERE state IN ('claimed', 'running', 'waiting')";
        self.execute(sql, []).map(drop)
    }

    /// Those that came first, first.
    pub fn arrivals(&self, schedule: &ScheduleId) -> Result<Vec<Arrival>> {
        let sql = "SELECT name, stamp, volume, since FROM arrivals WHERE schedule = ? ORDER BY since, name";
        self.all(sql, [schedule], |row| {
            Ok(Arrival { name: row.get(0)?, stamp: row.get(1)?, volume: row.get(2)?, since: row.get(3)? })
        })
    }

    pub fn put_arrival(&self, schedule: &ScheduleId, Arrival { name, stamp, volume, since }: &Arrival) -> Result<()> {
        self.execute("REPLACE INTO arrivals VALUES (?, ?, ?, ?, ?)", (schedule, name, stamp, volume, since)).map(drop)
    }

    /// With no `name`, all of them.
    pub fn forget_arrivals(&self, schedule: &ScheduleId, name: Option<&str>) -> Result<()> {
        match name {
            Some(name) => self.execute("DELETE FROM arrivals WHERE schedule = ? AND name = ?", (schedule, name)),
            None => self.execute("DELETE FROM arrivals WHERE schedule = ?", [schedule]),
        }
        .map(drop)
    }
}

fn read(row: &Row) -> rusqlite::Result<ScheduleRow> {
    Ok(ScheduleRow {
        id: row.get(0)?,
        playbook: row.get(1)?,
        terms: row.get::<_, Json<_>>(2)?.0,
        settled_until: row.get(3)?,
        paused: row.get::<_, Option<Word<_>>>(4)?.map(|word| word.0),
        failures: row.get(5)?,
        changed_since: row.get(6)?,
    })
}

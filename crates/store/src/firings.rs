//! Each time that a schedule has run, or should have.

use std::path::PathBuf;

use rusqlite::Row;
use serde::{Deserialize, Serialize};

use crate::deletions::NOT_DELETED;
use crate::values::{Json, Word, id};
use crate::{ConversationId, Db, Error, PlaybookId, Result, RunId, ScheduleId, Timestamp, Topic, Turn, TurnId};

const SELECT: &str = "SELECT f.id, f.schedule, f.playbook, f.cause, f.due, f.state, f.lease, f.turn, t.conversation,
        t.run, f.message, f.seen
    FROM firings f LEFT JOIN turns t ON t.id = f.turn";
const OPEN: &str = "f.state IN ('claimed', 'running', 'waiting')";

id! { FiringId }

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Cause {
    Time,
    File {
        path: PathBuf,
    },
    /// The user's own try, on a file if the schedule watches a folder.
    RunNow {
        path: Option<PathBuf>,
    },
    /// No firing, but so many times from its `due` on that passed without one.
    Gap {
        times: u32,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum FiringState {
    /// Nothing of it has been done, so any process may start it.
    Claimed,
    Running,
    Waiting,
    Done,
    Failed,
    Missed,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct Firing {
    pub id: FiringId,
    /// `None` once that is removed.
    pub schedule: Option<ScheduleId>,
    pub playbook: PlaybookId,
    pub cause: Cause,
    pub due: Timestamp,
    pub state: FiringState,
    /// The lock of the process that last took it up.
    #[serde(skip)]
    pub lease: Option<String>,
    pub turn: Option<TurnId>,
    /// These two are its turn's.
    pub conversation: Option<ConversationId>,
    pub run: Option<RunId>,
    /// Why it failed or was missed.
    pub message: Option<String>,
    pub seen: bool,
}

impl Firing {
    pub fn new(schedule: &crate::ScheduleRow, cause: Cause, due: Timestamp) -> Self {
        Self {
            id: FiringId::generate(),
            schedule: Some(schedule.id.clone()),
            playbook: schedule.playbook.clone(),
            cause,
            due,
            state: FiringState::Claimed,
            lease: None,
            turn: None,
            conversation: None,
            run: None,
            message: None,
            seen: false,
        }
    }

    pub fn is_try(&self) -> bool {
        matches!(self.cause, Cause::RunNow { .. })
    }

    pub fn file(&self) -> Option<&PathBuf> {
        match &self.cause {
            Cause::File { path } | Cause::RunNow { path: Some(path) } => Some(path),
            _ => None,
        }
    }
}

impl Db<'_> {
    pub fn add_firing(&self, Firing { id, schedule, playbook, cause, due, state, message, .. }: &Firing) -> Result<()> {
        self.execute(
            "INSERT INTO firings (id, schedule, playbook, cause, due, state, message) VALUES (?, ?, ?, ?, ?, ?, ?)",
            (id, schedule, playbook, Json(cause), due, Word(state), message),
        )?;
        self.announce(Topic::Schedules)
    }

    /// Whether that time has been claimed, as it may have been before the clock was set back.
    pub fn has_fired(&self, schedule: &ScheduleId, due: Timestamp) -> Result<bool> {
        let sql = "SELECT 1 FROM firings WHERE schedule = ? AND due = ? AND cause ->> 'kind' = 'time'";
        Ok(self.optional(sql, (schedule, due), |_| Ok(()))?.is_some())
    }

    pub fn firing(&self, id: &FiringId) -> Result<Firing> {
        self.optional(&format!("{SELECT} WHERE f.id = ?"), [id], read)?.ok_or(Error::NotFound("result"))
    }

    /// Those that have not ended, oldest first.
    pub fn open_firings(&self) -> Result<Vec<Firing>> {
        self.all(&format!("{SELECT} WHERE {OPEN} ORDER BY f.key"), [], read)
    }

    /// The `most` latest that have ended and are not cleared away, and all that are unseen. Newest first.
    pub fn ended_firings(&self, most: u32) -> Result<Vec<Firing>> {
        let sql = format!(
            "{SELECT} WHERE f.key IN (SELECT key FROM firings WHERE NOT seen
                 UNION SELECT * FROM (SELECT key FROM firings WHERE NOT cleared ORDER BY key DESC LIMIT ?))
             AND NOT {OPEN} AND iif(f.turn IS NULL, f.state <> 'done', t.conversation {NOT_DELETED}) ORDER BY f.key DESC"
        );
        self.all(&sql, [most], read)
    }

    /// Newest first.
    pub fn firings_of(&self, schedule: &ScheduleId, most: u32) -> Result<Vec<Firing>> {
        self.all(&format!("{SELECT} WHERE f.schedule = ? ORDER BY f.key DESC LIMIT ?"), (schedule, most), read)
    }

    pub fn lease_firing(&self, id: &FiringId, lease: &str) -> Result<()> {
        self.execute("UPDATE firings SET lease = ? WHERE id = ?", (lease, id)).map(drop)
    }

    /// Goes in the transaction that stores its `turn`, so that a firing has either begun or left no trace. False if
    /// the turn does not have the playbook as the user knows it.
    pub fn start_firing(&self, id: &FiringId, turn: &Turn) -> Result<bool> {
        let sql =
            "UPDATE firings SET state = 'running', turn = ?1 WHERE id = ?2 AND state = 'claimed' AND playbook = ?3
                   AND schedule IN (SELECT id FROM schedules WHERE changed_since IS NULL)";
        let playbook = turn.playbooks.first().map(|used| &used.playbook);
        self.announce(Topic::Schedules)?;
        Ok(self.execute(sql, (&turn.id, id, playbook))? > 0)
    }

    pub fn set_firing_state(&self, id: &FiringId, state: FiringState, message: Option<&str>) -> Result<()> {
        let sql = "UPDATE firings SET state = ?1, message = ?2, seen = 0 WHERE id = ?3 AND state <> ?1";
        if self.execute(sql, (Word(state), message, id))? > 0 { self.announce(Topic::Schedules) } else { Ok(()) }
    }

    pub fn mark_firing_seen(&self, id: &FiringId) -> Result<()> {
        self.execute("UPDATE firings SET seen = 1 WHERE id = ? AND NOT seen", [id]).map(drop)
    }

    /// Takes one that has ended out of the inbox, or puts it back. Its claim stays.
    pub fn clear_firing(&self, id: &FiringId, cleared: bool) -> Result<()> {
        let sql = format!("UPDATE firings AS f SET cleared = ?, seen = 1 WHERE id = ? AND NOT {OPEN}");
        self.execute(&sql, (cleared, id)).map(drop)
    }
}

fn read(row: &Row) -> rusqlite::Result<Firing> {
    Ok(Firing {
        id: row.get(0)?,
        schedule: row.get(1)?,
        playbook: row.get(2)?,
        cause: row.get::<_, Json<_>>(3)?.0,
        due: row.get(4)?,
        state: row.get::<_, Word<_>>(5)?.0,
        lease: row.get(6)?,
        turn: row.get(7)?,
        conversation: row.get(8)?,
        run: row.get(9)?,
        message: row.get(10)?,
        seen: row.get(11)?,
    })
}

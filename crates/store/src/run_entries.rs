//! What has happened at a run's step, beyond how it stands now. Entries are only ever added.

use serde::{Deserialize, Serialize};

use crate::values::Json;
use crate::{CallId, CallState, Db, Doer, Error, Result, RunId, StepStatus, Timestamp, TurnId};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct RunEntry {
    pub at: Timestamp,
    /// A person's account, or a model.
    pub who: Option<String>,
    pub what: Happening,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Happening {
    /// How the step stood before it was undone or taken up again.
    Ended {
        status: StepStatus,
        by: Option<Doer>,
        reason: Option<String>,
        output: String,
    },
    Undone,
    /// It was given to `doer`, for the first time or again.
    Given {
        doer: Doer,
    },
    Stopped,
    RolledBack,
    HandedOver,
    Received,
    Note {
        text: String,
        files: Vec<RunFile>,
    },
    Approval {
        tool: String,
        scope: Option<String>,
        answer: Leave,
    },
    /// One of the step's turns is a command that the user ran from it, and no attempt at it.
    Command {
        turn: TurnId,
    },
    /// The same for a question to the agent.
    Question {
        turn: TurnId,
    },
    /// A call on the device that the run came from.
    Called {
        tool: String,
        arguments: String,
        state: CallState,
        output: String,
    },
    /// What the agent said there: to a question, or of its own attempt.
    Said {
        question: Option<String>,
        answer: String,
    },
}

/// What let a call pass, or did not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Leave {
    Once,
    Always,
    /// A standing grant.
    Saved,
    /// `--allow`.
    Flag,
    Denied,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct RunFile {
    /// A label. It is never used as a path as it is.
    pub name: String,
    pub digest: String,
    /// Only of a picture.
    pub media_type: Option<String>,
    pub size: u32,
}

impl Db<'_> {
    pub fn add_run_entry(&self, run: &RunId, position: u32, RunEntry { at, who, what }: &RunEntry) -> Result<()> {
        let sql = "INSERT INTO run_entries (run, position, at, who, what) VALUES (?, ?, ?, ?, ?)";
        self.execute(sql, (run, position, at, who, Json(what))).map(drop)
    }

    /// Does nothing unless the call is made for a run.
    pub fn add_entry_for_call(&self, call: &CallId, RunEntry { at, who, what }: &RunEntry) -> Result<()> {
        self.execute(
            "INSERT INTO run_entries (run, position, at, who, what)
             SELECT t.attempt_of, t.step, ?, ?, ? FROM tool_calls c JOIN turns t ON t.id = c.turn
             WHERE c.id = ? AND t.attempt_of IS NOT NULL",
            (at, who, Json(what), call),
        )
        .map(drop)
    }

    /// With their steps' positions, oldest first.
    pub(crate) fn run_entries(&self, run: &RunId) -> Result<Vec<(u32, RunEntry)>> {
        self.all("SELECT position, at, who, what FROM run_entries WHERE run = ? ORDER BY at, key", [run], |row| {
            Ok((row.get(0)?, RunEntry { at: row.get(1)?, who: row.get(2)?, what: row.get::<_, Json<_>>(3)?.0 }))
        })
    }

    pub fn put_run_file(&self, run: &RunId, digest: &str, bytes: &[u8]) -> Result<()> {
        self.execute("INSERT OR IGNORE INTO run_files VALUES (?, ?, ?)", (run, digest, bytes)).map(drop)
    }

    pub fn run_file(&self, run: &RunId, digest: &str) -> Result<Vec<u8>> {
        self.optional("SELECT bytes FROM run_files WHERE run = ? AND digest = ?", (run, digest), |row| row.get(0))?
            .ok_or(Error::NotFound("file"))
    }
}

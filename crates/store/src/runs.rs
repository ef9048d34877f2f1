//! Runs, and the record of each step.

use playbook_pack::{Check, OnFailure, RunOutcome};
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use crate::conversations::word_patterns;
use crate::deletions::NOT_DELETED;
use crate::values::{Json, Word, id};
use crate::{Db, Error, PlaybookId, Result, RevisionId, RunEntry, Timestamp, Turn, TurnId};

const SUMMARY: &str = "r.id, v.playbook, r.name, r.title, r.status, r.outcome, r.started_at, r.ended_at,
    (SELECT count(*) FROM run_steps WHERE run = r.id),
    (SELECT coalesce(min(position) FILTER (WHERE status NOT IN ('done', 'failed', 'skipped')), count(*))
     FROM run_steps WHERE run = r.id),
    (SELECT count(*) FROM run_steps WHERE run = r.id AND status = 'failed'),
    r.status = 'waiting' OR r.status = 'running'
        AND EXISTS (SELECT 1 FROM tool_calls WHERE attempt_of = r.id AND state = 'waiting'),
    r.label, r.rolled_back";
const RUNS: &str = "FROM runs r JOIN revisions v ON v.id = r.revision";

id! { RunId }

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct RunSummary {
    pub id: RunId,
    pub playbook: PlaybookId,
    /// The playbook's call name at the time.
    pub name: String,
    pub title: String,
    pub status: RunStatus,
    /// Once it is over.
    pub outcome: Option<RunOutcome>,
    pub started_at: Timestamp,
    pub ended_at: Option<Timestamp>,
    pub step_count: u32,
    /// From the first on. One that was skipped in advance counts when its turn has come.
    pub steps_over: u32,
    pub steps_failed: u32,
    /// A step or an approval waits.
    pub needs_you: bool,
    /// What the user calls it, such as a ticket's number.
    pub label: String,
    /// Its rollback has begun.
    pub rolled_back: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    #[serde(flatten)]
    pub summary: RunSummary,
    pub revision: RevisionId,
    pub inputs: Vec<RunInput>,
    pub on_failure: OnFailure,
    pub steps: Vec<RunStep>,
    pub checks: Vec<CheckResult>,
    #[serde(flatten)]
    pub around: Around,
}

/// What a run has beside its steps.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Around {
    /// Of a playbook whose steps are in playbook.yaml: its whole text.
    #[serde(default)]
    pub instructions: String,
    /// Of a checklist: the text after its last step.
    #[serde(default)]
    pub closing: String,
    /// They move to the end of the steps when the user rolls back.
    #[serde(default)]
    pub rollback: Vec<RunStep>,
    /// It came as a file, so no standing grant applies to it.
    #[serde(default)]
    pub received: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum RunStatus {
    Running,
    /// For a person to do a step, or to say what becomes of one that was cut off.
    Waiting,
    /// It was stopped between two steps, or its process ended there.
    Paused,
    Ended,
    Cancelled,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct RunInput {
    pub name: String,
    /// Of a secret, only words that stand for it.
    pub value: String,
    #[serde(default)]
    pub secret: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct CheckResult {
    pub check: Check,
    /// Once the run has ended.
    pub passed: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct RunStep {
    pub kind: StepKind,
    /// Markdown with its placeholders filled in, or a tool's name.
    pub text: String,
    /// A tool's, as JSON.
    pub arguments: Option<String>,
    pub optional: bool,
    /// Whom the plan gave it to.
    pub doer: Doer,
    pub status: StepStatus,
    /// Who did it, or settled it.
    pub by: Option<Doer>,
    /// The person's account, or the model.
    pub who: Option<String>,
    pub started_at: Option<Timestamp>,
    pub ended_at: Option<Timestamp>,
    /// What came out, or the person's note.
    pub output: String,
    /// Why it failed or was skipped.
    pub reason: Option<String>,
    /// Its attempts, oldest first. See [`Db::run_with_turns`].
    #[serde(deserialize_with = "stored_apart")]
    #[specta(type = Vec<Turn>)]
    pub turns: Vec<Turn>,
    /// Oldest first, and read with the turns.
    #[serde(default, deserialize_with = "stored_apart")]
    #[specta(type = Vec<RunEntry>)]
    pub entries: Vec<RunEntry>,
    /// Of a checklist: the Markdown between the last step and this one, and the heading above it.
    #[serde(default)]
    pub before: String,
    #[serde(default)]
    pub group: Option<String>,
    /// Of a checklist: `before` and `text` with their placeholders. The run keeps the reading that it began with.
    #[serde(default)]
    pub written: Option<(String, String)>,
    /// The text of each shell block that it shows, once its turn has come.
    #[serde(default)]
    pub commands: Vec<String>,
    /// To follow "Only if".
    #[serde(default)]
    pub when: Option<String>,
    /// A later step depends on its failing, so that stops nothing.
    #[serde(default)]
    pub may_fail: bool,
    #[serde(default)]
    pub rollback: bool,
    /// A `confirm` that has been answered with no. From then on only a yes gets past it.
    #[serde(default)]
    pub refused: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum StepKind {
    Confirm,
    Do,
    Tool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Doer {
    Person,
    Agent,
    App,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum StepStatus {
    NotRun,
    Running,
    /// For a person.
    Waiting,
    /// It began, and may or may not have taken effect.
    CutOff,
    Done,
    Failed,
    Skipped,
}

impl RunStatus {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Ended | Self::Cancelled)
    }
}

impl StepStatus {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Done | Self::Failed | Self::Skipped)
    }
}

impl Db<'_> {
    /// Newest first.
    pub fn runs(&self) -> Result<Vec<RunSummary>> {
        self.all(&format!("SELECT {SUMMARY} {RUNS} WHERE r.id {NOT_DELETED} ORDER BY r.key DESC"), [], summary)
    }

    /// Those that hold every word of `query`: in a name, an input, a step, a note or an output.
    pub fn runs_matching(&self, query: &str) -> Result<Vec<RunId>> {
        self.all(
            "SELECT id FROM runs r WHERE NOT EXISTS (SELECT 1 FROM json_each(?) word WHERE NOT (
                 concat_ws(' ', r.label, r.title, r.name) GLOB word.value
                 OR EXISTS (SELECT 1 FROM json_each(r.inputs) input WHERE input.value ->> 'value' GLOB word.value)
                 OR EXISTS (SELECT 1 FROM run_steps WHERE run = r.id
                     AND concat_ws(' ', step ->> 'text', step ->> 'output', step ->> 'reason') GLOB word.value)
                 OR EXISTS (SELECT 1 FROM run_entries WHERE run = r.id
                     AND concat_ws(' ', what ->> 'text', what ->> 'output', what ->> 'reason') GLOB word.value)
                 OR EXISTS (SELECT 1 FROM tool_calls WHERE attempt_of = r.id AND output GLOB word.value)))",
            [Json(word_patterns(query))],
            |row| row.get(0),
        )
    }

    /// Those that are not over, and the `latest` of the rest to end.
    pub fn current_runs(&self, latest: u32) -> Result<Vec<RunSummary>> {
        let sql = format!(
            "SELECT {SUMMARY} {RUNS} WHERE r.id {NOT_DELETED} AND (r.ended_at IS NULL
                 OR r.key IN (SELECT key FROM runs ORDER BY ended_at DESC LIMIT ?)) ORDER BY r.key DESC"
        );
        self.all(&sql, [latest], summary)
    }

    /// Without its steps' turns and entries.
    pub fn run(&self, id: &RunId) -> Result<Run> {
        let steps = self.all("SELECT step FROM run_steps WHERE run = ? ORDER BY position", [id], |row| {
            Ok(row.get::<_, Json<_>>(0)?.0)
        })?;
        let sql = format!(
            "SELECT {SUMMARY}, r.revision, r.inputs, r.on_failure, r.checks, r.around {RUNS}
             WHERE r.id = ? AND r.id {NOT_DELETED}"
        );
        let read = |row: &Row| {
            Ok(Run {
                summary: summary(row)?,
                revision: row.get(14)?,
                inputs: row.get::<_, Json<_>>(15)?.0,
                on_failure: row.get::<_, Word<_>>(16)?.0,
                steps,
                checks: row.get::<_, Json<_>>(17)?.0,
                around: row.get::<_, Json<_>>(18)?.0,
            })
        };
        self.optional(&sql, [id], read)?.ok_or(Error::NotFound("run"))
    }

    pub fn run_status(&self, id: &RunId) -> Result<RunStatus> {
        let sql = format!("SELECT status FROM runs WHERE id = ? AND id {NOT_DELETED}");
        self.optional(&sql, [id], |row| Ok(row.get::<_, Word<_>>(0)?.0))?.ok_or(Error::NotFound("run"))
    }

    pub fn run_with_turns(&self, id: &RunId) -> Result<Run> {
        let mut run = self.run(id)?;
        let positions: Vec<u32> =
            self.all("SELECT step FROM turns WHERE attempt_of = ? ORDER BY key", [id], |row| row.get(0))?;
        for (position, turn) in positions.into_iter().zip(self.turns_of(&id.into(), None)?) {
            if let Some(step) = run.steps.get_mut(position as usize) {
                step.turns.push(turn);
            }
        }
        for (position, entry) in self.run_entries(id)? {
            run.steps.get_mut(position as usize).into_iter().for_each(|step| step.entries.push(entry.clone()));
        }
        Ok(run)
    }

    /// `lease` names the lock that the process which runs it holds.
    pub fn add_run(&self, run: &Run, lease: Option<&str>) -> Result<()> {
        let RunSummary { id, name, title, status, started_at, label, .. } = &run.summary;
        let (checks, inputs) = (Json(&run.checks), Json(&run.inputs));
        self.execute(
            "INSERT INTO runs (id, revision, name, title, status, lease, on_failure, started_at, checks, inputs)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (id, &run.revision, name, title, Word(status), lease, Word(run.on_failure), started_at, checks, inputs),
        )?;
        self.label_run(id, label)?;
        self.update_run(run, lease)?;
        self.update_around(run)?;
        (0..).zip(&run.steps).try_for_each(|(position, step)| self.put_step(id, position, step))
    }

    /// Stores its status and its verdict. Only a run that is running keeps a lease.
    pub fn update_run(&self, run: &Run, lease: Option<&str>) -> Result<()> {
        let RunSummary { id, status, outcome, ended_at, .. } = &run.summary;
        let lease = lease.filter(|_| *status == RunStatus::Running);
        let row = (Word(status), lease, outcome.map(Word), ended_at, Json(&run.checks), id);
        let sql = "UPDATE runs SET status = ?, lease = ?, outcome = ?, ended_at = ?, checks = ? WHERE id = ?";
        if self.execute(sql, row)? == 0 { Err(Error::NotFound("run")) } else { Ok(()) }
    }

    pub fn update_around(&self, Run { summary, around, .. }: &Run) -> Result<()> {
        let row = (Json(around), summary.rolled_back, &summary.id);
        self.execute("UPDATE runs SET around = ?, rolled_back = ? WHERE id = ?", row).map(drop)
    }

    pub fn label_run(&self, id: &RunId, label: &str) -> Result<()> {
        let found = self.execute("UPDATE runs SET label = ? WHERE id = ?", (label, id))? > 0;
        if found { Ok(()) } else { Err(Error::NotFound("run")) }
    }

    pub fn is_for_received_run(&self, turn: &TurnId) -> Result<bool> {
        let sql = "SELECT 1 FROM turns t JOIN runs r ON r.id = t.attempt_of WHERE t.id = ? AND r.around ->> 'received'";
        Ok(self.optional(sql, [turn], |_| Ok(()))?.is_some())
    }

    pub fn put_step(&self, run: &RunId, position: u32, step: &RunStep) -> Result<()> {
        let stored = Json(RunStep { turns: Vec::new(), entries: Vec::new(), ..step.clone() });
        self.execute(
            "INSERT INTO run_steps VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET status = excluded.status, step = excluded.step",
            (run, position, Word(step.status), stored),
        )
        .map(drop)
    }

    pub fn mark_attempt(&self, turn: &TurnId, position: u32) -> Result<()> {
        self.execute("UPDATE turns SET step = ? WHERE id = ?", (position, turn)).map(drop)
    }

    /// The runs that are stored as running, each with its lease.
    pub fn run_leases(&self) -> Result<Vec<(RunId, String)>> {
        self.all("SELECT id, lease FROM runs WHERE lease IS NOT NULL", [], |row| row.try_into())
    }

    /// Erases a run with its turns. Follow it with [`crate::Store::scrub`].
    pub fn delete_run(&self, id: &RunId) -> Result<()> {
        if self.execute("DELETE FROM runs WHERE id = ?", [id])? == 0 { Err(Error::NotFound("run")) } else { Ok(()) }
    }
}

fn stored_apart<'de, D: serde::Deserializer<'de>, T>(stored: D) -> Result<Vec<T>, D::Error> {
    serde::de::IgnoredAny::deserialize(stored).map(|_| Vec::new())
}

fn summary(row: &Row) -> rusqlite::Result<RunSummary> {
    Ok(RunSummary {
        id: row.get(0)?,
        playbook: row.get(1)?,
        name: row.get(2)?,
        title: row.get(3)?,
        status: row.get::<_, Word<_>>(4)?.0,
        outcome: row.get::<_, Option<Word<_>>>(5)?.map(|word| word.0),
        started_at: row.get(6)?,
        ended_at: row.get(7)?,
        step_count: row.get(8)?,
        steps_over: row.get(9)?,
        steps_failed: row.get(10)?,
        needs_you: row.get(11)?,
        label: row.get(12)?,
        rolled_back: row.get(13)?,
    })
}

//! The turns of a conversation, and the revisions that each used.

use playbook_code::Code;
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use crate::values::{Word, id};
use crate::{
    Approval, Attachment, ConversationId, Db, Error, Owner, PlaybookId, Result, RevisionId, RunId, Timestamp,
    TraceEntry, Usage,
};

id! { TurnId }

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    pub id: TurnId,
    #[serde(rename = "conversation")]
    #[specta(type = Option<ConversationId>)]
    pub owner: Owner,
    /// What the user typed, never the playbook that it stands for.
    pub input: String,
    /// It goes on with the turn before it, which broke off.
    #[serde(skip)]
    pub continues: bool,
    /// Stored by [`Db::attach`].
    pub attachments: Vec<Attachment>,
    pub answer: String,
    /// What the model thought on its way to the answer, as far as its provider shows that.
    pub reasoning: String,
    /// Without a model, the answer is the playbook with its arguments filled in.
    pub model: Option<String>,
    pub status: TurnStatus,
    pub error: Option<TurnError>,
    pub playbooks: Vec<UsedPlaybook>,
    pub trace: Vec<TraceEntry>,
    /// The files and pages that were read.
    pub sources: Vec<String>,
    pub usage: Usage,
    /// What the turn is waiting for now.
    pub approval: Option<Approval>,
    /// The run that its `/name` started.
    #[specta(optional)]
    pub run: Option<RunId>,
    /// This turn and those that it has replaced or that have replaced it, oldest first. Empty if there are no others.
    pub versions: Vec<TurnId>,
    pub created_at: Timestamp,
}

impl Turn {
    pub fn conversation(&self) -> Result<&ConversationId> {
        self.owner.conversation().ok_or(Error::NotFound("conversation"))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum TurnStatus {
    Running,
    /// It is parked until the user answers its approval, or its run's question. No process holds it.
    Waiting,
    Done,
    /// By the user.
    Stopped,
    /// A fault ended the answer midway.
    Cut,
    /// A fault came before any answer.
    Failed,
    /// It reached a cap, which its error names. It can be continued.
    Capped,
    /// Its process ended first.
    Interrupted,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct TurnError {
    pub code: Code,
    pub message: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct UsedPlaybook {
    pub playbook: PlaybookId,
    /// Its call name at the time: `name`, or `owner/name`.
    pub name: String,
    pub revision: RevisionId,
    pub how: How,
    /// With the revision, enough to make the text that the model saw again.
    #[serde(skip)]
    pub arguments: String,
}

/// Who chose a turn's playbook.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum How {
    Named,
    /// The user, in place of what the turn had used before.
    Corrected,
    Model,
    Search,
}

impl Db<'_> {
    /// Those that are shown, oldest first.
    pub fn turns(&self, conversation: &ConversationId) -> Result<Vec<Turn>> {
        self.turns_from(conversation, None)
    }

    /// The turn `first` and those after it, or all of them if the conversation has no such turn.
    pub fn turns_from(&self, conversation: &ConversationId, first: Option<&TurnId>) -> Result<Vec<Turn>> {
        let turns = self.turns_of(&conversation.into(), first)?;
        // A conversation is made with its first turn, so one without turns does not exist.
        if turns.is_empty() { Err(Error::NotFound("conversation")) } else { Ok(turns) }
    }

    /// One that is shown.
    pub fn turn(&self, id: &TurnId) -> Result<Turn> {
        let turns = self.turns_of(&self.owner_of(id)?, Some(id))?;
        turns.into_iter().next().filter(|turn| turn.id == *id).ok_or(Error::NotFound("reply"))
    }

    pub(crate) fn turns_of(&self, owner: &Owner, first: Option<&TurnId>) -> Result<Vec<Turn>> {
        let mut turns = self.all(
            "SELECT id, continues, input, answer, model, status, error_code, error_message, created_at, run, reasoning
             FROM turns WHERE owner = ?1 AND shown = 1
               AND key >= coalesce((SELECT key FROM turns WHERE owner = ?1 AND id = ?2 AND shown), 0)
             ORDER BY key",
            (owner.id(), first),
            |row| read(row, owner),
        )?;
        for turn in &mut turns {
            turn.playbooks = self.used_by(&turn.id)?;
            turn.attachments = self.attachments_of(&turn.id)?;
            turn.versions = self.versions(&turn.id)?;
            turn.trace = self.trace(&turn.id)?;
            turn.sources = self.sources(&turn.id)?;
            turn.approval = self.approval_of(&turn.id)?;
            turn.usage = self
                .json("SELECT usage FROM turns WHERE id = ? AND usage NOT NULL", turn.id.as_str())?
                .unwrap_or_default();
        }
        Ok(turns)
    }

    pub fn conversation_of(&self, turn: &TurnId) -> Result<ConversationId> {
        self.optional("SELECT conversation FROM turns WHERE id = ? AND conversation NOT NULL", [turn], |row| {
            row.get(0)
        })?
        .ok_or(Error::NotFound("reply"))
    }

    pub fn running_turns(&self, owner: &Owner) -> Result<Vec<TurnId>> {
        let sql = "SELECT id FROM turns INDEXED BY turns_running WHERE owner = ? AND status = 'running'";
        self.all(sql, [owner.id()], |row| row.get(0))
    }

    /// Adds a turn after its owner's others.
    pub fn add_turn(&self, turn: &Turn) -> Result<()> {
        turn.owner.conversation().map_or(Ok(()), |id| self.touch_conversation(id, turn.created_at))?;
        self.execute(
            "INSERT INTO turns (id, conversation, input, model, status, created_at, run, attempt_of, continues, parent)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, (SELECT max(key) FROM turns WHERE conversation = ?2 AND shown = 1))",
            (
                &turn.id,
                turn.owner.conversation(),
                &turn.input,
                &turn.model,
                Word(TurnStatus::Running),
                turn.created_at,
                &turn.run,
                turn.owner.run(),
                turn.continues,
            ),
        )?;
        self.update_turn(turn)
    }

    /// Stores how far a running turn has come, but for its calls. One that has ended can no longer change.
    pub fn update_turn(&self, turn: &Turn) -> Result<()> {
        let (code, message) = turn.error.as_ref().map(|error| (Word(error.code), &error.message)).unzip();
        let usage = serde_json::to_string(&turn.usage)?;
        let updated = self.execute(
            "UPDATE turns SET answer = ?, reasoning = ?, status = ?, error_code = ?, error_message = ?, usage = ?
             WHERE id = ? AND status = ?",
            (
                &turn.answer,
                &turn.reasoning,
                Word(turn.status),
                code,
                message,
                usage,
                &turn.id,
                Word(TurnStatus::Running),
            ),
        )?;
        if updated == 0 {
            return Err(Error::NotFound("reply"));
        }
        if !matches!(turn.status, TurnStatus::Running | TurnStatus::Waiting) {
            self.close_calls(&turn.id)?;
        }
        for used in &turn.playbooks {
            // Selects nothing if the playbook was purged while the turn ran.
            self.execute(
                "INSERT OR IGNORE INTO turn_playbooks (turn, revision, name, how, arguments)
                 SELECT ?, id, ?, ?, ? FROM revisions WHERE id = ?",
                (&turn.id, &used.name, Word(used.how), &used.arguments, &used.revision),
            )?;
        }
        Ok(())
    }

    /// Does nothing to a turn that has ended or been parked meanwhile.
    pub fn interrupt_turn(&self, id: &TurnId) -> Result<()> {
        let params = (Word(TurnStatus::Interrupted), id, Word(TurnStatus::Running));
        let was_running = self.execute("UPDATE turns SET status = ? WHERE id = ? AND status = ?", params)? > 0;
        if was_running { self.close_calls(id) } else { Ok(()) }
    }

    /// For a running turn, as of its latest tool call at least.
    pub fn used_by(&self, turn: &TurnId) -> Result<Vec<UsedPlaybook>> {
        self.all(
            "SELECT r.playbook, u.name, u.revision, u.how, u.arguments
             FROM turn_playbooks u JOIN revisions r ON r.id = u.revision WHERE u.turn = ? ORDER BY u.key",
            [turn],
            |row| {
                Ok(UsedPlaybook {
                    playbook: row.get(0)?,
                    name: row.get(1)?,
                    revision: row.get(2)?,
                    how: row.get::<_, Word<_>>(3)?.0,
                    arguments: row.get(4)?,
                })
            },
        )
    }
}

fn read(row: &Row, owner: &Owner) -> rusqlite::Result<Turn> {
    let error = Option::zip(row.get(6)?, row.get(7)?);
    Ok(Turn {
        id: row.get(0)?,
        owner: owner.clone(),
        continues: row.get(1)?,
        input: row.get(2)?,
        attachments: Vec::new(),
        answer: row.get(3)?,
        reasoning: row.get(10)?,
        model: row.get(4)?,
        status: row.get::<_, Word<_>>(5)?.0,
        error: error.map(|(Word(code), message)| TurnError { code, message }),
        playbooks: Vec::new(),
        trace: Vec::new(),
        sources: Vec::new(),
        usage: Usage::default(),
        approval: None,
        run: row.get(9)?,
        versions: Vec::new(),
        created_at: row.get(8)?,
    })
}

//! The tool calls of a turn, and what turns have cost.

use playbook_pack::Name;
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use crate::values::{Word, id};
use crate::{Attachment, Db, Error, Owner, Result, RevisionId, TurnId};

const PREVIEW_CHARS: usize = 300;
const SELECT: &str = "SELECT id, tool, arguments, state, preview, output_chars, millis, revision FROM tool_calls";
/// The calls that `?1`, which asks for the scope `?2`, would repeat.
const REPEATED: &str = "state = 'unknown' AND NOT settled AND EXISTS (
    SELECT 1 FROM tool_calls new WHERE new.id = ?1 AND old.owner = new.owner AND new.tool = old.tool
        AND (new.arguments = old.arguments OR old.scope IS ?2))";

id! { CallId }

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct TraceEntry {
    pub id: CallId,
    pub tool: String,
    /// The JSON that the tool got. If the call was malformed, whatever the model wrote.
    pub arguments: String,
    pub state: CallState,
    /// The start of the output.
    pub preview: String,
    pub output_chars: u32,
    pub millis: u32,
    /// For a pack's own tool: the revision that declared it.
    #[serde(default)]
    pub revision: Option<RevisionId>,
    /// Stored by [`Db::add_picture`].
    #[serde(default)]
    pub pictures: Vec<Attachment>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum CallState {
    /// For the user's approval.
    Waiting,
    Running,
    Done,
    Failed,
    /// It was not approved, so it did not happen.
    Denied,
    /// It was cut off, and may or may not have taken effect.
    Unknown,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub input_tokens: u64,
    /// Those of the input that the model had read before.
    pub cached_tokens: u64,
    pub output_tokens: u64,
    /// Some of the tokens were not counted by the provider.
    pub estimated: bool,
    /// `None` where no price is known.
    pub micro_dollars: Option<u64>,
    /// Without the time spent waiting for the user.
    pub millis: u64,
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.input_tokens += more.input_tokens;
        self.cached_tokens += more.cached_tokens;
        self.output_tokens += more.output_tokens;
        self.estimated |= more.estimated;
        self.micro_dollars = self.micro_dollars.into_iter().chain(more.micro_dollars).reduce(u64::saturating_add);
        self.millis += more.millis;
    }
}

impl TraceEntry {
    pub fn running(tool: &str, arguments: &str) -> Self {
        let (id, tool, arguments) = (CallId::generate(), tool.to_owned(), arguments.to_owned());
        let (state, preview) = (CallState::Running, String::new());
        Self { id, tool, arguments, state, preview, output_chars: 0, millis: 0, revision: None, pictures: Vec::new() }
    }

    pub fn ended(self, state: CallState, output: &str, millis: u64) -> Self {
        let preview = output.chars().take(PREVIEW_CHARS).collect();
        let output_chars = output.chars().count().try_into().unwrap_or(u32::MAX);
        Self { state, preview, output_chars, millis: millis.try_into().unwrap_or(u32::MAX), ..self }
    }

    /// The playbook that a call such as `load_playbook` or `edit_playbook` names. Purging it erases the call.
    pub fn subject(&self) -> Option<Name> {
        let arguments: serde_json::Value = serde_json::from_str(&self.arguments).ok()?;
        let is_ours = self.tool.contains("_playbook") && !self.tool.starts_with("mcp__");
        Name::slug(arguments["name"].as_str().filter(|_| is_ours)?)
    }
}

impl Db<'_> {
    pub fn add_call(&self, turn: &TurnId, entry: &TraceEntry) -> Result<()> {
        let TraceEntry { id, tool, arguments, state, preview, output_chars, millis, revision, .. } = entry;
        let (owner, subject) = (self.owner_of(turn)?, entry.subject().map(|name| name.to_string()));
        self.execute(
            "INSERT INTO tool_calls (id, conversation, attempt_of, turn, tool, arguments, state, preview, output_chars, millis, subject, revision)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT id FROM revisions WHERE id = ?))",
            (id, owner.conversation(), owner.run(), turn, tool, arguments, Word(state), preview, output_chars, millis, subject, revision),
        )
        .map(drop)
    }

    /// Lets a call go on past the gate.
    pub fn pass_call(&self, call: &CallId, scope: Option<&str>) -> Result<()> {
        self.execute("DELETE FROM approvals WHERE call = ?", [call])?;
        let sql = "UPDATE tool_calls SET state = ?, scope = coalesce(scope, ?) WHERE id = ?";
        let found = self.execute(sql, (Word(CallState::Running), scope, call))? > 0;
        if found { Ok(()) } else { Err(Error::NotFound("tool call")) }
    }

    /// What a call that is still running has printed. It stays if the process dies.
    pub fn put_printed(&self, entry: &TraceEntry, output: &str) -> Result<()> {
        let sql = "UPDATE tool_calls SET preview = ?, output_chars = ?, output = ? WHERE id = ? AND state = 'running'";
        self.execute(sql, (&entry.preview, entry.output_chars, output, &entry.id)).map(drop)
    }

    /// Does nothing to a call that a purge has erased meanwhile.
    pub fn end_call(&self, entry: &TraceEntry, output: &str, sources: &[String]) -> Result<()> {
        let TraceEntry { id, state, preview, output_chars, millis, .. } = entry;
        self.execute("DELETE FROM approvals WHERE call = ?", [id])?;
        self.execute(
            "UPDATE tool_calls SET state = ?, preview = ?, output_chars = ?, millis = ?, output = ?, sources = ?
             WHERE id = ?",
            (Word(state), preview, output_chars, millis, output, serde_json::to_string(sources)?, id),
        )
        .map(drop)
    }

    /// How much of the end of a call's output is the tool's own remark, such as an exit code.
    pub fn set_remark_bytes(&self, call: &CallId, bytes: usize) -> Result<()> {
        let bytes = u32::try_from(bytes).unwrap_or_default();
        self.execute("UPDATE tool_calls SET remark_bytes = ? WHERE id = ?", (bytes, call)).map(drop)
    }

    pub fn remark_bytes(&self, call: &CallId) -> Result<usize> {
        let bytes = self.optional("SELECT remark_bytes FROM tool_calls WHERE id = ?", [call], |row| row.get(0))?;
        Ok(bytes.map_or(0, |bytes: u32| bytes as usize))
    }

    pub fn call_output(&self, turn: &TurnId, call: &CallId) -> Result<String> {
        self.optional("SELECT output FROM tool_calls WHERE turn = ? AND id = ?", (turn, call), |row| row.get(0))?
            .ok_or(Error::NotFound("tool call"))
    }

    /// For a model to read again. Not a playbook's text, since the copy would outlive a purge.
    pub fn earlier_output(&self, owner: &Owner, call: &str) -> Result<Option<String>> {
        let sql = "SELECT output FROM tool_calls WHERE owner = ? AND id = ? AND subject IS NULL";
        self.optional(sql, (owner.id(), call), |row| row.get(0))
    }

    /// The calls whose outcome is unknown and that the user has not allowed again, oldest first.
    pub fn doubts(&self, owner: &Owner) -> Result<Vec<TraceEntry>> {
        let sql = format!("{SELECT} WHERE owner = ? AND state = 'unknown' AND NOT settled ORDER BY key");
        self.all(&sql, [owner.id()], read)
    }

    /// Whether `call` has the arguments or the scope of one of its owner's [doubts](Self::doubts).
    pub fn repeats_doubt(&self, call: &CallId, scope: Option<&str>) -> Result<bool> {
        let sql = format!("SELECT 1 FROM tool_calls AS old WHERE {REPEATED}");
        Ok(self.optional(&sql, (call, scope), |_| Ok(()))?.is_some())
    }

    pub fn settle_doubts(&self, call: &CallId, scope: Option<&str>) -> Result<()> {
        self.execute(&format!("UPDATE tool_calls AS old SET settled = 1 WHERE {REPEATED}"), (call, scope)).map(drop)
    }

    /// For a run whose user has said what becomes of the step that was cut off.
    pub fn settle_all_doubts(&self, owner: &Owner) -> Result<()> {
        self.execute("UPDATE tool_calls SET settled = 1 WHERE owner = ? AND state = 'unknown'", [owner.id()]).map(drop)
    }

    /// Since local midnight: micro-dollars, and the tokens of models with no known price.
    pub fn spent_today(&self) -> Result<(u64, u64)> {
        let sql = "SELECT micro_dollars, tokens FROM spending WHERE day = date('now', 'localtime')";
        let (micro_dollars, tokens): (i64, i64) = self.optional(sql, [], |row| row.try_into())?.unwrap_or_default();
        Ok((micro_dollars.unsigned_abs(), tokens.unsigned_abs()))
    }

    pub fn add_spending(&self, micro_dollars: u64, tokens: u64) -> Result<()> {
        self.execute(
            "INSERT INTO spending VALUES (date('now', 'localtime'), ?1, ?2)
             ON CONFLICT DO UPDATE SET micro_dollars = micro_dollars + ?1, tokens = tokens + ?2",
            [micro_dollars, tokens].map(|count| u32::try_from(count).unwrap_or(u32::MAX)),
        )
        .map(drop)
    }

    pub(crate) fn trace(&self, turn: &TurnId) -> Result<Vec<TraceEntry>> {
        let entries = self.all(&format!("{SELECT} WHERE turn = ? ORDER BY key"), [turn], read)?;
        entries.into_iter().map(|entry| Ok(TraceEntry { pictures: self.pictures_of(&entry.id)?, ..entry })).collect()
    }

    /// Each once, in the order of their first reading.
    pub(crate) fn sources(&self, turn: &TurnId) -> Result<Vec<String>> {
        self.all(
            "SELECT s.value FROM tool_calls c, json_each(c.sources) s WHERE c.turn = ?
             GROUP BY s.value ORDER BY min(c.key * 1000000 + s.key)",
            [turn],
            |row| row.get(0),
        )
    }

    /// For a turn that has ended. A call that still waited did not happen, and one that ran may have.
    pub(crate) fn close_calls(&self, turn: &TurnId) -> Result<()> {
        self.execute("DELETE FROM approvals WHERE call IN (SELECT id FROM tool_calls WHERE turn = ?)", [turn])?;
        self.execute(
            "UPDATE tool_calls SET state = iif(state = 'waiting', 'denied', 'unknown')
             WHERE turn = ? AND state IN ('waiting', 'running')",
            [turn],
        )
        .map(drop)
    }
}

fn read(row: &Row) -> rusqlite::Result<TraceEntry> {
    Ok(TraceEntry {
        id: row.get(0)?,
        tool: row.get(1)?,
        arguments: row.get(2)?,
        state: row.get::<_, Word<_>>(3)?.0,
        preview: row.get(4)?,
        output_chars: row.get(5)?,
        millis: row.get(6)?,
        revision: row.get(7)?,
        pictures: Vec::new(),
    })
}

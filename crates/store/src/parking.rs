//! Turns that wait for an approval with no process behind them.

use serde::{Deserialize, Serialize};

use crate::values::{Json, Word};
use crate::{ApprovalId, CallState, Db, Decision, Error, Owner, Result, Sandboxed, TraceEntry, Turn, TurnId};

/// What the user said to one question about a call. A call may ask several, as a page that redirects does.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer {
    pub scope: Option<String>,
    /// With the leeway that was allowed.
    pub sandbox: Option<Sandboxed>,
    pub decision: Decision,
}

/// The call that a turn was parked at. It has had no effect, and is made anew.
#[derive(Debug, Clone)]
pub struct ParkedCall {
    pub call: TraceEntry,
    pub answers: Vec<Answer>,
}

impl Db<'_> {
    pub fn parked_turn(&self, owner: &Owner) -> Result<Option<Turn>> {
        let sql = "SELECT id FROM turns WHERE owner = ? AND shown = 1 AND status = 'waiting'";
        self.optional(sql, [owner.id()], |row| row.get(0))?.map(|id| self.turn(&id)).transpose()
    }

    pub fn keep_answers(&self, approval: &ApprovalId, earlier: &[Answer]) -> Result<()> {
        self.execute("UPDATE approvals SET answers = ? WHERE id = ?", (Json(earlier), approval)).map(drop)
    }

    /// Marks a parked turn as running again. Of two processes, one gets an error.
    pub fn reopen_turn(&self, id: &TurnId) -> Result<()> {
        let found = self.execute("UPDATE turns SET status = 'running' WHERE id = ? AND status = 'waiting'", [id])? > 0;
        if found { Ok(()) } else { Err(Error::NotFound("reply")) }
    }

    /// Takes the call that waited out of its turn's trace.
    pub fn take_parked_call(&self, turn: &TurnId) -> Result<ParkedCall> {
        let call = self.trace(turn)?.pop().filter(|call| call.state == CallState::Waiting);
        let call = call.ok_or(Error::NotFound("tool call"))?;
        let sql = "SELECT answers, scope, sandbox, decision FROM approvals WHERE call = ?";
        let answers = self.optional(sql, [&call.id], |row| {
            let mut answers: Vec<_> = row.get::<_, Option<Json<_>>>(0)?.map(|it| it.0).unwrap_or_default();
            let (scope, sandbox) = (row.get(1)?, row.get::<_, Option<Json<_>>>(2)?.map(|it| it.0));
            answers.extend(row.get::<_, Option<Word<_>>>(3)?.map(|Word(decision)| Answer { scope, sandbox, decision }));
            Ok(answers)
        })?;
        self.execute("DELETE FROM tool_calls WHERE id = ?", [&call.id])?;
        Ok(ParkedCall { call, answers: answers.unwrap_or_default() })
    }

    /// Ends a parked turn as stopped, with its call undone. Says whether the owner had one.
    pub fn abandon_parked(&self, owner: &Owner) -> Result<bool> {
        self.abandon("owner = ?1", owner.id())
    }

    pub(crate) fn abandon_all_parked(&self) -> Result<()> {
        self.abandon("?1 IS NULL", None).map(drop)
    }

    fn abandon(&self, condition: &str, value: Option<&str>) -> Result<bool> {
        let sql = format!("UPDATE turns SET status = 'stopped' WHERE {condition} AND status = 'waiting' RETURNING id");
        let turns: Vec<TurnId> = self.all(&sql, [value], |row| row.get(0))?;
        for turn in &turns {
            self.close_calls(turn)?;
            self.announce(crate::Topic::Conversations)?;
        }
        Ok(!turns.is_empty())
    }
}

//! A model's reasoning in the form that its provider wants back. It goes with the turn or the call that it led to.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{CallId, Db, Result, TurnId};

impl Db<'_> {
    /// That behind `call`, or with none that behind the turn's answer.
    pub fn keep_reasoning(&self, turn: &TurnId, call: Option<&CallId>, reasoning: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string(reasoning)?;
        match call {
            Some(call) => self.execute("UPDATE tool_calls SET returned_reasoning = ? WHERE id = ?", (json, call)),
            None => self.execute("UPDATE turns SET returned_reasoning = ? WHERE id = ?", (json, turn)),
        }
        .map(drop)
    }

    pub fn kept_reasoning<T: DeserializeOwned>(&self, turn: &TurnId) -> Result<Vec<(Option<CallId>, T)>> {
        let rows: Vec<(Option<CallId>, String)> = self.all(
            "SELECT id, returned_reasoning FROM tool_calls WHERE turn = ?1 AND returned_reasoning NOT NULL
             UNION ALL SELECT NULL, returned_reasoning FROM turns WHERE id = ?1 AND returned_reasoning NOT NULL",
            [turn],
            |row| Ok((row.get(0)?, row.get(1)?)),
        )?;
        rows.into_iter().map(|(call, json)| Ok((call, serde_json::from_str(&json)?))).collect()
    }
}

//! A stored turn as a model is given it again.

use playbook_agent::{LIBRARY_TOOLS, Outcome, PastCall, PastReasoning, SoFar};
use playbook_store::{CallState, Db, How, TraceEntry, Turn};

use super::Engine;
use crate::base::Result;

impl Engine {
    pub(crate) fn past_calls(&self, turn: &Turn, with_outputs: bool) -> Result<Vec<PastCall>> {
        let past = |entry: &TraceEntry| {
            let call = past_call(entry.clone());
            if !with_outputs {
                return Ok(call);
            }
            let read = |db: &Db| Ok((db.call_output(&turn.id, &entry.id)?, db.remark_bytes(&entry.id)?));
            self.home.read(read).map(|(output, remark_bytes)| PastCall { output: Some(output), remark_bytes, ..call })
        };
        turn.trace.iter().filter(|entry| is_replayed(&entry.tool)).map(past).collect()
    }

    pub(crate) fn past_reasoning(&self, turn: &Turn) -> Result<PastReasoning> {
        let mut past = PastReasoning::default();
        for (call, reasoning) in self.home.read(|db| Ok(db.kept_reasoning(&turn.id)?))? {
            match call.and_then(|call| turn.trace.iter().find(|entry| entry.id == call)) {
                Some(entry) => past.add_call(entry.id.as_str(), &entry.tool, &entry.arguments, reasoning),
                None => past.answer = Some(reasoning),
            }
        }
        Ok(past)
    }

    /// Of a turn that was parked at `call`.
    pub(super) fn so_far(&self, turn: &Turn, call: &TraceEntry) -> Result<SoFar> {
        let loaded = turn.playbooks.iter().filter(|used| used.how == How::Model);
        Ok(SoFar {
            answer: turn.answer.trim_end().to_owned(),
            loaded: loaded.map(|used| self.applied(used)).collect::<Result<_>>()?,
            calls: self.past_calls(turn, true)?,
            reasoning: self.past_reasoning(turn)?,
            tool: call.tool.clone(),
            // Only a call whose arguments were checked reaches the gate.
            arguments: serde_json::from_str(&call.arguments).map_err(playbook_store::Error::from)?,
        })
    }
}

/// Loaded playbooks are in the history by their revisions. Providers refuse a name that no tool could have.
fn is_replayed(tool: &str) -> bool {
    let valid = tool.len() <= 64 && tool.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    valid && !LIBRARY_TOOLS.contains(&tool)
}

pub(crate) fn past_call(TraceEntry { id, tool, arguments, state, .. }: TraceEntry) -> PastCall {
    let outcome = match state {
        CallState::Done => Outcome::Done,
        CallState::Failed => Outcome::Failed,
        CallState::Waiting | CallState::Denied => Outcome::Denied,
        CallState::Running | CallState::Unknown => Outcome::Unknown,
    };
    PastCall { id: id.to_string(), tool, arguments, outcome, output: None, remark_bytes: 0 }
}

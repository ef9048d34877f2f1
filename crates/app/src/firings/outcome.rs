//! What a firing's turn has come to. A model that answers has not always done the job.

use std::collections::HashSet;

use playbook_store::{CallState, Db, Firing, Turn, TurnStatus};

use crate::base::Result;
use crate::chat::load_path;

const CUT_OFF: &str = "Playbooks ended while it was running. It is not repeated, since part of it may have been done.";
const NOT_ATTACHED: &str = "The file could not be attached, so the model got only its path, to use with its tools.";
const ALLOW_MORE: &str =
    "Try again, and allow that when it asks. If it does not ask, choose \"Ask me again\" on its schedule's page first.";

pub(super) enum Ending {
    /// With what the user should know about the result.
    Done(Option<&'static str>),
    /// Done without something that the user has denied it.
    Denied,
    /// Three of these in a row pause the schedule.
    Failed(String),
    /// It failed for its file's sake, so the next may well go right.
    Unread(String),
    Stopped,
    Deleted,
}

impl Ending {
    /// `hindrance` is from [`hindrance`].
    pub(super) fn of(firing: &Firing, turn: Turn, hindrance: Option<String>) -> Self {
        let has_call = |state| turn.trace.iter().any(|call| call.state == state);
        let is_models = turn.model.is_some() && turn.run.is_none();
        let unattached = firing.file().filter(|_| is_models && turn.attachments.is_empty());
        match (turn.status, hindrance, unattached) {
            (TurnStatus::Done, ..) if has_call(CallState::Denied) => Self::Denied,
            (TurnStatus::Done, Some(hindrance), _) => Self::Failed(format!("{hindrance} {ALLOW_MORE}")),
            (TurnStatus::Done, _, Some(file)) if !has_call(CallState::Done) => {
                let cause = load_path(file).err().map(|error| format!("{error} ")).unwrap_or_default();
                Self::Unread(format!("{cause}The model answered without having read the file."))
            }
            (TurnStatus::Done, ..) => Self::Done(unattached.map(|_| NOT_ATTACHED)),
            (TurnStatus::Stopped, ..) => Self::Stopped,
            _ => Self::Failed(turn.error.map_or_else(|| CUT_OFF.to_owned(), |error| error.message)),
        }
    }
}

/// What the sandbox kept the turn's last use of a tool from. With a later use, the model has found another way.
pub(super) fn hindrance(db: &Db, turn: &Turn) -> Result<Option<String>> {
    let mut seen = HashSet::new();
    for call in turn.trace.iter().rev().filter(|call| seen.insert(&call.tool)) {
        let bytes = db.remark_bytes(&call.id)?;
        if bytes == 0 {
            continue;
        }
        let output = db.call_output(&turn.id, &call.id)?;
        let remarks = output.get(output.len().saturating_sub(bytes)..).unwrap_or_default();
        if let Some(found) = playbook_tools::hindrance(remarks) {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

//! Tells a model what became of its cards, which the user settles between turns.

use playbook_store::{CardState, ConversationId, Db, Turn};

use super::view::Current;
use crate::base::Result;

const MOST_CARDS: usize = 20;

/// About the cards of `turns`. It holds only our own words and valid names, so it needs no fence.
pub(crate) fn reminder(db: &Db, conversation: &ConversationId, turns: &[Turn]) -> Result<Option<String>> {
    let mut rows = db.cards(&conversation.into())?;
    rows.retain(|row| turns.iter().any(|turn| Some(&turn.id) == row.asker.turn()) && row.state != CardState::Replaced);
    let mut lines = Vec::new();
    for row in rows.split_off(rows.len().saturating_sub(MOST_CARDS)) {
        let current = Current::of(db, row)?;
        let fate = match current.state() {
            CardState::Waiting => "still waiting for the user; not done",
            CardState::Conflict => "cannot be accepted, because the library has changed since; not done",
            CardState::Accepted => "accepted by the user; done",
            CardState::Discarded | CardState::Replaced => "discarded by the user; not done",
            CardState::Edited => "taken to the editor, where the user may have changed or saved it",
        };
        lines.push(format!("- {} {}: {fate}", current.row.action.verb(), current.row.name));
    }
    Ok((!lines.is_empty()).then(|| format!("{}\n{}", include_str!("prompts/reminder.txt"), lines.join("\n"))))
}

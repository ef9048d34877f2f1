//! "Should have used…": answering a turn again with another playbook or none, and learning from it.

use playbook_store::{ConversationId, How, Occasion, PlaybookId, Topic, Turn};

use super::Chat;
use super::request::{Asked, as_it_is_now, still_usable};
use crate::base::{Caller, Code, Error, Result};
use crate::engine::Plan;
use crate::library::invoke::parse_command;
use crate::routing;

/// The user's word on a turn that is being answered again.
pub(super) struct Correction {
    right: Option<PlaybookId>,
    wrong: Vec<PlaybookId>,
    /// Without `/name`.
    request: String,
}

impl Asked {
    /// Takes the turn's request with `right` instead of the playbooks that it had.
    pub(super) fn correct(&mut self, turn: Turn, right: Option<PlaybookId>) -> Result<()> {
        if turn.continues {
            return Err(Error::new(
                Code::NotARequest,
                "This reply continues an earlier one. Change the playbook on that one.",
            ));
        }
        let command = self.entry.chat.home.read(|db| parse_command(db, &turn.input))?;
        let request = command.map_or(turn.input.trim(), |(_, arguments)| arguments);
        self.plan.input = if command.is_some() { request.to_owned() } else { turn.input.clone() };
        if let Some(right) = &right {
            let playbook = self.entry.chat.home.read(|db| Ok(db.playbook(right)?))?;
            still_usable(&self.entry.chat, &playbook, How::Corrected)?;
            if command.is_some() && request.is_empty() {
                self.plan.input = format!("/{}", playbook.call_name);
            }
            self.plan.apply(as_it_is_now(playbook, How::Corrected, request.to_owned()))?;
        } else if request.is_empty() && self.entry.files.is_empty() {
            return Err(Error::new(
                Code::EmptyMessage,
                "Without its playbook, this message asks nothing. Edit it instead.",
            ));
        } else {
            self.plan.decline();
        }
        let wrong = turn.playbooks.iter().map(|used| used.playbook.clone()).filter(|id| Some(id) != right.as_ref());
        let (wrong, request) = (wrong.collect(), routing::opening(request).to_owned());
        self.entry.correction = Some(Correction { right, wrong, request });
        Ok(())
    }

    pub(super) fn was_declined(&self, turn: &Turn) -> Result<bool> {
        let reasons = self.entry.chat.home.read(|db| Ok(db.reasons(&turn.id)?))?;
        Ok(reasons.is_some_and(|reasons| reasons.occasion == Occasion::Declined))
    }
}

impl Correction {
    pub(super) fn keep(&self, chat: &Chat, plan: &Plan, conversation: &ConversationId) -> Result<()> {
        let Self { right, wrong, request } = self;
        if request.is_empty() {
            return Ok(());
        }
        // Ranked first, so that the record shows what went wrong, and not what was learned from it.
        plan.view.ranking()?;
        chat.home
            .write(Topic::Conversations, |db| Ok(db.add_misfires(request, wrong, right.as_ref(), conversation)?))?;
        chat.routing.learn_correction(Caller::User, right.as_ref(), conversation, request)
    }
}

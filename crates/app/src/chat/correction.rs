//! "Should have used…": answering a turn again with another playbook or none, and learning from it.

use playbook_store::{ConversationId, How, Occasion, PlaybookId, Topic, Turn};

use super::plan::{CONTINUE, Plan, as_it_is_now, still_usable};
use crate::invoke::parse_command;
use crate::{App, Caller, Code, Error, Result, routing};

/// The user's word on a turn that is being answered again.
pub(super) struct Correction {
    right: Option<PlaybookId>,
    wrong: Vec<PlaybookId>,
    /// Without `/name`.
    request: String,
}

impl Plan {
    /// Takes the turn's request with `right` instead of the playbooks that it had.
    pub(super) fn correct(&mut self, turn: Turn, right: Option<PlaybookId>) -> Result<()> {
        if turn.input == CONTINUE {
            return Err(Error::new(Code::NotARequest, "This turn goes on with an earlier one. Correct that one."));
        }
        let command = self.app.read(|db| parse_command(db, &turn.input))?;
        let request = command.map_or(turn.input.trim(), |(_, arguments)| arguments);
        self.input = if command.is_some() { request.to_owned() } else { turn.input.clone() };
        if let Some(right) = &right {
            let playbook = self.app.read(|db| Ok(db.playbook(right)?))?;
            still_usable(&self.app, &playbook, How::Corrected)?;
            if command.is_some() && request.is_empty() {
                self.input = format!("/{}", playbook.call_name);
            }
            self.apply(as_it_is_now(playbook, How::Corrected, request.to_owned()))?;
        } else if request.is_empty() && self.files.is_empty() {
            return Err(Error::new(
                Code::EmptyMessage,
                "Without its playbook, this message asks nothing. Edit it instead.",
            ));
        } else {
            self.decline();
        }
        let wrong = turn.playbooks.iter().map(|used| used.playbook.clone()).filter(|id| Some(id) != right.as_ref());
        let (wrong, request) = (wrong.collect(), routing::opening(request).to_owned());
        self.correction = Some(Correction { right, wrong, request });
        Ok(())
    }

    pub(super) fn decline(&mut self) {
        (self.occasion, self.may_pick, self.shelf.closed) = (Occasion::Declined, false, true);
    }

    pub(super) fn was_declined(&self, turn: &Turn) -> Result<bool> {
        let reasons = self.app.read(|db| Ok(db.reasons(&turn.id)?))?;
        Ok(reasons.is_some_and(|reasons| reasons.occasion == Occasion::Declined))
    }
}

impl App {
    pub(super) fn keep_correction(&self, plan: &Plan, conversation: &ConversationId) -> Result<()> {
        let Some(Correction { right, wrong, request }) = plan.correction.as_ref().filter(|it| !it.request.is_empty())
        else {
            return Ok(());
        };
        // Ranked first, so that the record shows what went wrong, and not what was learned from it.
        plan.shelf.ranking()?;
        self.write(Topic::Conversations, |db| Ok(db.add_misfires(request, wrong, right.as_ref(), conversation)?))?;
        self.learn_correction(Caller::User, right.as_ref(), conversation, request)
    }
}

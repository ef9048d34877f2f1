//! Listing, reading and renaming conversations.

use playbook_agent::Applied;
use playbook_store::{CallId, Conversation, ConversationId, Db, Topic, Turn, TurnId, TurnStatus};

use super::Chat;
use crate::base::{Caller, Code, Error, Result};
use crate::models::ModelChoice;

const TITLE_CHARS: usize = 80;

impl Chat {
    /// The conversations whose title, requests or answers hold every word of `query`, the latest first.
    pub fn list_conversations(&self, caller: Caller, query: &str) -> Result<Vec<Conversation>> {
        caller.require_user("read conversations")?;
        self.home.read(|db| Ok(db.conversations(query, None)?))
    }

    /// The first `most` of [`Chat::list_conversations`].
    pub fn latest_conversations(&self, caller: Caller, query: &str, most: u32) -> Result<Vec<Conversation>> {
        caller.require_user("read conversations")?;
        self.home.read(|db| Ok(db.conversations(query, Some(most))?))
    }

    pub fn find_conversation(&self, caller: Caller, id: &ConversationId) -> Result<Option<Conversation>> {
        caller.require_user("read conversations")?;
        self.home.read(|db| Ok(db.find_conversation(id)?))
    }

    /// Oldest first.
    pub fn list_turns(&self, caller: Caller, conversation: &ConversationId) -> Result<Vec<Turn>> {
        self.list_turns_from(caller, conversation, None)
    }

    /// The turn `first` and those after it, for whoever holds the rest. All of them if that turn is gone.
    pub fn list_turns_from(
        &self,
        caller: Caller,
        conversation: &ConversationId,
        first: Option<&TurnId>,
    ) -> Result<Vec<Turn>> {
        caller.require_user("read conversations")?;
        let mut turns = self.stored_turns(conversation, first)?;
        // An imported turn brings its answer.
        let unstored = |turn: &Turn| turn.model.is_none() && turn.status == TurnStatus::Done && turn.answer.is_empty();
        for turn in turns.iter_mut().filter(|turn| unstored(turn)) {
            let applied: Vec<_> = turn.playbooks.iter().map(|used| self.engine.applied(used)).collect::<Result<_>>()?;
            turn.answer = without_model(&applied);
        }
        Ok(turns)
    }

    /// Shows one of a turn's [versions](Turn::versions), with the turns that followed it. The conversation goes on from there.
    pub fn show_version(&self, caller: Caller, turn: &TurnId) -> Result<()> {
        caller.require_user("go back to an earlier answer")?;
        let conversation = &self.home.read(|db| Ok(db.conversation_of(turn)?))?;
        self.engine.interrupt_dead_turns(&conversation.into())?;
        self.home.write(Topic::Conversations, |db| {
            require_idle(db, conversation)?;
            db.show_version(turn)?;
            let first = db.turns(conversation)?.into_iter().next().filter(|first| first.id == *turn);
            Ok(first.map_or(Ok(()), |first| db.suggest_title(conversation, &title_after(&first)))?)
        })
    }

    /// The whole output of an entry of a turn's trace.
    pub fn tool_output(&self, caller: Caller, turn: &TurnId, entry: &CallId) -> Result<String> {
        caller.require_user("read conversations")?;
        self.home.read(|db| Ok(db.call_output(turn, entry)?))
    }

    /// `None` while the default model answers.
    pub fn conversation_model(&self, caller: Caller, id: &ConversationId) -> Result<Option<ModelChoice>> {
        caller.require_user("read conversations")?;
        self.home.read(|db| Ok(db.model_of(&id.into())?))
    }

    pub fn set_conversation_model(&self, caller: Caller, id: &ConversationId, model: &ModelChoice) -> Result<()> {
        caller.require_user("change the model")?;
        self.home.write(Topic::Conversations, |db| Ok(db.set_model_of(&id.into(), model)?))
    }

    pub fn rename_conversation(&self, caller: Caller, id: &ConversationId, new_title: &str) -> Result<()> {
        caller.require_user("rename a conversation")?;
        let title = title(new_title);
        if title.is_empty() {
            return Err(Error::new(Code::InvalidTitle, "A conversation needs a title. Type a few words."));
        }
        self.home.write(Topic::Conversations, |db| Ok(db.rename_conversation(id, &title)?))
    }

    /// A conversation's turns, after marking those that a dead process left running.
    pub(super) fn stored_turns(&self, conversation: &ConversationId, first: Option<&TurnId>) -> Result<Vec<Turn>> {
        self.engine.interrupt_dead_turns(&conversation.into())?;
        self.home.read(|db| Ok(db.turns_from(conversation, first)?))
    }
}

/// The answer of a turn that had no model. It is made on every reading and never stored, since a
/// stored copy would outlive a purge.
pub(super) fn without_model(applied: &[Applied]) -> String {
    let texts: Vec<_> = applied.iter().map(|applied| applied.playbook.text.as_str()).collect();
    if texts.is_empty() { "This playbook has been erased for good.".to_owned() } else { texts.join("\n\n") }
}

pub(super) fn require_idle(db: &Db, conversation: &ConversationId) -> Result<()> {
    if db.parked_turn(&conversation.into())?.is_some() {
        return Err(Error::new(
            Code::TurnRunning,
            "This conversation is waiting for your answer. Give it, or stop it.",
        ));
    }
    if db.running_turns(&conversation.into())?.is_empty() {
        return Ok(());
    }
    Err(Error::new(Code::TurnRunning, "This conversation is still being answered. Wait for the reply, or stop it."))
}

/// The title of a conversation that starts with this turn.
pub(super) fn title_after(turn: &Turn) -> String {
    let file = turn.attachments.first().filter(|_| turn.input.trim().is_empty());
    title(file.map_or(&turn.input, |file| &file.name))
}

/// The start of `text`, on one line.
pub(crate) fn title(text: &str) -> String {
    playbook_pack::excerpt(text, TITLE_CHARS)
}

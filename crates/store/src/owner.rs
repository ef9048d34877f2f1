//! What a turn belongs to, with its tool calls and its cards.

use serde::{Serialize, Serializer};

use crate::{ConversationId, Db, Error, Result, RunId, TurnId};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Owner {
    Conversation(ConversationId),
    /// The turn is an attempt at one of its steps.
    Run(RunId),
    /// The turn is not stored.
    Nobody,
}

impl Owner {
    pub fn conversation(&self) -> Option<&ConversationId> {
        if let Self::Conversation(id) = self { Some(id) } else { None }
    }

    pub(crate) fn run(&self) -> Option<&RunId> {
        if let Self::Run(id) = self { Some(id) } else { None }
    }

    /// As in the column `owner`.
    pub(crate) fn id(&self) -> Option<&str> {
        self.conversation().map(ConversationId::as_str).or(self.run().map(RunId::as_str))
    }
}

impl From<&ConversationId> for Owner {
    fn from(id: &ConversationId) -> Self {
        Self::Conversation(id.clone())
    }
}

impl From<&RunId> for Owner {
    fn from(id: &RunId) -> Self {
        Self::Run(id.clone())
    }
}

/// As a conversation's id, or null.
impl Serialize for Owner {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.conversation().serialize(to)
    }
}

impl Db<'_> {
    pub fn owner_of(&self, turn: &TurnId) -> Result<Owner> {
        let owner = self.optional("SELECT conversation, attempt_of FROM turns WHERE id = ?", [turn], |row| {
            Ok(row.get::<_, Option<_>>(0)?.map(Owner::Conversation).or(row.get::<_, Option<_>>(1)?.map(Owner::Run)))
        })?;
        owner.flatten().ok_or(Error::NotFound("reply"))
    }
}

use crate::{Error, Result};

/// Who is asking. Every use case takes it and checks it, and nothing else carries it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    /// A person, in the window or at the command line.
    User,
    /// A model, through a tool.
    Agent,
}

impl Caller {
    /// `action` completes "Only the user can …".
    pub(crate) fn require_user(self, action: &str) -> Result<()> {
        match self {
            Self::User => Ok(()),
            Self::Agent => Err(Error::new("forbidden", format!("Only the user can {action}."))),
        }
    }
}

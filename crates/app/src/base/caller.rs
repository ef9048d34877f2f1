use super::{Code, Error, Result};

/// Who is asking. Every use case takes it and checks it, and nothing else carries it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    /// A person, in the window or at the command line.
    User,
    /// A model, through a tool.
    Agent,
    /// Another agent, through `playbook mcp`.
    McpClient,
}

impl Caller {
    /// `action` completes "Only the user can …".
    pub(crate) fn require_user(self, action: &str) -> Result<()> {
        match self {
            Self::User => Ok(()),
            Self::Agent | Self::McpClient => Err(Error::new(Code::Forbidden, format!("Only the user can {action}."))),
        }
    }

    pub(crate) fn require_mcp_client(self, action: &str) -> Result<()> {
        match self {
            Self::McpClient => Ok(()),
            Self::User | Self::Agent => Err(Error::new(Code::Forbidden, format!("Only an MCP client can {action}."))),
        }
    }
}

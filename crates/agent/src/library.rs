use crate::{PlaybookText, ToolError};

/// The playbooks that one turn may use. It must not change while the turn runs.
pub trait Library: Send + Sync {
    /// Every playbook that the model may load, in any order.
    fn entries(&self) -> &[Entry];

    /// The names of the entries nearest to `query`, best first.
    fn rank(&self, query: &str, limit: usize) -> Result<Vec<String>, ToolError>;

    /// A playbook with the arguments that the model gave, if it gave any.
    fn load(&self, name: &str, arguments: Option<&str>) -> Result<Applied, ToolError>;

    /// The text of one file of a playbook's pack.
    fn read(&self, name: &str, path: &str) -> Result<String, ToolError>;
}

/// One line of the listing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub description: String,
}

/// A playbook, and the arguments that were filled into it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Applied {
    pub playbook: PlaybookText,
    pub arguments: String,
}

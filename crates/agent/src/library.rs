use std::sync::Arc;

use crate::{PlaybookText, Tool, ToolError};

/// The playbooks that one turn may use. It must not change while the turn runs.
pub trait Library: Send + Sync {
    /// Every playbook that the model may load, in the same order on every turn. Only as many are read as fit.
    fn entries(&self) -> Box<dyn Iterator<Item = Entry> + '_>;

    /// The entries nearest to the turn's request, best first. Asked for only if they do not all fit.
    fn shortlist(&self) -> Result<Vec<Entry>, ToolError>;

    /// The entries nearest to `query`, best first.
    fn search(&self, query: &str, limit: usize) -> Result<Vec<Entry>, ToolError>;

    /// A playbook with the arguments that the model gave, if it gave any.
    fn load(&self, name: &str, arguments: Option<&str>) -> Result<Applied, ToolError>;

    /// The text of one file of a playbook's pack.
    fn read(&self, name: &str, path: &str) -> Result<String, ToolError>;

    /// The own tools of the playbooks that are loaded by now.
    fn tools(&self) -> Vec<Arc<dyn Tool>> {
        Vec::new()
    }

    /// The tool that runs [inline commands](Applied::commands), if this turn runs them.
    fn shell(&self) -> Option<Arc<dyn Tool>> {
        None
    }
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
    /// Those in its text that have not been run, in order.
    pub commands: Vec<InlineCall>,
}

/// A command in a playbook's text, whose output is to take its place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InlineCall {
    pub span: std::ops::Range<usize>,
    /// For the [shell](Library::shell), or why it cannot be run.
    pub arguments: Result<serde_json::Value, String>,
}

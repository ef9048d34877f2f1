//! Gathers the tools of one turn.

use std::sync::Arc;

use playbook_agent::Tool;
use playbook_store::Turn;

use super::read_output::ReadOutput;
use super::shelf::Shelf;
use crate::{App, Result};

#[derive(Default)]
pub(super) struct Toolset {
    /// In a small context, the last are left out first.
    pub tools: Vec<Arc<dyn Tool>>,
    /// For the system prompt.
    pub guidance: String,
    pub warnings: Vec<String>,
}

impl Toolset {
    pub(super) async fn gather(app: &App, turn: &Turn, shelf: &Shelf, output_chars: usize) -> Result<Self> {
        let mut set = Self::default();
        set.tools.push(Arc::new(ReadOutput {
            app: app.clone(),
            conversation: turn.conversation.clone(),
            output_chars,
        }));
        set.tools.extend(app.authoring_tools(&turn.id));
        set.guidance.push_str(crate::cards::GUIDANCE);
        let (outside, warnings) = app.outside_tools(shelf.revisions()).await?;
        set.tools.extend(outside);
        set.warnings.extend(warnings);
        Ok(set)
    }

    /// With those that the turn loop adds.
    pub(super) fn names(&self) -> Vec<String> {
        let own = playbook_agent::LIBRARY_TOOLS.map(str::to_owned);
        own.into_iter().chain(self.tools.iter().map(|tool| tool.spec().name)).collect()
    }
}

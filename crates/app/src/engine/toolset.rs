//! Gathers the tools of one turn.

use std::sync::Arc;

use playbook_agent::{Tool, Tooling};
use playbook_store::Turn;

use super::plan::{Plan, Task};
use super::read_output::ReadOutput;
use super::report_failure::ReportFailure;
use crate::base::Result;

#[derive(Default)]
pub(super) struct Toolset {
    /// Those that the model is offered. In a small context, the last are left out first.
    pub tools: Vec<Arc<dyn Tool>>,
    /// Of all that the turn could have, with those that the turn loop adds.
    pub names: Vec<String>,
    /// For the system prompt.
    pub guidance: &'static str,
    /// The turn is a call of its one tool.
    pub only_call: bool,
    pub warnings: Vec<String>,
}

impl Toolset {
    pub(super) async fn gather(plan: &Plan, turn: &Turn, tooling: Tooling, output_chars: usize) -> Result<Self> {
        if tooling == Tooling::None || plan.task == Task::Trial {
            return Ok(Self::default());
        }
        let engine = &plan.engine;
        let (outside, warnings) = engine.tools.outside_tools(plan.view.revisions()).await?;
        let report = (plan.task == Task::Step).then(|| Arc::new(ReportFailure) as Arc<dyn Tool>);
        let read_output = ReadOutput { engine: engine.clone(), owner: turn.owner.clone(), output_chars };
        let own = report
            .clone()
            .into_iter()
            .chain([Arc::new(read_output) as _])
            .chain(engine.cards.authoring_tools(&turn.id));
        let all: Vec<_> = own.chain(outside.iter().cloned()).collect();
        let library = playbook_agent::LIBRARY_TOOLS.map(str::to_owned);
        let names = library.into_iter().chain(all.iter().map(|tool| tool.spec().name)).collect();
        let (tools, guidance) = match tooling {
            Tooling::Few => {
                let few: Vec<_> = plan.few_tools(&outside)?.into_iter().chain(report).collect();
                let guidance = if few.is_empty() { "" } else { include_str!("prompts/few_tools.txt") };
                (few, guidance)
            }
            _ => (all, crate::cards::GUIDANCE),
        };
        Ok(Self { tools, names, guidance, only_call: false, warnings })
    }
}

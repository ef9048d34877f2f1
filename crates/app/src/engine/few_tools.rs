//! Which tools a small model is offered: those that the request or its playbook points to.
//!
//! It reads some twenty tokens a second, and with many tools it calls the wrong ones.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

use playbook_agent::{Tool, ToolSpec};
use playbook_store::words;
use playbook_tools::RUN_COMMAND;
use serde_json::{Value, json};

use super::needs::provides;
use super::plan::{Plan, Task};
use super::tool_cues::{cued_by, has_cues};
use crate::base::Result;
use crate::tools::narrowed;

const MOST_TOOLS: usize = 5;
/// Of a server that the text names, those that share the most words with it.
const MOST_OF_A_SERVER: usize = 3;
/// What is asked stands at the start. The paths and addresses in a pasted log are not to be opened.
const REQUEST_BYTES: usize = 600;

impl Plan {
    /// Those of `all` that this turn needs, in the order that they have there.
    pub(super) fn few_tools(&self, all: &[Arc<dyn Tool>]) -> Result<Vec<Arc<dyn Tool>>> {
        let specs: Vec<_> = all.iter().map(|tool| tool.spec()).collect();
        let needed = self.needed(&specs)?;
        let offer = |(tool, spec): (&Arc<dyn Tool>, _)| match self.fields(spec) {
            Some(fields) => narrowed(tool.clone(), fields),
            None => tool.clone(),
        };
        Ok(all.iter().zip(&specs).filter(|(_, spec)| needed.contains(&*spec.name)).map(offer).collect())
    }

    fn needed<'a>(&self, specs: &'a [ToolSpec]) -> Result<HashSet<&'a str>> {
        let read = if self.task == Task::Step { usize::MAX } else { REQUEST_BYTES };
        let (mut text, mut declared) = (self.input[..self.input.floor_char_boundary(read)].to_owned(), Vec::new());
        for used in &self.view.given {
            text.extend(["\n", &self.engine.home.read(|db| Ok(db.skill(&used.revision)?))?.body]);
            declared.extend(self.engine.library.needs(&used.revision)?.tools);
        }
        let (said, cued): (HashSet<_>, _) = (words(&text).collect(), cued_by(&text));
        // "And the other one?" goes on with the tools of the turn before.
        let before = self.history.last().filter(|_| self.applied.is_empty()).map_or(&[][..], |last| &last.calls);

        let mut by_overlap: Vec<_> = specs.iter().collect();
        let overlap = |text: &str| words(text).filter(|word| said.contains(word)).count();
        by_overlap.sort_by_cached_key(|spec| Reverse(overlap(&spec.name) + overlap(&spec.description)));
        let names = || by_overlap.iter().map(|spec| spec.name.as_str());
        let is_named = |name: &&str| {
            let short = name.rsplit("__").next().unwrap_or(name);
            text.contains(name) || (short.contains(['_', '-']) && text.contains(short))
        };
        let is_of_named_server = |name: &&str| name.split("__").nth(1).is_some_and(|server| overlap(server) > 0);
        let mut wanted = (names().filter(is_named))
            .chain(names().filter(|name| declared.iter().any(|wanted| provides(name, wanted))))
            .chain(names().filter(|name| cued.contains(name)))
            .chain(names().filter(is_of_named_server).take(MOST_OF_A_SERVER))
            .chain(names().filter(|name| before.iter().any(|call| call.tool == *name)));
        let mut needed = HashSet::new();
        while let Some(name) = wanted.next().filter(|_| needed.len() < MOST_TOOLS) {
            needed.insert(name);
        }
        Ok(needed)
    }

    /// The arguments that one of our own tools cannot do without. A small model makes up any others.
    fn fields(&self, ToolSpec { name: tool, parameters, .. }: &ToolSpec) -> Option<Value> {
        let required = parameters["required"].as_array().filter(|_| has_cues(tool))?;
        let mut fields = parameters["properties"].as_object()?.clone();
        fields.retain(|name, _| name == "path" || required.iter().any(|it| it == name));
        // For its scripts, and the variables that it declares.
        let owner = self.applied.first().filter(|applied| tool == RUN_COMMAND && !applied.playbook.files.is_empty());
        fields.extend(owner.map(|applied| ("playbook".to_owned(), json!({"const": applied.playbook.name}))));
        Some(fields.into())
    }
}

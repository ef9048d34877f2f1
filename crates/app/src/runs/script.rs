//! What a run works from: one revision's steps, and the tools that they name.

use std::collections::BTreeMap;
use std::sync::Arc;

use playbook_agent::Tool;
use playbook_pack::{Action, Needs, Plan, ShellBlock, Step, Template, Values, shell_blocks};
use playbook_store::{Db, Playbook, RevisionId, Run, RunStep};
use playbook_tools::{RUN_COMMAND, hides_value, quote_value, refer_to_value};
use serde_json::Value;

use super::Runs;
use crate::base::Result;
use crate::library::declared::{APP_TOOLS, plan_of};

/// The plan with its steps, and whether those are a checklist from the body.
pub(super) fn read(db: &Db, playbook: &Playbook) -> Result<(Plan, bool)> {
    let plan = plan_of(db, &playbook.revision)?;
    if !plan.steps.is_empty() {
        return Ok((plan, false));
    }
    Ok((plan.with_checklist(&db.skill(&playbook.revision)?, &db.said_of_steps(&playbook.id)?.roles)?, true))
}

/// The plan with a step for each position that the run has or may get.
pub(super) fn of_run(db: &Db, run: &Run) -> Result<Plan> {
    let mut plan = plan_of(db, &run.revision)?;
    if !plan.steps.is_empty() {
        plan.steps.append(&mut plan.rollback);
        return Ok(plan);
    }
    let step = |step: &RunStep| {
        let (before, text) = step.written.clone().unwrap_or_else(|| (String::new(), step.text.clone()));
        Step { before, ..Step::new(Action::Do { text }) }
    };
    plan.steps = run.steps.iter().chain(&run.around.rollback).map(step).collect();
    Ok(plan.with_placeholders(&db.skill(&run.revision)?))
}

/// Those above a step and then its own, as written.
pub(super) fn blocks(step: &Step) -> Vec<ShellBlock> {
    let own = if let Action::Tool { .. } = step.action { String::new() } else { text_of(&step.action) };
    [shell_blocks(&step.before), shell_blocks(&own)].concat()
}

/// Markdown with the values filled in. In a shell block they are quoted, so that a copy does what Run does.
pub(super) fn filled(markdown: &str, values: &Values) -> String {
    let (mut text, mut from) = (String::new(), 0);
    for ShellBlock { span, .. } in shell_blocks(markdown) {
        text += &values.fill(&markdown[from..span.start]);
        from = span.end;
        text += &values.fill_with(&markdown[span], quote_value);
    }
    text + &values.fill(&markdown[from..])
}

pub(super) fn commands(step: &Step, values: &Values) -> Vec<String> {
    blocks(step).iter().map(|block| values.fill_with(&block.text, quote_value)).collect()
}

pub(super) fn values(plan: &Plan, inputs: &BTreeMap<String, String>) -> Values {
    let inputs = plan.inputs.iter().map(|input| (input.name.clone(), inputs.get(&input.name).cloned()));
    Values { inputs: inputs.collect(), outputs: BTreeMap::new() }
}

/// All of a step that may hold placeholders.
pub(super) fn text_of(action: &Action) -> String {
    match action {
        Action::Confirm { text } | Action::Do { text } => text.clone(),
        Action::Tool { with, .. } => with.to_json().to_string(),
    }
}

/// Whether a command has a placeholder where the shell would not fill it in.
pub(super) fn hides_placeholder(plan: &Plan, tool: &str, with: &Template) -> bool {
    let Some(line) = with.text_of("command").filter(|_| tool == RUN_COMMAND) else {
        return false;
    };
    let ids = plan.steps.iter().chain(&plan.rollback).filter_map(|step| Some((step.id.clone()?, String::new())));
    let mut is_hidden = false;
    Values { outputs: ids.collect(), ..values(plan, &BTreeMap::new()) }.fill_with(line, |before, _| {
        is_hidden |= hides_value(before, with.text_of("shell").is_some());
        String::new()
    });
    is_hidden
}

/// The tools that steps can call: the pack's own, the built-in ones, and those of MCP servers.
pub(super) struct Toolkit {
    tools: BTreeMap<String, Arc<dyn Tool>>,
    pub warnings: Vec<String>,
}

impl Toolkit {
    /// MCP servers are started and waited for only if the plan names a tool that nothing else has.
    pub(super) async fn gather(
        runs: &Runs,
        name: &str,
        revision: &RevisionId,
        plan: &Plan,
        needs: &Needs,
    ) -> Result<Self> {
        let (own_name, own_revision) = (name.to_owned(), revision.clone());
        let scripts = Box::new(move |name: &str| (name == own_name).then(|| own_revision.clone()));
        let mut kit = Self { tools: BTreeMap::new(), warnings: Vec::new() };
        kit.add(runs.tools.step_tools(scripts).await?);
        kit.add(runs.tools.own_tools(name, revision, plan)?);
        let called = plan.steps.iter().chain(&plan.rollback).filter_map(|step| match &step.action {
            Action::Tool { tool, .. } => Some(tool),
            _ => None,
        });
        let names = kit.names();
        if called.chain(&needs.tools).any(|tool| !names.contains(tool)) {
            let (remote, warnings) = runs.tools.mcp_tools().await?;
            kit.add(remote);
            kit.warnings = warnings;
        }
        Ok(kit)
    }

    fn add(&mut self, tools: Vec<Arc<dyn Tool>>) {
        self.tools.extend(tools.into_iter().map(|tool| (tool.spec().name, tool)));
    }

    pub(super) fn get(&self, name: &str) -> Option<&Arc<dyn Tool>> {
        self.tools.get(name)
    }

    /// With those that only the agent has.
    pub(super) fn names(&self) -> Vec<String> {
        self.tools.keys().cloned().chain(APP_TOOLS.map(str::to_owned)).collect()
    }
}

/// What a tool step's tool gets. In a command line, values go beside the line and not into it.
pub(super) fn arguments(tool: &dyn Tool, with: &Template, values: &Values) -> Value {
    let spec = tool.spec();
    let mut arguments = with.fill(values, &spec.parameters);
    if let Some(line) = with.text_of("command").filter(|_| spec.name == RUN_COMMAND) {
        let mut beside = Vec::new();
        let line = values.fill_with(line, |before, value| {
            beside.push(value.to_owned());
            refer_to_value(before, beside.len(), with.text_of("shell").is_some())
        });
        arguments["command"] = line.into();
        if !beside.is_empty() {
            arguments["values"] = beside.into();
        }
    }
    arguments
}

//! What a pack declares in its playbook.yaml, as far as the app can use it.

use playbook_pack::{BrokenTool, Needs, Pack, Plan, Problem, ToolDeclaration};
use playbook_store::{Db, RevisionId};
use playbook_tools::strict_schema;

use super::Library;
use crate::base::Result;

/// Every tool that the app itself may offer. A pack that took one of these names would pass for it at the gate.
pub(crate) const APP_TOOLS: [&str; 18] = [
    "load_playbook",
    "find_playbooks",
    "read_playbook_file",
    "read_playbook_source",
    "save_playbook",
    "edit_playbook",
    "delete_playbook",
    "publish_playbook",
    "schedule_playbook",
    "read_output",
    "report_failure",
    "read_file",
    "list_files",
    "search_files",
    "write_file",
    "run_command",
    "fetch_url",
    "show_chart",
];

/// A revision's playbook.yaml, with the tools that cannot be offered disabled.
pub(crate) fn plan_of(db: &Db, revision: &RevisionId) -> Result<Plan> {
    let mut plan = db.plan(revision)?;
    plan.disable_tools(fault);
    Ok(plan)
}

/// What the format finds wrong with a pack, and what only the app can know about its tools.
pub(crate) fn check_pack(pack: &Pack) -> Vec<Problem> {
    let mut problems = playbook_pack::check(pack);
    // A file that cannot be read is among those problems.
    let broken = Plan::of(pack).unwrap_or_default().tools.into_iter().filter_map(|tool| fault(&tool));
    problems.extend(broken.map(|tool| Problem::in_plan(tool.line, tool.to_string())));
    problems
}

fn fault(tool: &ToolDeclaration) -> Option<BrokenTool> {
    if APP_TOOLS.contains(&tool.name.as_str()) || tool.name.starts_with("mcp__") {
        return Some(tool.broken("That name belongs to a tool of the app or of an MCP server. Choose another."));
    }
    strict_schema(&tool.input).err().map(|cause| tool.broken(format!("Its `input` is not a valid schema: {cause}.")))
}

impl Library {
    pub(crate) fn needs(&self, revision: &RevisionId) -> Result<Needs> {
        self.home.read(|db| Ok(db.plan(revision)?.needs(&db.skill_text(revision)?)?))
    }
}

//! Checks what a playbook declares that it needs, so that no model is left to improvise without it.

use std::path::Path;

use playbook_pack::Needs;
use playbook_store::UsedPlaybook;
use playbook_tools::Environment;

use super::Engine;
use crate::base::{Code, Error, Result};
use crate::library::declared::plan_of;

impl Engine {
    /// `tools` are the names of those that the turn has, beside the playbook's own.
    pub(super) fn check_needs(&self, used: &UsedPlaybook, tools: &[String]) -> Result<()> {
        let name = &used.name;
        let read = self.home.read(|db| Ok((plan_of(db, &used.revision)?, db.skill_text(&used.revision)?)));
        let (plan, skill) = read.map_err(|error| Error::new(error.code, format!("\"{name}\" did not run. {error}")))?;
        let own = plan.tools.iter().map(|tool| tool.name.clone()).filter(|_| !tools.is_empty());
        let tools: Vec<_> = own.chain(tools.iter().cloned()).collect();
        missing_needs(name, &plan.needs(&skill)?, &tools, &self.tools.environment()).map_or(Ok(()), Err)
    }
}

/// One error that names all that the playbook `name` lacks.
pub(crate) fn missing_needs(name: &str, needs: &Needs, tools: &[String], environment: &Environment) -> Option<Error> {
    let programs = needs.programs.iter().filter(|program| environment.find(program, Path::new(".")).is_none());
    let variables = needs.env.iter().filter(|variable| !environment.is_set(variable));
    let absent = needs.tools.iter().filter(|wanted| !tools.iter().any(|tool| provides(tool, wanted)));
    let missing: Vec<_> = (programs.map(|program| format!("the program {program} (install it on the PATH)")))
        .chain(variables.map(|variable| format!("the environment variable {variable} (set it)")))
        .chain(absent.map(|tool| format!("the tool {tool} ({})", remedy(tools))))
        .collect();
    let message = format!("\"{name}\" cannot run, because it needs {}.", missing.join(", and "));
    (!missing.is_empty()).then(|| Error::new(Code::MissingRequirement, message))
}

fn remedy(tools: &[String]) -> &'static str {
    if tools.is_empty() { "choose a model that calls tools" } else { "add its MCP server, and switch it on" }
}

/// `wanted` is a tool's whole name, its name without the server's, a server (`mcp__github`), or ends in `*`.
pub(super) fn provides(tool: &str, wanted: &str) -> bool {
    match wanted.strip_suffix('*') {
        Some(start) => tool.starts_with(start),
        None => format!("__{tool}__").contains(&format!("__{wanted}__")),
    }
}

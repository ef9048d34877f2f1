//! Checks what a playbook declares that it needs, so that no model is left to improvise without it.

use std::env;
use std::path::Path;

use playbook_pack::{Needs, PLAN_FILE};
use playbook_store::{RevisionId, UsedPlaybook};

use crate::{App, Error, Result};

impl App {
    pub(crate) fn needs(&self, revision: &RevisionId) -> Result<Needs> {
        let (skill, plan) = self.read(|db| Ok((db.skill_text(revision)?, db.file(revision, PLAN_FILE)?)))?;
        Ok(Needs::read(&skill, plan.as_ref().map(|file| file.bytes()))?)
    }

    /// `tools` are the names of those that the turn has.
    pub(super) fn check_needs(&self, used: &UsedPlaybook, tools: &[String]) -> Result<()> {
        let name = &used.name;
        let needs = self
            .needs(&used.revision)
            .map_err(|error| Error::new(error.code, format!("\"{name}\" did not run. {error}")))?;

        let programs = needs.programs.iter().filter(|program| !is_installed(program));
        let variables = needs.env.iter().filter(|variable| env::var_os(variable).is_none_or(|value| value.is_empty()));
        let absent = needs.tools.iter().filter(|wanted| !tools.iter().any(|tool| provides(tool, wanted)));
        let missing: Vec<_> = (programs.map(|program| format!("the program {program} (install it on the PATH)")))
            .chain(variables.map(|variable| format!("the environment variable {variable} (set it)")))
            .chain(absent.map(|tool| format!("the tool {tool} ({})", remedy(tools))))
            .collect();
        if missing.is_empty() {
            return Ok(());
        }
        Err(Error::new("unmet-need", format!("\"{name}\" did not run, because it needs {}.", missing.join(", and "))))
    }
}

fn remedy(tools: &[String]) -> &'static str {
    if tools.is_empty() { "choose a model that calls tools" } else { "add its MCP server, and switch it on" }
}

/// `wanted` is a tool's whole name, its name without the server's, a server (`mcp__github`), or ends in `*`.
fn provides(tool: &str, wanted: &str) -> bool {
    match wanted.strip_suffix('*') {
        Some(start) => tool.starts_with(start),
        None => format!("__{tool}__").contains(&format!("__{wanted}__")),
    }
}

fn is_installed(program: &str) -> bool {
    let endings = if cfg!(windows) { env::var("PATHEXT").unwrap_or_default() } else { String::new() };
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| {
        endings.split(';').chain([""]).any(|ending| is_program(&folder.join(format!("{program}{ending}"))))
    })
}

fn is_program(path: &Path) -> bool {
    let Ok(found) = path.metadata() else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&found) & 0o111 == 0 {
        return false;
    }
    found.is_file()
}

//! A new playbook with one tool that works as it is.

use playbook_agent::fill_prompt;
use playbook_pack::{File, Name, PLAN_FILE, Pack, PackPath, Severity};
use playbook_store::Playbook;

use super::Runs;
use crate::base::{Caller, Code, Error, Result};
use crate::library::declared::check_pack;

/// The script's ending, the words that run it, and its text, in the language that this system comes with.
const SCRIPT: (&str, &str, &str) = match cfg!(windows) {
    true => ("ps1", "powershell, -NoProfile, -ExecutionPolicy, Bypass, -File, ", include_str!("scaffold/tool.ps1")),
    false => ("sh", "", include_str!("scaffold/tool.sh")),
};

impl Runs {
    /// Without `skill_text`, SKILL.md is an example too.
    pub fn create_with_tool(
        &self,
        caller: Caller,
        name: &Name,
        tool: Option<&str>,
        skill_text: Option<&str>,
    ) -> Result<Playbook> {
        let tool = tool.unwrap_or("greet");
        let (ending, runner, code) = SCRIPT;
        let script = PackPath::parse(&format!("scripts/{tool}.{ending}"))?;
        let file = |template: &str, executable| {
            let text = fill_prompt(
                template,
                &[("name", name.as_str()), ("tool", tool), ("runner", runner), ("ending", ending)],
            ) + "\n";
            File::new(text.into_bytes(), executable)
        };
        let pack = Pack::new([
            (PackPath::skill(), file(include_str!("scaffold/skill.md"), false)),
            (PackPath::parse(PLAN_FILE)?, file(include_str!("scaffold/plan.yaml"), false)),
            (script, file(code, true)),
        ])?;
        if let Some(problem) = check_pack(&pack).into_iter().find(|problem| problem.severity == Severity::Error) {
            return Err(Error::new(Code::InvalidName, problem.message));
        }
        self.library.create_from_pack(
            caller,
            name,
            skill_text.map_or(Ok(pack.clone()), |text| pack.with_skill_text(text))?,
        )
    }
}

//! playbook.yaml: a playbook's inputs, steps, success checks and own tools. See `docs/reference/runs.md`.

mod condition;
mod declarations;
mod fields;
mod form;
mod inputs;
mod needs;
mod read;
mod runbook;
mod steps;
mod success;
mod template;

use serde::{Deserialize, Serialize};

pub use self::condition::{Condition, Ending, Test};
pub use self::declarations::{BrokenTool, ToolDeclaration};
pub use self::fields::Fault;
pub(crate) use self::fields::is_null;
pub use self::form::{
    CheckForm, CheckKey, FormEntry, InputForm, PlanForm, PlanSource, StepForm, StepKey, ToolForm, WhenForm,
    WhenSubject, WhenTest,
};
pub use self::inputs::{Input, InputKind};
pub use self::needs::{Needs, SandboxRequest};
pub(crate) use self::read::{POLICIES, SURFACES, parse as parse_yaml};
pub use self::runbook::{ReadList, Reading, Role, ShellBlock, shell_blocks};
pub use self::steps::{Action, Step};
pub use self::success::{Check, RunOutcome};
pub use self::template::{Template, Values};
use crate::{Error, Pack, Problem, Result};

pub const PLAN_FILE: &str = "playbook.yaml";

/// The default is that of a playbook without the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub title: Option<String>,
    pub inputs: Vec<Input>,
    pub requires: Needs,
    pub sandbox: SandboxRequest,
    /// As written. See [`Plan::allowed_surfaces`].
    pub surfaces: Option<Vec<Surface>>,
    pub on_failure: OnFailure,
    /// What an override may change.
    pub editable: Vec<Editable>,
    pub steps: Vec<Step>,
    /// Offered after a failure.
    pub rollback: Vec<Step>,
    /// Of a checklist: the text after its last step, and how each of its lists was read.
    pub closing: String,
    pub lists: Vec<ReadList>,
    pub success: Vec<Check>,
    pub tools: Vec<ToolDeclaration>,
    pub broken_tools: Vec<BrokenTool>,
}

/// Where a playbook is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Surface {
    Desktop,
    /// The command line.
    Headless,
}

/// What a run does after a step has failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum OnFailure {
    #[default]
    Abort,
    Continue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Editable {
    Title,
    Description,
    Surfaces,
    OnFailure,
    /// Their defaults.
    Inputs,
}

impl Plan {
    /// `None` for a file without the `playbook` key, which is another tool's. An error is the file's first.
    pub fn read(bytes: &[u8]) -> Result<Option<Self>> {
        let Some((plan, faults)) = read::read(bytes) else { return Ok(None) };
        match faults.into_iter().next() {
            Some(Fault { line, message }) => Err(Error::Plan { line, message }),
            None => Ok(Some(plan)),
        }
    }

    pub fn of(pack: &Pack) -> Result<Self> {
        let plan = bytes_in(pack).map(Self::read).transpose()?.flatten().unwrap_or_default();
        Ok(plan.among(|path| has_file(pack, path)))
    }

    pub fn allowed_surfaces(&self) -> Vec<Surface> {
        let needs_person = self.steps.iter().any(|step| matches!(step.action, Action::Confirm { .. }));
        let default = || if needs_person { vec![Surface::Desktop] } else { vec![Surface::Desktop, Surface::Headless] };
        self.surfaces.clone().unwrap_or_else(default)
    }
}

/// Every error in a pack's playbook.yaml, in the order of their lines.
pub(crate) fn problems(pack: &Pack) -> Vec<Problem> {
    let Some((plan, faults)) = bytes_in(pack).and_then(read::read) else { return Vec::new() };
    let broken = plan.among(|path| has_file(pack, path)).broken_tools;
    let mut problems: Vec<_> = (faults.into_iter().map(|fault| Problem::in_plan(fault.line, fault.message)))
        .chain(broken.iter().map(|tool| Problem::in_plan(tool.line, tool.to_string())))
        .collect();
    problems.sort_by_key(|problem| problem.line);
    problems
}

fn bytes_in(pack: &Pack) -> Option<&[u8]> {
    pack.files().find(|(path, _)| path.as_str() == PLAN_FILE).map(|(_, file)| file.bytes())
}

fn has_file(pack: &Pack, wanted: &str) -> bool {
    pack.files().any(|(path, _)| path.as_str() == wanted)
}

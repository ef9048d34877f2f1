//! The tools that a pack declares for itself.

use std::sync::Arc;

use playbook_agent::{Tool, ToolSpec};
use playbook_pack::{Plan, ToolDeclaration};
use playbook_store::RevisionId;
use playbook_tools::{Confiner, PackTool, strict_schema};

use super::Tools;
use super::scripts::Scripts;
use crate::base::{Code, Error, Result};
use crate::library::starters::is_from_elsewhere;

impl Tools {
    /// `plan` is from `plan_of` for `revision`.
    pub(crate) fn own_tools(&self, name: &str, revision: &RevisionId, plan: &Plan) -> Result<Vec<Arc<dyn Tool>>> {
        if plan.tools.is_empty() {
            return Ok(Vec::new());
        }
        let is_foreign = self.home.read(|db| is_from_elsewhere(db, revision))?;
        let confiner = is_foreign.then(|| Confiner::new(self.state.sandbox.clone()));
        let (places, revision) = (Arc::new(self.places()?), revision.clone());
        let packs = Arc::new(Scripts { tools: self.clone(), playbooks: Box::new(move |_| Some(revision.clone())) });
        let tool = |declared: &ToolDeclaration| {
            let parameters = strict_schema(&declared.input).map_err(|cause| Error::new(Code::InvalidPlan, cause))?;
            Ok(Arc::new(PackTool {
                spec: ToolSpec { name: declared.name.clone(), description: declared.description.clone(), parameters },
                run: declared.run.clone(),
                playbook: name.to_owned(),
                packs: packs.clone(),
                places: places.clone(),
                environment: self.environment(),
                confiner: confiner.clone(),
            }) as Arc<dyn Tool>)
        };
        plan.tools.iter().map(tool).collect()
    }
}

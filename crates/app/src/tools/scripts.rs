//! The folder that a pack's scripts are run from.

use playbook_agent::ToolError;
use playbook_pack::SandboxRequest;
use playbook_store::RevisionId;
use playbook_tools::{PackFolder, Packs, Wanted};

use super::Tools;

/// Finds the revision that a name stands for in a turn.
pub(crate) type Revisions = Box<dyn Fn(&str) -> Option<RevisionId> + Send + Sync>;

pub(super) struct Scripts {
    pub tools: Tools,
    pub playbooks: Revisions,
}

impl Scripts {
    fn revision(&self, playbook: &str) -> Result<RevisionId, ToolError> {
        (self.playbooks)(playbook.trim().trim_start_matches('/')).ok_or_else(|| {
            ToolError(format!("There is no playbook \"{playbook}\". Use a name from the listing, or leave it out."))
        })
    }
}

impl Packs for Scripts {
    fn variables(&self, playbook: &str) -> Result<Vec<String>, ToolError> {
        Ok(self.tools.library.needs(&self.revision(playbook)?)?.env)
    }

    fn wanted(&self, playbook: &str) -> Result<Wanted, ToolError> {
        let revision = self.revision(playbook)?;
        let SandboxRequest { network, folders } = self.tools.home.read(|db| Ok(db.plan(&revision)?))?.sandbox;
        Ok(Wanted { network, folders })
    }

    fn folder(&self, playbook: &str) -> Result<PackFolder, ToolError> {
        Ok(self.tools.library.intact_pack_folder(&self.revision(playbook)?)?)
    }
}

//! The own tools of the playbooks that a turn has loaded.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use playbook_agent::Tool;
use playbook_store::UsedPlaybook;

use super::Engine;
use crate::base::Result;
use crate::library::declared::plan_of;

#[derive(Default)]
pub(super) struct LoadedTools(Mutex<State>);

#[derive(Default)]
struct State {
    tools: Vec<(String, UsedPlaybook, Arc<dyn Tool>)>,
    warnings: Vec<String>,
}

impl LoadedTools {
    /// Where two playbooks have a tool of one name, it is that of the one loaded last.
    pub(super) fn load(&self, engine: &Engine, used: &UsedPlaybook) -> Result<()> {
        let plan = engine.home.read(|db| plan_of(db, &used.revision))?;
        let tools = engine.tools.own_tools(&used.name, &used.revision, &plan)?;
        let mut state = self.lock();
        state.warnings.extend(plan.broken_tools.iter().map(|broken| format!("In {}: {broken}", used.name)));
        for tool in tools {
            let name = tool.spec().name;
            state.tools.retain(|(other, ..)| *other != name);
            state.tools.push((name, used.clone(), tool));
        }
        Ok(())
    }

    pub(super) fn tools(&self) -> Vec<Arc<dyn Tool>> {
        self.lock().tools.iter().map(|(.., tool)| tool.clone()).collect()
    }

    pub(super) fn owner_of(&self, tool: &str) -> Option<UsedPlaybook> {
        self.lock().tools.iter().find(|(name, ..)| name == tool).map(|(_, used, _)| used.clone())
    }

    pub(super) fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.lock().warnings)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

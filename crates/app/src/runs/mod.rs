//! Runs: the app walks a playbook's steps and keeps the record. See `docs/reference/runs.md`.

mod answer;
mod at_step;
mod attempt;
mod drive;
mod hand_over;
mod notes;
mod planner;
mod record;
mod resolve;
mod scaffold;
mod script;
mod secrets;
mod steps;
mod timeline;

use std::collections::BTreeMap;
use std::sync::Arc;

use playbook_pack::{Input, OnFailure, Role};
use playbook_store::{Doer, PlaybookId, RevisionId, Run, RunId, RunStep, RunSummary, Topic};
use serde::{Deserialize, Serialize};

pub use self::answer::StepAnswer;
pub use self::drive::Underway;
pub use self::hand_over::RunOffer;
pub use self::notes::NoteFile;
pub use self::planner::PlannedStep;
pub use self::record::{current_or_last, current_step};
pub use self::resolve::RunPlan;
use self::secrets::Vault;
pub use self::timeline::standing;
use crate::base::lease::Lease;
use crate::base::{Caller, Home, Result};
use crate::engine::{Consent, Engine, TurnEvent};
use crate::library::Library;
use crate::models::{ModelChoice, Models};
use crate::tools::Tools;

const LATEST_ENDED: u32 = 20;

/// Its inputs may be secrets, so it has no `Debug`.
#[derive(Clone, Default, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct RunRequest {
    pub name: String,
    pub inputs: BTreeMap<String, String>,
    /// Who gets the `do` steps. By default the agent if there is a model, but a person for a checklist.
    pub doer: Option<Doer>,
    /// This run's override.
    pub on_failure: Option<OnFailure>,
    /// Optional steps to leave out, from 0.
    pub skip: Vec<u32>,
    /// The one whose plan was shown.
    pub revision: Option<RevisionId>,
    /// What to call the run.
    #[serde(default)]
    pub label: String,
    /// Instead of the default.
    #[serde(default)]
    pub model: Option<ModelChoice>,
}

#[derive(Debug, Clone)]
#[expect(clippy::large_enum_variant, reason = "nearly all are of the large kind, and none is kept")]
pub enum RunEvent {
    /// A step has begun, has ended, or waits.
    Step { position: u32, step: Box<RunStep> },
    /// Of the step that is running.
    Turn(TurnEvent),
}

/// Where a playbook's steps come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum StepSource {
    None,
    /// Its numbered lists. If none was read as steps, the user can say which is.
    Checklist,
    /// Its playbook.yaml.
    Tracked,
}

/// Passes through a playbook's steps.
#[derive(Clone)]
pub struct Runs {
    pub(crate) home: Arc<Home>,
    pub(crate) library: Library,
    pub(crate) models: Models,
    pub(crate) tools: Tools,
    pub(crate) engine: Engine,
    pub(crate) vault: Vault,
}

impl Runs {
    /// A playbook whose steps cannot be read counts as tracked, so that running it says why.
    pub fn steps_of(&self, caller: Caller, id: &PlaybookId) -> Result<StepSource> {
        caller.require_user("run a playbook's steps")?;
        self.home.read(|db| {
            Ok(match script::read(db, &db.playbook(id)?) {
                Ok((plan, _)) if plan.steps.is_empty() && plan.lists.is_empty() => StepSource::None,
                Ok((_, true)) => StepSource::Checklist,
                _ => StepSource::Tracked,
            })
        })
    }

    /// Corrects how one of a checklist's lists is read, for every later run of that playbook.
    pub fn read_list_as(&self, caller: Caller, playbook: &PlaybookId, key: &str, role: Role) -> Result<()> {
        caller.require_user("run a playbook's steps")?;
        self.home.write(Topic::Library, |db| {
            let mut said = db.said_of_steps(playbook)?;
            said.roles.insert(key.to_owned(), role);
            Ok(db.say_of_steps(playbook, &said)?)
        })
    }

    /// What `/name arguments` asks of a playbook with steps.
    pub fn request_for(&self, caller: Caller, name: &str, arguments: &str) -> Result<RunRequest> {
        let revision = self.library.runnable_named(caller, name)?.revision;
        let inputs = Input::from_arguments(&self.home.read(|db| Ok(db.plan(&revision)?))?.inputs, arguments)?;
        Ok(RunRequest { name: name.to_owned(), inputs, revision: Some(revision), ..RunRequest::default() })
    }

    /// Stores a run, which [`Underway::drive`] then walks. An error means that nothing was stored or done.
    pub async fn start_run(&self, caller: Caller, request: &RunRequest, consent: &Consent) -> Result<Underway> {
        let (plan, underway) = self.begin_run(caller, request, consent).await?;
        self.home.write(Topic::Conversations, |db| {
            Ok(db.add_use(&plan.used(), None, playbook_store::Timestamp::now())?)
        })?;
        Ok(underway)
    }

    pub(crate) async fn begin_run(
        &self,
        caller: Caller,
        request: &RunRequest,
        consent: &Consent,
    ) -> Result<(RunPlan, Underway)> {
        let plan = self.plan_run(caller, request, consent).await?;
        if let Some(refusal) = plan.refusal() {
            return Err(refusal);
        }
        let run = record::new_run(&plan, request);
        self.vault.keep(&run.summary.id, plan.secrets.clone());
        let underway = Underway::new(self, run.summary.id.clone())?;
        self.home.write(Topic::Runs, |db| {
            db.add_run(&run, Some(underway.lease_id()))?;
            Ok(request.model.iter().try_for_each(|model| db.set_model_of(&underway.id().into(), model))?)
        })?;
        Ok((plan, underway))
    }

    /// Newest first.
    pub fn list_runs(&self, caller: Caller) -> Result<Vec<RunSummary>> {
        caller.require_user("read runs")?;
        self.recover_runs()?;
        self.home.read(|db| Ok(db.runs()?))
    }

    /// Those that hold every word of `query`: in a name, an input, a step, a note or an output.
    pub fn search_runs(&self, caller: Caller, query: &str) -> Result<Vec<RunId>> {
        caller.require_user("read runs")?;
        self.home.read(|db| Ok(db.runs_matching(query)?))
    }

    /// Those that are not over, and the last few that ended.
    pub fn current_runs(&self, caller: Caller) -> Result<Vec<RunSummary>> {
        caller.require_user("read runs")?;
        self.home.read(|db| Ok(db.current_runs(LATEST_ENDED)?))
    }

    /// An empty label takes it away.
    pub fn label_run(&self, caller: Caller, id: &RunId, label: &str) -> Result<()> {
        caller.require_user("name a run")?;
        self.home.write(Topic::Runs, |db| Ok(db.label_run(id, &record::label(label))?))
    }

    pub fn show_run(&self, caller: Caller, id: &RunId) -> Result<Run> {
        caller.require_user("read runs")?;
        self.recover_runs()?;
        self.engine.interrupt_dead_turns(&id.into())?;
        self.home.read(|db| Ok(db.run_with_turns(id)?))
    }

    /// Stops a run in any window or process. A step that is running is cut off.
    pub fn pause_run(&self, caller: Caller, id: &RunId) -> Result<()> {
        caller.require_user("pause a run")?;
        if let Some(lease) = self.lease_of(id)? {
            Lease::ask_to_stop(&self.home, &lease)?;
        }
        // These are commands and questions from its steps.
        for turn in self.home.read(|db| Ok(db.running_turns(&id.into())?))? {
            Lease::ask_to_stop(&self.home, turn.as_str())?;
        }
        self.vault.forget(id);
        self.recover_runs()
    }

    /// Ends a run for good, without a verdict.
    pub fn cancel_run(&self, caller: Caller, id: &RunId) -> Result<()> {
        self.pause_run(caller, id)?;
        self.change_run(id, None, |db, run| {
            if db.abandon_parked(&id.into())? {
                record::halt(db, run)?;
            }
            if !run.summary.status.is_over() {
                record::cancel(run);
            }
            Ok(())
        })
    }

    fn lease_of(&self, id: &RunId) -> Result<Option<String>> {
        Ok(self.home.read(|db| Ok(db.run_leases()?))?.into_iter().find(|(run, _)| run == id).map(|(_, lease)| lease))
    }
}

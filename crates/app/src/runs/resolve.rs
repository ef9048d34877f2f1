//! The plan that is shown before a run starts, and all that stands in its way.

use std::collections::BTreeMap;

use playbook_pack::{Change, Check, Editable, Input, InputKind, Layer, OnFailure, Plan, ReadList, Resolved};
use playbook_store::{Db, Doer, How, Playbook, PlaybookId, RevisionId, UsedPlaybook};
use serde::Serialize;

use super::planner::{PlannedStep, Planner};
use super::script::{self, Toolkit};
use super::{RunRequest, Runs};
use crate::base::secrets::{Secrets, stand_in};
use crate::base::{Caller, Code, Error, Result};
use crate::engine::{Consent, Policy, missing_needs};
use crate::library::stale_steps::stale_steps;

#[derive(Debug, Clone, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct RunPlan {
    pub playbook: PlaybookId,
    pub name: String,
    pub title: String,
    pub revision: RevisionId,
    /// Its steps are the body's numbered items.
    pub checklist: bool,
    /// With the defaults in force.
    pub inputs: Vec<Input>,
    pub steps: Vec<PlannedStep>,
    /// Offered after a failure.
    pub rollback: Vec<PlannedStep>,
    /// Of a checklist: the text after its last step, and how each of its lists was read.
    pub closing: String,
    pub lists: Vec<ReadList>,
    /// Of any other playbook: its whole text.
    pub instructions: String,
    pub checks: Vec<Check>,
    pub on_failure: OnFailure,
    pub may_change_on_failure: bool,
    pub model: Option<String>,
    /// Why it cannot start.
    pub obstacles: Vec<Error>,
    pub warnings: Vec<String>,
    /// What the inputs come to, with words that stand for the secrets.
    #[serde(skip)]
    pub(super) values: BTreeMap<String, String>,
    #[serde(skip)]
    pub(super) secrets: Secrets,
}

impl RunPlan {
    /// The first obstacle, with the words of all others of its kind.
    pub fn refusal(&self) -> Option<Error> {
        let code = self.obstacles.first()?.code;
        let alike = self.obstacles.iter().filter(|obstacle| obstacle.code == code);
        Some(Error::new(code, alike.map(|obstacle| obstacle.message.as_str()).collect::<Vec<_>>().join(" ")))
    }

    pub(super) fn used(&self) -> UsedPlaybook {
        used(&self.playbook, &self.name, &self.revision)
    }
}

pub(super) fn used(playbook: &PlaybookId, name: &str, revision: &RevisionId) -> UsedPlaybook {
    let (playbook, name, revision) = (playbook.clone(), name.to_owned(), revision.clone());
    UsedPlaybook { playbook, name, revision, how: How::Named, arguments: String::new() }
}

/// The plan as its overrides leave it, this run's included.
fn in_force(db: &Db, playbook: &Playbook, plan: Plan, request: &RunRequest) -> Result<Plan> {
    let mut resolved = Resolved::new(plan, &db.layers(&playbook.id)?);
    if let Some(value) = request.on_failure.filter(|value| *value != resolved.plan.on_failure) {
        resolved.apply(Layer::Run, &Change::OnFailure { value })?;
    }
    Ok(resolved.plan)
}

impl Runs {
    /// What a run would do. It does none of it.
    pub async fn plan_run(&self, caller: Caller, request: &RunRequest, consent: &Consent) -> Result<RunPlan> {
        caller.require_user("run a playbook's steps")?;
        let playbook = self.library.runnable_named(caller, request.name.trim_start_matches('/'))?;
        let (name, revision) = (&playbook.call_name, &playbook.revision);
        if request.revision.as_ref().is_some_and(|shown| shown != revision) {
            return Err(Error::new(
                Code::Changed,
                format!("\"{name}\" has changed since its steps were shown. Review them again."),
            ));
        }
        let skill = self.home.read(|db| Ok(db.skill(revision)?))?;
        let (plan, checklist, needs) = self.home.read(|db| {
            let (plan, checklist) = script::read(db, &playbook)?;
            let needs = plan.needs(&db.skill_text(revision)?)?;
            Ok((in_force(db, &playbook, plan, request)?, checklist, needs))
        })?;
        if plan.steps.is_empty() && plan.lists.is_empty() {
            let message = format!("\"{name}\" has no steps. Give it a numbered list, or steps in playbook.yaml.");
            return Err(Error::new(Code::NoSteps, message));
        }

        let (model, mut warnings) = match self.models.choice_for(request.model.as_ref()) {
            Ok(choice) => (choice.map(|choice| choice.model), Vec::new()),
            Err(error) => (None, vec![format!("The agent cannot do steps. {error}")]),
        };
        let doer = request.doer.unwrap_or(if model.is_some() && !checklist { Doer::Agent } else { Doer::Person });
        // A person who ticks off a checklist needs none of the agent's tools.
        let needs = if checklist && doer != Doer::Agent { plan.requires.clone() } else { needs };
        let kit = Toolkit::gather(self, name, revision, &plan, &needs).await?;
        warnings.extend(kit.warnings.iter().cloned().chain(plan.broken_tools.iter().map(ToString::to_string)));
        warnings.extend(self.library.link_warning(caller, &playbook.id)?);
        let (names, allowed) = (kit.names(), consent.allowed.iter());
        let unknown = allowed.filter(|tool| !names.contains(tool) && !tool.starts_with("mcp__"));
        warnings.extend(unknown.map(|tool| format!("There is no tool {tool} to allow.")));

        let mut obstacles: Vec<Error> =
            missing_needs(name, &needs, &names, &self.tools.environment()).into_iter().collect();
        if plan.steps.is_empty() {
            let message = "None of its lists was read as steps. Say which of them is.";
            obstacles.push(Error::new(Code::NoSteps, message));
        }
        if !checklist {
            warnings.extend(self.home.read(|db| stale_steps(db, &playbook.id, &plan, &skill))?.map(|it| it.message));
        }
        let (given, secrets, bad_inputs) = self.settle_inputs(&plan.inputs, &request.inputs)?;
        let mut values = script::values(&plan, &given);
        // The plan reads better with `$node` than with a hole, while the form is being filled in.
        values.inputs.retain(|name, value| {
            value.is_some() || plan.inputs.iter().any(|input| input.name == *name && !input.required)
        });
        let planner = Planner {
            runs: self,
            plan: &plan,
            kit: &kit,
            values,
            inputs_are_sound: bad_inputs.is_empty(),
            doer,
            has_model: model.is_some(),
            checklist,
            unattended: consent.policy == Policy::Deny,
        };
        let steps = planner.steps(&request.skip, &mut obstacles)?;
        let rollback = planner.rollback()?;
        obstacles.extend(bad_inputs);
        planner.values.require_room(&skill.body)?;
        let closing = script::filled(&plan.closing, &planner.values);
        let instructions = if checklist { String::new() } else { script::filled(&skill.body, &planner.values) };

        Ok(RunPlan {
            playbook: playbook.id,
            title: playbook.title.unwrap_or_else(|| playbook.call_name.clone()),
            name: playbook.call_name,
            revision: playbook.revision,
            checklist,
            inputs: plan.inputs,
            steps,
            rollback,
            closing,
            lists: plan.lists,
            instructions,
            checks: plan.success,
            on_failure: plan.on_failure,
            may_change_on_failure: plan.editable.contains(&Editable::OnFailure),
            model,
            obstacles,
            warnings,
            values: given,
            secrets,
        })
    }

    /// The values with each folder's whole path and without the secrets, the secrets, and what is wrong with either.
    fn settle_inputs(
        &self,
        inputs: &[Input],
        given: &BTreeMap<String, String>,
    ) -> Result<(BTreeMap<String, String>, Secrets, Vec<Error>)> {
        let (mut values, mut secrets) = (Input::values(inputs, given), BTreeMap::new());
        let mut faults: Vec<_> = Input::faults(inputs, given).into_iter().map(Error::from).collect();
        for Input { name, kind, .. } in inputs {
            let Some(value) = values.get_mut(name).filter(|value| !value.is_empty()) else { continue };
            match kind {
                InputKind::Secret => drop(secrets.insert(name.clone(), std::mem::replace(value, stand_in(name)))),
                InputKind::Folder => match self.tools.places()?.resolve(value).ok().filter(|path| path.is_dir()) {
                    Some(path) => *value = path.display().to_string(),
                    None => {
                        let message = format!("The input {name} must be a folder, and there is none at {value}.");
                        faults.push(Error::new(Code::BadInput, message));
                    }
                },
                _ => {}
            }
        }
        Ok((values, Secrets(secrets.into()), faults))
    }
}

//! Who would do each step, what its effect is, and what it lacks.

use std::collections::HashSet;

use playbook_agent::{Effect, check_arguments};
use playbook_pack::{Action, Condition, Ending, Plan, Step, Template, Test, Values};
use playbook_store::{Doer, StepKind};
use serde::Serialize;
use serde_json::{Map, json};

use super::Runs;
use super::script::{self, Toolkit};
use crate::base::{Code, Error, Result};
use crate::library::declared::APP_TOOLS;
use crate::library::invoke::normalized;

#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct PlannedStep {
    pub kind: StepKind,
    /// Markdown with the inputs filled in, or a tool's name.
    pub text: String,
    /// A tool's, as JSON.
    pub arguments: Option<String>,
    pub optional: bool,
    pub doer: Doer,
    /// What its tool declares. The agent's calls are not known in advance, and each passes the gate.
    pub effect: Option<Effect>,
    /// Why it cannot be done. An optional step is then skipped.
    pub missing: Option<String>,
    /// Of a checklist: the Markdown between the last step and this one, and the heading above it.
    pub before: String,
    pub group: Option<String>,
    /// To follow "Only if".
    pub when: Option<String>,
    /// False if the inputs rule it out.
    pub applies: bool,
    #[serde(skip)]
    pub(super) written: Option<(String, String)>,
    #[serde(skip)]
    pub(super) may_fail: bool,
}

pub(super) struct Planner<'a> {
    pub runs: &'a Runs,
    pub plan: &'a Plan,
    pub kit: &'a Toolkit,
    pub values: Values,
    /// Otherwise a tool's arguments would be refused for a fault that is reported already.
    pub inputs_are_sound: bool,
    /// Of the `do` steps.
    pub doer: Doer,
    pub has_model: bool,
    pub checklist: bool,
    pub unattended: bool,
}

impl Planner<'_> {
    pub(super) fn steps(&self, skip: &[u32], obstacles: &mut Vec<Error>) -> Result<Vec<PlannedStep>> {
        let (mut steps, mut said) = (Vec::new(), HashSet::new());
        let all = self.plan.steps.iter().chain(&self.plan.rollback);
        self.values
            .require_room(&all.map(|step| script::text_of(&step.action) + &step.before + "\n").collect::<String>())?;
        for (position, step) in (0..).zip(&self.plan.steps) {
            let (planned, fault) = self.step(step)?;
            let fault = fault.filter(|_| planned.applies);
            let skipped = skip.contains(&position);
            if skipped && !step.optional {
                obstacles.push(Error::new(Code::BadInput, format!("Step {} is not optional.", position + 1)));
            }
            let blocks = |fault: &&Error| !step.optional || fault.code == Code::BadInput && !skipped;
            // One reason is enough for a checklist of thirty steps.
            if let Some(fault) = fault.as_ref().filter(blocks).filter(|fault| said.insert(fault.message.clone())) {
                obstacles.push(Error::new(fault.code, format!("Step {}: {fault}", position + 1)));
            }
            steps.push(PlannedStep { missing: fault.map(|fault| fault.message), ..planned });
        }
        let absent = skip.iter().filter(|position| **position as usize >= steps.len());
        obstacles
            .extend(absent.map(|at| Error::new(Code::BadInput, format!("There is no step {}.", at.saturating_add(1)))));
        Ok(steps)
    }

    /// What these lack keeps no run from starting.
    pub(super) fn rollback(&self) -> Result<Vec<PlannedStep>> {
        let planned =
            |step| self.step(step).map(|(it, fault)| PlannedStep { missing: fault.map(|it| it.message), ..it });
        self.plan.rollback.iter().map(planned).collect()
    }

    fn applies(&self, step: &Step) -> bool {
        let input = |name: &str| self.values.inputs.get(name).and_then(Option::as_deref);
        let on_input =
            step.when.as_ref().filter(|when| matches!(when, Condition::Input { .. }) && self.inputs_are_sound);
        on_input.is_none_or(|when| when.holds(input, |_| None))
    }

    /// Whether a later step is there for the case that this one fails.
    fn may_fail(&self, step: &Step) -> bool {
        let failing =
            [Test::Ended { ending: Ending::Failed, is: true }, Test::Ended { ending: Ending::Done, is: false }];
        let mut conditions = self.plan.steps.iter().filter_map(|later| later.when.as_ref());
        step.id.is_some()
            && conditions.any(|when| matches!(when, Condition::Step { id, test } if step.id.as_ref() == Some(id) && failing.contains(test)))
    }

    fn step(&self, step: &Step) -> Result<(PlannedStep, Option<Error>)> {
        let planned = |kind, text, doer| PlannedStep {
            kind,
            text,
            arguments: None,
            optional: step.optional,
            doer,
            effect: None,
            missing: None,
            before: script::filled(&step.before, &self.values),
            group: step.group.as_ref().map(|group| self.values.fill(group)),
            when: step.when.as_ref().map(Condition::words),
            applies: self.applies(step),
            written: self.checklist.then(|| (step.before.clone(), script::text_of(&step.action))),
            may_fail: self.may_fail(step),
        };
        Ok(match &step.action {
            Action::Confirm { text } => {
                let nobody = || Error::new(Code::WrongSurface, "It needs a person to confirm it, and nobody is here.");
                (
                    planned(StepKind::Confirm, script::filled(text, &self.values), Doer::Person),
                    self.unattended.then(nobody),
                )
            }
            Action::Do { text } => {
                let doer = if self.doer == Doer::Agent { Doer::Agent } else { Doer::Person };
                (planned(StepKind::Do, script::filled(text, &self.values), doer), self.lacks_doer(doer))
            }
            Action::Tool { tool, with } => {
                let found = self.kit.get(tool);
                let shown = with.fill(&self.values, &found.map(|tool| tool.spec().parameters).unwrap_or_default());
                let effect = found.map_or(Effect::Destructive, |tool| tool.effect());
                let planned = planned(StepKind::Tool, tool.clone(), Doer::App);
                let planned = PlannedStep { arguments: Some(shown.to_string()), effect: Some(effect), ..planned };
                (planned, self.tool_fault(tool, with)?)
            }
        })
    }

    fn lacks_doer(&self, doer: Doer) -> Option<Error> {
        let (code, message) = match doer {
            Doer::Agent if !self.has_model => (Code::MissingRequirement, "It needs a model, and none is set up."),
            Doer::Person if self.unattended && (self.checklist || self.has_model) => (
                Code::WrongSurface,
                "It needs a person, and nobody is here. Use a terminal, the desktop app, or --by agent.",
            ),
            Doer::Person if self.unattended => {
                (Code::MissingRequirement, "It needs a model or a person. No model is set up, and nobody is here.")
            }
            _ => return None,
        };
        Some(Error::new(code, message))
    }

    /// If the arguments hold an earlier step's output, only their names can be checked until that is known.
    fn tool_fault(&self, name: &str, with: &Template) -> Result<Option<Error>> {
        let Some(tool) = self.kit.get(name) else { return self.unknown(name).map(Some) };
        if script::hides_placeholder(self.plan, name, with) {
            let message = "Its command has a placeholder in single quotes or after <<'EOF', where it is not filled in. \
                           Use double quotes, or <<EOF.";
            return Ok(Some(Error::new(Code::InvalidPlan, message)));
        }
        if !self.inputs_are_sound {
            return Ok(None);
        }
        let mut schema = tool.spec().parameters;
        if with.uses_outputs() {
            let properties = schema["properties"].as_object().into_iter().flat_map(|named| named.keys());
            let any: Map<_, _> = properties.map(|name| (name.clone(), json!(true))).collect();
            let required = schema["required"].as_array().cloned().unwrap_or_default();
            let takes_others = schema["additionalProperties"] != false || schema["patternProperties"].is_object();
            schema = json!({"properties": any, "required": required, "additionalProperties": takes_others});
        }
        let checked = check_arguments(script::arguments(&**tool, with, &self.values), &schema);
        Ok(checked.err().map(|error| Error::new(Code::BadInput, error.0)))
    }

    fn unknown(&self, name: &str) -> Result<Error> {
        let is_playbook =
            self.runs.home.read(|db| Ok(db.playbook_named(&normalized(name.trim_start_matches('/')))?))?.is_some();
        let message = match self.plan.broken_tools.iter().find(|broken| broken.name.as_deref() == Some(name)) {
            Some(broken) => broken.to_string(),
            None if is_playbook || name == "load_playbook" => {
                format!("{name} cannot be a step: one playbook cannot run another.")
            }
            None if APP_TOOLS.contains(&name) => format!("Only the agent can call {name}. Make this a `do` step."),
            None => format!("There is no tool {name}. Declare it under `tools`, or add its MCP server."),
        };
        Ok(Error::new(Code::UnknownTool, message))
    }
}

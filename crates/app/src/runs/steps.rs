//! Doing one step: a tool without a model, or an instruction with one.

use std::sync::Arc;

use playbook_agent::{Attached, AttachedContent, Outcome, Tool, fill_prompt};
use playbook_pack::{Action, Ending, Plan, Step, Template, Values, excerpt};
use playbook_store::{CallState, Doer, Run, RunStep, StepStatus, TurnStatus};
use serde_json::Value;

use super::Runs;
use super::attempt::{Attempt, Purpose, shortfall};
use super::resolve::used;
use super::script::{self, Toolkit};
use crate::base::secrets::Secrets;
use crate::base::{Code, Error, Result};
use crate::engine::Client;

const PACK_FOLDER: &str = "CLAUDE_SKILL_DIR";
const PLUGIN_FOLDER: &str = "CLAUDE_PLUGIN_ROOT";
const REASON_CHARS: usize = 300;

pub(super) struct Walker<'a> {
    runs: &'a Runs,
    pub plan: Plan,
    /// Gathered for the first tool step.
    kit: Option<Toolkit>,
    secrets: Secrets,
    client: Client<'a>,
}

/// A step for the record, with what is known by now filled in.
pub(super) struct Shown {
    pub before: String,
    pub text: String,
    pub arguments: Option<String>,
    pub commands: Vec<String>,
}

/// What came of a step.
#[derive(Default)]
pub(super) struct Came {
    pub output: String,
    pub failure: Option<String>,
    pub model: Option<String>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(runs: &'a Runs, run: &Run, plan: Plan, client: Client<'a>) -> Self {
        Self { runs, plan, kit: None, secrets: runs.vault.of(&run.summary.id), client }
    }

    /// Whether its `when` holds. That is not asked of a step that has begun, nor of a question that was refused.
    pub(super) fn applies(&self, run: &Run, position: usize) -> Result<bool> {
        let is_open = run.steps[position].status == StepStatus::NotRun && !run.steps[position].refused;
        let input = |name: &str| run.inputs.iter().find(|input| input.name == name).map(|input| input.value.as_str());
        let step = |id: &str| {
            let step = run.steps.get(self.plan.steps.iter().position(|step| step.id.as_deref() == Some(id))?)?;
            let ending = match step.status {
                StepStatus::Done => Ending::Done,
                StepStatus::Failed | StepStatus::CutOff => Ending::Failed,
                _ => Ending::Skipped,
            };
            Some((ending, step.output.as_str()))
        };
        Ok(self.step(position)?.when.as_ref().filter(|_| is_open).is_none_or(|when| when.holds(input, step)))
    }

    pub(super) fn shown(&self, run: &Run, position: usize) -> Result<Shown> {
        let RunStep { before, text, arguments, doer, .. } = run.steps[position].clone();
        let planned = Shown { before, text, arguments, commands: Vec::new() };
        let values = match self.values(run, position) {
            // The step will fail for it, and say so.
            Err(error) if error.code == Code::TooLarge && doer != Doer::Person => return Ok(planned),
            values => values?,
        };
        let step = self.step(position)?;
        Ok(match &step.action {
            Action::Confirm { text } | Action::Do { text } => Shown {
                before: script::filled(&step.before, &values),
                text: script::filled(text, &values),
                arguments: None,
                commands: script::commands(step, &values),
            },
            Action::Tool { with, .. } if with.uses_outputs() => {
                Shown { arguments: Some(with.fill(&values, &Value::Null).to_string()), ..planned }
            }
            Action::Tool { .. } => planned,
        })
    }

    /// `None` if it is parked, or was cut off, so that only a person can say what has become of it.
    pub(super) async fn attempt(&mut self, run: &Run, position: usize) -> Option<Came> {
        let came = match self.step(position).map(|step| step.action.clone()) {
            Ok(Action::Tool { tool, .. }) if run.steps[position].doer == Doer::Agent => {
                self.instruct(run, position, &fill_prompt(include_str!("prompts/instead.txt"), &[("tool", &tool)]))
                    .await
            }
            Ok(Action::Tool { tool, with }) => self.call(run, position, &tool, &with).await,
            Ok(Action::Confirm { text } | Action::Do { text }) => self.instruct(run, position, &text).await,
            Err(error) => Err(error),
        };
        let came = came.unwrap_or_else(|error| {
            (error.code != Code::Waiting).then(|| Came { failure: Some(error.message), ..Came::default() })
        });
        came.filter(|came| came.failure.is_none() || !self.client.cancel.is_cancelled())
    }

    /// The tool, and its arguments with the secrets in them. `None` if the run was stopped meanwhile.
    pub(super) async fn prepare(
        &mut self,
        run: &Run,
        position: usize,
        name: &str,
        with: &Template,
    ) -> Result<Option<(Arc<dyn Tool>, Value)>> {
        if self.kit.is_none() {
            let gather = Toolkit::gather(self.runs, &run.summary.name, &run.revision, &self.plan, &self.plan.requires);
            let Some(kit) = self.client.cancel.run_until_cancelled(gather).await else { return Ok(None) };
            self.kit = Some(kit?);
        }
        let gone = || Error::new(Code::UnknownTool, format!("The tool {name} is no longer there."));
        let tool = self.kit.as_ref().and_then(|kit| kit.get(name)).cloned().ok_or_else(gone)?;
        let mut values = self.values(run, position)?;
        values.inputs.extend(self.secrets.0.iter().map(|(name, value)| (name.clone(), Some(value.clone()))));
        let arguments = script::arguments(&*tool, with, &values);
        Ok(Some((tool, arguments)))
    }

    async fn call(&mut self, run: &Run, position: usize, name: &str, with: &Template) -> Result<Option<Came>> {
        let Some((tool, arguments)) = self.prepare(run, position, name, with).await? else { return Ok(None) };
        let is_passed_on = self.step(position)?.id.is_some();
        let ended = self.turn(run, position, Purpose::Attempt).by_app(tool, arguments, is_passed_on).await?;
        let (output, failure) = match ended.outcome {
            Outcome::Unknown => return Ok(None),
            Outcome::Done => (ended.text.as_str(), None),
            // Nothing more is known of the attempt that this was to repeat.
            Outcome::Denied if self.was_cut_off(run, position)? => return Ok(None),
            Outcome::Denied => ("", Some(ended.text.clone())),
            Outcome::Failed => (ended.text.as_str(), Some(last_words(&ended.text))),
        };
        // As a shell's `$(…)` does, so that an output can be the next tool's argument.
        Ok(Some(Came { output: output.trim_end_matches(['\r', '\n']).to_owned(), failure, model: None }))
    }

    /// Outputs are other people's text, so the model gets them fenced and the step only refers to them.
    async fn instruct(&self, run: &Run, position: usize, text: &str) -> Result<Option<Came>> {
        let mut values = self.values(run, position)?;
        let mut attached = Vec::new();
        for (number, (step, declared)) in (1..).zip(run.steps.iter().zip(&self.plan.steps).take(position)) {
            let name = format!("step {number}");
            values.outputs.extend(declared.id.clone().map(|id| (id, format!("the attachment \"{name}\""))));
            let ending = match step.status {
                StepStatus::Done => "It was done.",
                StepStatus::Skipped => "It was skipped.",
                _ => "It failed.",
            };
            let is_named = declared.id.as_ref().is_some_and(|id| refers_to(text, id));
            let text = format!("{}\n{ending}\n\n{}", excerpt(&step.text, REASON_CHARS), step.output);
            attached.push((is_named, Attached { name, content: AttachedContent::Text(text) }));
        }
        // The first ones give way in a small context, so those that the step names go last.
        attached.sort_by_key(|(is_named, _)| *is_named);
        let mut attached: Vec<_> = attached.into_iter().map(|(_, attached)| attached).collect();
        if let Some(record) = self.runs.step_so_far(&run.summary.id, position)? {
            attached.push(Attached { name: "this step so far".to_owned(), content: AttachedContent::Text(record) });
        }
        let inputs: String =
            run.inputs.iter().map(|input| format!("\nInput {}: {}", input.name, input.value)).collect();
        let (number, count, step) = ((position + 1).to_string(), run.steps.len().to_string(), values.fill(text));
        let filled = [("number", &*number), ("count", &*count), ("inputs", &*inputs), ("step", &*step)];
        let request = fill_prompt(include_str!("prompts/step.txt"), &filled);

        let turn = self.turn(run, position, Purpose::Attempt).by_agent(request, &values, attached).await?;
        let failure = match turn.status {
            TurnStatus::Stopped | TurnStatus::Waiting => return Ok(None),
            _ => turn.error.as_ref().map(|error| error.message.clone()).or_else(|| shortfall(&turn)),
        };
        Ok(Some(Came { output: turn.answer, failure, model: turn.model }))
    }

    fn was_cut_off(&self, run: &Run, position: usize) -> Result<bool> {
        let attempts =
            self.runs.home.read(|db| Ok(db.run_with_turns(&run.summary.id)?))?.steps.swap_remove(position).turns;
        Ok(attempts.iter().flat_map(|turn| &turn.trace).any(|call| call.state == CallState::Unknown))
    }

    pub(super) fn turn(&self, run: &Run, position: usize, purpose: Purpose) -> Attempt<'_> {
        Attempt {
            engine: &self.runs.engine,
            run: run.summary.id.clone(),
            position: position as u32,
            used: used(&run.summary.playbook, &run.summary.name, &run.revision),
            secrets: self.secrets.clone(),
            purpose,
            client: self.client,
        }
    }

    pub(super) fn step(&self, position: usize) -> Result<&Step> {
        self.plan.steps.get(position).ok_or_else(|| playbook_store::Error::NotFound("step").into())
    }

    /// A step that was not done has no output to use: an error message must not become an argument.
    pub(super) fn values(&self, run: &Run, position: usize) -> Result<Values> {
        let inputs = run.inputs.iter().map(|input| (input.name.clone(), input.value.clone())).collect();
        let mut values = script::values(&self.plan, &inputs);
        let action = &self.step(position)?.action;
        let text = script::text_of(action) + &self.step(position)?.before;
        for (step, declared) in run.steps.iter().zip(&self.plan.steps).take(position) {
            if let Some(id) = declared.id.as_ref().filter(|id| refers_to(&text, id)) {
                let output = if step.status == StepStatus::Done { step.output.clone() } else { String::new() };
                values.outputs.insert(id.clone(), output);
            }
        }
        values.require_room(&text)?;
        let mentions_folder = text.contains(PACK_FOLDER)
            || text.contains(PLUGIN_FOLDER)
            || !matches!(action, Action::Tool { .. })
                && self.runs.home.read(|db| Ok(db.skill(&run.revision)?))?.needs_folder();
        if mentions_folder {
            let folder = self.runs.library.intact_pack_folder(&run.revision)?;
            for (name, path) in [(PACK_FOLDER, folder.own), (PLUGIN_FOLDER, folder.root)] {
                values.inputs.insert(name.to_owned(), Some(path.display().to_string()));
            }
        }
        Ok(values)
    }
}

fn refers_to(text: &str, id: &str) -> bool {
    text.contains(&format!("${{steps.{id}."))
}

/// A program says last why it failed.
fn last_words(output: &str) -> String {
    let mut lines: Vec<_> = output.lines().rev().filter(|line| !line.trim().is_empty()).take(2).collect();
    lines.reverse();
    if lines.is_empty() { "The tool reported a failure.".to_owned() } else { excerpt(&lines.join(" "), REASON_CHARS) }
}

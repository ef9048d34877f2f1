//! One attempt at a step. It is a turn, so it has a turn's gate, trace and caps.

use std::sync::Arc;

use playbook_agent::{Attached, Ended, Tool};
use playbook_pack::Values;
use playbook_store::{CallState, Happening, Owner, RunEntry, RunId, Topic, Turn, UsedPlaybook};
use serde_json::Value;
use tokio::task::spawn_blocking;

use crate::base::account::entry;
use crate::base::secrets::Secrets;
use crate::base::{Code, Error, Result};
use crate::engine::{Client, Engine, Journal, Plan, REPORT_FAILURE, Task};

pub(super) struct Attempt<'a> {
    pub engine: &'a Engine,
    pub run: RunId,
    pub position: u32,
    pub used: UsedPlaybook,
    pub secrets: Secrets,
    pub purpose: Purpose,
    pub client: Client<'a>,
}

/// A step's turns are attempts at it, but for those that the user has started from it.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Purpose {
    Attempt,
    Command,
    /// As it was typed.
    Question(String),
}

impl Attempt<'_> {
    /// Calls `tool` without a model.
    pub(super) async fn by_app(&self, tool: Arc<dyn Tool>, arguments: Value, needs_whole: bool) -> Result<Ended> {
        let plan = self.plan(tool.spec().name).await?;
        self.engine.call_tool(plan, self.journal(), self.client, (&*tool, arguments), needs_whole).await
    }

    /// Puts `request` to the model, with the playbook's text, and the earlier steps' `outputs` as fenced data.
    pub(super) async fn by_agent(&self, request: String, values: &Values, outputs: Vec<Attached>) -> Result<Turn> {
        let mut plan = self.plan(request).await?;
        let body = self.engine.home.read(|db| Ok(db.skill(&self.used.revision)?))?.body;
        values.require_room(&body)?;
        plan.applied.iter_mut().for_each(|applied| applied.playbook.text = values.fill(&body));
        plan.attached = outputs;
        plan.chosen = self.engine.home.read(|db| Ok(db.model_of(&(&self.run).into())?))?;
        plan.connect(self.client).await?;
        if plan.model.is_none() {
            return Err(Error::new(Code::NoModel, "No model is set up. Choose one in Settings."));
        }
        Ok(self.engine.answer(plan, self.journal(), self.client).await?.0)
    }

    async fn plan(&self, input: String) -> Result<Plan> {
        let (engine, owner, used) = (self.engine.clone(), self.journal().owner(), self.used.clone());
        let (secrets, is_attempt) = (self.secrets.clone(), self.purpose == Purpose::Attempt);
        // A question gets an answer, and no tool that reaches outside the playbook.
        let task = if matches!(self.purpose, Purpose::Question(_)) { Task::Trial } else { Task::Step };
        spawn_blocking(move || {
            // An earlier attempt may have died with its process.
            engine.interrupt_dead_turns(&owner)?;
            let parked = engine.home.read(|db| Ok(db.parked_turn(&owner)?))?;
            let resumes = parked.filter(|_| is_attempt).map(|turn| turn.id);
            let mut plan = Plan { input, secrets, resumes, ..Plan::blank(&engine, task)? };
            plan.apply(used).map(|()| plan)
        })
        .await?
    }

    fn journal(&self) -> StepJournal {
        StepJournal { run: self.run.clone(), position: self.position, purpose: self.purpose.clone() }
    }
}

struct StepJournal {
    run: RunId,
    position: u32,
    purpose: Purpose,
}

impl Journal for StepJournal {
    fn owner(&self) -> Owner {
        Owner::Run(self.run.clone())
    }

    fn open(&self, plan: &Plan, turn: &mut Turn) -> Result<Option<String>> {
        let what = match &self.purpose {
            Purpose::Attempt => None,
            Purpose::Command => Some(Happening::Command { turn: turn.id.clone() }),
            Purpose::Question(typed) => {
                turn.input.clone_from(typed);
                Some(Happening::Question { turn: turn.id.clone() })
            }
        };
        plan.engine.home.write(Topic::Conversations, |db| {
            db.add_turn(turn)?;
            if let Some(what) = what {
                db.add_run_entry(&self.run, self.position, &RunEntry { at: turn.created_at, ..entry(what) })?;
                db.announce(Topic::Runs)?;
            }
            Ok(db.mark_attempt(&turn.id, self.position).map(|()| None)?)
        })
    }
}

/// Why the agent's step cannot count as done, though its turn has ended well.
pub(super) fn shortfall(turn: &Turn) -> Option<String> {
    turn.trace.iter().find_map(|call| match call.state {
        // Even a call that was malformed shows what the agent meant.
        _ if call.tool == REPORT_FAILURE => {
            let reason = serde_json::from_str::<Value>(&call.arguments).ok();
            let reason = reason.as_ref().and_then(|arguments| arguments["reason"].as_str()).unwrap_or_default();
            Some(format!("The agent could not do it: {reason}"))
        }
        CallState::Denied => Some(format!("Its call of {} was not allowed. {}", call.tool, call.preview)),
        CallState::Unknown => Some(format!("Whether its call of {} took effect is unknown.", call.tool)),
        _ => None,
    })
}

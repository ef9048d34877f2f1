//! One turn: choose a playbook, prompt the model, call tools through the gate, and record it all.
//!
//! It is given a [`Plan`], a [`Journal`] and a [`Client`], and knows no conversation, run or window.

mod answer;
mod applied;
mod approvals;
mod calls;
mod choosing;
mod few_tools;
mod gate;
mod limits;
mod loaded;
mod needs;
mod past;
mod plan;
mod read_output;
mod record;
mod report_failure;
mod tool_cues;
mod toolset;
mod trial;
mod view;

use std::sync::Arc;

use playbook_agent::{Budget, Ended, Model, ModelError, Tool, Tooling};
use playbook_store::{Approval, Topic, TraceEntry, Turn, TurnId, TurnStatus, Usage, UsedPlaybook};
use serde::Serialize;
use serde_json::Value;
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use self::answer::Answering;
use self::calls::CallRecorder;
use self::gate::Gate;
pub(crate) use self::gate::parked;
pub use self::gate::{Consent, Policy};
pub use self::limits::{Limits, SpentToday};
pub(crate) use self::needs::missing_needs;
pub(crate) use self::past::past_call;
pub(crate) use self::plan::{Plan, Task, check_message};
pub(crate) use self::record::{Begun, Journal, Record, conclude};
pub(crate) use self::report_failure::REPORT_FAILURE;
pub(crate) use self::trial::Seat;
pub use self::trial::TrialResult;
use crate::base::lease::Lease;
use crate::base::{Caller, Code, Error, Home, Result};
use crate::cards::Cards;
use crate::library::Library;
use crate::models::{DownloadEvent, ModelChoice, Models};
use crate::routing::Routing;
use crate::tools::Tools;

/// Runs turns, and keeps their approvals, grants and limits.
#[derive(Clone)]
pub struct Engine {
    pub(crate) home: Arc<Home>,
    pub(crate) library: Library,
    pub(crate) models: Models,
    pub(crate) tools: Tools,
    pub(crate) routing: Routing,
    pub(crate) cards: Cards,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum TurnEvent {
    /// The turn is stored. Only notices and warnings come before this.
    Started { turn: Box<Turn> },
    /// More of the answer.
    Text { text: String },
    /// The end of the text so far was no part of the answer. This is what remains.
    Retracted { answer: String },
    /// More of the model's reasoning.
    Thought { text: String },
    /// A playbook that the turn did not have when it started.
    Playbook { playbook: UsedPlaybook },
    /// Why the user is waiting. It is out of date once text arrives.
    Notice { message: String },
    /// Something that may have made the answer worse. It is not stored.
    Warning { message: String },
    /// A tool call has begun, or has changed its state.
    Trace { entry: TraceEntry },
    /// All that the running call has printed, or the end of it.
    Printed { text: String },
    /// The turn waits for [`Engine::answer_approval`], or no longer does.
    Approval { approval: Option<Approval> },
    /// The totals so far.
    Usage { usage: Usage },
}

pub(crate) type Emit<'a> = &'a (dyn Fn(TurnEvent) + Sync);

/// Whoever has started a turn: what they allow, how they hear of it, and how they stop it.
#[derive(Clone, Copy)]
pub(crate) struct Client<'a> {
    pub consent: &'a Consent,
    pub emit: Emit<'a>,
    pub cancel: &'a CancellationToken,
}

impl Engine {
    /// The `chosen` model or else the default, or `None` if none is set up. Nothing is downloaded without consent.
    pub async fn model(
        &self,
        chosen: Option<&ModelChoice>,
        on_download: impl Fn(DownloadEvent) + Send + Sync,
        on_warning: impl FnOnce(String),
        cancel: &CancellationToken,
    ) -> Result<Option<Arc<dyn Model>>> {
        let Some(choice) = self.models.choice_for(chosen)? else { return Ok(None) };
        if self.models.download_if_named(&choice, &on_download, cancel).await? {
            self.routing.prepare_search_for(&choice.model, on_download, cancel).await.map(on_warning);
        }
        let connected = cancel.run_until_cancelled(self.models.connect(choice, None)).await;
        connected.ok_or(ModelError::Cancelled)?.map(Some)
    }

    /// Returns the turn as it ended, and the plan with what was chosen. An error means that nothing was stored or sent.
    pub(crate) async fn answer(
        &self,
        mut plan: Plan,
        journal: impl Journal,
        Client { consent, emit, cancel }: Client<'_>,
    ) -> Result<(Turn, Plan)> {
        let profile = plan.model.as_ref().map(|model| model.profile());
        let (mut plan, caps, begun) = spawn_blocking(move || {
            if plan.may_pick && profile.as_ref().is_none_or(|profile| profile.tooling != Tooling::All) {
                plan.view.catch_up()?;
            }
            match &profile {
                Some(profile) => plan.follow_corrections(profile.tooling)?,
                None => plan.pick_without_model()?,
            }
            let caps = plan.caps()?;
            let begin = || Begun::new(&plan, &journal, profile.as_ref().map(|profile| profile.name.clone()));
            let begun = plan.view.rank_during(profile.as_ref(), begin)?;
            Ok::<_, Error>((plan, caps, begun))
        })
        .await??;
        let record = Record::new(self, begun, emit);
        if plan.resumes.is_some() {
            plan.view.given = record.turn().playbooks;
        }
        plan.warnings.drain(..).for_each(|message| record.warn(message));
        // A run's plan has said so already.
        plan.view.given.iter().filter(|_| plan.task != Task::Step).for_each(|used| record.warn_if_stale(used));

        let cancel = cancel.child_token();
        let outcome = match plan.model.clone() {
            Some(model) => {
                let stop = cancel.child_token();
                let answering =
                    Answering { engine: self, model: &*model, record: &record, consent, caps, cancel: &stop };
                record.watch(Box::pin(answering.run(&mut plan)), &cancel, &stop).await
            }
            None if plan.resumes.is_some() => {
                Err(Error::new(Code::NoModel, "No model is set up. Choose one in Settings."))
            }
            None if plan.applied.is_empty() => Err(Error::new(
                Code::NoModel,
                "No model is set up to choose a playbook for this request. Set one up, or name a playbook with /name.",
            )),
            None => Ok(()),
        };
        Ok((record.finish(outcome, cancel.is_cancelled()).await, plan))
    }

    /// A turn that is one call, with no model. With `needs_whole`, a tool that gives only a part of its output fails.
    pub(crate) async fn call_tool(
        &self,
        plan: Plan,
        journal: impl Journal,
        Client { consent, emit, cancel }: Client<'_>,
        (tool, arguments): (&dyn Tool, Value),
        needs_whole: bool,
    ) -> Result<Ended> {
        let (caps, begun, plan) = spawn_blocking(move || {
            plan.view.load_tools()?;
            Ok::<_, Error>((plan.caps()?, Begun::new(&plan, &journal, None)?, plan))
        })
        .await??;
        // A run's plan has shown these.
        plan.view.loaded.take_warnings();
        let record = Record::new(self, begun, emit);
        let (gate, budget) = (Gate::new(&record, consent, Vec::new()), Budget::new(caps));
        let calls = CallRecorder { record: &record, gate: &gate, view: &plan.view, secrets: &plan.secrets };
        let cancel = cancel.child_token();
        let stop = cancel.child_token();
        let call = async { Ok(playbook_agent::call_tool(&calls, &budget, tool, arguments, needs_whole, &stop).await?) };
        let ended = record.watch(call, &cancel, &stop).await;
        record.finish(ended.as_ref().map(drop).map_err(Clone::clone), cancel.is_cancelled()).await;
        ended
    }

    /// Stops a turn that is parked, or runs in any window or process. One that has ended is left as it is.
    pub fn stop_turn(&self, caller: Caller, turn: &TurnId) -> Result<()> {
        caller.require_user("stop a turn")?;
        if Lease::ask_to_stop(&self.home, turn.as_str())? {
            return Ok(());
        }
        self.home.write(Topic::Conversations, |db| match db.turn(turn) {
            Ok(Turn { status: TurnStatus::Waiting, owner, .. }) => Ok(db.abandon_parked(&owner).map(drop)?),
            _ => Ok(db.interrupt_turn(turn)?),
        })
    }
}

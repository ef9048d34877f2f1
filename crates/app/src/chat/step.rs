//! One attempt at a step of a run. It is a turn, so it has a turn's gate, trace and caps.

use std::sync::Arc;

use async_trait::async_trait;
use playbook_agent::{Attached, Budget, Call, Effect, Ended, Tool, ToolError, ToolOutput, ToolSpec};
use playbook_pack::Values;
use playbook_store::{CallState, ConversationId, Turn, UsedPlaybook};
use serde_json::{Value, json};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use super::Emit;
use super::gate::{Consent, Gate};
use super::plan::Plan;
use super::record::{Begun, Record};
use super::steward::Steward;
use crate::{App, Caller, Result};

const REPORT_FAILURE: &str = "report_failure";

pub(crate) struct Attempt<'a> {
    /// The run's own.
    pub conversation: ConversationId,
    pub position: u32,
    pub used: UsedPlaybook,
    pub consent: &'a Consent,
    pub emit: Emit<'a>,
    pub cancel: &'a CancellationToken,
}

impl Attempt<'_> {
    /// Calls `tool` without a model.
    pub(crate) async fn by_app(
        &self,
        app: &App,
        tool: Arc<dyn Tool>,
        arguments: Value,
        needs_whole: bool,
    ) -> Result<Ended> {
        let (plan, owner) = (self.plan(app, tool.spec().name).await?, self.used.clone());
        let begin = move || {
            plan.shelf.loaded.load(&plan.app, &owner)?;
            // The run's plan has shown these.
            plan.shelf.loaded.take_warnings();
            Ok::<_, crate::Error>((
                plan.app.limits(Caller::User)?.caps(false),
                Begun::new(&plan.app, &plan, None)?,
                plan,
            ))
        };
        let (caps, begun, plan) = spawn_blocking(begin).await??;
        let record = Record::new(app, begun, self.emit);
        let (gate, budget) = (Gate::new(&record, self.consent, Vec::new()), Budget::new(caps));
        let steward = Steward { record: &record, gate: &gate, shelf: &plan.shelf };
        let cancel = self.cancel.child_token();
        let stop = cancel.child_token();
        let call =
            async { Ok(playbook_agent::call_tool(&steward, &budget, &*tool, arguments, needs_whole, &stop).await?) };
        let ended = record.watch(call, &cancel, &stop).await;
        record.finish(ended.as_ref().map(drop).map_err(Clone::clone), cancel.is_cancelled()).await;
        ended
    }

    /// Puts `request` to the model, with the playbook's text, and the earlier steps' `outputs` as fenced data.
    pub(crate) async fn by_agent(
        &self,
        app: &App,
        request: String,
        values: &Values,
        outputs: Vec<Attached>,
    ) -> Result<Turn> {
        let mut plan = self.plan(app, request).await?;
        let body = app.read(|db| Ok(db.skill(&self.used.revision)?))?.body;
        values.require_room(&body)?;
        plan.applied.iter_mut().for_each(|applied| applied.playbook.text = values.fill(&body));
        plan.attached = outputs;
        app.answer(plan, self.consent, self.emit, self.cancel).await
    }

    async fn plan(&self, app: &App, input: String) -> Result<Plan> {
        let (app, conversation, position, used) =
            (app.clone(), self.conversation.clone(), self.position, self.used.clone());
        spawn_blocking(move || {
            // An earlier attempt may have died with its process.
            app.interrupt_dead_turns(&conversation)?;
            let mut plan = Plan::blank(&app, Some(conversation))?;
            (plan.input, plan.step) = (input, Some(position));
            // Playbooks do not nest.
            plan.shelf.closed = true;
            plan.apply(used).map(|()| plan)
        })
        .await?
    }
}

/// Why the agent's step cannot count as done, though its turn has ended well.
pub(crate) fn shortfall(turn: &Turn) -> Option<String> {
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

/// The agent can fail a step by this. It has no way to pass a success check.
pub(super) struct ReportFailure;

#[async_trait]
impl Tool for ReportFailure {
    fn spec(&self) -> ToolSpec {
        ToolSpec {
            name: REPORT_FAILURE.to_owned(),
            description: include_str!("prompts/report_failure.txt").trim_end().to_owned(),
            parameters: json!({"type": "object", "properties": {"reason": {"type": "string"}}, "required": ["reason"]}),
        }
    }

    fn effect(&self) -> Effect {
        Effect::Read
    }

    async fn run(&self, _: &Call<'_>) -> Result<ToolOutput, ToolError> {
        Ok(ToolOutput::text("The step is marked as failed."))
    }
}

//! Runs a [`Tool`] behind the gate, and works out what came of it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use async_trait::async_trait;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::schema;
use crate::{
    Ask, Budget, Call, Confinement, Ended, Event, Gate, ModelError, Outcome, PastCall, Reach, Supervisor, Tool,
    ToolError, ToolOutput, Turn,
};

/// How long a cancelled tool may take to end its processes.
const GRACE: Duration = Duration::from_secs(5);

struct CallGate<'a> {
    supervisor: &'a dyn Supervisor,
    budget: &'a Budget,
    tool: &'a str,
    cancel: &'a CancellationToken,
    passed: AtomicBool,
    refusal: OnceLock<ToolError>,
}

#[async_trait]
impl Gate for CallGate<'_> {
    async fn approve(&self, ask: Ask, confinement: Option<Confinement>) -> Result<Reach, ToolError> {
        if let Some(refusal) = self.refusal.get() {
            return Err(refusal.clone());
        }
        let _paused = self.budget.pause();
        let reach = self.supervisor.approve(ask, confinement, self.cancel).await;
        let reach = reach.map_err(|why| self.refusal.get_or_init(|| why).clone())?;
        self.passed.store(true, Relaxed);
        Ok(reach)
    }

    fn allowed_in_advance(&self) -> bool {
        self.supervisor.allowed_in_advance(self.tool)
    }

    async fn printed(&self, text: String) {
        self.supervisor.printed(text).await;
    }
}

/// Checks, records and runs a call that no model asked for. An error is the supervisor's.
///
/// With `needs_whole`, a part of the output is a failure, since no model will read that it is one.
pub async fn call_tool(
    supervisor: &dyn Supervisor,
    budget: &Budget,
    tool: &dyn Tool,
    arguments: Value,
    needs_whole: bool,
    cancel: &CancellationToken,
) -> Result<Ended, ModelError> {
    let spec = tool.spec();
    supervisor.begin(&spec.name, &arguments.to_string()).await?;
    let (mut outcome, mut output) = match schema::check_arguments(arguments, &spec.parameters) {
        Ok(arguments) => run(supervisor, budget, tool, &spec.name, &arguments, cancel).await,
        Err(error) => (Outcome::Failed, ToolOutput::text(supervisor.blank(error.0))),
    };
    if outcome == Outcome::Done && output.partial && needs_whole {
        outcome = Outcome::Failed;
        output.text.push_str("\nThe tool ran, but gave only a part of its output.\nThat is not passed on.");
    }
    let ToolOutput { text, sources, pictures, remark_bytes, .. } = output;
    let mut ended = Ended { outcome, text, remark_bytes, sources, pictures, millis: budget.spent().millis };
    supervisor.end(ended.clone()).await?;
    if outcome == Outcome::Done {
        // The record keeps the remark, and the next tool must not take it for output.
        ended.text.truncate(ended.text.floor_char_boundary(ended.text.len().saturating_sub(remark_bytes)));
    }
    Ok(ended)
}

/// Counts, records and runs a call that the turn makes by itself.
pub(crate) async fn call_recorded(
    &Turn { supervisor, budget, .. }: &Turn<'_>,
    tool: &dyn Tool,
    given: &Value,
    on_event: &(dyn Fn(Event) + Sync),
    cancel: &CancellationToken,
) -> Result<PastCall, ModelError> {
    budget.add_call(&|warning| on_event(Event::Warning(warning))).map_err(ModelError::Capped)?;
    let (name, arguments) = (tool.spec().name, given.to_string());
    let (id, began) = (supervisor.begin(&name, &arguments).await?, budget.spent().millis);
    let (outcome, output) = run(supervisor, budget, tool, &name, given, cancel).await;
    let ToolOutput { text, sources, pictures, remark_bytes, .. } = output;
    let call = PastCall { id, tool: name, arguments, outcome, output: Some(text.clone()), remark_bytes };
    supervisor
        .end(Ended { outcome, text, remark_bytes, sources, pictures, millis: budget.spent().millis - began })
        .await?;
    Ok(call)
}

pub(super) async fn run(
    supervisor: &dyn Supervisor,
    budget: &Budget,
    tool: &dyn Tool,
    name: &str,
    arguments: &Value,
    cancel: &CancellationToken,
) -> (Outcome, ToolOutput) {
    let gate =
        CallGate { supervisor, budget, tool: name, cancel, passed: AtomicBool::new(false), refusal: OnceLock::new() };
    let call = Call::new(arguments, &gate, cancel);
    let overdue = async {
        cancel.cancelled().await;
        tokio::time::sleep(GRACE).await;
    };
    let result = tokio::select! {
        result = tool.run(&call) => result,
        () = overdue => Err(ToolError("The tool did not answer after it was told to stop.".to_owned())),
    };
    if let Some(refusal) = gate.refusal.get() {
        return (Outcome::Denied, ToolOutput::text(&refusal.0));
    }
    let mut output = result.unwrap_or_else(|error| ToolOutput { failed: true, ..ToolOutput::text(error.0) });
    let remark =
        output.text.split_off(output.text.floor_char_boundary(output.text.len().saturating_sub(output.remark_bytes)));
    output.text = supervisor.blank(output.text) + &remark;
    output.sources = output.sources.into_iter().map(|source| supervisor.blank(source)).collect();
    output.warning.take().into_iter().for_each(|warning| supervisor.warn(warning));
    let cut_short = output.failed && cancel.is_cancelled() && gate.passed.load(Relaxed);
    let outcome = match output.failed {
        _ if cut_short || call.outcome_is_unknown() => Outcome::Unknown,
        true => Outcome::Failed,
        false => Outcome::Done,
    };
    (outcome, output)
}

//! One side of a comparison: a request answered by a model, with a given playbook or none, and no effect.

use playbook_agent::{Applied, InlineCall, ModelError, PlaybookText};
use playbook_pack::{Filled, InlineCommand, Name, Pack};
use playbook_store::{Db, Owner, RevisionId, Turn, TurnStatus, Usage};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use super::Insight;
use crate::base::{Caller, Error, Result};
use crate::engine::{Client, Consent, Journal, Plan, Policy, Task, TurnEvent, check_message};
use crate::library::Draft;
use crate::models::ModelChoice;

#[derive(Debug, Clone, Deserialize, specta::Type)]
pub struct Trial {
    pub request: String,
    pub playbook: Tried,
    /// `None` for the one in use.
    pub model: Option<ModelChoice>,
}

#[derive(Debug, Clone, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Tried {
    Revision { revision: RevisionId },
    Draft { draft: Box<Draft> },
    None,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct TrialResult {
    pub answer: String,
    pub model: String,
    pub usage: Usage,
    /// Why the answer is not whole. Its code is `cancelled` if the user stopped it.
    pub error: Option<Error>,
}

impl Insight {
    /// The model gets the playbook with the request, and can read that pack's files. It has no other
    /// playbook and no other tool, and nothing is stored but the cost.
    ///
    /// The events are text, reasoning, notices and warnings. An error means that nothing was sent.
    pub async fn run_trial(
        &self,
        caller: Caller,
        Trial { request, playbook, model }: Trial,
        on_event: impl Fn(TurnEvent) + Send + Sync,
        cancel: CancellationToken,
    ) -> Result<TrialResult> {
        caller.require_user("compare answers")?;
        check_message(&request, false)?;
        let insight = self.clone();
        let mut plan = spawn_blocking(move || {
            let mut plan = Plan::blank(&insight.engine, Task::Trial)?;
            plan.view.tried = insight.home.read(|db| applied(db, &playbook, request.trim()))?;
            plan.applied.extend(plan.view.tried.as_ref().map(|(applied, _)| applied.clone()));
            Ok::<_, Error>(Plan { input: request, ..plan })
        })
        .await??;
        let connected = cancel.run_until_cancelled(self.models.model_or_current(model)).await;
        let (choice, model) = connected.ok_or(ModelError::Cancelled)??;
        (plan.model, plan.caps) = (Some(model), Some(self.engine.caps(Some(&choice), false)?));

        let emit = &|event| {
            if matches!(
                event,
                TurnEvent::Text { .. }
                    | TurnEvent::Retracted { .. }
                    | TurnEvent::Thought { .. }
                    | TurnEvent::Notice { .. }
                    | TurnEvent::Warning { .. }
            ) {
                on_event(event);
            }
        };
        let consent = &Consent { policy: Policy::Deny, ..Consent::default() };
        let (turn, _) = self.engine.answer(plan, Unstored, Client { consent, emit, cancel: &cancel }).await?;
        let stopped = (turn.status == TurnStatus::Stopped).then(|| ModelError::Cancelled.into());
        let error = stopped.or(turn.error.map(|error| Error::new(error.code, error.message)));
        Ok(TrialResult { answer: turn.answer, model: turn.model.unwrap_or_default(), usage: turn.usage, error })
    }
}

struct Unstored;

impl Journal for Unstored {
    fn owner(&self) -> Owner {
        Owner::Nobody
    }

    fn open(&self, _: &Plan, _: &mut Turn) -> Result<Option<String>> {
        Ok(None)
    }
}

fn applied(db: &Db, tried: &Tried, arguments: &str) -> Result<Option<(Applied, Pack)>> {
    let (name, pack): (Name, Pack) = match tried {
        Tried::Revision { revision } => (db.revision(revision)?.name, db.pack_without_left_out(revision)?),
        Tried::Draft { draft } => draft.build(db)?,
        Tried::None => return Ok(None),
    };
    let files = pack.files().filter(|(path, _)| !path.is_skill()).map(|(path, _)| path.to_string()).collect();
    let Filled { text, commands } = pack.skill().fill(arguments, None)?;
    let not_run = |command: InlineCommand| InlineCall { span: command.span, arguments: Err(String::new()) };
    let (playbook, commands) =
        (PlaybookText { name: name.to_string(), text, files }, commands.into_iter().map(not_run));
    Ok(Some((Applied { playbook, arguments: arguments.to_owned(), commands: commands.collect() }, pack)))
}

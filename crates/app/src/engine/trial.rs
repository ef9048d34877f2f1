//! Asking a given model with no effect but the cost: for an answer with one playbook or none, or for a filled-in form.

use std::sync::Arc;

use playbook_agent::{
    Applied, Attached, Budget, Caps, Consultant, Event, Form, InlineCall, Model, ModelError, PlaybookText,
};
use playbook_pack::{Filled, InlineCommand, Name, Pack};
use playbook_store::{Owner, Turn, TurnStatus, Usage};
use serde::Serialize;
use serde_json::Value;
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use super::record::usage_of;
use super::{Client, Consent, Emit, Engine, Journal, Plan, Policy, Task, TurnEvent};
use crate::base::{Error, Result};
use crate::models::ModelChoice;

/// A model that is ready to be asked, with the user's limits on it.
#[derive(Clone)]
pub(crate) struct Seat {
    pub model: Arc<dyn Model>,
    caps: Caps,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct TrialResult {
    pub answer: String,
    pub model: String,
    pub usage: Usage,
    /// Why the answer is not whole. Its code is `cancelled` if the user stopped it.
    pub error: Option<Error>,
}

impl Engine {
    /// `None` for the model in use. Nothing is downloaded.
    pub(crate) async fn seat(&self, choice: Option<ModelChoice>, cancel: &CancellationToken) -> Result<Seat> {
        let connected = cancel.run_until_cancelled(self.models.model_or_current(choice)).await;
        let (choice, model) = connected.ok_or(ModelError::Cancelled)??;
        Ok(Seat { model, caps: self.caps(Some(&choice), false)? })
    }

    /// The model gets the playbook with the request, and can read that pack's files, but for its tests. It has no
    /// other playbook and no other tool. An error means that nothing was sent.
    pub(crate) async fn try_out(
        &self,
        seat: &Seat,
        playbook: Option<(Name, Pack)>,
        (request, attached): (String, Vec<Attached>),
        emit: Emit<'_>,
        cancel: &CancellationToken,
    ) -> Result<TrialResult> {
        let (engine, Seat { model, caps }) = (self.clone(), seat.clone());
        let plan = spawn_blocking(move || {
            let mut plan = Plan::blank(&engine, Task::Trial)?;
            plan.view.tried = playbook.map(|(name, pack)| applied(&name, &pack, &request)).transpose()?;
            plan.applied.extend(plan.view.tried.as_ref().map(|(applied, _)| applied.clone()));
            Ok::<_, Error>(Plan { input: request, attached, model: Some(model), caps: Some(caps), ..plan })
        })
        .await??;
        let consent = &Consent { policy: Policy::Deny, ..Consent::default() };
        let (turn, _) = Box::pin(self.answer(plan, Unstored, Client { consent, emit, cancel })).await?;
        let stopped = (turn.status == TurnStatus::Stopped).then(|| ModelError::Cancelled.into());
        let error = stopped.or(turn.error.map(|error| Error::new(error.code, error.message)));
        Ok(TrialResult { answer: turn.answer, model: turn.model.unwrap_or_default(), usage: turn.usage, error })
    }

    /// `None` for a reply that is not the form. The events are notices and warnings.
    pub(crate) async fn consult(
        &self,
        seat: &Seat,
        form: &Form,
        emit: Emit<'_>,
        cancel: &CancellationToken,
    ) -> Result<(Option<Value>, Usage)> {
        let on_event = &|event| match event {
            Event::Notice(message) => emit(TurnEvent::Notice { message }),
            Event::Warning(message) => emit(TurnEvent::Warning { message }),
            _ => {}
        };
        let budget = &Budget::new(seat.caps);
        let filled = Consultant { model: &*seat.model, ledger: self, budget, on_event, cancel }.fill_in(form).await?;
        Ok((filled, usage_of(budget.spent())))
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

fn applied(name: &Name, pack: &Pack, request: &str) -> Result<(Applied, Pack)> {
    let pack = pack.without_tests()?;
    let rest = request.trim().strip_prefix('/').and_then(|command| command.strip_prefix(name.as_str()));
    let arguments = rest.filter(|rest| rest.chars().next().is_none_or(char::is_whitespace)).unwrap_or(request).trim();
    let files = pack.files().filter(|(path, _)| !path.is_skill()).map(|(path, _)| path.to_string()).collect();
    let Filled { text, commands } = pack.skill().fill(arguments, None)?;
    let not_run = |command: InlineCommand| InlineCall { span: command.span, arguments: Err(String::new()) };
    let (playbook, commands) =
        (PlaybookText { name: name.to_string(), text, files }, commands.into_iter().map(not_run));
    Ok((Applied { playbook, arguments: arguments.to_owned(), commands: commands.collect() }, pack))
}

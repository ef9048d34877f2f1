//! Conversations, and running a turn in one.

mod conversations;
mod lease;
mod plan;
mod record;
mod shelf;

use std::sync::Mutex;

use playbook_agent::{Event, Model, ModelError};
use playbook_store::{ConversationId, Turn, TurnId, UsedPlaybook};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use self::plan::Plan;
use self::record::Record;
use crate::{App, Caller, DownloadEvent, Error, Result};

#[derive(Debug, Clone, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum TurnRequest {
    /// Without a conversation, starts one.
    Send { conversation: Option<ConversationId>, text: String },
    /// Replaces the turn, and drops those after it.
    Regenerate { turn: TurnId },
    /// The same, with another text.
    Edit { turn: TurnId, text: String },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum TurnEvent {
    /// The turn is stored. Only notices and warnings come before this.
    Started { turn: Turn },
    /// More of the answer.
    Text { text: String },
    /// A playbook that the turn did not have when it started.
    Playbook { playbook: UsedPlaybook },
    /// Why the user is waiting. It is out of date once text arrives.
    Notice { message: String },
    /// Something that may have made the answer worse. It is not stored.
    Warning { message: String },
}

type Emit<'a> = &'a (dyn Fn(TurnEvent) + Sync);

impl App {
    /// Answers a request, and returns the turn as it was stored.
    ///
    /// An error means that nothing was stored or sent. A fault after [`TurnEvent::Started`] is in
    /// the turn's status and error, beside whatever part of the answer had arrived.
    pub async fn run_turn(
        &self,
        caller: Caller,
        request: TurnRequest,
        on_event: impl Fn(TurnEvent) + Send + Sync,
        cancel: CancellationToken,
    ) -> Result<Turn> {
        caller.require_user("start a turn")?;
        let app = self.clone();
        // Before the model, so that a mistyped name does not wait for a download.
        let mut plan = spawn_blocking(move || Plan::new(&app, request)).await??;
        let model = self.model(download_notices(&on_event), &cancel).await?;
        let profile = model.as_ref().map(|model| model.profile());

        let app = self.clone();
        let (mut plan, record) = spawn_blocking(move || {
            if !profile.as_ref().is_some_and(|profile| profile.calls_tools) {
                plan.pick()?;
            }
            let record = Record::start(&app, &plan, profile.map(|profile| profile.name))?;
            Ok::<_, Error>((plan, record))
        })
        .await??;
        on_event(TurnEvent::Started { turn: record.turn() });
        plan.warnings.drain(..).for_each(|message| on_event(TurnEvent::Warning { message }));

        let outcome = match model {
            Some(model) => tokio::select! {
                outcome = answer(&*model, &mut plan, &record, &on_event, &cancel) => outcome,
                gone = record.keep_saved() => Err(gone),
            },
            None if plan.applied.is_empty() => Err(Error::new(
                "no-model",
                "No model is set up, and no playbook matches this request. Set up a model, or name a playbook with /name.",
            )),
            None => Ok(()),
        };
        let mut turn = record.finish(outcome, cancel.is_cancelled()).await;
        if turn.model.is_none() && !plan.applied.is_empty() {
            turn.answer = conversations::without_model(&plan.applied);
            on_event(TurnEvent::Text { text: turn.answer.clone() });
        }
        Ok(turn)
    }
}

/// A model that we do not know is taken to call tools. If its server says otherwise, the app picks
/// the playbook after all.
async fn answer(
    model: &dyn Model,
    plan: &mut Plan,
    record: &Record,
    emit: Emit<'_>,
    cancel: &CancellationToken,
) -> Result<()> {
    let mut outcome = ask(model, plan, model.profile().calls_tools, record, emit, cancel).await;
    if matches!(outcome, Err(ModelError::ToolsUnsupported(_))) {
        let message = "This model cannot call tools, so playbooks are picked by search.".to_owned();
        emit(TurnEvent::Warning { message });
        if let Some(playbook) = plan.pick()? {
            record.add_playbook(playbook.clone());
            emit(TurnEvent::Playbook { playbook });
        }
        outcome = ask(model, plan, false, record, emit, cancel).await;
    }
    Ok(outcome?)
}

async fn ask(
    model: &dyn Model,
    plan: &Plan,
    with_tools: bool,
    record: &Record,
    emit: Emit<'_>,
    cancel: &CancellationToken,
) -> Result<(), ModelError> {
    let turn = playbook_agent::Turn {
        model,
        library: &plan.shelf,
        history: &plan.history,
        input: &plan.input,
        playbooks: &plan.applied,
        with_tools,
    };
    let mut on_event = |event| match event {
        Event::Text(text) => {
            record.add_text(&text);
            emit(TurnEvent::Text { text });
        }
        Event::Notice(message) => emit(TurnEvent::Notice { message }),
        Event::Warning(message) => emit(TurnEvent::Warning { message }),
        Event::Used { name, arguments } => {
            if let Some(playbook) = plan.shelf.used_by_model(&name, arguments) {
                record.add_playbook(playbook.clone());
                emit(TurnEvent::Playbook { playbook });
            }
        }
    };
    turn.run(&mut on_event, cancel).await
}

/// Reports the download of a built-in model at every tenth of the way.
fn download_notices(emit: Emit<'_>) -> impl Fn(DownloadEvent) + Send + Sync {
    let last = Mutex::new(String::new());
    move |event| {
        let message = match event {
            DownloadEvent::Progress { model, done, total } => {
                format!("Downloading {model}: {}%", (done * 10).checked_div(total).unwrap_or_default() * 10)
            }
            DownloadEvent::Fallback { message } => return emit(TurnEvent::Warning { message }),
        };
        if last.lock().is_ok_and(|mut last| std::mem::replace(&mut *last, message.clone()) != message) {
            emit(TurnEvent::Notice { message });
        }
    }
}

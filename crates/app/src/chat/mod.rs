//! Conversations, and running a turn in one.

mod answer;
mod approvals;
mod choosing;
mod conversations;
mod correction;
mod explain;
mod few_tools;
mod gate;
mod limits;
mod loaded;
mod needs;
mod plan;
mod read_output;
mod record;
mod shelf;
mod step;
mod steward;
mod tool_cues;
mod toolset;
mod tracked;

use playbook_agent::Tooling;
use playbook_store::{
    Approval, Attachment, ConversationId, PlaybookId, Topic, TraceEntry, Turn, TurnId, Usage, UsedPlaybook,
};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use self::answer::Answering;
pub(crate) use self::conversations::title;
pub use self::gate::Consent;
pub use self::limits::Limits;
pub(crate) use self::needs::missing_needs;
use self::plan::Plan;
pub(crate) use self::plan::check_message;
pub(crate) use self::record::usage_of;
use self::record::{Begun, Record};
pub(crate) use self::shelf::text_for_model;
pub(crate) use self::step::{Attempt, shortfall};
use crate::lease::Lease;
use crate::{App, Caller, Code, DownloadEvent, Error, Result};

#[derive(Debug, Clone, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum TurnRequest {
    /// Without a conversation, starts one.
    Send { conversation: Option<ConversationId>, text: String, attachments: Vec<Attachment> },
    /// Replaces the turn. It stays, with those after it, as an earlier version.
    Regenerate { turn: TurnId },
    /// The same, with another text. Both keep the attachments.
    Edit { turn: TurnId, text: String },
    /// The same, with the playbook that it should have used, or none. The app learns from this.
    Correct { turn: TurnId, playbook: Option<PlaybookId> },
    /// Adds a turn that goes on with the conversation's last, which reached a cap or broke off.
    Continue { turn: TurnId },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum TurnEvent {
    /// The turn is stored. Only notices and warnings come before this.
    Started { turn: Box<Turn> },
    /// More of the answer.
    Text { text: String },
    /// A playbook that the turn did not have when it started.
    Playbook { playbook: UsedPlaybook },
    /// Why the user is waiting. It is out of date once text arrives.
    Notice { message: String },
    /// Something that may have made the answer worse. It is not stored.
    Warning { message: String },
    /// A tool call has begun, or has changed its state.
    Trace { entry: TraceEntry },
    /// The turn waits for [`App::answer_approval`], or no longer does.
    Approval { approval: Option<Approval> },
    /// The totals so far.
    Usage { usage: Usage },
}

pub(crate) type Emit<'a> = &'a (dyn Fn(TurnEvent) + Sync);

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
        self.run_turn_with(caller, request, &Consent::default(), on_event, cancel).await
    }

    /// [`App::run_turn`] with tools allowed in advance, or with nobody to ask.
    pub async fn run_turn_with(
        &self,
        caller: Caller,
        request: TurnRequest,
        consent: &Consent,
        on_event: impl Fn(TurnEvent) + Send + Sync,
        cancel: CancellationToken,
    ) -> Result<Turn> {
        caller.require_user("start a turn")?;
        let app = self.clone();
        // Before the model, so that a mistyped name does not wait for a download.
        let mut plan = spawn_blocking(move || Plan::new(&app, request)).await??;
        match self.tracked(&mut plan) {
            Some(used) => self.answer_with_run(plan, &used, consent, &on_event, &cancel).await,
            None => self.answer(plan, consent, &on_event, &cancel).await,
        }
    }

    async fn answer(
        &self,
        mut plan: Plan,
        consent: &Consent,
        on_event: Emit<'_>,
        cancel: &CancellationToken,
    ) -> Result<Turn> {
        let on_download = DownloadEvent::in_words(|message| on_event(TurnEvent::Notice { message }));
        let model = self.model(on_download, |warning| plan.warnings.push(warning), cancel).await?;
        if model.is_none() && plan.step.is_some() {
            return Err(Error::new(Code::NoModel, "No model is set up any more."));
        }
        let profile = model.as_ref().map(|model| model.profile());

        let app = self.clone();
        let (mut plan, caps, begun) = spawn_blocking(move || {
            if plan.may_pick && profile.as_ref().is_none_or(|profile| profile.tooling != Tooling::All) {
                plan.shelf.catch_up()?;
            }
            match &profile {
                Some(profile) => plan.follow_corrections(profile.tooling)?,
                None => plan.pick_without_model()?,
            }
            let caps = app.limits(Caller::User)?.caps(plan.past_day_cap);
            let begin = || Begun::new(&app, &plan, profile.as_ref().map(|profile| profile.name.clone()));
            let begun = plan.shelf.rank_during(profile.as_ref(), begin)?;
            if let Err(error) = app.keep_correction(&plan, begun.conversation()) {
                plan.warnings.push(format!("Your correction holds for this answer, but was not kept. {error}"));
            }
            Ok::<_, Error>((plan, caps, begun))
        })
        .await??;
        let record = Record::new(self, begun, on_event);
        plan.warnings.drain(..).for_each(|message| record.warn(message));
        // A run's plan has said so already.
        plan.shelf.given.iter().filter(|_| plan.step.is_none()).for_each(|used| record.warn_if_stale(used));

        let cancel = cancel.child_token();
        let outcome = match model {
            Some(model) => {
                let stop = cancel.child_token();
                let answering = Answering { app: self, model: &*model, record: &record, consent, caps, cancel: &stop };
                record.watch(answering.run(&mut plan), &cancel, &stop).await
            }
            None if plan.applied.is_empty() => Err(Error::new(
                Code::NoModel,
                "No model is set up to choose a playbook for this request. Set one up, or name a playbook with /name.",
            )),
            None => Ok(()),
        };
        let mut turn = record.finish(outcome, cancel.is_cancelled()).await;
        if turn.model.is_none() && !plan.applied.is_empty() {
            turn.answer = conversations::without_model(&plan.applied);
            on_event(TurnEvent::Text { text: turn.answer.clone() });
        }
        self.explain(plan, &turn, on_event).await;
        Ok(turn)
    }

    /// Stops a turn that runs in any window or process. One that has ended is left as it is.
    pub fn stop_turn(&self, caller: Caller, turn: &TurnId) -> Result<()> {
        caller.require_user("stop a turn")?;
        if Lease::ask_to_stop(self, turn.as_str())? {
            return Ok(());
        }
        self.write(Topic::Conversations, |db| Ok(db.interrupt_turn(turn)?))
    }
}

//! Turns that nobody watches. They pass only standing grants, and are parked at any other question.

use std::path::{Path, PathBuf};

use playbook_pack::as_one_argument;
use playbook_store::{FiringId, How, Owner, Playbook, RunId, Turn};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use super::attachments::Loaded;
use super::request::{Asked, still_usable};
use super::{Chat, TurnRequest};
use crate::base::{Caller, Result};
use crate::engine::{Client, Consent, Journal, Plan, Policy, Task};

/// What a schedule asks.
pub(crate) struct Assignment {
    pub firing: FiringId,
    pub title: String,
    pub playbook: Playbook,
    pub arguments: String,
    /// Its path follows the arguments. It is attached too, if a model can be given it.
    pub file: Option<PathBuf>,
}

impl Chat {
    /// Answers in a new conversation, as `/name` would. An error means that nothing was stored or done.
    pub(crate) async fn start_unattended(&self, assignment: Assignment, cancel: &CancellationToken) -> Result<()> {
        let (chat, consent) = (self.clone(), &parking(assignment.file.clone()));
        let asked = spawn_blocking(move || chat.ask_for(assignment)).await??;
        self.answer(asked, Client { consent, emit: &|_| {}, cancel }).await.map(drop)
    }

    /// Takes up a parked turn whose question has been answered, or whose run has ended.
    pub(crate) async fn resume_unattended(
        &self,
        turn: Turn,
        file: Option<PathBuf>,
        cancel: &CancellationToken,
    ) -> Result<()> {
        let consent = parking(file);
        if let Some(run) = turn.run.clone() {
            return self.resume_with_run(turn, &run, &consent, cancel).await;
        }
        let (chat, owner) = (self.clone(), turn.owner.clone());
        let client = Client { consent: &consent, emit: &|_| {}, cancel };
        let mut plan = spawn_blocking(move || chat.plan_again(turn)).await??;
        plan.connect(client).await?;
        self.engine.answer(plan, Stored(owner), client).await.map(drop)
    }

    fn ask_for(&self, Assignment { firing, title, playbook, arguments, file }: Assignment) -> Result<Asked> {
        let path = file.as_deref().map(|path| as_one_argument(&path.to_string_lossy()));
        let words = [Some(format!("/{}", playbook.call_name)), Some(arguments).filter(|it| !it.is_empty()), path];
        let text = words.into_iter().flatten().collect::<Vec<_>>().join(" ");
        let has_steps = self.home.read(|db| Ok(db.plan(&playbook.revision).is_ok_and(|it| !it.steps.is_empty())))?;
        // The playbook's own tools may read a file that no model can.
        let attach = |path: &Path| self.attach_path(Caller::User, path).ok();
        let attachments = file.as_deref().filter(|_| !has_steps).and_then(attach).into_iter().collect();
        let mut asked = Asked::new(self, TurnRequest::Send { conversation: None, text, attachments, model: None })?;
        (asked.entry.is_typed, asked.entry.firing) = (false, Some((firing, title)));
        Ok(asked)
    }

    /// With the revisions that the turn began with.
    fn plan_again(&self, turn: Turn) -> Result<Plan> {
        let files = self.load_attachments(&turn.attachments)?;
        let mut plan = Plan {
            attached: files.iter().map(Loaded::for_model).collect::<Result<_>>()?,
            chosen: self.home.read(|db| Ok(db.model_of(&turn.owner)?))?,
            resumes: Some(turn.id),
            ..Plan::blank(&self.engine, Task::Request)?
        };
        (plan.view.request, plan.view.asked) = (turn.input.clone(), vec![turn.input.clone()]);
        plan.input = turn.input;
        for used in turn.playbooks {
            still_usable(self, &self.home.read(|db| Ok(db.playbook(&used.playbook)?))?, used.how)?;
            if used.how != How::Model {
                plan.apply(used)?;
            }
        }
        Ok(plan)
    }

    async fn resume_with_run(
        &self,
        turn: Turn,
        id: &RunId,
        consent: &Consent,
        cancel: &CancellationToken,
    ) -> Result<()> {
        let mut run = self.runs.show_run(Caller::User, id)?;
        if !run.summary.status.is_over() {
            run = self.runs.resume_run(Caller::User, id)?.drive(consent, &|_| {}, cancel.clone()).await?;
        }
        if run.summary.status.is_over() { self.conclude_with_run(turn, &run) } else { Ok(()) }
    }
}

fn parking(file: Option<PathBuf>) -> Consent {
    Consent { policy: Policy::Park, file, ..Consent::default() }
}

/// The journal of a turn that is in it already.
struct Stored(Owner);

impl Journal for Stored {
    fn owner(&self) -> Owner {
        self.0.clone()
    }

    fn open(&self, _: &Plan, _: &mut Turn) -> Result<Option<String>> {
        Ok(None)
    }
}

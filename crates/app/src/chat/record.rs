//! Keeps a running turn in the store, so that a crash loses a second of its answer at most.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use playbook_store::{ConversationId, Timestamp, Topic, Turn, TurnError, TurnId, TurnStatus, UsedPlaybook};
use tokio::task::spawn_blocking;

use super::conversations::title;
use super::lease::Lease;
use super::plan::Plan;
use crate::{App, Error, Result};

const SAVE_EVERY: Duration = Duration::from_secs(1);

pub(super) struct Record {
    app: App,
    turn: Mutex<Turn>,
    _lease: Lease,
}

impl Record {
    /// Stores the turn as running, in place of any that it replaces.
    pub(super) fn start(app: &App, plan: &Plan, model: Option<String>) -> Result<Self> {
        let turn = Turn {
            id: TurnId::generate(),
            conversation: plan.conversation.clone().unwrap_or_else(ConversationId::generate),
            input: plan.input.clone(),
            answer: String::new(),
            model,
            status: TurnStatus::Running,
            error: None,
            playbooks: plan.shelf.given.clone(),
            created_at: Timestamp::now(),
        };
        let lease = Lease::take(app, &turn.id)?;
        app.write(Topic::Conversations, |db| {
            if plan.conversation.is_none() {
                db.create_conversation(&turn.conversation)?;
            } else if !db.running_turns(&turn.conversation)?.is_empty() {
                let message = "This conversation is still being answered. Wait for that turn, or stop it.";
                return Err(Error::new("turn-running", message));
            }
            if let Some(replaced) = &plan.replaces {
                db.remove_turns_from(replaced)?;
            }
            if plan.history.is_empty() {
                db.suggest_title(&turn.conversation, &title(&turn.input))?;
            }
            Ok(db.add_turn(&turn)?)
        })?;
        Ok(Self { app: app.clone(), turn: Mutex::new(turn), _lease: lease })
    }

    pub(super) fn turn(&self) -> Turn {
        self.lock().clone()
    }

    pub(super) fn add_text(&self, text: &str) {
        self.lock().answer.push_str(text);
    }

    pub(super) fn add_playbook(&self, playbook: UsedPlaybook) {
        self.lock().playbooks.push(playbook);
    }

    /// Saves the turn as it grows. Returns only if the turn was deleted, when there is no point in going on.
    pub(super) async fn keep_saved(&self) -> Error {
        let mut saved = self.turn();
        loop {
            tokio::time::sleep(SAVE_EVERY).await;
            let turn = self.turn();
            if turn == saved {
                continue;
            }
            match self.save(turn.clone()).await {
                Ok(()) => saved = turn,
                Err(error) if error.code == "not-found" => return error,
                Err(error) => tracing::warn!(%error, "a partial answer was not saved"),
            }
        }
    }

    /// If the turn cannot be stored, the caller still gets its answer, marked with the reason.
    pub(super) async fn finish(self, outcome: Result<()>, stopped: bool) -> Turn {
        let mut turn = self.turn();
        match outcome {
            Ok(()) => turn.status = TurnStatus::Done,
            Err(_) if stopped => turn.status = TurnStatus::Stopped,
            Err(error) => fail(&mut turn, error),
        }
        if let Err(error) = self.save(turn.clone()).await {
            fail(&mut turn, Error::new(error.code, format!("This answer was not saved. {error}")));
        }
        turn
    }

    async fn save(&self, turn: Turn) -> Result<()> {
        let app = self.app.clone();
        spawn_blocking(move || app.write(Topic::Conversations, |db| Ok(db.update_turn(&turn)?))).await?
    }

    /// Every change is one push, so a panic cannot leave the turn half changed.
    fn lock(&self) -> MutexGuard<'_, Turn> {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn fail(turn: &mut Turn, error: Error) {
    turn.status = if turn.answer.trim().is_empty() { TurnStatus::Failed } else { TurnStatus::Cut };
    turn.error = Some(TurnError { code: error.code.to_owned(), message: error.message });
}

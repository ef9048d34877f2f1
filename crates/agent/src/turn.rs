//! One request, and everything that the agent does for it.

use std::pin::pin;
use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use crate::run::Run;
use crate::tools::Output;
use crate::{
    Applied, Attached, Budget, Library, Listed, Model, ModelError, PastCall, Spent, Supervisor, Tool, ToolCall, Tooling,
};

pub struct Turn<'a> {
    pub model: &'a dyn Model,
    pub library: &'a dyn Library,
    /// Oldest first.
    pub history: &'a [PastTurn],
    /// What the user typed.
    pub input: &'a str,
    pub attachments: &'a [Attached],
    /// The playbooks that the user named or the app picked.
    pub playbooks: &'a [Applied],
    /// The model's own, unless its server has refused tools.
    pub tooling: Tooling,
    /// The turn is one call that succeeds, and no answer. Only for [`Tooling::Few`].
    pub only_call: bool,
    /// Beside those that read the library. In a small context, the last are left out first.
    pub tools: &'a [Arc<dyn Tool>],
    /// More for the system prompt, about those tools.
    pub guidance: &'a str,
    /// The date and the time zone, in a sentence. It follows the cached part of the prompt, and lasts a day.
    pub today: &'a str,
    /// For the end of the system prompt: what has happened since the earlier turns, outside them.
    pub reminder: Option<&'a str>,
    /// The conversation's calls whose outcome is unknown, oldest first.
    pub doubts: &'a [PastCall],
    pub supervisor: &'a dyn Supervisor,
    pub budget: &'a Budget,
}

#[derive(Debug, Clone, Default)]
pub struct PastTurn {
    pub input: String,
    pub attachments: Vec<Attached>,
    pub answer: String,
    /// The playbooks that came with the request.
    pub given: Vec<Applied>,
    /// Those that the model loaded.
    pub loaded: Vec<Applied>,
    /// Its calls of [`Turn::tools`].
    pub calls: Vec<PastCall>,
}

impl PastTurn {
    pub(crate) fn playbooks(&self) -> impl Iterator<Item = &Applied> {
        self.given.iter().chain(&self.loaded)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// More of the answer.
    Text(String),
    /// Why the user is waiting. It is out of date once text arrives.
    Notice(String),
    /// Something that may have made the answer worse.
    Warning(String),
    /// The model loaded a playbook, or read one of its files. Once a playbook.
    Used { name: String, arguments: String },
    /// The listing that the model is about to get.
    Listed(Listed),
    /// The totals, after each reply.
    Spent(Spent),
}

/// A reply that called tools, and what came of each call.
pub(crate) struct Round {
    pub text: String,
    pub calls: Vec<(ToolCall, Output)>,
}

/// The playbooks whose text this turn already has.
pub(crate) fn in_use<'a>(turn: &Turn<'a>, rounds: &'a [Round]) -> impl Iterator<Item = &'a Applied> + use<'a> {
    let loaded = rounds.iter().flat_map(|round| &round.calls).filter_map(|(_, output)| match output {
        Output::Playbook(applied) => Some(applied),
        _ => None,
    });
    turn.playbooks.iter().chain(loaded)
}

impl Turn<'_> {
    /// Runs to the end of the answer. After an error, the text so far is the partial answer.
    pub async fn run(&self, on_event: &(dyn Fn(Event) + Sync), cancel: &CancellationToken) -> Result<(), ModelError> {
        let stop = cancel.child_token();
        let warn = |warning| on_event(Event::Warning(warning));
        let mut run = pin!(Run::new(self, on_event, &stop).finish());
        let cap = tokio::select! {
            outcome = &mut run => return outcome,
            cap = self.budget.time_runs_out(&warn) => cap,
        };
        // Not dropped, so that a running tool ends its processes and its call is recorded.
        stop.cancel();
        run.await.map_err(|error| if error == ModelError::Cancelled { ModelError::Capped(cap) } else { error })
    }
}

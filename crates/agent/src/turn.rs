//! One request, and everything that the agent does for it.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::tools::{LOAD_PLAYBOOK, Output};
use crate::{
    Applied, Attached, Budget, Library, Listed, Model, ModelError, PastCall, Reasoning, SoFar, Spent, Supervisor, Tool,
    ToolCall, Tooling,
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
    pub reasoning: PastReasoning,
}

/// What a turn gave as [`Event::Reasoned`], by what followed.
#[derive(Debug, Clone, Default)]
pub struct PastReasoning {
    /// By the name of the playbook that was loaded.
    pub(crate) loads: HashMap<String, Reasoning>,
    /// By the [id](PastCall::id) of the call.
    pub(crate) calls: HashMap<String, Reasoning>,
    pub answer: Option<Reasoning>,
}

impl PastReasoning {
    pub fn add_call(&mut self, id: &str, tool: &str, arguments: &str, reasoning: Reasoning) {
        let loaded = serde_json::from_str::<Value>(arguments).ok().filter(|_| tool == LOAD_PLAYBOOK);
        match loaded.as_ref().and_then(|arguments| arguments["name"].as_str()) {
            Some(name) => self.loads.entry(name.to_owned()).or_insert(reasoning),
            None => self.calls.entry(id.to_owned()).or_insert(reasoning),
        };
    }
}

impl PastTurn {
    pub(crate) fn playbooks(&self) -> impl Iterator<Item = &Applied> {
        self.given.iter().chain(&self.loaded)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    /// More of the answer.
    Text(String),
    /// The end of the text so far was no part of the answer. This is what remains.
    Retracted { answer: String },
    /// More of the reasoning, as people may read it.
    Thought(String),
    /// The reasoning behind the call that begins next, or else behind the answer. Later turns should be given it.
    Reasoned(Reasoning),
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
    pub reasoning: Option<Reasoning>,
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
        self.run_from(None, on_event, cancel).await
    }

    /// The same, from where it was parked.
    pub async fn run_from(
        &self,
        so_far: Option<SoFar>,
        on_event: &(dyn Fn(Event) + Sync),
        cancel: &CancellationToken,
    ) -> Result<(), ModelError> {
        let stop = cancel.child_token();
        let warn = |warning| on_event(Event::Warning(warning));
        let mut run = Box::pin(self.to_its_end(so_far, on_event, &stop));
        let cap = tokio::select! {
            outcome = &mut run => return outcome,
            cap = self.budget.time_runs_out(&warn) => cap,
        };
        // Not dropped, so that a running tool ends its processes and its call is recorded.
        stop.cancel();
        run.await.map_err(|error| if error == ModelError::Cancelled { ModelError::Capped(cap) } else { error })
    }
}

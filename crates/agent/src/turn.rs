//! One request, and everything that the agent does for it.

use std::collections::HashSet;

use tokio_util::sync::CancellationToken;

use crate::listing::Listing;
use crate::tools::{Output, Toolbox};
use crate::{Applied, Delta, Finish, Library, Model, ModelError, Reply, ToolCall, ToolError, fit, tokens};

const MOST_ROUNDS: usize = 12;
const MOST_REFITS: usize = 4;
/// A short prompt overflows through the room asked for the reply, which should not shrink to nothing at once.
const SMALLEST_USUAL_CONTEXT: usize = 4096;

pub struct Turn<'a> {
    pub model: &'a dyn Model,
    pub library: &'a dyn Library,
    /// Oldest first.
    pub history: &'a [PastTurn],
    /// What the user typed.
    pub input: &'a str,
    /// The playbooks that the user named or the app picked.
    pub playbooks: &'a [Applied],
    /// Whether the model gets the listing and the tools.
    pub with_tools: bool,
}

#[derive(Debug, Clone, Default)]
pub struct PastTurn {
    pub input: String,
    pub answer: String,
    /// The playbooks that came with the request.
    pub given: Vec<Applied>,
    /// Those that the model loaded.
    pub loaded: Vec<Applied>,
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
}

/// A reply that called tools, and what came of each call.
pub(crate) struct Round {
    pub text: String,
    pub calls: Vec<(ToolCall, Result<Output, ToolError>)>,
}

/// The playbooks whose text this turn already has.
pub(crate) fn in_use<'a>(turn: &Turn<'a>, rounds: &'a [Round]) -> impl Iterator<Item = &'a Applied> + use<'a> {
    let loaded = rounds.iter().flat_map(|round| &round.calls).filter_map(|(_, outcome)| match outcome {
        Ok(Output::Playbook(applied)) => Some(applied),
        _ => None,
    });
    turn.playbooks.iter().chain(loaded)
}

impl Turn<'_> {
    /// Runs to the end of the answer. After an error, the text so far is the partial answer.
    pub async fn run(
        &self,
        on_event: &mut (dyn FnMut(Event) + Send),
        cancel: &CancellationToken,
    ) -> Result<(), ModelError> {
        let context = self.model.profile().context_tokens as usize;
        let mut run = Run {
            turn: self,
            on_event,
            context,
            listing: None,
            toolbox: Toolbox::default(),
            rounds: Vec::new(),
            used: self.playbooks.iter().map(|applied| applied.playbook.name.clone()).collect(),
            call_ids: HashSet::new(),
            warnings: HashSet::new(),
            answered: false,
        };
        run.list();
        for _ in 0..MOST_ROUNDS {
            let reply = run.ask(cancel).await?;
            match reply.finish {
                Finish::Length => return Err(ModelError::Cut("the model reached its length limit".to_owned())),
                Finish::Filtered => return Err(ModelError::Cut("the provider's content filter ended it".to_owned())),
                Finish::Complete if !reply.calls.is_empty() => run.call_tools(reply).await,
                Finish::Complete if run.answered => return Ok(()),
                Finish::Complete => return Err(ModelError::Empty),
            }
        }
        Err(ModelError::Endless(MOST_ROUNDS))
    }
}

struct Run<'a> {
    turn: &'a Turn<'a>,
    on_event: &'a mut (dyn FnMut(Event) + Send),
    /// The model's context, or less once the provider has said that a prompt was too long.
    context: usize,
    listing: Option<Listing>,
    toolbox: Toolbox<'a>,
    rounds: Vec<Round>,
    used: HashSet<String>,
    call_ids: HashSet<String>,
    warnings: HashSet<String>,
    answered: bool,
}

impl Run<'_> {
    fn list(&mut self) {
        if !self.turn.with_tools {
            return;
        }
        let listing = Listing::new(self.turn.library, self.turn.input, self.context).unwrap_or_else(|error| {
            self.warn(format!("The playbooks could not be ranked for this request: {error}"));
            Listing::Ranked(None)
        });
        self.toolbox = Toolbox::new(self.turn.library, matches!(listing, Listing::Ranked(_)));
        self.listing = Some(listing);
    }

    fn warn(&mut self, warning: String) {
        if self.warnings.insert(warning.clone()) {
            (self.on_event)(Event::Warning(warning));
        }
    }

    fn fit(&self) -> fit::Fitted {
        fit::fit(self.turn, self.listing.as_ref(), self.toolbox.specs(), &self.rounds, self.context)
    }

    /// Gets one reply. Our token counts are estimates and the context size may be a guess, so a
    /// prompt that overflows is sent again smaller, for as long as there is something to leave out.
    async fn ask(&mut self, cancel: &CancellationToken) -> Result<Reply, ModelError> {
        let mut fitted = self.fit();
        let mut refits = 0;
        loop {
            fitted.warnings.into_iter().for_each(|warning| self.warn(warning));
            // Text from before a tool call is a paragraph of its own.
            let mut gap = self.answered;
            let mut streamed = false;
            let mut sink = |delta| match delta {
                Delta::Notice(notice) => (self.on_event)(Event::Notice(notice)),
                Delta::Text(text) => {
                    streamed = true;
                    self.answered |= !text.trim().is_empty();
                    (self.on_event)(Event::Text(if std::mem::take(&mut gap) { format!("\n\n{text}") } else { text }));
                }
            };
            let outcome = self.turn.model.complete(&fitted.request, &mut sink, cancel).await;
            if !matches!(outcome, Err(ModelError::ContextOverflow(_))) || streamed || refits == MOST_REFITS {
                return outcome;
            }
            refits += 1;
            // A quarter of the context goes to the reply, so this halves the prompt.
            let halved = tokens::of_request(&fitted.request) * 2 / 3;
            self.context = halved.max(SMALLEST_USUAL_CONTEXT).min(self.context / 2);
            self.list();
            let smaller = self.fit();
            if smaller.request == fitted.request {
                return outcome;
            }
            fitted = smaller;
        }
    }

    async fn call_tools(&mut self, reply: Reply) {
        let round = self.rounds.len();
        self.rounds.push(Round { text: reply.text, calls: Vec::new() });
        for mut call in reply.calls {
            // Some servers give no id or the same one each time, and some accept only nine letters and digits.
            if call.id.is_empty() || self.call_ids.contains(&call.id) {
                call.id = format!("call{:05}", self.call_ids.len());
            }
            self.call_ids.insert(call.id.clone());
            let outcome = self.toolbox.run(&call).await.map(|output| self.record(output));
            if let Err(error) = &outcome {
                self.warn(format!("The model's call to {} failed: {error}", call.name));
            }
            self.rounds[round].calls.push((call, outcome));
        }
    }

    /// Reports the playbook behind a tool's output, and spares the context a second copy of one.
    fn record(&mut self, output: Output) -> Output {
        let (name, arguments) = match &output {
            Output::Note(_) => return output,
            Output::Playbook(applied)
                if in_use(self.turn, &self.rounds).any(|had| had.playbook.name == applied.playbook.name) =>
            {
                return Output::Note("That playbook is already loaded above. Follow it now.".to_owned());
            }
            Output::Playbook(applied) => (&applied.playbook.name, applied.arguments.as_str()),
            Output::File { playbook, .. } => (playbook, ""),
        };
        if self.used.insert(name.clone()) {
            (self.on_event)(Event::Used { name: name.clone(), arguments: arguments.to_owned() });
        }
        output
    }
}

//! The loop of a turn: ask the model, run its calls, and ask again.

use std::collections::HashSet;

use tokio_util::sync::CancellationToken;

use crate::listing::Listing;
use crate::spending::Spending;
use crate::tools::{Output, Toolbox, run_inline};
use crate::turn::{Round, in_use};
use crate::voice::Voice;
use crate::{Event, Finish, Listed, ModelError, Outcome, Reply, Request, Shape, ToolCall, Tooling, Turn, fit, tokens};

const MOST_REFITS: usize = 4;
/// A short prompt overflows through the room asked for the reply, which should not shrink to nothing at once.
const SMALLEST_USUAL_CONTEXT: usize = 4096;
const MOST_MALFORMED_CALLS: usize = 2;
const MOST_TOOLS_NAMED: usize = 8;
const MOST_TRIES_OF_ONLY_CALL: usize = 2;

pub(crate) struct Run<'a> {
    turn: &'a Turn<'a>,
    on_event: &'a (dyn Fn(Event) + Sync),
    cancel: &'a CancellationToken,
    /// The model's context, or less once the provider has said that a prompt was too long.
    context: usize,
    listing: Option<Listing>,
    toolbox: Toolbox<'a>,
    rounds: Vec<Round>,
    used: HashSet<String>,
    call_ids: HashSet<String>,
    warnings: HashSet<String>,
    voice: Voice<'a>,
    /// The model has refused images.
    blind: bool,
    shape: Shape,
}

impl<'a> Run<'a> {
    pub(crate) fn new(turn: &'a Turn, on_event: &'a (dyn Fn(Event) + Sync), cancel: &'a CancellationToken) -> Self {
        Self {
            turn,
            on_event,
            cancel,
            context: turn.model.profile().context_tokens as usize,
            listing: None,
            toolbox: Toolbox::new(turn, false),
            rounds: Vec::new(),
            used: turn.playbooks.iter().map(|applied| applied.playbook.name.clone()).collect(),
            call_ids: HashSet::new(),
            warnings: HashSet::new(),
            voice: Voice::new(on_event),
            blind: false,
            shape: if turn.only_call { Shape::Call } else { Shape::Any },
        }
    }

    /// Every round makes a call, so the cap on calls ends the loop.
    pub(crate) async fn finish(mut self) -> Result<(), ModelError> {
        self.list();
        loop {
            self.spending().check().await?;
            let reply = self.ask().await?;
            let lasting =
                reply.reasoning.clone().filter(|reasoning| reasoning.lasts && reply.finish == Finish::Complete);
            lasting.into_iter().for_each(|reasoning| (self.on_event)(Event::Reasoned(reasoning)));
            match reply.finish {
                Finish::Length if !self.voice.has_answered() && reply.calls.is_empty() => {
                    return Err(ModelError::Cut(
                        "the model used up its length limit before it began to answer".to_owned(),
                    ));
                }
                Finish::Length => return Err(ModelError::Cut("the model reached its length limit".to_owned())),
                Finish::Filtered => return Err(ModelError::Cut("the provider's content filter ended it".to_owned())),
                Finish::Complete if self.is_going_in_circles(&reply) => self.shape = Shape::Text,
                Finish::Complete if !reply.calls.is_empty() => {
                    self.call_tools(reply).await?;
                    if self.turn.only_call && self.is_called()? {
                        return Ok(());
                    }
                }
                // The answer is whole, so a cap that it passed has nothing left to stop. Nearing one is still said.
                Finish::Complete if self.voice.has_answered() => match self.spending().check().await {
                    Err(ModelError::Capped(_)) => return Ok(()),
                    outcome => return outcome,
                },
                Finish::Complete => return Err(ModelError::Empty),
            }
        }
    }

    fn spending(&self) -> Spending<'a> {
        Spending { ledger: self.turn.supervisor, budget: self.turn.budget, on_event: self.on_event }
    }

    /// Whether the turn's only call has succeeded. It is not tried for ever.
    fn is_called(&self) -> Result<bool, ModelError> {
        match self.rounds.last().and_then(|round| round.calls.last()).and_then(|(_, output)| output.failure()) {
            None => Ok(true),
            Some(_) if self.rounds.len() < MOST_TRIES_OF_ONLY_CALL => Ok(false),
            Some(cause) => Err(ModelError::Local(format!("The model could not do it. Try other words. ({cause})"))),
        }
    }

    /// A small model may make the call that it has just made, again and again.
    fn is_going_in_circles(&self, reply: &Reply) -> bool {
        let last = self.rounds.last().map_or(&[][..], |round| &round.calls);
        let repeats =
            |call: &ToolCall| last.iter().any(|(had, _)| (&had.name, &had.arguments) == (&call.name, &call.arguments));
        self.turn.tooling == Tooling::Few && self.shape == Shape::Any && reply.calls.iter().any(repeats)
    }

    fn list(&mut self) {
        if self.turn.tooling != Tooling::All {
            return;
        }
        let (listing, listed) = Listing::new(self.turn.library, self.context).unwrap_or_else(|error| {
            self.warn(format!("Your playbooks could not be searched for this request: {error}"));
            (Listing::Ranked(None), Listed::Best(0))
        });
        (self.on_event)(Event::Listed(listed));
        self.toolbox = Toolbox::new(self.turn, matches!(listing, Listing::Ranked(_)));
        self.listing = Some(listing);
    }

    fn warn(&mut self, warning: String) {
        if self.warnings.insert(warning.clone()) {
            (self.on_event)(Event::Warning(warning));
        }
    }

    /// Tools may take a third of the context. A playbook's own go first, with those that it or the request mentions.
    fn fit(&self) -> fit::Fitted {
        let own: Vec<_> = self.turn.library.tools().iter().map(|tool| tool.spec().name).collect();
        let wanted = |tool: &str| {
            let short = tool.rsplit("__").next().unwrap_or(tool);
            let playbooks = in_use(self.turn, &self.rounds).map(|applied| applied.playbook.text.as_str());
            own.iter().any(|own| own == tool) || playbooks.chain([self.turn.input]).any(|text| text.contains(short))
        };
        let (tools, left_out) = self.toolbox.offer(self.context / 3, wanted);
        let mut fitted = fit::fit(self.turn, self.listing.as_ref(), tools, &self.rounds, self.context);
        fitted.request.shape = self.shape.clone();
        if self.blind {
            fitted.request.leave_out_images();
        }
        if !left_out.is_empty() {
            let (named, others) = left_out.split_at(left_out.len().min(MOST_TOOLS_NAMED));
            let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            let names = named.join(", ");
            fitted
                .warnings
                .push(format!("This model has no room for these tools, so it answers without them: {names}{more}."));
        }
        fitted
    }

    /// Gets one reply. Our token counts are estimates and the context size may be a guess, so a
    /// prompt that overflows is sent again smaller, for as long as there is something to leave out.
    async fn ask(&mut self) -> Result<Reply, ModelError> {
        let mut fitted = self.fit();
        let (mut refits, mut malformed) = (0, 0);
        loop {
            fitted.warnings.into_iter().for_each(|warning| self.warn(warning));
            let (outcome, came) = self.hear(&fitted.request).await?;
            if matches!(outcome, Err(ModelError::MalformedCall(_))) && malformed < MOST_MALFORMED_CALLS {
                malformed += 1;
                (self.on_event)(Event::Notice("The model's tool call could not be read; trying again".to_owned()));
                self.spending().check().await?;
                fitted = self.fit();
                let tail = fitted.request.system_tail.get_or_insert_default();
                *tail = format!("{tail}\n\n{}", include_str!("../prompts/call_malformed.txt").trim_end());
                continue;
            }
            if came {
                return outcome;
            }
            if let Err(ModelError::ImagesRefused(cause)) = &outcome
                && fitted.request.has_images()
            {
                self.warn(format!("This model cannot see the attached images, so it answers without them ({cause})."));
                self.blind = true;
                fitted = self.fit();
                continue;
            }
            if !matches!(outcome, Err(ModelError::ContextOverflow(_))) || refits == MOST_REFITS {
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

    /// Streams one reply and counts its cost. Also says whether any of it came.
    async fn hear(&mut self, request: &Request) -> Result<(Result<Reply, ModelError>, bool), ModelError> {
        let (spending, model) = (self.spending(), self.turn.model);
        let mut hearing = self.voice.listen(&model.profile().name);
        let mut outcome = model.complete(request, &mut |delta| hearing.hear(delta), self.cancel).await;
        let text = hearing.end(outcome.as_ref().is_ok_and(|reply| reply.finish == Finish::Complete));
        match &mut outcome {
            Ok(reply) => reply.text = text,
            Err(ModelError::MalformedCall(_)) => hearing.retract(),
            Err(_) if hearing.streamed.is_empty() => return Ok((outcome, false)),
            Err(_) => {}
        }
        spending.count(request, &hearing.streamed, outcome.as_ref().ok()).await?;
        Ok((outcome, true))
    }

    async fn call_tools(&mut self, reply: Reply) -> Result<(), ModelError> {
        let round = self.rounds.len();
        self.rounds.push(Round { text: reply.text, reasoning: reply.reasoning, calls: Vec::new() });
        for mut call in reply.calls {
            self.check_stopped()?;
            let warn = |warning| (self.on_event)(Event::Warning(warning));
            self.turn.budget.add_call(&warn).map_err(ModelError::Capped)?;
            // Some servers give no id or the same one each time, and some accept only nine letters and digits.
            if call.id.is_empty() || self.call_ids.contains(&call.id) {
                call.id = format!("call{:05}", self.call_ids.len());
            }
            self.call_ids.insert(call.id.clone());
            let output = self.toolbox.run(&call, self.cancel).await?;
            if matches!(output, Output::Playbook(_)) {
                self.toolbox.refresh();
            }
            if self.turn.tooling == Tooling::Few && matches!(output, Output::Outside(Outcome::Denied, _)) {
                // Told not to, a small model would try another way all the same.
                self.shape = Shape::Text;
            }
            let mut output = self.report(&call.name, output);
            if let Output::Playbook(applied) = &mut output {
                run_inline(self.turn, applied, &[], self.on_event, self.cancel).await?;
            }
            self.rounds[round].calls.push((call, output));
        }
        self.check_stopped()
    }

    fn check_stopped(&self) -> Result<(), ModelError> {
        if self.cancel.is_cancelled() { Err(ModelError::Cancelled) } else { Ok(()) }
    }

    /// Reports a bad call or the playbook behind an output, and spares the context a second copy of one.
    fn report(&mut self, tool: &str, output: Output) -> Output {
        let (name, arguments) = match &output {
            Output::Note(_) | Output::Outside(..) => return output,
            Output::Refused(error) => {
                self.warn(format!("The model's call to {tool} failed: {error}"));
                return output;
            }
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

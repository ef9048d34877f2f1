//! Builds a request that fits the model's context.
//!
//! Room goes to the reply, the system prompt and the user's request; then to this turn's playbooks
//! and tool results; then to the history. The user's request is never cut.

mod calls;
mod history;
pub(crate) mod reply;

use std::ops::Range;

use crate::listing::Listing;
use crate::turn::Round;
use crate::{
    Applied, Attached, AttachedContent, Message, PlaybookText, Request, ToolSpec, Tooling, Turn, UserMessage, prompt,
    tokens,
};

/// Cutting a text shorter than this would leave nothing of use.
const LEAST_PIECE_TOKENS: usize = 64;
/// The first attachments are left out rather than have all cut shorter than this.
const USEFUL_PIECE_TOKENS: usize = 256;
const MOST_CUTS_NAMED: usize = 3;
const MOST_FILES_NAMED: usize = 50;

pub(crate) struct Fitted {
    pub request: Request,
    /// What had to go, in words for the user.
    pub warnings: Vec<String>,
}

/// `listing` is `None` for a model that does not load playbooks itself.
pub(crate) fn fit(
    turn: &Turn,
    listing: Option<&Listing>,
    tools: Vec<ToolSpec>,
    rounds: &[Round],
    context: usize,
) -> Fitted {
    let profile = turn.model.profile();
    let (system, ranked) = system_prompt(listing, turn);
    let today = Some(turn.today.to_owned());
    let system_tail = paragraphs([today, ranked, calls::doubts(turn.doubts), turn.reminder.map(str::to_owned)]);
    let mut request = Request { system, system_tail, tools, ..Request::default() };
    let room = (context - reply::reserved(&profile, context)).saturating_sub(tokens::of_request(&request));

    let cutter = |limit, dropped| Cutter { dropped, ..Cutter::new(limit, turn.tooling) };
    let fits = |limit, dropped| tokens::of_messages(&current(turn, rounds, &mut cutter(limit, dropped))) <= room;
    let useful = (room / 16).clamp(LEAST_PIECE_TOKENS, USEFUL_PIECE_TOKENS);
    let dropped = first(0..turn.attachments.len().saturating_sub(1), |dropped| fits(useful, dropped));
    let dropped = if dropped > 0 && fits(LEAST_PIECE_TOKENS, dropped) { dropped } else { 0 };
    // If the request alone looks too long, no cut can help. The provider may take it all the same, and
    // then its playbook should be more than a stump.
    let pieces = 1 + turn.attachments.len() + rounds.iter().map(|round| round.calls.len()).sum::<usize>();
    let limit = widest_limit(room, |limit| fits(limit, dropped)).unwrap_or((room / 2 / pieces).max(LEAST_PIECE_TOKENS));
    let mut cutter = cutter(limit, dropped);
    let current = current(turn, rounds, &mut cutter);
    let mut warnings = cutter.warnings();

    let past = history::fit(turn, rounds, room.saturating_sub(tokens::of_messages(&current)));
    if past.incomplete {
        warnings.push("This conversation is too long for the model, so its earlier parts were left out.".to_owned());
    }
    request.system_tail = paragraphs([past.carried, request.system_tail]);
    request.messages = past.messages.into_iter().chain(current).collect();
    request.max_tokens = reply::limit(&profile, context, &request);
    Fitted { request, warnings }
}

fn paragraphs<const N: usize>(texts: [Option<String>; N]) -> Option<String> {
    texts.into_iter().flatten().reduce(|a, b| format!("{a}\n\n{b}"))
}

fn system_prompt(listing: Option<&Listing>, turn: &Turn) -> (String, Option<String>) {
    let joined = |rules: &str, listing: &str| {
        let parts = [rules, turn.guidance, listing].map(str::trim_end);
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
    };
    let with_rules = |listing| joined(include_str!("../../prompts/system.txt"), listing);
    match listing {
        None if turn.tooling == Tooling::Few => (joined(include_str!("../../prompts/system_small.txt"), ""), None),
        None => (joined(include_str!("../../prompts/system_plain.txt"), ""), None),
        Some(Listing::Whole(entries)) => (with_rules(entries), None),
        Some(Listing::Ranked(best)) => (with_rules(include_str!("../../prompts/listing_partial.txt")), best.clone()),
    }
}

/// The largest limit on each long text at which the messages fit, if there is one.
///
/// One limit for all means that the longest texts give way first.
fn widest_limit(room: usize, fits: impl Fn(usize) -> bool) -> Option<usize> {
    if fits(usize::MAX) {
        return Some(usize::MAX);
    }
    fits(LEAST_PIECE_TOKENS).then(|| first(LEAST_PIECE_TOKENS..room, |limit| !fits(limit + 1)))
}

/// The first number for which `holds`, or else the range's end. Once it holds, it does for all that follow.
fn first(Range { mut start, mut end }: Range<usize>, holds: impl Fn(usize) -> bool) -> usize {
    if start >= end || holds(start) {
        return start;
    }
    while start < end {
        let middle = (start + end) / 2;
        if holds(middle) { end = middle } else { start = middle + 1 }
    }
    start
}

/// The request being answered, and the tool rounds so far.
fn current(turn: &Turn, rounds: &[Round], cutter: &mut Cutter) -> Vec<Message> {
    let playbooks = turn.playbooks.iter().map(|applied| cutter.playbook(applied, turn.input)).collect();
    let attachments = cutter.attachments(turn.attachments);
    let mut messages = vec![Message::User(UserMessage { text: turn.input.to_owned(), playbooks, attachments })];
    for round in rounds {
        let calls = round.calls.iter().map(|(call, _)| call.clone()).collect();
        let reasoning = round.reasoning.as_ref().map(|reasoning| reasoning.cut(cutter.limit));
        messages.push(Message::Assistant { text: round.text.clone(), calls, reasoning });
        messages.extend(round.calls.iter().map(|(call, output)| calls::result(call, output, turn.input, cutter)));
    }
    messages
}

/// Cuts texts to one limit, and remembers which it cut.
struct Cutter {
    limit: usize,
    /// How many attachments, from the first on, are left out whole.
    dropped: usize,
    tooling: Tooling,
    shortened: Vec<String>,
    /// The images that there was no room for.
    unseen: Vec<String>,
}

impl Cutter {
    fn new(limit: usize, tooling: Tooling) -> Self {
        Self { limit, dropped: 0, tooling, shortened: Vec::new(), unseen: Vec::new() }
    }

    fn warnings(&self) -> Vec<String> {
        let too_long = |name| format!("“{name}” is too long for this model, so the model sees only its start.");
        let mut warnings: Vec<_> = self.shortened.iter().take(MOST_CUTS_NAMED).map(too_long).collect();
        let more = self.shortened.len().saturating_sub(MOST_CUTS_NAMED);
        warnings.extend((more > 0).then(|| format!("The same goes for {more} more.")));
        let unseen = self
            .unseen
            .iter()
            .map(|name| format!("This model has no room for the image “{name}”, so it was left out."));
        let dropped = format!(
            "This model has no room for the first {} attachments or steps, so they were left out.",
            self.dropped
        );
        warnings.into_iter().chain(unseen).chain((self.dropped > 0).then_some(dropped)).collect()
    }

    fn text(&mut self, name: &str, text: &str) -> String {
        let cut = tokens::cut(text, self.limit);
        if cut != text {
            self.shortened.push(name.to_owned());
        }
        cut
    }

    fn attachments(&mut self, attachments: &[Attached]) -> Vec<Attached> {
        let (dropped, attachments) = attachments.split_at(self.dropped);
        let note = (!dropped.is_empty()).then(|| {
            let text = prompt::fill(
                include_str!("../../prompts/attachments_dropped.txt"),
                &[("count", &dropped.len().to_string())],
            );
            Attached { name: "left out".to_owned(), content: AttachedContent::Text(text) }
        });
        let cut = |attached: &Attached| match &attached.content {
            AttachedContent::Text(text) => Attached {
                name: attached.name.clone(),
                content: AttachedContent::Text(self.text(&attached.name, text)),
            },
            AttachedContent::Image { .. } if self.limit < tokens::IMAGE => {
                self.unseen.push(attached.name.clone());
                attached.unseen()
            }
            AttachedContent::Image { .. } => attached.clone(),
        };
        note.into_iter().chain(attachments.iter().map(cut)).collect()
    }

    fn playbook(&mut self, Applied { playbook, arguments, .. }: &Applied, request: &str) -> PlaybookText {
        // A pasted log stands in the request and again in the body. Its copy goes before any instruction does.
        let repeats = tokens::of_text(arguments) > LEAST_PIECE_TOKENS && request.contains(arguments);
        let text = if repeats && tokens::of_text(&playbook.text) > self.limit {
            &playbook.text.replace(arguments, include_str!("../../prompts/see_request.txt").trim_end())
        } else {
            &playbook.text
        };
        let can_read = self.tooling != Tooling::None;
        let named = if can_read { MOST_FILES_NAMED } else { 0 };
        let mut files: Vec<_> = playbook.files.iter().take(named).cloned().collect();
        if can_read && playbook.files.len() > named {
            files.push(format!("(and {} more)", playbook.files.len() - named));
        }
        PlaybookText { name: playbook.name.clone(), text: self.text(&playbook.name, text), files }
    }
}

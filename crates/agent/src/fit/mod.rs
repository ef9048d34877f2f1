//! Builds a request that fits the model's context.
//!
//! Room goes to the reply, the system prompt and the user's request; then to this turn's playbooks
//! and tool results; then to the history. The user's request is never cut.

mod calls;
mod history;

use crate::listing::Listing;
use crate::turn::Round;
use crate::{
    Applied, Attached, AttachedContent, Message, PlaybookText, Request, ToolSpec, Tooling, Turn, UserMessage, tokens,
};

const MOST_REPLY_TOKENS: usize = 8192;
/// Cutting a text shorter than this would leave nothing of use.
const LEAST_PIECE_TOKENS: usize = 64;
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
    let reply = (context / 4).min(MOST_REPLY_TOKENS);
    let (system, ranked) = system_prompt(listing, turn);
    let today = Some(turn.today.to_owned());
    let system_tail = paragraphs([today, ranked, calls::doubts(turn.doubts), turn.reminder.map(str::to_owned)]);
    let mut request = Request { system, system_tail, tools, max_tokens: reply as u32, ..Request::default() };
    let room = (context - reply).saturating_sub(tokens::of_request(&request));

    let limit = widest_limit(room, |limit| current(turn, rounds, &mut Cutter::new(limit, turn.tooling)));
    // If the request alone looks too long, no cut can help. The provider may take it all the same, and
    // then its playbook should be more than a stump.
    let mut cutter = Cutter::new(limit.unwrap_or((room / 2).max(LEAST_PIECE_TOKENS)), turn.tooling);
    let current = current(turn, rounds, &mut cutter);
    let mut warnings: Vec<_> = (cutter.shortened.iter())
        .map(|name| format!("“{name}” is too long for this model's context, so the model sees only its start."))
        .chain(cutter.unseen.iter().map(|name| format!("This model's context has no room for the image “{name}”.")))
        .collect();

    let past = history::fit(turn, rounds, room.saturating_sub(tokens::of_messages(&current)));
    if past.incomplete {
        warnings.push("Earlier parts of this conversation were left out to fit the model's context.".to_owned());
    }
    request.system_tail = paragraphs([past.carried, request.system_tail]);
    request.messages = past.messages.into_iter().chain(current).collect();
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

/// The largest limit on each long text at which the messages take no more than `room`, if there is one.
///
/// One limit for all means that the longest texts give way first.
fn widest_limit(room: usize, build: impl Fn(usize) -> Vec<Message>) -> Option<usize> {
    let fits = |limit| tokens::of_messages(&build(limit)) <= room;
    if fits(usize::MAX) {
        return Some(usize::MAX);
    }
    if !fits(LEAST_PIECE_TOKENS) {
        return None;
    }
    let (mut low, mut high) = (LEAST_PIECE_TOKENS, room);
    while low < high {
        let middle = (low + high).div_ceil(2);
        if fits(middle) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    Some(low)
}

/// The request being answered, and the tool rounds so far.
fn current(turn: &Turn, rounds: &[Round], cutter: &mut Cutter) -> Vec<Message> {
    let playbooks = turn.playbooks.iter().map(|applied| cutter.playbook(applied, turn.input)).collect();
    let attachments = cutter.attachments(turn.attachments);
    let mut messages = vec![Message::User(UserMessage { text: turn.input.to_owned(), playbooks, attachments })];
    for round in rounds {
        let calls = round.calls.iter().map(|(call, _)| call.clone()).collect();
        messages.push(Message::Assistant { text: round.text.clone(), calls });
        messages.extend(round.calls.iter().map(|(call, output)| calls::result(call, output, turn.input, cutter)));
    }
    messages
}

/// Cuts texts to one limit, and remembers which it cut.
struct Cutter {
    limit: usize,
    tooling: Tooling,
    shortened: Vec<String>,
    /// The images that there was no room for.
    unseen: Vec<String>,
}

impl Cutter {
    fn new(limit: usize, tooling: Tooling) -> Self {
        Self { limit, tooling, shortened: Vec::new(), unseen: Vec::new() }
    }

    fn text(&mut self, name: &str, text: &str) -> String {
        let cut = tokens::cut(text, self.limit);
        if cut != text {
            self.shortened.push(name.to_owned());
        }
        cut
    }

    fn attachments(&mut self, attachments: &[Attached]) -> Vec<Attached> {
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
        attachments.iter().map(cut).collect()
    }

    fn playbook(&mut self, Applied { playbook, arguments }: &Applied, request: &str) -> PlaybookText {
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

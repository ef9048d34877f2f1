//! Builds a request that fits the model's context.
//!
//! Room goes to the reply, the system prompt and the user's request; then to this turn's playbooks
//! and tool results; then to the history. The user's request is never cut.

mod history;

use crate::listing::Listing;
use crate::tools::Output;
use crate::turn::Round;
use crate::{Applied, Message, PlaybookText, Request, ToolResult, ToolSpec, Turn, UserMessage, prompt, tokens};

const MOST_REPLY_TOKENS: usize = 8192;
/// Cutting a text shorter than this would leave nothing of use.
const LEAST_PIECE_TOKENS: usize = 64;
const MOST_FILES_NAMED: usize = 50;

pub(crate) struct Fitted {
    pub request: Request,
    /// What had to go, in words for the user.
    pub warnings: Vec<String>,
}

/// `listing` is `None` for a model that gets no tools.
pub(crate) fn fit(
    turn: &Turn,
    listing: Option<&Listing>,
    tools: Vec<ToolSpec>,
    rounds: &[Round],
    context: usize,
) -> Fitted {
    let reply = (context / 4).min(MOST_REPLY_TOKENS);
    let (system, system_tail) = system_prompt(listing);
    let mut request = Request { system, system_tail, messages: Vec::new(), tools, max_tokens: reply as u32 };
    let room = (context - reply).saturating_sub(tokens::of_request(&request));

    let limit = widest_limit(room, |limit| current(turn, rounds, &mut Cutter::new(limit, turn.with_tools)));
    // If the request alone looks too long, no cut can help. The provider may take it all the same, and
    // then its playbook should be more than a stump.
    let mut cutter = Cutter::new(limit.unwrap_or((room / 2).max(LEAST_PIECE_TOKENS)), turn.with_tools);
    let current = current(turn, rounds, &mut cutter);
    let mut warnings: Vec<_> = (cutter.shortened.iter())
        .map(|name| format!("“{name}” is too long for this model's context, so the model sees only its start."))
        .collect();

    let past = history::fit(turn, rounds, room.saturating_sub(tokens::of_messages(&current)));
    if past.incomplete {
        warnings.push("Earlier parts of this conversation were left out to fit the model's context.".to_owned());
    }
    request.system_tail =
        [past.carried, request.system_tail].into_iter().flatten().reduce(|a, b| format!("{a}\n\n{b}"));
    request.messages = past.messages.into_iter().chain(current).collect();
    Fitted { request, warnings }
}

fn system_prompt(listing: Option<&Listing>) -> (String, Option<String>) {
    let with_rules = |text: &str| format!("{}\n{}", include_str!("../../prompts/system.txt"), text.trim_end());
    match listing {
        None => (prompt::fill(include_str!("../../prompts/system_plain.txt"), &[]), None),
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
    let mut messages = vec![Message::User(UserMessage { text: turn.input.to_owned(), playbooks })];
    for round in rounds {
        let calls = round.calls.iter().map(|(call, _)| call.clone()).collect();
        messages.push(Message::Assistant { text: round.text.clone(), calls });
        for (call, outcome) in &round.calls {
            let content = match outcome {
                Ok(Output::Note(text)) => text.clone(),
                Ok(Output::Playbook(applied)) => cutter.playbook(applied, turn.input).fenced(),
                Ok(Output::File { playbook, path, text }) => {
                    let name = format!("{playbook}/{path}");
                    prompt::fence("playbook_file", &name, &cutter.text(&name, text))
                }
                Err(error) => format!("Error: {}", prompt::escape(&error.0)),
            };
            let (call_id, tool) = (call.id.clone(), call.name.clone());
            messages.push(Message::Tool(ToolResult { call_id, tool, content, failed: outcome.is_err() }));
        }
    }
    messages
}

/// Cuts texts to one limit, and remembers which it cut.
struct Cutter {
    limit: usize,
    with_tools: bool,
    shortened: Vec<String>,
}

impl Cutter {
    fn new(limit: usize, with_tools: bool) -> Self {
        Self { limit, with_tools, shortened: Vec::new() }
    }

    fn text(&mut self, name: &str, text: &str) -> String {
        let cut = tokens::cut(text, self.limit);
        if cut != text {
            self.shortened.push(name.to_owned());
        }
        cut
    }

    fn playbook(&mut self, Applied { playbook, arguments }: &Applied, request: &str) -> PlaybookText {
        // A pasted log stands in the request and again in the body. Its copy goes before any instruction does.
        let repeats = tokens::of_text(arguments) > LEAST_PIECE_TOKENS && request.contains(arguments);
        let text = if repeats && tokens::of_text(&playbook.text) > self.limit {
            &playbook.text.replace(arguments, include_str!("../../prompts/see_request.txt").trim_end())
        } else {
            &playbook.text
        };
        let named = if self.with_tools { MOST_FILES_NAMED } else { 0 };
        let mut files: Vec<_> = playbook.files.iter().take(named).cloned().collect();
        if self.with_tools && playbook.files.len() > named {
            files.push(format!("(and {} more)", playbook.files.len() - named));
        }
        PlaybookText { name: playbook.name.clone(), text: self.text(&playbook.name, text), files }
    }
}

//! Calls and their results, as a model reads them.

use serde_json::Value;

use super::Cutter;
use crate::tools::{Excerpt, Output};
use crate::{Message, Outcome, PastCall, PastReasoning, Reasoning, ToolCall, ToolResult, prompt, tokens};

/// Of an earlier call's arguments, enough to tell which call it was.
const PAST_ARGUMENT_TOKENS: usize = 100;
const MOST_PAST_CALLS: usize = 40;
const MOST_DOUBTS: usize = 5;

pub(super) fn result(call: &ToolCall, output: &Output, request: &str, cutter: &mut Cutter) -> Message {
    let (content, failed) = match output {
        Output::Note(text) => (text.clone(), false),
        Output::Refused(error) => (format!("Error: {}", prompt::escape(&error.0)), true),
        Output::Playbook(applied) => (cutter.playbook(applied, request).fenced(), false),
        Output::File { playbook, path, text } => {
            let name = format!("{playbook}/{path}");
            (prompt::fence("playbook_file", &name, &cutter.text(&name, text)), false)
        }
        Output::Outside(outcome, excerpt) => {
            (fenced(&call.name, *outcome, excerpt, cutter.limit), *outcome != Outcome::Done)
        }
    };
    Message::Tool(ToolResult { call_id: call.id.clone(), tool: call.name.clone(), content, failed })
}

fn fenced(tool: &str, outcome: Outcome, excerpt: &Excerpt, limit: usize) -> String {
    let fenced = prompt::fence("tool_output", tool, &excerpt.within(limit));
    if outcome == Outcome::Done { fenced } else { format!("{}\n{fenced}", verdict(outcome)) }
}

fn verdict(outcome: Outcome) -> &'static str {
    let text = match outcome {
        Outcome::Done => include_str!("../../prompts/call_done.txt"),
        Outcome::Failed => include_str!("../../prompts/call_failed.txt"),
        Outcome::Denied => include_str!("../../prompts/call_denied.txt"),
        Outcome::Unknown => include_str!("../../prompts/call_unknown.txt"),
    };
    text.trim_end()
}

/// The calls of the turn at `index` of the history. The tighter the limit, the fewer, the oldest going first.
pub(super) fn past(
    calls: &[PastCall],
    reasoning: &PastReasoning,
    index: usize,
    limit: usize,
    output_chars: usize,
) -> Vec<Message> {
    let most = MOST_PAST_CALLS.min(limit / super::LEAST_PIECE_TOKENS);
    let pair = |(number, past): (usize, &PastCall)| {
        let (id, tool) = (format!("c{index:05}{number:03}"), past.tool.clone());
        let content = match &past.output {
            Some(text) => fenced(&tool, past.outcome, &Excerpt::new(&past.id, text, output_chars), limit),
            None => prompt::fill(
                include_str!("../../prompts/call_earlier.txt"),
                &[("verdict", verdict(past.outcome)), ("id", &past.id)],
            ),
        };
        let call = ToolCall { id, name: tool, arguments: brief(&past.arguments), extra: None };
        replayed(call, reasoning.calls.get(&past.id), content, past.outcome != Outcome::Done)
    };
    calls[calls.len().saturating_sub(most)..].iter().enumerate().flat_map(pair).collect()
}

/// A call of an earlier turn, and its result.
pub(super) fn replayed(
    mut call: ToolCall,
    reasoning: Option<&Reasoning>,
    content: String,
    failed: bool,
) -> [Message; 2] {
    if let Some(id) = reasoning.and_then(|reasoning| reasoning.call_id.as_ref()) {
        call.id.clone_from(id);
    }
    let result = ToolResult { call_id: call.id.clone(), tool: call.name.clone(), content, failed };
    [
        Message::Assistant { text: String::new(), calls: vec![call], reasoning: reasoning.cloned() },
        Message::Tool(result),
    ]
}

/// For the system prompt, since the turn that made these calls may be gone, or may not fit.
pub(super) fn doubts(calls: &[PastCall]) -> Option<String> {
    let line = |call: &PastCall| format!("- {}", prompt::escape(&format!("{} {}", call.tool, brief(&call.arguments))));
    let lines: Vec<_> = calls.iter().rev().take(MOST_DOUBTS).map(line).collect();
    (!lines.is_empty()).then(|| prompt::fill(include_str!("../../prompts/doubts.txt"), &[("calls", &lines.join("\n"))]))
}

/// The arguments with each long value cut, and still JSON.
fn brief(arguments: &str) -> String {
    let mut fields: serde_json::Map<_, _> = serde_json::from_str(arguments).unwrap_or_default();
    for value in fields.values_mut() {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        if tokens::of_text(&text) > PAST_ARGUMENT_TOKENS {
            *value = tokens::cut(&text, PAST_ARGUMENT_TOKENS).into();
        }
    }
    Value::Object(fields).to_string()
}

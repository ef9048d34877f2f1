//! Sizes in tokens, without a tokenizer.
//!
//! The estimate is on the high side for prose. Where it is too low, the provider says so and the
//! turn fits its prompt again.

use crate::{Message, Reasoning, Request, Tokens, ToolCall, ToolSpec, prompt};

/// What a chat template adds to each message, or a fence to its text.
pub(crate) const FRAME: usize = 12;

/// About what the providers count for a large image, which they scale down.
pub(crate) const IMAGE: usize = 1600;

/// Weights are in sevenths of a token: 3.5 ASCII characters make one, as does one Chinese character.
const PARTS: usize = 7;

fn weight(c: char) -> usize {
    match c.len_utf8() {
        1 => 2,
        2 => 4,
        3 => 7,
        _ => 14,
    }
}

pub fn of_text(text: &str) -> usize {
    text.chars().map(weight).sum::<usize>().div_ceil(PARTS)
}

pub(crate) fn of_tools(tools: &[ToolSpec]) -> usize {
    tools.iter().map(|tool| 2 * FRAME + of_text(&tool.description) + of_text(&tool.parameters.to_string())).sum()
}

pub(crate) fn of_messages(messages: &[Message]) -> usize {
    let content = |message: &Message| match message {
        Message::User(user) => of_text(&user.joined()) + user.images().count() * IMAGE,
        Message::Assistant { text, calls, reasoning } => {
            let calls: usize = calls.iter().map(|call| FRAME + of_text(&call.arguments)).sum();
            of_text(text) + calls + reasoning.as_ref().map_or(0, Reasoning::tokens)
        }
        Message::Tool(result) => of_text(&result.content),
    };
    messages.iter().map(|message| FRAME + content(message)).sum()
}

pub(crate) fn of_request(request: &Request) -> usize {
    FRAME + of_text(&request.whole_system()) + of_tools(&request.tools) + of_messages(&request.messages)
}

/// For a reply whose provider gave no count.
pub(crate) fn of_exchange(request: &Request, text: &str, calls: &[ToolCall]) -> Tokens {
    let output = of_text(text) + calls.iter().map(|call| FRAME + of_text(&call.arguments)).sum::<usize>();
    let [input, output] = [of_request(request), output].map(|count| count.try_into().unwrap_or(u32::MAX));
    Tokens { input, output, ..Tokens::default() }
}

/// `text` if it is within `limit` tokens. Otherwise its start, up to a line's end if one is near,
/// with a note that tells the model so.
pub(crate) fn cut(text: &str, limit: usize) -> String {
    let mut left = limit.saturating_mul(PARTS);
    let over = text.char_indices().find(|&(_, c)| left.checked_sub(weight(c)).map(|rest| left = rest).is_none());
    let Some((end, _)) = over else { return text.to_owned() };
    let end = text[..end].rfind('\n').filter(|&line_end| line_end > end / 4 * 3).unwrap_or(end);
    let shown = text[..end].chars().count().to_string();
    prompt::fill(include_str!("../prompts/cut.txt"), &[("text", &text[..end]), ("shown", &shown)])
}

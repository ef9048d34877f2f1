//! Notices when an answer turns into a tool call that lacks the marker for one.
//!
//! A small model may spell the marker out, or write the call's JSON bare or in a code block. Text that could be the
//! start of one is held back until it is plain what it is, so that no part of a call is shown as the answer.

use super::{ToolSchema, chatml::CALL_OPENS};

/// Under which models name the tool that they call.
const KEYS: [&str; 6] = ["name", "function", "function_name", "tool", "tool_call", "action"];

pub(super) struct Lookout {
    /// Without white space.
    openings: Vec<String>,
    /// The text of each token that is not shown yet.
    held: Vec<String>,
    is_eager: bool,
}

#[derive(Debug, PartialEq)]
pub(super) struct Seen {
    /// What can be shown now.
    pub text: String,
    /// If a call has begun, how many of the latest tokens belong to it.
    pub call: Option<usize>,
}

impl Lookout {
    /// A reply that `is_eager` is a call if it begins with `{` or `<` at all.
    pub fn new(tools: &[ToolSchema], is_eager: bool) -> Self {
        let mut objects = Vec::new();
        for ToolSchema { name, .. } in tools {
            objects.push(format!("{{\"{name}\""));
            objects.extend(KEYS.map(|key| format!("{{\"{key}\":\"{name}\"")));
            objects.extend(KEYS.map(|key| format!("{{\"{key}\":{{\"name\":\"{name}\"")));
        }
        let placed =
            |object: &String| ["", "[", "```", "```json", "```json["].map(|before| format!("{before}{object}"));
        let marker = (!tools.is_empty()).then(|| CALL_OPENS.to_owned());
        Self { openings: objects.iter().flat_map(placed).chain(marker).collect(), held: Vec::new(), is_eager }
    }

    /// Takes the text of the next token.
    pub fn see(&mut self, piece: String) -> Seen {
        if !piece.trim().is_empty() && std::mem::take(&mut self.is_eager) && piece.trim().starts_with(['{', '<']) {
            return Seen { text: String::new(), call: Some(1) };
        }
        self.held.push(piece);
        let text = self.held.concat();
        let packed = |from: usize| text[from..].split_whitespace().collect::<String>();
        let mut starts = text.match_indices(['<', '{', '[', '`']).map(|(start, _)| (start, packed(start)));
        let may_open =
            |rest: &str| self.openings.iter().any(|it| it.starts_with(rest) || rest.starts_with(it.as_str()));
        let Some((start, rest)) = starts.find(|(_, rest)| may_open(rest)) else {
            return Seen { text: self.release(), call: None };
        };
        let mut shown = String::new();
        while shown.len() + self.held[0].len() <= start {
            shown.push_str(&self.held.remove(0));
        }
        if self.openings.iter().any(|opening| rest.starts_with(opening)) {
            return Seen { text: text[..start].to_owned(), call: Some(std::mem::take(&mut self.held).len()) };
        }
        Seen { text: shown, call: None }
    }

    /// What is still held back.
    pub fn release(&mut self) -> String {
        std::mem::take(&mut self.held).concat()
    }
}

//! A model's reasoning, in the form in which its provider wants it back.
//!
//! What people read of it is streamed as [`Delta::Thought`](crate::Delta), and is never part of an answer.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{ToolCall, tokens};

/// Sealed reasoning is base64 of the model's tokens.
const SEALED_BYTES_A_TOKEN: usize = 5;

/// The reasoning behind one reply. Only the model that it came from gets it back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reasoning {
    /// The protocol, the server and the model.
    pub(crate) source: String,
    pub(crate) form: Form,
    /// The provider's id of the reply's first call, to which sealed reasoning may refer.
    pub(crate) call_id: Option<String>,
    /// The provider wants it in later turns too, and not only while this one calls tools.
    #[serde(skip)]
    pub(crate) lasts: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Form {
    /// In a field beside the reply's text.
    Text(String),
    /// As a chunk before the reply's text, which is Mistral's way.
    Chunk(String),
    /// The order of the reply's parts, among which are sealed ones that must not change.
    Parts(Vec<Part>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Part {
    Sealed(Value),
    Text { bytes: usize, phase: Option<String> },
    Call,
}

pub(crate) enum Placed<'a> {
    Sealed(&'a Value),
    Text { text: &'a str, phase: Option<&'a str> },
    Call(&'a ToolCall),
}

impl Reasoning {
    pub(crate) fn tokens(&self) -> usize {
        match &self.form {
            Form::Text(text) | Form::Chunk(text) => tokens::of_text(text),
            form => form.sealed().map(|sealed| sealed.to_string().len() / SEALED_BYTES_A_TOKEN).sum(),
        }
    }

    /// What is sealed cannot be cut.
    pub(crate) fn cut(&self, limit: usize) -> Self {
        let mut cut = self.clone();
        if let Form::Text(text) | Form::Chunk(text) = &mut cut.form {
            *text = tokens::cut(text, limit);
        }
        cut
    }
}

impl Form {
    pub(crate) fn sealed(&self) -> impl Iterator<Item = &Value> {
        self.parts().iter().filter_map(|part| if let Part::Sealed(sealed) = part { Some(sealed) } else { None })
    }

    fn parts(&self) -> &[Part] {
        if let Self::Parts(parts) = self { parts } else { &[] }
    }
}

/// A message's text and calls, in the places that they had among the sealed parts. A text that has changed since
/// stands whole in its last place.
pub(crate) fn in_order<'a>(form: Option<&'a Form>, text: &'a str, calls: &'a [ToolCall]) -> Vec<Placed<'a>> {
    let parts = form.map_or(&[][..], Form::parts);
    let length = |part: &Part| if let Part::Text { bytes, .. } = part { *bytes } else { 0 };
    let is_unchanged = parts.iter().map(length).sum::<usize>() == text.len();
    let last_text = parts.iter().rposition(|part| matches!(part, Part::Text { .. }));
    let (mut rest, mut calls, mut placed) = (text, calls.iter(), Vec::new());
    for (at, part) in parts.iter().enumerate() {
        match part {
            Part::Sealed(sealed) => placed.push(Placed::Sealed(sealed)),
            Part::Call => placed.extend(calls.next().map(Placed::Call)),
            Part::Text { bytes, phase } => {
                let end = if Some(at) == last_text { rest.len() } else { *bytes * usize::from(is_unchanged) };
                let (text, after) = rest.split_at(rest.floor_char_boundary(end));
                placed.push(Placed::Text { text, phase: phase.as_deref() });
                rest = after;
            }
        }
    }
    placed.push(Placed::Text { text: rest, phase: None });
    placed.extend(calls.map(Placed::Call));
    // Providers refuse a blank text.
    placed.retain(|part| !matches!(part, Placed::Text { text, .. } if text.trim().is_empty()));
    placed
}

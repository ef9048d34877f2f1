//! Turns what a model streams into the events of a turn: its answer, and apart from that its reasoning.

use crate::think_tags::{Piece, ThinkTags};
use crate::{Delta, Event};

/// For the whole turn.
pub(crate) struct Voice<'a> {
    on_event: &'a (dyn Fn(Event) + Sync),
    answer: String,
    has_thought: bool,
}

/// For one reply.
pub(crate) struct Hearing<'v, 'a> {
    voice: &'v mut Voice<'a>,
    tags: ThinkTags,
    /// The length of the turn's answer before this reply.
    began: usize,
    is_thinking: bool,
    /// Text and thoughts alike, since both are paid for.
    pub streamed: String,
}

impl<'a> Voice<'a> {
    pub(crate) fn new(on_event: &'a (dyn Fn(Event) + Sync)) -> Self {
        Self { on_event, answer: String::new(), has_thought: false }
    }

    pub(crate) fn has_answered(&self) -> bool {
        !self.answer.trim().is_empty()
    }

    pub(crate) fn listen(&mut self, model: &str) -> Hearing<'_, 'a> {
        let (tags, began) = (ThinkTags::new(model), self.answer.len());
        Hearing { voice: self, tags, began, is_thinking: false, streamed: String::new() }
    }
}

impl Hearing<'_, '_> {
    pub(crate) fn hear(&mut self, delta: Delta) {
        match delta {
            Delta::Notice(notice) => (self.voice.on_event)(Event::Notice(notice)),
            Delta::Reading => (self.voice.on_event)(Event::Notice("Reading the request".to_owned())),
            Delta::Thought(text) => {
                self.streamed.push_str(&text);
                self.tags.thought_came_apart();
                self.think(&text);
            }
            Delta::Text(text) => {
                self.streamed.push_str(&text);
                self.tags.push(&text).into_iter().for_each(|piece| self.pass(piece));
            }
        }
    }

    /// Returns the reply's text, without its thoughts.
    pub(crate) fn end(&mut self, is_whole: bool) -> String {
        self.tags.end(is_whole).into_iter().for_each(|piece| self.pass(piece));
        self.tags.answer().to_owned()
    }

    /// Takes back the text of this reply.
    pub(crate) fn retract(&mut self) {
        if self.voice.answer.len() > self.began {
            self.voice.answer.truncate(self.began);
            (self.voice.on_event)(Event::Retracted { answer: self.voice.answer.clone() });
        }
    }

    fn pass(&mut self, piece: Piece) {
        match piece {
            Piece::Mistaken => self.retract(),
            Piece::Thought(text) => self.think(&text),
            Piece::Text(text) => {
                // Text from before a tool call is a paragraph of its own.
                let is_new = self.voice.answer.len() == self.began && self.voice.has_answered();
                let text = if is_new { format!("\n\n{text}") } else { text };
                self.voice.answer.push_str(&text);
                (self.voice.on_event)(Event::Text(text));
            }
        }
    }

    fn think(&mut self, text: &str) {
        let text = if self.is_thinking { text } else { text.trim_start() };
        if !text.is_empty() {
            let gap = if self.voice.has_thought && !self.is_thinking { "\n\n" } else { "" };
            (self.is_thinking, self.voice.has_thought) = (true, true);
            (self.voice.on_event)(Event::Thought(format!("{gap}{text}")));
        }
    }
}

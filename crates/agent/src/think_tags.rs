//! Takes the reasoning out of an answer, for servers that leave it there between `<think>` and `</think>`.

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";
/// The templates of these models write the opening tag themselves, so a reply begins in the middle of a thought.
const BEGIN_INSIDE: [&str; 3] = ["-r1", "qwq", "thinking"];

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    Text(String),
    Thought(String),
    /// All text so far was a thought whose opening tag was missing.
    Mistaken,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Answer,
    Thought,
    /// It is a thought only if a closing tag follows. Until then it is held back.
    Doubtful {
        was_opened: bool,
    },
}

pub(crate) struct ThinkTags {
    place: Place,
    /// What has arrived and is not passed on yet.
    held: String,
    /// How much of `held` is known to have no tag.
    searched: usize,
    answer: String,
    /// A tag between backticks is one that the answer talks about.
    in_code: bool,
    has_thought: bool,
}

impl ThinkTags {
    pub(crate) fn new(model: &str) -> Self {
        let begins_inside = BEGIN_INSIDE.iter().any(|mark| model.to_lowercase().contains(mark));
        let place = if begins_inside { Place::Doubtful { was_opened: false } } else { Place::Answer };
        Self { place, held: String::new(), searched: 0, answer: String::new(), in_code: false, has_thought: false }
    }

    pub(crate) fn answer(&self) -> &str {
        &self.answer
    }

    /// The server keeps reasoning apart itself, so no opening tag is missing.
    pub(crate) fn thought_came_apart(&mut self) {
        if self.place == (Place::Doubtful { was_opened: false }) && self.held.is_empty() {
            self.place = Place::Answer;
        }
        self.has_thought = true;
    }

    pub(crate) fn push(&mut self, more: &str) -> Vec<Piece> {
        self.held.push_str(more);
        let mut pieces = Vec::new();
        while let Some((before, tag)) = self.up_to_tag() {
            match (self.place, tag) {
                (Place::Answer, _) => {
                    self.say(&before, &mut pieces);
                    self.tag_in_answer(tag, &mut pieces);
                }
                (_, CLOSE) => {
                    pieces.push(Piece::Thought(before));
                    (self.place, self.has_thought) = (Place::Answer, true);
                }
                (Place::Doubtful { was_opened: false }, _) if before.trim().is_empty() => self.place = Place::Thought,
                _ => {
                    self.searched = before.len() + tag.len();
                    self.held.insert_str(0, &(before + tag));
                }
            }
        }
        // The end may be the start of a tag.
        let start = self.held[self.searched..].rfind('<').map(|at| self.searched + at);
        let start = start.filter(|&at| [OPEN, CLOSE].iter().any(|tag| tag.starts_with(&self.held[at..])));
        self.searched = start.unwrap_or(self.held.len());
        if !matches!(self.place, Place::Doubtful { .. }) {
            let sure: String = self.held.drain(..std::mem::take(&mut self.searched)).collect();
            self.pass(sure, &mut pieces);
        }
        pieces
    }

    /// In a reply that broke off, what is doubtful stays a thought.
    pub(crate) fn end(&mut self, is_whole: bool) -> Vec<Piece> {
        let (mut rest, mut pieces) = (std::mem::take(&mut self.held), Vec::new());
        if let (Place::Doubtful { was_opened }, true) = (self.place, is_whole) {
            rest.insert_str(0, if was_opened { OPEN } else { "" });
            self.place = Place::Answer;
        }
        self.pass(rest, &mut pieces);
        pieces
    }

    fn up_to_tag(&mut self) -> Option<(String, &'static str)> {
        let starts = self.held[self.searched..].match_indices('<').map(|(at, _)| self.searched + at);
        let tag_at = |at: usize| Some((at, [OPEN, CLOSE].into_iter().find(|tag| self.held[at..].starts_with(tag))?));
        let (at, tag) = starts.into_iter().find_map(tag_at)?;
        let before = self.held[..at].to_owned();
        self.held.drain(..at + tag.len());
        self.searched = 0;
        Some((before, tag))
    }

    fn tag_in_answer(&mut self, tag: &str, pieces: &mut Vec<Piece>) {
        let is_first = self.answer.trim().is_empty();
        match tag {
            _ if self.in_code => self.say(tag, pieces),
            OPEN if is_first => self.place = Place::Thought,
            OPEN => self.place = Place::Doubtful { was_opened: true },
            _ if self.has_thought && !is_first || is_mid_sentence(&self.answer) => self.say(tag, pieces),
            _ => {
                pieces.extend([Piece::Mistaken, Piece::Thought(std::mem::take(&mut self.answer))]);
                self.has_thought = true;
            }
        }
    }

    fn pass(&mut self, text: String, pieces: &mut Vec<Piece>) {
        if self.place == Place::Answer { self.say(&text, pieces) } else { pieces.push(Piece::Thought(text)) }
    }

    fn say(&mut self, text: &str, pieces: &mut Vec<Piece>) {
        let text = if self.has_thought && self.answer.is_empty() { text.trim_start() } else { text };
        if !text.is_empty() {
            self.in_code ^= text.matches('`').count() % 2 == 1;
            self.answer.push_str(text);
            pieces.push(Piece::Text(text.to_owned()));
        }
    }
}

/// A thought ends after a sentence or a line. After a word and a space, or in quotes, the tag is being talked about.
fn is_mid_sentence(before: &str) -> bool {
    let after_word = before.strip_suffix(' ').is_some_and(|before| before.ends_with(char::is_alphanumeric));
    let opens = before.strip_suffix(['"', '\'']).is_some_and(|before| before.ends_with([' ', '(', '=', '[']));
    after_word || opens || before.ends_with(['(', '“']) || before.ends_with("\n    ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_and_the_thought_are_the_same_however_the_stream_is_cut() {
        for (model, reply, answer, thought) in [
            ("m", "<think>Nine? No.</think>\n\nThree.", "Three.", "Nine? No."),
            ("m", "Nine? No.\n</think>\nThree.", "Three.", "Nine? No.\n"),
            ("m", "Well. <think>a < b</think>Three.<think>Sure.</think>", "Well. Three.", "a < bSure."),
            ("m", "<think>It never ends", "", "It never ends"),
            ("m", "<think>A <think> tag.</think>é <thin", "é <thin", "A <think> tag."),
            ("m", "Write `<think>` and\n```\n</think>\n```", "Write `<think>` and\n```\n</think>\n```", ""),
            ("m", "The <think> tag opens it.", "The <think> tag opens it.", ""),
            ("m", "Split at </think> or s.split(\"</think>\")", "Split at </think> or s.split(\"</think>\")", ""),
            ("DeepSeek-R1", "Nine? No.</think>Three.", "Three.", "Nine? No."),
            ("DeepSeek-R1", "\n<think>No.</think>Three.", "Three.", "No."),
            ("DeepSeek-R1", "Three.", "Three.", ""),
        ] {
            for size in 1..=reply.len() {
                let (mut tags, characters) = (ThinkTags::new(model), reply.chars().collect::<Vec<_>>());
                let mut pieces: Vec<_> =
                    characters.chunks(size).flat_map(|chunk| tags.push(&String::from_iter(chunk))).collect();
                pieces.extend(tags.end(true));
                let (mut said, mut kept) = (String::new(), String::new());
                for piece in pieces {
                    match piece {
                        Piece::Text(text) => said.push_str(&text),
                        Piece::Thought(text) => kept.push_str(&text),
                        Piece::Mistaken => said.clear(),
                    }
                }
                assert_eq!((&*said, tags.answer(), &*kept), (answer, answer, thought), "{reply:?} by {size}");
            }
        }
    }
}

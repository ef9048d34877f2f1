//! Long output as a model reads it: the head, the tail, and the lines between that report failures.

use std::collections::HashSet;

use crate::{prompt, tokens};

const MOST_FAILURES: usize = 500;
const LINE_CHARS: usize = 240;
const FAILURE_WORDS: [&str; 14] = [
    "error",
    "errors",
    "fail",
    "failed",
    "failure",
    "failures",
    "failing",
    "fatal",
    "panic",
    "panicked",
    "exception",
    "traceback",
    "denied",
    "critical",
];

/// Enough of an output to show it at any length up to `most` characters.
#[derive(Debug, Clone)]
pub(crate) struct Excerpt {
    id: String,
    most: usize,
    total: usize,
    head: String,
    tail: String,
    /// The likeliest first, each with its offset in characters.
    failures: Vec<(usize, String)>,
}

impl Excerpt {
    /// `id` is what `read_output` takes to give the whole.
    pub(crate) fn new(id: &str, text: &str, most: usize) -> Self {
        let total = text.chars().count();
        let (head, tail) = (first(text, most).to_owned(), last(text, most).to_owned());
        Self { id: id.to_owned(), most, total, head, tail, failures: failures(text) }
    }

    /// In about `limit` tokens at most.
    pub(crate) fn within(&self, limit: usize) -> String {
        let fitting = limit.saturating_mul(self.total.min(self.most)) / tokens::of_text(&self.head).max(1);
        let room = self.most.min(fitting);
        if self.total <= room {
            return self.head.clone();
        }
        // The ends get at least a third each, and whatever the failures leave.
        let least = room / 3;
        let mut left = room - 2 * least;
        let mut lines: Vec<_> = (self.failures.iter())
            .filter(|(offset, line)| offset + line.chars().count() > least && *offset < self.total - least)
            .map(|(offset, line)| (*offset, format!("[{offset}] {line}")))
            .filter(|(_, line)| left.checked_sub(line.chars().count() + 1).map(|rest| left = rest).is_some())
            .collect();
        lines.sort_unstable();
        let lines: Vec<_> = lines.into_iter().map(|(_, line)| line).collect();
        let end = least + left / 2;
        prompt::fill(
            include_str!("../../prompts/excerpt.txt"),
            &[
                ("head", first(&self.head, end)),
                ("from", &end.to_string()),
                ("to", &(self.total - end).to_string()),
                ("id", &self.id),
                ("failures", &if lines.is_empty() { "(none shown)".to_owned() } else { lines.join("\n") }),
                ("tail", last(&self.tail, end)),
            ],
        )
    }
}

fn first(text: &str, chars: usize) -> &str {
    text.char_indices().nth(chars).map_or(text, |(end, _)| &text[..end])
}

fn last(text: &str, chars: usize) -> &str {
    &text[text.char_indices().rev().take(chars).last().map_or(text.len(), |(start, _)| start)..]
}

fn failures(text: &str) -> Vec<(usize, String)> {
    let (mut sure, mut likely, mut seen, mut offset) = (Vec::new(), Vec::new(), HashSet::new(), 0);
    for whole in text.split_inclusive('\n') {
        let line = first(whole.trim_end(), LINE_CHARS);
        let list = reports_failure(line).map(|surely| if surely { &mut sure } else { &mut likely });
        if let Some(list) = list.filter(|list| list.len() < MOST_FAILURES && seen.insert(line)) {
            list.push((offset, line.to_owned()));
        }
        offset += whole.chars().count();
    }
    sure.into_iter().chain(likely).collect()
}

/// `Some(true)` for `FAILED` or `error:`, `Some(false)` for a mere mention.
fn reports_failure(line: &str) -> Option<bool> {
    let line = line.trim_start();
    if line.starts_with("not ok") || line.starts_with(['✗', '✕', '✖', '×']) {
        return Some(true);
    }
    // A passing test may have "error" in its name.
    if line.ends_with(" ok") || line.starts_with("ok ") || line.starts_with(['✓', '✔']) || line.contains("PASS") {
        return None;
    }
    let ends_word = |c: char| !c.is_alphanumeric() && c != '_';
    let mentions = line.split_inclusive(ends_word).filter_map(|piece| {
        let word = piece.trim_end_matches(ends_word);
        let known = FAILURE_WORDS.iter().any(|known| word.eq_ignore_ascii_case(known));
        (known || word.ends_with("Error") || word.ends_with("Exception"))
            .then(|| piece.ends_with([':', '[']) || word == "panicked" || !word.contains(char::is_lowercase))
    });
    mentions.max()
}

//! The names and descriptions that the model sees on a turn.

use crate::{Entry, Library, ToolError, prompt, tokens};

/// The specification's limit on a description. Longer ones would crowd out their neighbours.
const DESCRIPTION_CHARS: usize = 1024;
const MOST_TOKENS: usize = 8000;
/// The most entries of a ranked listing.
pub const MOST_LISTED: usize = 50;

pub(crate) enum Listing {
    /// Every entry, in the order of their names, so that the prompt is the same on every turn.
    Whole(String),
    /// The entries nearest to this request, if any is near.
    Ranked(Option<String>),
}

/// What a model was shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Listed {
    Whole,
    /// This many from the start of [`Library::shortlist`].
    Best(usize),
}

impl Listing {
    pub(crate) fn new(library: &dyn Library, context: usize) -> Result<(Self, Listed), ToolError> {
        let (lines, is_all) = lines_within(library.entries(), budget(context));
        if is_all {
            let template = match lines.is_empty() {
                true => include_str!("../prompts/listing_empty.txt"),
                false => include_str!("../prompts/listing_whole.txt"),
            };
            return Ok((Self::Whole(prompt::fill(template, &[("entries", &lines.join("\n"))])), Listed::Whole));
        }
        let (text, count) = ranked(library.shortlist()?, budget(context));
        Ok((Self::Ranked(text), Listed::Best(count)))
    }
}

/// Whether a model with `context` tokens gets all of these entries on every turn.
pub fn listing_fits(entries: impl Iterator<Item = Entry>, context: usize) -> bool {
    lines_within(entries, budget(context)).1
}

/// The first of these ranked entries that fit in `budget` tokens, and how many they are.
pub(crate) fn ranked(entries: Vec<Entry>, budget: usize) -> (Option<String>, usize) {
    let (lines, _) = lines_within(entries.into_iter().take(MOST_LISTED), budget);
    let template = include_str!("../prompts/listing_ranked.txt");
    ((!lines.is_empty()).then(|| prompt::fill(template, &[("entries", &lines.join("\n"))])), lines.len())
}

fn budget(context: usize) -> usize {
    (context / 5).min(MOST_TOKENS)
}

/// The lines of the first entries that fit, and whether that is all of them. The very first always fits.
fn lines_within(entries: impl Iterator<Item = Entry>, budget: usize) -> (Vec<String>, bool) {
    let mut lines = Vec::new();
    let mut used = 0;
    for entry in entries {
        let description: String = entry.description.chars().take(DESCRIPTION_CHARS).collect();
        let line = format!("- {}: {}", prompt::escape(&entry.name), prompt::escape(&description));
        used += tokens::of_text(&line) + 1;
        if used > budget && !lines.is_empty() {
            return (lines, false);
        }
        lines.push(line);
    }
    (lines, true)
}

//! The names and descriptions that the model sees on a turn.

use std::collections::HashMap;

use crate::{Entry, Library, ToolError, prompt, tokens};

/// The specification's limit on a description. Longer ones would crowd out their neighbours.
const DESCRIPTION_CHARS: usize = 1024;
const MOST_TOKENS: usize = 8000;
const MOST_RANKED: usize = 50;

pub(crate) enum Listing {
    /// Every entry, in the order of their names, so that the prompt is the same on every turn.
    Whole(String),
    /// The entries nearest to this request, if any is near.
    Ranked(Option<String>),
}

impl Listing {
    pub(crate) fn new(library: &dyn Library, request: &str, context: usize) -> Result<Self, ToolError> {
        let budget = (context / 5).min(MOST_TOKENS);
        let mut entries: Vec<_> = library.entries().iter().collect();
        if entries.is_empty() {
            return Ok(Self::Whole(prompt::fill(include_str!("../prompts/listing_empty.txt"), &[])));
        }
        entries.sort_unstable_by_key(|entry| &entry.name);
        let all = lines_within(entries.iter().copied(), budget);
        if all.len() == entries.len() {
            let template = include_str!("../prompts/listing_whole.txt");
            return Ok(Self::Whole(prompt::fill(template, &[("entries", &all.join("\n"))])));
        }
        Ok(Self::Ranked(of_names(library, &library.rank(request, MOST_RANKED)?, budget)))
    }
}

/// The first of these ranked entries that fit in `budget` tokens.
pub(crate) fn of_names(library: &dyn Library, names: &[String], budget: usize) -> Option<String> {
    let by_name: HashMap<_, _> = library.entries().iter().map(|entry| (&entry.name, entry)).collect();
    let lines = lines_within(names.iter().filter_map(|name| by_name.get(name).copied()), budget);
    let template = include_str!("../prompts/listing_ranked.txt");
    (!lines.is_empty()).then(|| prompt::fill(template, &[("entries", &lines.join("\n"))]))
}

/// The lines of the first entries that fit. The very first always does.
fn lines_within<'a>(entries: impl Iterator<Item = &'a Entry>, budget: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut used = 0;
    for entry in entries {
        let description: String = entry.description.chars().take(DESCRIPTION_CHARS).collect();
        let line = format!("- {}: {}", prompt::escape(&entry.name), prompt::escape(&description));
        used += tokens::of_text(&line) + 1;
        if used > budget && !lines.is_empty() {
            break;
        }
        lines.push(line);
    }
    lines
}

//! Orders the playbooks for what has been typed.

use std::cmp::Reverse;
use std::collections::HashSet;

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32String};
use playbook_pack::limits::NAME_CHARS;
use playbook_store::{PlaybookId, Usable};

use super::vocabulary::Vocabulary;

/// The matcher gives a character 16 points, and more at the start of a word or in a run. Below
/// this average the letters are merely scattered through the name.
const CLOSE_MATCH: u32 = 20;

pub(super) struct Index {
    /// By name.
    entries: Vec<Entry>,
    vocabulary: Vocabulary,
}

struct Entry {
    id: PlaybookId,
    name: Utf32String,
    pinned: bool,
}

/// How a playbook matched, worst first, with its score among those that matched the same way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Scattered(u32),
    Described(u32),
    Named(u32),
    Exact,
}

impl Index {
    pub(super) fn new(mut playbooks: Vec<Usable>, pinned: &HashSet<PlaybookId>) -> Self {
        playbooks.retain(|playbook| playbook.invocation.by_user());
        let vocabulary = Vocabulary::new(&playbooks);
        let entry = |Usable { id, call_name, .. }| Entry { pinned: pinned.contains(&id), id, name: call_name.into() };
        Self { entries: playbooks.into_iter().map(entry).collect(), vocabulary }
    }

    /// The best playbooks, each with the positions where its name matched. Among equals, pinned
    /// ones go first, then those in `recent`.
    pub(super) fn find(&self, text: &str, recent: &[PlaybookId], limit: usize) -> Vec<(PlaybookId, Vec<u32>)> {
        let text = text.strip_prefix('/').unwrap_or(text);
        let letters = text.chars().filter(|letter| !letter.is_whitespace()).count();
        let pattern = (letters <= NAME_CHARS)
            .then(|| Pattern::new(text, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy));
        let mut config = Config::DEFAULT;
        config.prefer_prefix = true;
        let mut matcher = Matcher::new(config);
        let whole = Utf32String::from(text.to_lowercase());

        let mut found = Vec::new();
        for (position, (entry, described)) in self.entries.iter().zip(self.vocabulary.scores(text)).enumerate() {
            let fit = match pattern.as_ref().and_then(|pattern| pattern.score(entry.name.slice(..), &mut matcher)) {
                Some(_) if entry.name == whole => Fit::Exact,
                Some(score) if score >= CLOSE_MATCH * letters as u32 => Fit::Named(score),
                _ if described > 0.0 => Fit::Described((described * 1000.0) as u32),
                Some(score) => Fit::Scattered(score),
                None => continue,
            };
            let recency = recent.iter().position(|id| *id == entry.id).unwrap_or(usize::MAX);
            found.push((Reverse(fit), !entry.pinned, recency, position));
        }
        if found.len() > limit {
            found.select_nth_unstable(limit);
            found.truncate(limit);
        }
        found.sort_unstable();

        let with_marks = |(Reverse(fit), _, _, position): (_, _, _, usize)| {
            let (entry, mut marks) = (&self.entries[position], Vec::new());
            if let Some(pattern) = pattern.as_ref().filter(|_| !matches!(fit, Fit::Described(_))) {
                pattern.indices(entry.name.slice(..), &mut matcher, &mut marks);
            }
            marks.sort_unstable();
            marks.dedup();
            (entry.id.clone(), marks)
        };
        found.into_iter().map(with_marks).collect()
    }
}

//! The words of every name and description, matched despite a typo or a missing ending.
//!
//! FTS5 cannot do the first, and at 20,000 playbooks is too slow to ask on each keystroke.

use std::collections::HashMap;

use playbook_store::{Usable, words};

/// What is asked stands at the start of a pasted request.
const MOST_WORDS: usize = 32;
const NAME_WEIGHT: f32 = 2.0;
/// Words share a stem if they start with this many of the same letters, and go on for no more than that many.
const STEM: usize = 5;
const ENDING: usize = 3;

pub(super) struct Vocabulary {
    /// Sorted, so that those which start alike lie together.
    words: Vec<Word>,
    /// Those of `words`, packed for the one search that must pass them all.
    shapes: Vec<Shape>,
    playbooks: usize,
}

struct Word {
    text: String,
    /// Positions of playbooks, each with what the word counts for there.
    postings: Vec<(u32, f32)>,
}

/// Enough of a word to rule out most misspellings without comparing them.
#[derive(Clone, Copy)]
struct Shape {
    length: usize,
    /// A bit for each letter.
    letters: u64,
}

impl Vocabulary {
    pub(super) fn new(playbooks: &[Usable]) -> Self {
        let mut postings: HashMap<String, Vec<(u32, f32)>> = HashMap::new();
        for (playbook, position) in playbooks.iter().zip(0..) {
            // A long description matches more by chance, so each of its words counts for less.
            let description_weight = (1.0 + playbook.summary.len() as f32 / 1000.0).recip();
            for (text, weight) in [(playbook.name.as_str(), NAME_WEIGHT), (&playbook.summary, description_weight)] {
                for word in words(text) {
                    let list = postings.entry(word).or_default();
                    if list.last().is_none_or(|(last, _)| *last != position) {
                        list.push((position, weight));
                    }
                }
            }
        }
        let mut words: Vec<_> = postings.into_iter().map(|(text, postings)| Word { text, postings }).collect();
        words.sort_unstable_by(|a, b| a.text.cmp(&b.text));
        Self { shapes: words.iter().map(|word| Shape::of(&word.text)).collect(), words, playbooks: playbooks.len() }
    }

    /// A score for each playbook, by position. Rare words count for more.
    pub(super) fn scores(&self, text: &str) -> Vec<f32> {
        let mut totals = vec![0.0; self.playbooks];
        let mut best = totals.clone();
        for typed in words(text).take(MOST_WORDS) {
            for (word, likeness) in self.starting_like(&typed).chain(self.misspelt_as(&typed)) {
                for &(position, weight) in &word.postings {
                    let best: &mut f32 = &mut best[position as usize];
                    *best = best.max(likeness * weight);
                }
            }
            let holders = best.iter().filter(|score| **score > 0.0).count().max(1);
            let rarity = (1.0 + self.playbooks as f32 / holders as f32).ln();
            totals.iter_mut().zip(&mut best).for_each(|(total, best)| *total += rarity * std::mem::take(best));
        }
        totals
    }

    /// The words that `typed` is, begins, or shares a stem with, each with how well it stands for them.
    fn starting_like<'a>(&'a self, typed: &'a str) -> impl Iterator<Item = (&'a Word, f32)> {
        let stem = typed.char_indices().nth(STEM).map_or(typed, |(end, _)| &typed[..end]);
        let first = self.words.partition_point(|word| word.text.as_str() < stem);
        self.words[first..].iter().take_while(move |word| word.text.starts_with(stem)).filter_map(move |word| {
            if word.text.starts_with(typed) {
                return Some((word, if word.text == typed { 1.0 } else { 0.8 }));
            }
            let shared = typed.chars().zip(word.text.chars()).take_while(|(a, b)| a == b).count();
            (typed.chars().count().max(word.text.chars().count()) - shared <= ENDING).then_some((word, 0.7))
        })
    }

    fn misspelt_as<'a>(&'a self, typed: &'a str) -> impl Iterator<Item = (&'a Word, f32)> {
        let Shape { length, letters } = Shape::of(typed);
        let (slips, shapes) = match length {
            0..4 => (0, &[][..]),
            4..8 => (1, &self.shapes[..]),
            _ => (2, &self.shapes[..]),
        };
        let is_near = move |(shape, word): &(&Shape, &Word)| {
            length.abs_diff(shape.length) <= slips
                && (letters & !shape.letters).count_ones() as usize <= slips
                && (shape.letters & !letters).count_ones() as usize <= slips
                && strsim::osa_distance(typed, &word.text) <= slips
        };
        shapes.iter().zip(&self.words).filter(is_near).map(|(_, word)| (word, 0.5))
    }
}

impl Shape {
    fn of(word: &str) -> Self {
        let letters = word.chars().fold(0, |bits, letter| bits | 1 << (u32::from(letter) % 64));
        Self { length: word.chars().count(), letters }
    }
}

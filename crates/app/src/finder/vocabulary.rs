//! The words of every name and description, matched despite a typo or a missing ending.
//!
//! FTS5 cannot do the first, and at 20,000 playbooks is too slow to ask on each keystroke.

use std::collections::HashMap;

use playbook_store::{Usable, words};

/// What is asked stands at the start of a pasted request.
const MOST_WORDS: usize = 32;
const NAME_WEIGHT: f32 = 2.0;

pub(super) struct Vocabulary {
    words: Vec<Word>,
    playbooks: usize,
}

struct Word {
    spelling: Spelling,
    /// Positions of playbooks, each with what the word counts for there.
    postings: Vec<(u32, f32)>,
}

struct Spelling {
    text: String,
    length: usize,
    /// A bit for each letter, which rules out most words without comparing them.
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
        let words = postings.into_iter().map(|(text, postings)| Word { spelling: Spelling::new(text), postings });
        Self { words: words.collect(), playbooks: playbooks.len() }
    }

    /// A score for each playbook, by position. Rare words count for more.
    pub(super) fn scores(&self, text: &str) -> Vec<f32> {
        let mut totals = vec![0.0; self.playbooks];
        let mut best = totals.clone();
        for typed in words(text).take(MOST_WORDS).map(Spelling::new) {
            for word in &self.words {
                let Some(likeness) = typed.likeness(&word.spelling) else { continue };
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
}

impl Spelling {
    fn new(text: String) -> Self {
        let letters = text.chars().fold(0, |bits, letter| bits | 1 << (u32::from(letter) % 64));
        Self { length: text.chars().count(), letters, text }
    }

    /// How well this typed word stands for `word`, from 1 down; `None` if not at all.
    fn likeness(&self, word: &Self) -> Option<f32> {
        let slips = match self.length {
            0..4 => 0,
            4..8 => 1,
            _ => 2,
        };
        if (self.letters & !word.letters).count_ones() as usize > slips + 1 {
            None
        } else if word.text.starts_with(&self.text) {
            Some(if word.length == self.length { 1.0 } else { 0.8 })
        } else if self.shares_stem(word) {
            Some(0.7)
        } else {
            let is_near = slips > 0
                && self.length.abs_diff(word.length) <= slips
                && (self.letters ^ word.letters).count_ones() as usize <= 2 * slips
                && strsim::osa_distance(&self.text, &word.text) <= slips;
            is_near.then_some(0.5)
        }
    }

    /// As "summarizing" and "summarize" do.
    fn shares_stem(&self, word: &Self) -> bool {
        let shared = self.text.chars().zip(word.text.chars()).take_while(|(a, b)| a == b).count();
        shared >= 5 && self.length.max(word.length) - shared <= 3
    }
}

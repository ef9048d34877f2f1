//! A request's words and phrases, where they stand in the library, and what that counts.

use std::collections::HashSet;

use playbook_store::{Place, stems, word_runs};

use super::index::Row;
use crate::base::Result;

/// Longer requests add cost and no signal: what is asked stands at the start.
const MOST_WORDS: usize = 32;
const MOST_REQUEST_BYTES: usize = 4096;

/// A request says what it wants first: the word at this position counts half as much as the first.
const HALFWAY_WORD: f32 = 12.0;
const PHRASE_WEIGHT: f32 = 0.5;
/// Code is what the request is to work on, and its identifiers match by chance.
const CODE_WEIGHT: f32 = 0.4;
/// Below BM25's 1, since a request's rarest words are often its particulars.
const RARITY_EXPONENT: f32 = 0.75;

/// What a term counts for being anywhere in a playbook, and more for being in the name or the body's opening.
const ANYWHERE: f32 = 0.14;
const IN_NAME: f32 = 0.04;
const IN_OPENING: f32 = 0.05;
const OPENING_STEMS: u32 = 150;
const DESCRIPTION: Bm25 = Bm25 { column: 1, weight: 0.19, k1: 0.5, b: 0.2 };
const BODY: Bm25 = Bm25 { column: 2, weight: 0.16, k1: 1.5, b: 0.75 };

/// Each column saturates by itself, so no body can repeat a word often enough to outweigh a description.
struct Bm25 {
    column: usize,
    weight: f32,
    k1: f32,
    b: f32,
}

/// Stems that must stand side by side.
pub(super) struct Term {
    /// `None` for a phrase of two words.
    pub word: Option<String>,
    pub stems: Vec<String>,
    /// What its place in the request makes of it.
    pub emphasis: f32,
}

/// How often one playbook has a term.
#[derive(Clone, Copy)]
pub(super) struct Posting {
    pub row: Row,
    /// In the name, the description and the body.
    pub counts: [u16; 3],
    in_opening: bool,
}

/// The first words that carry meaning, each once, and the pairs of them that stand together.
pub(super) fn terms(request: &str) -> Result<Vec<Term>> {
    let mut runs = Vec::new();
    let start = &request[..request.floor_char_boundary(MOST_REQUEST_BYTES)];
    // Every backtick opens or closes code, a fence's three included.
    for (part, weight) in start.split('`').zip([1.0, CODE_WEIGHT].into_iter().cycle()) {
        runs.extend(sentences(part).flat_map(word_runs).map(|run| (run, weight)));
    }
    let mut stemmed = stems(&runs.iter().flat_map(|(run, _)| run).collect::<Vec<_>>())?.into_iter();
    let (mut terms, mut seen, mut words) = (Vec::new(), HashSet::new(), 0);
    for (run, weight) in runs {
        let mut before: Option<Vec<String>> = None;
        for (word, stems) in run.into_iter().zip(&mut stemmed).filter(|(_, stems)| !stems.is_empty()) {
            let emphasis = weight / (1.0 + words as f32 / HALFWAY_WORD);
            if seen.insert(stems.clone()) {
                if words == MOST_WORDS {
                    return Ok(terms);
                }
                words += 1;
                terms.push(Term { word: Some(word), stems: stems.clone(), emphasis });
            }
            // A word of several stems is a pair of Chinese or Japanese characters, and overlaps its neighbours.
            let phrase = before.replace(stems.clone()).map(|before| [before, stems].concat());
            let phrase = phrase.filter(|phrase| phrase.len() == 2 && seen.insert(phrase.clone()));
            terms.extend(phrase.map(|stems| Term { word: None, stems, emphasis: emphasis * PHRASE_WEIGHT }));
        }
    }
    Ok(terms)
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut before = ' ';
    text.split(move |character: char| {
        let closed = matches!(std::mem::replace(&mut before, character), '.' | '!' | '?' | ':');
        character == '\n' || (closed && character.is_whitespace())
    })
}

impl Term {
    /// What it counts, if `holders` of `total` playbooks have it.
    pub fn weight(&self, holders: usize, total: usize) -> f32 {
        self.emphasis * ((total as f32 + 1.0) / (holders as f32 + 0.5)).ln().powf(RARITY_EXPONENT)
    }

    /// `places` gives a stem's in order, and `row_of` the row of a key, if it has one. The result is by row.
    pub fn postings<'a>(
        &self,
        places: impl Fn(&str) -> &'a [Place],
        row_of: impl Fn(u32) -> Option<Row>,
    ) -> Vec<Posting> {
        let mut starts = self.stems.first().map(|stem| places(stem).to_vec()).unwrap_or_default();
        for (distance, stem) in (0..).zip(&self.stems).skip(1) {
            let mut next = places(stem).iter().peekable();
            starts.retain(|start| {
                let wanted = Place { offset: start.offset + distance, ..*start };
                while next.next_if(|place| **place < wanted).is_some() {}
                next.peek() == Some(&&wanted)
            });
        }
        let posting = |places: &[Place]| {
            let mut posting = Posting { row: row_of(places[0].key)?, counts: [0; 3], in_opening: false };
            for place in places {
                let count = &mut posting.counts[usize::from(place.column)];
                *count = count.saturating_add(1);
                posting.in_opening |= place.column == 2 && place.offset < OPENING_STEMS;
            }
            Some(posting)
        };
        let mut postings: Vec<_> = starts.chunk_by(|a, b| a.key == b.key).filter_map(posting).collect();
        postings.sort_by_key(|posting| posting.row);
        postings
    }
}

impl Posting {
    /// In a playbook of these `lengths` where `usual` is the library's mean.
    pub fn strength(&self, lengths: [u32; 3], usual: [f32; 3]) -> f32 {
        let saturated = |Bm25 { column, weight, k1, b }| {
            let count = f32::from(self.counts[column]);
            weight * count / (count + k1 * (1.0 - b + b * lengths[column] as f32 / usual[column]))
        };
        let placed = IN_NAME * f32::from(self.counts[0] > 0) + IN_OPENING * f32::from(self.in_opening);
        ANYWHERE + placed + saturated(DESCRIPTION) + saturated(BODY)
    }
}

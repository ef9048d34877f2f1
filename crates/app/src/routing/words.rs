//! A request's words and phrases, where they stand in the library, and what BM25F makes of that.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use playbook_store::{Place, stems, word_runs};

use super::index::{Row, Texts};
use super::lock;
use crate::{App, Result};

/// Longer requests add cost and no signal: what is asked stands at the start.
const MOST_WORDS: usize = 32;
const MOST_REQUEST_BYTES: usize = 4096;
/// Some 16 MB.
const MOST_CACHED_POSTINGS: usize = 1_000_000;

/// For the name, the description and the body: what an occurrence counts, and how much less in a long text.
const WEIGHTS: [f32; 3] = [2.0, 1.0, 0.2];
const LENGTH_PENALTIES: [f32; 3] = [0.3, 0.4, 0.75];
/// A body says what it is for in its opening, so an occurrence there counts this much more.
const OPENING_WEIGHT: f32 = 0.2;
const OPENING_STEMS: u32 = 150;
const SATURATION: f32 = 1.2;
const PHRASE_WEIGHT: f32 = 0.3;

/// Stems that must stand side by side.
pub(super) struct Term {
    /// `None` for a phrase of two words.
    pub word: Option<String>,
    pub stems: Vec<String>,
}

/// How often one playbook has a term.
#[derive(Clone, Copy)]
pub(super) struct Posting {
    pub row: Row,
    /// In the name, the description and the body.
    pub counts: [u16; 3],
    in_opening: u16,
}

/// The postings of recent terms, since requests share their commonest words and those cost the most to read.
#[derive(Default)]
pub(super) struct Postings(Mutex<Cached>);

#[derive(Default)]
struct Cached {
    by_stems: HashMap<Vec<String>, Arc<[Posting]>>,
    size: usize,
}

/// The first words that carry meaning, each once, and the pairs of them that stand together.
pub(super) fn terms(request: &str) -> Result<Vec<Term>> {
    let runs = word_runs(&request[..request.floor_char_boundary(MOST_REQUEST_BYTES)]);
    let mut stemmed = stems(&runs.concat())?.into_iter();
    let (mut terms, mut seen, mut words) = (Vec::new(), HashSet::new(), 0);
    for run in runs {
        let mut before: Option<Vec<String>> = None;
        for (word, stems) in run.into_iter().zip(&mut stemmed).filter(|(_, stems)| !stems.is_empty()) {
            if seen.insert(stems.clone()) {
                if words == MOST_WORDS {
                    return Ok(terms);
                }
                words += 1;
                terms.push(Term { word: Some(word), stems: stems.clone() });
            }
            // A word of several stems is a pair of Chinese or Japanese characters, and overlaps its neighbours.
            let phrase = before.replace(stems.clone()).map(|before| [before, stems].concat());
            let phrase = phrase.filter(|phrase| phrase.len() == 2 && seen.insert(phrase.clone()));
            terms.extend(phrase.map(|stems| Term { word: None, stems }));
        }
    }
    Ok(terms)
}

impl Term {
    /// What it counts at most, if `holders` of `total` playbooks have it.
    pub fn weight(&self, holders: usize, total: usize) -> f32 {
        let rarity = ((total as f32 + 1.0) / (holders as f32 + 0.5)).ln();
        if self.word.is_some() { rarity } else { rarity * PHRASE_WEIGHT }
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
            let mut posting = Posting { row: row_of(places[0].key)?, counts: [0; 3], in_opening: 0 };
            for place in places {
                let count = &mut posting.counts[usize::from(place.column)];
                *count = count.saturating_add(1);
                posting.in_opening += u16::from(place.column == 2 && place.offset < OPENING_STEMS);
            }
            Some(posting)
        };
        let mut postings: Vec<_> = starts.chunk_by(|a, b| a.key == b.key).filter_map(posting).collect();
        postings.sort_by_key(|posting| posting.row);
        postings
    }
}

impl Posting {
    /// Between 0 and 1, in a playbook of these `lengths` where `usual` is the library's mean.
    pub fn strength(&self, lengths: [u32; 3], usual: [f32; 3]) -> f32 {
        let mut frequency = OPENING_WEIGHT * f32::from(self.in_opening);
        for column in 0..3 {
            let dilution = 1.0 + LENGTH_PENALTIES[column] * (lengths[column] as f32 / usual[column] - 1.0);
            frequency += WEIGHTS[column] * f32::from(self.counts[column]) / dilution;
        }
        frequency / (SATURATION + frequency)
    }
}

impl Texts {
    /// For each term.
    pub fn postings_of(&self, app: &App, terms: &[Term]) -> Result<Vec<Arc<[Posting]>>> {
        let mut places: HashMap<&str, Vec<Place>> = HashMap::new();
        let mut found = Vec::new();
        for term in terms {
            if let Some(known) = lock(&self.postings.0).by_stems.get(&term.stems) {
                found.push(known.clone());
                continue;
            }
            for stem in &term.stems {
                if !places.contains_key(stem.as_str()) {
                    // A read of its own, so that nobody waits for the reader longer than one stem takes.
                    places.insert(stem, app.read(|db| Ok(db.places(stem)?))?);
                }
            }
            let postings = Arc::from(term.postings(|stem| &places[stem], |key| self.rows_by_key.get(&key).copied()));
            self.postings.keep(term, Arc::clone(&postings));
            found.push(postings);
        }
        Ok(found)
    }
}

impl Postings {
    fn keep(&self, term: &Term, postings: Arc<[Posting]>) {
        /// What an entry takes beside its postings, counted in postings.
        const OVERHEAD: usize = 10;
        let mut cached = lock(&self.0);
        if cached.size > MOST_CACHED_POSTINGS {
            *cached = Cached::default();
        }
        cached.size += postings.len() + OVERHEAD;
        cached.by_stems.insert(term.stems.clone(), postings);
    }
}

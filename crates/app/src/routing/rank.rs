//! One score from a request's words, its meaning and the examples.
//!
//! The parts are added as they are, not by rank or z-score. So words weigh more the more telling they are, and a
//! library of three playbooks ranks as soundly as one of thousands.

use std::collections::HashMap;
use std::thread;

use playbook_pack::{Invocation, request_key};
use playbook_store::{PlaybookId, words};

use super::embedder::{REQUEST_TOKENS, Wait};
use super::index::{Index, Row};
use super::learnt::{self, Credit, Learnt};
use super::pick::PICK_DEPTH;
use super::unsaved::Guests;
use super::vector::{Asked, Meaning};
use super::words::{self as text, Posting, Term};
use super::{Candidate, Ranking, Routing};
use crate::base::Result;

/// What a unit of the words' score is worth in cosine.
pub(super) const WORDS_WEIGHT: f32 = 0.16;
/// A request with no more words than this may lean on those before it.
const FOLLOW_UP_WORDS: usize = 6;
const MOST_EARLIER: usize = 4;
const EARLIER_WEIGHT: f32 = 0.7;

/// Those that take part in a ranking: the library's rows, and then unsaved playbooks.
pub(super) struct Field<'a> {
    routing: &'a Routing,
    index: &'a Index,
    guests: Option<&'a Guests<'a>>,
    admits: fn(Invocation) -> bool,
    /// The mean lengths of name, description and body.
    usual: [f32; 3],
    size: usize,
    /// An example that is the request itself is left out, as it must be for a test.
    pub is_test: bool,
}

pub(super) struct Entrant<'a> {
    pub id: &'a PlaybookId,
    pub name: &'a str,
    pub invocation: Invocation,
    pub lengths: [u32; 3],
    pub meaning: Option<&'a Meaning>,
}

/// By row.
pub(super) struct Scores<'a> {
    totals: Vec<f32>,
    pub similarities: Vec<Option<f32>>,
    pub credits: HashMap<Row, Credit<'a>>,
    pub terms: Vec<Found>,
    by_meaning: bool,
}

pub(super) struct Found {
    pub term: Term,
    pub weight: f32,
    postings: Vec<Posting>,
}

impl<'a> Field<'a> {
    pub fn new(
        routing: &'a Routing,
        index: &'a Index,
        guests: Option<&'a Guests>,
        admits: fn(Invocation) -> bool,
    ) -> Self {
        let mut field = Self { routing, index, guests, admits, usual: [0.0; 3], size: 0, is_test: false };
        let (mut sums, mut size) = ([0u64; 3], 0);
        for (_, entrant) in field.entrants() {
            sums = [0, 1, 2].map(|column| sums[column] + u64::from(entrant.lengths[column]));
            size += 1;
        }
        (field.usual, field.size) = (sums.map(|sum| (sum as f32 / size as f32).max(1.0)), size);
        field
    }

    pub fn score(&self, request: &str, wait: Wait) -> Result<Scores<'a>> {
        let model = self.guests.map_or(self.index.model, |guests| guests.model);
        let embed = || self.routing.try_encoder(model, wait, |ready| ready.remembering(request, REQUEST_TOKENS));
        let (terms, vector) = thread::scope(|scope| {
            let vector = model.filter(|_| request.contains(char::is_alphanumeric)).map(|_| scope.spawn(embed));
            (self.find(request), vector.and_then(|thread| thread.join().unwrap_or_default()))
        });
        let (terms, vector) = (terms?, vector.zip(model).map(|(vector, model)| Asked::new(vector, model)));
        let mut totals = vec![0.0; self.rows()];
        for Found { weight, postings, .. } in &terms {
            for posting in postings {
                totals[posting.row] += WORDS_WEIGHT * weight * self.strength(posting);
            }
        }
        let similarities = self.add_meaning(&mut totals, vector.as_ref());
        let credits = self.add_examples(&mut totals, request, &terms, vector.as_ref());
        Ok(Scores { totals, similarities, credits, terms, by_meaning: vector.is_some() })
    }

    pub fn ranking(&self, scores: &Scores, limit: usize) -> Ranking {
        let admitted = self.entrants().filter(|(_, entrant)| (self.admits)(entrant.invocation));
        let mut rows: Vec<_> = admitted.map(|(row, _)| row).collect();
        let total = rows.len() as u32;
        rows.retain(|row| scores.totals[*row] > 0.0);
        let order = |a: &Row, b: &Row| {
            let by_name = || self.entrant(*a).name.cmp(self.entrant(*b).name);
            scores.totals[*b].total_cmp(&scores.totals[*a]).then_with(by_name)
        };
        let depth = limit.max(PICK_DEPTH);
        if rows.len() > depth {
            rows.select_nth_unstable_by(depth, order);
            rows.truncate(depth);
        }
        rows.sort_unstable_by(order);
        let (picked, certainty) = self.pick(scores, &rows).unzip();
        Ranking {
            picked: picked.map(|row| self.entrant(row).id.clone()),
            certainty,
            candidates: rows.into_iter().take(limit).map(|row| self.explain(scores, row)).collect(),
            by_meaning: scores.by_meaning,
            total,
        }
    }

    fn rows(&self) -> usize {
        self.index.meanings.len() + self.guests.map_or(0, Guests::len)
    }

    fn is_replaced(&self, row: Row) -> bool {
        self.guests.is_some_and(|guests| guests.replacing(row).is_some())
    }

    fn entrants(&self) -> impl Iterator<Item = (Row, Entrant<'a>)> {
        (0..self.rows()).filter(|row| !self.is_replaced(*row)).map(|row| (row, self.entrant(row)))
    }

    pub fn entrant(&self, row: Row) -> Entrant<'a> {
        if let Some(guest) = self.guests.and_then(|guests| guests.at(row)) {
            return guest.entrant();
        }
        let (texts, meaning) = (&self.index.texts, self.index.meanings[row].as_deref());
        let playbook = &texts.playbooks[row];
        let (name, invocation) = (&playbook.call_name, playbook.invocation);
        Entrant { id: &playbook.id, name, invocation, lengths: texts.lengths[row], meaning }
    }

    fn strength(&self, posting: &Posting) -> f32 {
        posting.strength(self.entrant(posting.row).lengths, self.usual)
    }

    fn find(&self, request: &str) -> Result<Vec<Found>> {
        let (texts, mut terms) = (&self.index.texts, text::terms(request)?);
        let places = texts.places.of(self.routing, &mut terms)?;
        let row_of = |key| texts.rows_by_key.get(&key).copied().filter(|row| !self.is_replaced(*row));
        let found = terms.into_iter().map(|term| {
            let mut postings = term.postings(|stem| &places[stem], row_of);
            postings.extend(self.guests.into_iter().flat_map(|guests| guests.postings(&term)));
            Found { weight: term.weight(postings.len(), self.size), term, postings }
        });
        Ok(found.collect())
    }

    /// A playbook that is not embedded yet must not sink meanwhile, so its words stand in for its meaning.
    fn add_meaning(&self, totals: &mut [f32], request: Option<&Asked>) -> Vec<Option<f32>> {
        let similarity = |row| Some(request?.similarity(&self.entrant(row).meaning?.vector));
        let similarities: Vec<_> = (0..totals.len()).map(similarity).collect();
        let nearest = similarities.iter().flatten().copied().fold(0.0, f32::max);
        let best_words = totals.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        for (total, similarity) in totals.iter_mut().zip(&similarities) {
            *total += similarity.unwrap_or(nearest * *total / best_words).max(0.0);
        }
        similarities
    }

    fn add_examples(
        &self,
        totals: &mut [f32],
        request: &str,
        terms: &[Found],
        vector: Option<&Asked>,
    ) -> HashMap<Row, Credit<'a>> {
        let request = learnt::Request {
            terms,
            vector,
            best: totals.iter().copied().fold(0.0, f32::max),
            key: request_key(request),
        };
        let mut credits = HashMap::new();
        for group in self.index.examples.chunk_by(|a, b| a.row == b.row) {
            let guest = self.guests.and_then(|guests| guests.replacing(group[0].row));
            let is_tested = |example: &Learnt| {
                (self.is_test && example.key == request.key)
                    || guest.is_some_and(|(_, guest)| guest.tests(&example.key))
            };
            let examples: Vec<_> = group.iter().filter(|example| !is_tested(example)).collect();
            let row = guest.map_or(group[0].row, |(row, _)| row);
            let (total, credit) = request.rescore(totals[row], self.entrant(row).meaning, &examples);
            totals[row] = total;
            credits.extend(credit.map(|credit| (row, credit)));
        }
        credits
    }

    fn explain(&self, scores: &Scores, row: Row) -> Candidate {
        let weighed = scores.words_of(row).map(|(word, weight, posting)| (word, weight * self.strength(posting)));
        let mut words: Vec<_> = weighed.collect();
        words.sort_by(|a, b| b.1.total_cmp(&a.1));
        let Entrant { id, name, .. } = self.entrant(row);
        Candidate {
            playbook: id.clone(),
            name: name.to_owned(),
            score: scores.totals[row],
            words: words.into_iter().map(|(word, _)| word.to_owned()).collect(),
            similarity: scores.similarities[row],
            example: scores.credits.get(&row).map(|credit| credit.example.id.clone()),
        }
    }
}

impl Scores<'_> {
    /// Raises what the conversation was about. A request that changes the subject still goes first by its own score.
    pub fn follow(&mut self, earlier: &Self) {
        self.totals.iter_mut().zip(&earlier.totals).for_each(|(total, earlier)| *total += EARLIER_WEIGHT * earlier);
    }

    /// The request's words that a playbook holds, with their weights.
    pub fn words_of(&self, row: Row) -> impl Iterator<Item = (&str, f32, &Posting)> {
        self.terms.iter().filter_map(move |Found { term, weight, postings }| {
            let at = postings.binary_search_by_key(&row, |posting| posting.row).ok()?;
            Some((term.word.as_deref()?, *weight, &postings[at]))
        })
    }
}

/// What a short request follows up on: the latest requests, back to one that stands by itself.
pub(super) fn subject(request: &str, earlier: &[String]) -> Option<String> {
    let is_short = |text: &str| words(text).nth(FOLLOW_UP_WORDS).is_none();
    let recent = &earlier[earlier.len().saturating_sub(MOST_EARLIER)..];
    let start = recent.iter().rposition(|text| !is_short(text)).unwrap_or(0);
    (is_short(request) && !recent.is_empty()).then(|| recent[start..].join("\n"))
}

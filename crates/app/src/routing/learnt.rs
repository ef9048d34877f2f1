//! What examples do to a score.
//!
//! They change where a playbook stands and give it nothing for merely having them: it gains on requests that are
//! like its examples, and loses a little on the rest. Otherwise those in daily use would crowd out the rare ones.

use std::collections::HashSet;

use playbook_pack::request_key;
use playbook_store::{ExampleId, ExampleSource, IndexedExample, words};

use super::index::{Row, Texts};
use super::rank::{Found, WORDS_WEIGHT};
use super::vector::{Asked, Meaning, Vector};

/// How far an example draws the playbook's vector towards itself, and all of them together.
const PULL: f32 = 0.4;
const MOST_PULL: f32 = 1.2;
/// A playbook with examples is better known, so its score moves this much further from a middling one.
const CONFIDENCE: f32 = 0.15;
const MIDDLING: f32 = 0.85;
/// What a word of the examples counts, beside their meaning and without it.
const BESIDE_MEANING: f32 = 0.07;
const WITHOUT_MEANING: f32 = 0.2;
/// From this likeness on, a request is an example said again, and goes first.
const REPEAT: f32 = 0.85;
/// From this likeness on, an example is named as a reason.
const NOTABLE: f32 = 0.4;
const LEAD: f32 = 0.3;

/// An example as it is ranked.
pub(super) struct Learnt {
    pub id: ExampleId,
    pub row: Row,
    pub text: String,
    /// The user gave it on purpose, and did not merely run the playbook on it.
    pub is_taught: bool,
    pub key: String,
    stems: HashSet<String>,
    /// How many different words carry meaning.
    words: usize,
    vector: Option<Vector>,
}

/// The example that raised a playbook.
pub(super) struct Credit<'a> {
    pub example: &'a Learnt,
    pub is_repeat: bool,
}

pub(super) struct Request<'a> {
    pub key: String,
    pub terms: &'a [Found],
    pub vector: Option<&'a Asked>,
    /// The highest score before examples.
    pub best: f32,
}

impl Learnt {
    /// `None` if its playbook is not usable.
    pub fn new(IndexedExample { example, stems, vector }: IndexedExample, texts: &Texts) -> Option<Self> {
        Some(Self {
            row: texts.row_of(&example.playbook)?,
            key: request_key(&example.text),
            words: words(&example.text).collect::<HashSet<_>>().len(),
            id: example.id,
            is_taught: example.source != ExampleSource::Named,
            text: example.text,
            stems: stems.into_iter().collect(),
            vector: vector.as_deref().map(Vector::from_bytes),
        })
    }

    fn holds(&self, found: &Found) -> bool {
        found.term.stems.iter().all(|stem| self.stems.contains(stem))
    }
}

impl Request<'_> {
    /// The score of a playbook that has `examples`, from its `total` without them.
    pub fn rescore<'a>(
        &self,
        total: f32,
        meaning: Option<&Meaning>,
        examples: &[&'a Learnt],
    ) -> (f32, Option<Credit<'a>>) {
        let likenesses = examples.iter().map(|example| (self.likeness(example), *example));
        let Some((likeness, example)) = likenesses.max_by(|a, b| a.0.total_cmp(&b.0)) else { return (total, None) };
        let mut score = match self.shift(meaning, examples) {
            Some(shift) => total + shift + CONFIDENCE * (total - MIDDLING) + BESIDE_MEANING * self.shared(examples),
            None => total + WITHOUT_MEANING * self.shared(examples),
        };
        let is_repeat = likeness >= REPEAT;
        if is_repeat {
            score = score.max(self.best * (1.0 + CONFIDENCE) + LEAD * likeness);
        }
        (score, (score > total && likeness >= NOTABLE).then_some(Credit { example, is_repeat }))
    }

    fn words(&self) -> impl Iterator<Item = &Found> {
        self.terms.iter().filter(|found| found.term.word.is_some())
    }

    /// From 0 to 1, by meaning or by words.
    fn likeness(&self, example: &Learnt) -> f32 {
        if example.key == self.key {
            return 1.0;
        }
        let held = self.words().filter(|found| example.holds(found)).count();
        let by_words = held as f32 / self.words().count().max(example.words).max(1) as f32;
        example
            .vector
            .as_ref()
            .zip(self.vector)
            .map_or(by_words, |(known, asked)| asked.similarity(known).max(by_words))
    }

    /// How much more similar the playbook is once its examples have drawn it towards themselves.
    fn shift(&self, meaning: Option<&Meaning>, examples: &[&Learnt]) -> Option<f32> {
        let (request, own) = (self.vector?, &meaning?.vector);
        let pull = PULL.min(MOST_PULL / examples.len() as f32);
        let pulls = examples.iter().filter_map(|example| Some((example.vector.as_ref()?, pull)));
        let drawn: Vec<_> = [(own, 1.0)].into_iter().chain(pulls).collect();
        Some(request.similarity_to_sum(&drawn) - request.similarity(own))
    }

    /// BM25 over the examples as one text, whose length is their number.
    fn shared(&self, examples: &[&Learnt]) -> f32 {
        let half_saturated = 0.4 + 0.55 * examples.len() as f32;
        let score = |found: &Found| {
            let count = examples.iter().filter(|example| example.holds(found)).count() as f32;
            WORDS_WEIGHT * found.weight * count / (count + half_saturated)
        };
        self.words().map(score).sum()
    }
}

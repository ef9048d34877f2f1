//! Whether a request is about a playbook at all, which a ranking does not say.

use super::Candidate;
use super::index::Row;
use super::rank::{Field, Scores};

/// How far down the ranking a pick looks for a playbook that is really about the request.
pub(super) const PICK_DEPTH: usize = 10;
/// Below the first, shared words are chance. Above the second, no word need be shared.
const UNRELATED: f32 = 0.28;
const RELATED: f32 = 0.4;

impl Field<'_> {
    /// The ranking counts every word, pasted material included, so it is asked only for candidates.
    /// A playbook whose whole name is in the request then goes before one that merely ranks higher.
    pub fn pick(&self, scores: &Scores, ranked: &[Row]) -> Option<Row> {
        let asked = scores.terms.iter().filter(|found| found.term.word.is_some()).count();
        let judge = |row: &Row| {
            let held = |columns: usize| {
                scores.words_of(*row).filter(|(.., posting)| posting.counts[..columns].iter().any(|n| *n > 0)).count()
            };
            let (in_name, name) = (held(1), self.entrant(*row).name);
            let is_named = in_name >= name.rsplit('/').next().unwrap_or(name).split('-').count();
            // One shared word is chance, unless it is in the name and is half of what was asked.
            let by_words = is_named || held(2) >= 2 || (in_name == 1 && asked <= 2);
            let is_about = match scores.similarities[*row] {
                Some(similarity) => similarity >= RELATED || (by_words && similarity >= UNRELATED),
                None => by_words,
            };
            let is_learnt = scores.credits.get(row).is_some_and(|credit| credit.is_repeat);
            let is_settled = is_learnt || (is_named && in_name > 1);
            (is_about || is_settled).then_some((*row, is_settled))
        };
        let about: Vec<_> = ranked.iter().take(PICK_DEPTH).filter_map(judge).collect();
        let settled = about.iter().find(|(_, is_settled)| *is_settled);
        settled.or(about.first()).map(|(row, _)| *row)
    }
}

/// With the model, every playbook has a score. This tells those that a person would call a match.
pub(super) fn is_related(candidate: &Candidate) -> bool {
    let least = if candidate.words.is_empty() { UNRELATED } else { UNRELATED / 2.0 };
    candidate.example.is_some() || candidate.similarity.is_none_or(|similarity| similarity >= least)
}

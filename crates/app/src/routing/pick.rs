//! Whether a request is about a playbook at all, which a ranking does not say.

use playbook_store::{stems, words};

use super::Candidate;
use super::index::Row;
use super::rank::{Field, Scores};

/// How far down the ranking a pick looks for a playbook that is really about the request.
pub(super) const PICK_DEPTH: usize = 10;
/// Below the first, shared words are chance. Above the second, no word need be shared.
const UNRELATED: f32 = 0.28;
const RELATED: f32 = 0.4;

/// How sure search is that a request is about a playbook.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Certainty {
    /// It is near in meaning, or shares some words.
    Likely,
    /// The request says its name, or has no word that its name and description lack, or was run with it before.
    Sure,
    /// The user has said that such a request belongs to it.
    Taught,
}

impl Field<'_> {
    /// The ranking counts every word, pasted material included, so it is asked only for candidates.
    /// Of those, the one that search is surest of goes before one that merely ranks higher.
    pub fn pick(&self, scores: &Scores, ranked: &[Row]) -> Option<(Row, Certainty)> {
        let judged = ranked.iter().take(PICK_DEPTH).filter_map(|row| Some((*row, self.judge(scores, *row)?)));
        judged.rev().max_by_key(|(_, certainty)| *certainty)
    }

    fn judge(&self, scores: &Scores, row: Row) -> Option<Certainty> {
        if let Some(credit) = scores.credits.get(&row).filter(|credit| credit.is_repeat) {
            return Some(if credit.example.is_taught { Certainty::Taught } else { Certainty::Sure });
        }
        let held = |columns: usize| {
            scores.words_of(row).filter(|(.., posting)| posting.counts[..columns].iter().any(|n| *n > 0)).count()
        };
        let asked = scores.terms.iter().filter(|found| found.term.word.is_some()).count();
        let (in_name, in_summary, name) = (held(1), held(2), self.entrant(row).name);
        let name: Vec<_> = words(name.rsplit('/').next().unwrap_or(name)).collect();
        let has_name = in_name > 0 && in_name >= name.len();
        let is_named = has_name && says(scores, &name);
        if (is_named && in_name > 1) || (in_summary == asked && asked > 1) {
            return Some(Certainty::Sure);
        }
        // "change the review date" is not about review-change: a name's words in another order count as one.
        let shared = if has_name && !is_named { in_summary + 1 - in_name } else { in_summary };
        // One shared word is chance, unless it is in the name and is half of what was asked.
        let by_words = is_named || shared >= 2 || (in_name == 1 && asked <= 2);
        let is_about = match scores.similarities[row] {
            Some(similarity) => similarity >= RELATED || (by_words && similarity >= UNRELATED),
            None => by_words,
        };
        is_about.then_some(Certainty::Likely)
    }
}

/// Whether the request has these words in this order, with no telling word between them.
fn says(scores: &Scores, name: &[String]) -> bool {
    let asked: Vec<_> = scores.terms.iter().filter(|it| it.term.word.is_some()).map(|it| &it.term.stems).collect();
    let is_in = |name: Vec<Vec<String>>| asked.windows(name.len().max(1)).any(|run| run.iter().copied().eq(&name));
    stems(name).is_ok_and(is_in)
}

/// With the model, every playbook has a score. This tells those that a person would call a match.
pub(super) fn is_related(candidate: &Candidate) -> bool {
    let least = if candidate.words.is_empty() { UNRELATED } else { UNRELATED / 2.0 };
    candidate.example.is_some() || candidate.similarity.is_none_or(|similarity| similarity >= least)
}

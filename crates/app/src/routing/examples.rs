//! Learning from use: requests that are known to belong to a playbook raise it for requests like them.

use std::collections::HashSet;

use playbook_pack::request_key;
use playbook_store::{
    ConversationId, Db, Example, ExampleId, ExampleSource, How, IndexedExample, NewExample, PlaybookId, Topic, Turn,
    words,
};

use super::index::{Row, Texts};
use super::rank::Found;
use super::vector::Vector;
use crate::{App, Caller, Error, Result};

/// What is asked stands at the start. The rest is pasted material, which need not be kept twice.
const MOST_CHARS: usize = 500;
/// Fewer words after a name are its arguments, such as `/deploy prod`, and no request.
const LEAST_NAMED_WORDS: usize = 3;
/// The share of a request's words, by weight, at which it is an example said again.
const MUCH_LIKE: f32 = 0.75;

/// An example as it is ranked.
pub(super) struct Learnt {
    pub id: ExampleId,
    pub row: Row,
    pub key: String,
    stems: HashSet<String>,
    vector: Option<Vector>,
}

impl App {
    /// Newest first.
    pub fn list_examples(&self, caller: Caller, playbook: &PlaybookId) -> Result<Vec<Example>> {
        caller.require_user("read a playbook's examples")?;
        self.read(|db| Ok(db.examples(playbook)?))
    }

    pub fn add_example(&self, caller: Caller, playbook: &PlaybookId, text: &str) -> Result<Example> {
        caller.require_user("add an example")?;
        let text = opening(text);
        if words(text).next().is_none() || text.contains('\0') {
            return Err(Error::new("empty-example", "An example is a request in words that say what it is about."));
        }
        let new = NewExample { playbook, text, source: ExampleSource::Added, conversation: None };
        self.write(Topic::Search, |db| Ok(db.add_example(new)?))?.ok_or_else(|| {
            let message = "This is a test request of the playbook. As an example too, it would pass by heart.";
            Error::new("test-request", message)
        })
    }

    /// Erases it from the disk.
    pub fn remove_example(&self, caller: Caller, id: &ExampleId) -> Result<()> {
        caller.require_user("remove an example")?;
        self.write(Topic::Search, |db| Ok(db.remove_example(id)?))?;
        Ok(self.store.scrub()?)
    }

    /// The user says that a request belongs to `playbook`, or to none, so it stops being any other's example.
    pub fn learn_correction(
        &self,
        caller: Caller,
        playbook: Option<&PlaybookId>,
        conversation: &ConversationId,
        text: &str,
    ) -> Result<()> {
        caller.require_user("correct a turn")?;
        let text = opening(text);
        self.write(Topic::Search, |db| {
            db.disown_request(text, playbook)?;
            if let Some(playbook) = playbook.filter(|_| words(text).next().is_some()) {
                let (source, conversation) = (ExampleSource::Corrected, Some(conversation));
                db.add_example(NewExample { playbook, text, source, conversation })?;
            }
            Ok(())
        })
    }
}

/// Learns from a turn that the user has just typed as `/name request`, and forgets what an edit has taken back.
pub(crate) fn learn_from_turn(db: &Db, turn: &Turn) -> Result<()> {
    let mut changed = db.forget_unsaid_examples(&turn.conversation)?;
    for used in turn.playbooks.iter().filter(|used| used.how == How::Named) {
        let (text, source) = (opening(&used.arguments), ExampleSource::Named);
        if words(text).count() >= LEAST_NAMED_WORDS && db.find_playbook(&used.playbook)?.is_some() {
            let new = NewExample { playbook: &used.playbook, text, source, conversation: Some(&turn.conversation) };
            changed |= db.add_example(new)?.is_some();
        }
    }
    if changed {
        db.announce(Topic::Search)?;
    }
    Ok(())
}

/// The part of a request that is kept.
pub(crate) fn opening(text: &str) -> &str {
    let text = text.trim();
    text.char_indices().nth(MOST_CHARS).map_or(text, |(end, _)| text[..end].trim_end())
}

impl Learnt {
    /// `None` if its playbook is not usable.
    pub fn new(IndexedExample { example, stems, vector }: IndexedExample, texts: &Texts) -> Option<Self> {
        Some(Self {
            row: texts.row_of(&example.playbook)?,
            key: request_key(&example.text),
            id: example.id,
            stems: stems.into_iter().collect(),
            vector: vector.as_deref().map(Vector::from_bytes),
        })
    }

    pub fn is_much_like(&self, request: &[Found]) -> bool {
        self.share_of(request) >= MUCH_LIKE && request.len() > 1
    }

    /// How much of the request's words it holds, by weight.
    fn share_of(&self, request: &[Found]) -> f32 {
        let (mut held, mut all) = (0.0, f32::MIN_POSITIVE);
        for Found { term, weight, .. } in request.iter().filter(|found| found.term.word.is_some()) {
            all += weight;
            if term.stems.iter().all(|stem| self.stems.contains(stem)) {
                held += weight;
            }
        }
        held / all
    }
}

/// What one playbook's examples add to its score, and the one that counts. Only a close example adds anything, and
/// ten add no more than one, so that playbooks in daily use do not crowd out the rest.
pub(super) fn lift<'a>(
    examples: impl Iterator<Item = &'a Learnt>,
    terms: &[Found],
    request: Option<&Vector>,
) -> Option<(f32, &'a Learnt)> {
    let lift = |example: &Learnt| match example.vector.as_ref().zip(request) {
        Some((vector, request)) => vector.cosine(request) + 0.5 * example.share_of(terms) - 0.5,
        None => example.share_of(terms) - 0.25,
    };
    examples.map(|example| (lift(example), example)).filter(|(lift, _)| *lift > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))
}

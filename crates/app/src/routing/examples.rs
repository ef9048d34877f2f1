//! Learning from use: requests that are known to belong to a playbook raise it for requests like them.

use playbook_store::{ConversationId, Db, Example, ExampleSource, How, NewExample, PlaybookId, Topic, Turn, words};

use super::Routing;
use crate::base::{Caller, Code, Error, Result};

/// What is asked stands at the start. The rest is pasted material, which need not be kept twice.
const MOST_CHARS: usize = 500;
/// Fewer words after a name are its arguments, such as `/deploy prod`, and no request.
const LEAST_NAMED_WORDS: usize = 3;

impl Routing {
    /// Newest first.
    pub fn list_examples(&self, caller: Caller, playbook: &PlaybookId) -> Result<Vec<Example>> {
        caller.require_user("read a playbook's examples")?;
        self.home.read(|db| Ok(db.examples(playbook)?))
    }

    pub fn add_example(&self, caller: Caller, playbook: &PlaybookId, text: &str) -> Result<Example> {
        caller.require_user("add an example")?;
        let text = opening(text);
        if words(text).next().is_none() || text.contains('\0') {
            return Err(Error::new(
                Code::EmptyExample,
                "Type a request that this playbook should be chosen for, such as \"write my weekly report\".",
            ));
        }
        let new = NewExample { playbook, text, source: ExampleSource::Added, conversation: None };
        self.home.write(Topic::Search, |db| Ok(db.add_example(new)?))?.ok_or_else(|| {
            let message = "This is already a test request, and as an example it would always pass. Use other words.";
            Error::new(Code::TestRequest, message)
        })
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
        self.home.write(Topic::Search, |db| {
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
    let conversation = turn.conversation()?;
    let mut changed = db.forget_unsaid_examples(conversation)?;
    for used in turn.playbooks.iter().filter(|used| used.how == How::Named) {
        let (text, source) = (opening(&used.arguments), ExampleSource::Named);
        if words(text).count() >= LEAST_NAMED_WORDS && db.find_playbook(&used.playbook)?.is_some() {
            let new = NewExample { playbook: &used.playbook, text, source, conversation: Some(conversation) };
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

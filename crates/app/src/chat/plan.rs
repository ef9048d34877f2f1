//! Everything that a turn reads from the library before it starts.

use playbook_agent::{Applied, PastTurn};
use playbook_store::{ConversationId, How, Playbook, Turn, TurnId, TurnStatus, UsedPlaybook};

use super::TurnRequest;
use super::shelf::Shelf;
use crate::invoke::{find, parse_command, require_usable};
use crate::{App, Caller, Error, Result};

const MOST_INPUT_BYTES: usize = 2 * 1024 * 1024;

pub(super) struct Plan {
    app: App,
    /// `None` for a new one.
    pub conversation: Option<ConversationId>,
    pub replaces: Option<TurnId>,
    pub input: String,
    pub history: Vec<PastTurn>,
    pub shelf: Shelf,
    /// The playbooks that come with the request.
    pub applied: Vec<Applied>,
    pub warnings: Vec<String>,
    may_pick: bool,
}

impl Plan {
    pub(super) fn new(app: &App, request: TurnRequest) -> Result<Self> {
        let (conversation, replaces, text) = match request {
            TurnRequest::Send { conversation, text } => (conversation, None, Some(text)),
            TurnRequest::Regenerate { turn } => (None, Some(turn), None),
            TurnRequest::Edit { turn, text } => (None, Some(turn), Some(text)),
        };
        let conversation = match &replaces {
            Some(turn) => Some(app.read(|db| Ok(db.conversation_of(turn)?))?),
            None => conversation,
        };
        let mut earlier = conversation.as_ref().map(|id| app.stored_turns(id)).transpose()?.unwrap_or_default();
        let position = earlier.iter().position(|turn| Some(&turn.id) == replaces.as_ref());
        let replaced = position.and_then(|position| earlier.drain(position..).next());

        let mut plan = Self {
            app: app.clone(),
            conversation,
            replaces,
            input: String::new(),
            history: Vec::new(),
            shelf: Shelf::new(app)?,
            applied: Vec::new(),
            warnings: Vec::new(),
            may_pick: true,
        };
        match text {
            Some(text) => plan.read_text(text)?,
            None => plan.repeat(replaced.ok_or(playbook_store::Error::NotFound("turn"))?)?,
        }
        plan.shelf.request.clone_from(&plan.input);
        earlier.into_iter().try_for_each(|turn| plan.remember(turn))?;
        Ok(plan)
    }

    /// Chooses a playbook by local search, unless the turn's playbooks are settled already.
    pub(super) fn pick(&mut self) -> Result<Option<UsedPlaybook>> {
        let picked = if std::mem::take(&mut self.may_pick) { self.shelf.pick()? } else { None };
        if let Some(used) = &picked {
            self.apply(used.clone())?;
        }
        Ok(picked)
    }

    fn read_text(&mut self, text: String) -> Result<()> {
        check(&text)?;
        if let Some((name, arguments)) = parse_command(&text) {
            let playbook = self.app.read(|db| find(db, name))?;
            require_usable(Caller::User, &playbook)?;
            self.apply(as_it_is_now(playbook, How::Named, arguments.to_owned()))?;
        }
        self.input = text;
        Ok(())
    }

    /// Takes the playbooks of the turn that is regenerated, in their current text.
    fn repeat(&mut self, turn: Turn) -> Result<()> {
        // A turn that failed may never have come to choosing one.
        self.may_pick =
            turn.status == TurnStatus::Failed && turn.playbooks.is_empty() && parse_command(&turn.input).is_none();
        if let Some((name, _)) = parse_command(&turn.input).filter(|_| turn.playbooks.is_empty()) {
            self.warnings.push(format!("\"{name}\" has been purged. This answer goes without it."));
        }
        for used in turn.playbooks {
            let playbook = self.app.read(|db| Ok(db.playbook(&used.playbook)?))?;
            match still_usable(&playbook, used.how) {
                Ok(()) => self.apply(as_it_is_now(playbook, used.how, used.arguments))?,
                Err(error) => self.warnings.push(format!("{error} This answer goes without it.")),
            }
        }
        self.input = turn.input;
        Ok(())
    }

    fn apply(&mut self, used: UsedPlaybook) -> Result<()> {
        self.applied.push(self.app.applied(&used)?);
        self.shelf.given.push(used);
        self.may_pick = false;
        Ok(())
    }

    /// Adds an earlier turn to the history, with the revisions that it used.
    fn remember(&mut self, turn: Turn) -> Result<()> {
        let mut past = PastTurn { input: turn.input, answer: turn.answer, ..PastTurn::default() };
        for used in turn.playbooks {
            let list = if used.how == How::Model { &mut past.loaded } else { &mut past.given };
            list.push(self.app.applied(&used)?);
            if still_usable(&self.app.read(|db| Ok(db.playbook(&used.playbook)?))?, used.how).is_ok() {
                self.shelf.earlier.push(used);
            }
        }
        self.history.push(past);
        Ok(())
    }
}

fn as_it_is_now(playbook: Playbook, how: How, arguments: String) -> UsedPlaybook {
    UsedPlaybook { playbook: playbook.id, name: playbook.name, revision: playbook.revision, how, arguments }
}

/// A playbook that only the model may load can be repeated too, if that is how it came.
fn still_usable(playbook: &Playbook, how: How) -> Result<()> {
    let caller = if how != How::Named && playbook.invocation.by_model() { Caller::Agent } else { Caller::User };
    require_usable(caller, playbook)
}

fn check(text: &str) -> Result<()> {
    if text.trim().is_empty() {
        Err(Error::new("empty-message", "The message is empty. Type a request, or /name to run a playbook."))
    } else if text.contains('\0') {
        Err(Error::new(
            "nul",
            "The message holds a NUL character, so it is probably not text. Remove it and send again.",
        ))
    } else if text.len() > MOST_INPUT_BYTES {
        Err(Error::new("too-large", "The message is larger than 2 MiB. Send only the part that matters."))
    } else {
        Ok(())
    }
}

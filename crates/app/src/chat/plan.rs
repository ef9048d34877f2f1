//! Everything that a turn reads from the library before it starts.

use playbook_agent::{Applied, Attached, AttachedContent, Cap, LIBRARY_TOOLS, Outcome, PastCall, PastTurn};
use playbook_store::{
    CallState, ConversationId, How, Occasion, Playbook, PlaybookId, RunId, TraceEntry, Turn, TurnId, TurnStatus,
    UsedPlaybook,
};

use super::TurnRequest;
use super::correction::Correction;
use super::shelf::Shelf;
use crate::attachments::Loaded;
use crate::invoke::{parse_command, require_usable};
use crate::{App, Caller, Code, Error, Result, cards};

pub(super) const CONTINUE: &str = include_str!("prompts/continue.txt").trim_ascii_end();
const MOST_INPUT_BYTES: usize = 2 * 1024 * 1024;

pub(super) struct Plan {
    pub app: App,
    /// `None` for a new one.
    pub conversation: Option<ConversationId>,
    pub replaces: Option<TurnId>,
    pub input: String,
    /// The user has just written the input, so there may be something to learn from it.
    pub is_typed: bool,
    pub occasion: Occasion,
    pub correction: Option<Correction>,
    /// The attachments, to store and as the model gets them.
    pub files: Vec<Loaded>,
    pub attached: Vec<Attached>,
    pub history: Vec<PastTurn>,
    /// What became of the cards in the history, and what the user has said of requests like this one.
    pub reminder: Option<String>,
    /// The playbooks whose text is in the history.
    pub in_history: Vec<PlaybookId>,
    /// Earlier calls whose outcome is unknown.
    pub doubts: Vec<PastCall>,
    /// The user has chosen to go on past the day's cap.
    pub past_day_cap: bool,
    pub shelf: Shelf,
    /// The playbooks that come with the request.
    pub applied: Vec<Applied>,
    pub warnings: Vec<String>,
    /// Its playbooks are not settled yet.
    pub may_pick: bool,
    /// What the user said of this request before has settled them.
    pub learned: bool,
    /// The few that search has offered to choose from, to the model or with none to the user.
    pub shortlist: Option<Vec<PlaybookId>>,
    /// The step of a run that the turn is an attempt at.
    pub step: Option<u32>,
    /// The run that the turn has started.
    pub run: Option<RunId>,
}

impl Plan {
    pub(super) fn blank(app: &App, conversation: Option<ConversationId>) -> Result<Self> {
        Ok(Self {
            app: app.clone(),
            conversation,
            replaces: None,
            input: String::new(),
            is_typed: false,
            occasion: Occasion::Asked,
            correction: None,
            files: Vec::new(),
            attached: Vec::new(),
            history: Vec::new(),
            reminder: None,
            in_history: Vec::new(),
            doubts: Vec::new(),
            past_day_cap: false,
            shelf: Shelf::new(app)?,
            applied: Vec::new(),
            warnings: Vec::new(),
            may_pick: true,
            learned: false,
            shortlist: None,
            step: None,
            run: None,
        })
    }

    pub(super) fn new(app: &App, request: TurnRequest) -> Result<Self> {
        let mut continued = None;
        let mut corrected = None;
        let mut sent = Vec::new();
        let (conversation, replaces, text) = match request {
            TurnRequest::Send { conversation, text, attachments } => {
                sent = attachments;
                (conversation, None, Some(text))
            }
            TurnRequest::Regenerate { turn } => (None, Some(turn), None),
            TurnRequest::Edit { turn, text } => (None, Some(turn), Some(text)),
            TurnRequest::Correct { turn, playbook } => {
                corrected = Some(playbook);
                (None, Some(turn), None)
            }
            TurnRequest::Continue { turn } => {
                let conversation = app.read(|db| Ok(db.conversation_of(&turn)?))?;
                continued = Some(turn);
                (Some(conversation), None, Some(CONTINUE.to_owned()))
            }
        };
        let conversation = match &replaces {
            Some(turn) => Some(app.read(|db| Ok(db.conversation_of(turn)?))?),
            None => conversation,
        };
        let mut earlier = conversation.as_ref().map(|id| app.stored_turns(id, None)).transpose()?.unwrap_or_default();
        let position = earlier.iter().position(|turn| Some(&turn.id) == replaces.as_ref());
        let replaced = position.and_then(|position| earlier.drain(position..).next());
        let files = app.load_attachments(replaced.as_ref().map_or(&sent, |turn| &turn.attachments))?;

        let mut plan = Self {
            replaces,
            is_typed: text.is_some() && continued.is_none(),
            attached: files.iter().map(Loaded::for_model).collect::<Result<_>>()?,
            warnings: files.iter().filter_map(Loaded::warning).collect(),
            files,
            ..Self::blank(app, conversation)?
        };
        let replaced = replaced.ok_or(playbook_store::Error::NotFound("turn"));
        match (text, corrected) {
            (Some(text), _) => plan.read_text(text)?,
            (None, Some(right)) => plan.correct(replaced?, right)?,
            (None, None) => plan.repeat(replaced?)?,
        }
        plan.shelf.request.clone_from(&plan.input);
        let inputs = earlier.iter().map(|turn| &turn.input).chain([&plan.input]);
        plan.shelf.asked = inputs.filter(|input| *input != CONTINUE).cloned().collect();
        if let Some(turn) = continued {
            plan.go_on(earlier.last().filter(|last| last.id == turn))?;
        }
        if let Some(conversation) = &plan.conversation {
            let doubts = app.read(|db| Ok(db.doubts(conversation)?))?;
            plan.doubts = doubts.into_iter().map(|entry| past_call(entry, None)).collect();
            plan.reminder = app.read(|db| cards::reminder(db, conversation, &earlier))?;
        }
        // Work that goes on keeps its results, back to the request that began it.
        let began = earlier.iter().rposition(|turn| turn.input != CONTINUE).filter(|_| plan.input == CONTINUE);
        for (index, turn) in earlier.into_iter().enumerate() {
            plan.remember(turn, began.is_some_and(|began| index >= began))?;
        }
        Ok(plan)
    }

    fn read_text(&mut self, text: String) -> Result<()> {
        check_message(&text, !self.files.is_empty())?;
        if let Some((name, arguments)) = self.app.read(|db| parse_command(db, &text))? {
            self.apply_named(name, arguments)?;
        }
        self.input = text;
        Ok(())
    }

    fn apply_named(&mut self, name: &str, arguments: &str) -> Result<()> {
        let playbook = self.app.runnable_named(Caller::User, name)?;
        self.apply(as_it_is_now(playbook, How::Named, arguments.to_owned()))
    }

    /// Takes the playbooks of the turn that is regenerated, in their current text.
    fn repeat(&mut self, turn: Turn) -> Result<()> {
        // A turn that ended before its answer began may never have come to choosing one.
        let command = self.app.read(|db| parse_command(db, &turn.input))?;
        let is_unanswered = turn.status != TurnStatus::Done && turn.answer.trim().is_empty();
        self.may_pick = is_unanswered && turn.playbooks.is_empty() && command.is_none();
        if self.was_declined(&turn)? {
            self.decline();
        } else if let Some((name, arguments)) = command.filter(|_| turn.playbooks.is_empty()) {
            // The turn was imported, or went without its playbook, or that is purged. The name is all there is.
            if let Err(error) = self.apply_named(name, arguments) {
                self.warnings.push(format!("{error} This answer goes without it."));
            }
        }
        for used in turn.playbooks {
            let playbook = self.app.read(|db| Ok(db.playbook(&used.playbook)?))?;
            match still_usable(&self.app, &playbook, used.how) {
                Ok(()) => self.apply(as_it_is_now(playbook, used.how, used.arguments))?,
                Err(error) => self.warnings.push(format!("{error} This answer goes without it.")),
            }
        }
        if !self.applied.is_empty() {
            self.occasion = Occasion::Regenerated;
        }
        self.input = turn.input;
        Ok(())
    }

    /// The playbooks stay the turn's own, for their grants. Their text is in the history already.
    fn go_on(&mut self, last: Option<&Turn>) -> Result<()> {
        let unfinished = |turn: &&Turn| !matches!(turn.status, TurnStatus::Done | TurnStatus::Running);
        let last = last.filter(unfinished).ok_or_else(|| {
            Error::new(Code::NothingToContinue, "Only a conversation's last turn can go on, and only if it broke off.")
        })?;
        if last.run.is_some() {
            return Err(Error::new(Code::NothingToContinue, "That turn started a run. Go on with the run itself."));
        }
        self.past_day_cap = last.error.as_ref().is_some_and(|error| error.code == Cap::DayCents(0).code());
        self.may_pick = false;
        self.occasion = Occasion::Continued;
        self.shelf.closed = self.was_declined(last)?;
        for used in &last.playbooks {
            still_usable(&self.app, &self.app.read(|db| Ok(db.playbook(&used.playbook)?))?, used.how)?;
            self.shelf.given.push(used.clone());
        }
        Ok(())
    }

    pub(super) fn apply(&mut self, used: UsedPlaybook) -> Result<()> {
        self.applied.push(self.app.applied(&used)?);
        self.shelf.given.push(used);
        self.may_pick = false;
        Ok(())
    }

    /// Adds an earlier turn to the history, with the revisions that it used.
    fn remember(&mut self, turn: Turn, with_outputs: bool) -> Result<()> {
        let files = self.app.load_attachments(&turn.attachments)?;
        let attachments = files.iter().map(Loaded::for_model).collect::<Result<_>>()?;
        let mut past = PastTurn { input: turn.input, attachments, answer: turn.answer, ..PastTurn::default() };
        if turn.run.is_some() {
            // What tools printed is data, and must not pass for the model's own words.
            let printed = std::mem::replace(&mut past.answer, include_str!("prompts/ran.txt").trim_end().to_owned());
            past.attachments.push(Attached { name: "run".to_owned(), content: AttachedContent::Text(printed) });
        }
        for used in turn.playbooks {
            self.in_history.push(used.playbook.clone());
            let list = if used.how == How::Model { &mut past.loaded } else { &mut past.given };
            list.push(self.app.applied(&used)?);
            if still_usable(&self.app, &self.app.read(|db| Ok(db.playbook(&used.playbook)?))?, used.how).is_ok() {
                self.shelf.earlier.push(used);
            }
        }
        for entry in turn.trace.into_iter().filter(|entry| is_replayed(&entry.tool)) {
            let output = with_outputs.then(|| self.app.read(|db| Ok(db.call_output(&turn.id, &entry.id)?)));
            past.calls.push(past_call(entry, output.transpose()?));
        }
        self.history.push(past);
        Ok(())
    }
}

/// Loaded playbooks are in the history by their revisions. Providers refuse a name that no tool could have.
fn is_replayed(tool: &str) -> bool {
    let valid = tool.len() <= 64 && tool.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    valid && !LIBRARY_TOOLS.contains(&tool)
}

fn past_call(TraceEntry { id, tool, arguments, state, .. }: TraceEntry, output: Option<String>) -> PastCall {
    let outcome = match state {
        CallState::Done => Outcome::Done,
        CallState::Failed => Outcome::Failed,
        CallState::Waiting | CallState::Denied => Outcome::Denied,
        CallState::Running | CallState::Unknown => Outcome::Unknown,
    };
    PastCall { id: id.to_string(), tool, arguments, outcome, output }
}

pub(super) fn as_it_is_now(playbook: Playbook, how: How, arguments: String) -> UsedPlaybook {
    UsedPlaybook { playbook: playbook.id, name: playbook.call_name, revision: playbook.revision, how, arguments }
}

/// A playbook that only the model may load can be repeated too, if that is how it came.
pub(super) fn still_usable(app: &App, playbook: &Playbook, how: How) -> Result<()> {
    let caller = if how != How::Named && playbook.invocation.by_model() { Caller::Agent } else { Caller::User };
    require_usable(caller, playbook).and_then(|()| app.require_surface(playbook))
}

pub(crate) fn check_message(text: &str, has_attachments: bool) -> Result<()> {
    if text.trim().is_empty() && !has_attachments {
        Err(Error::new(Code::EmptyMessage, "The message is empty. Type a request, or /name to run a playbook."))
    } else if text.contains('\0') {
        Err(Error::new(
            Code::Nul,
            "The message holds a NUL character, so it is probably not text. Remove it and send again.",
        ))
    } else if text.len() > MOST_INPUT_BYTES {
        Err(Error::new(Code::TooLarge, "The message is larger than 2 MiB. Send only the part that matters."))
    } else {
        Ok(())
    }
}

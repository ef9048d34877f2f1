//! Turns what the user asks in a conversation into a plan for the engine.

use playbook_agent::{Attached, AttachedContent, PastTurn};
use playbook_store::{Attachment, ConversationId, How, Occasion, Playbook, Turn, TurnStatus, UsedPlaybook};

use super::attachments::Loaded;
use super::entry::Entry;
use super::{Chat, TurnRequest};
use crate::base::{Caller, Code, Error, Result};
use crate::cards;
use crate::engine::{Plan, Task, check_message, past_call};
use crate::library::invoke::{parse_command, require_usable};

pub(super) const CONTINUE: &str = include_str!("prompts/continue.txt").trim_ascii_end();

pub(super) struct Asked {
    pub plan: Plan,
    pub entry: Entry,
    /// For each turn of the history. See [`Self::load_earlier_files`].
    earlier_files: Vec<Vec<Attachment>>,
}

impl Asked {
    pub(super) fn new(chat: &Chat, request: TurnRequest) -> Result<Self> {
        let mut continued = None;
        let mut corrected = None;
        let (mut sent, mut chosen) = (Vec::new(), None);
        let (conversation, replaces, text) = match request {
            TurnRequest::Send { conversation, text, attachments, model } => {
                (sent, chosen) = (attachments, model);
                (conversation, None, Some(text))
            }
            TurnRequest::Regenerate { turn } => (None, Some(turn), None),
            TurnRequest::Edit { turn, text } => (None, Some(turn), Some(text)),
            TurnRequest::Correct { turn, playbook } => {
                corrected = Some(playbook);
                (None, Some(turn), None)
            }
            TurnRequest::Continue { turn } => {
                let conversation = chat.home.read(|db| Ok(db.conversation_of(&turn)?))?;
                continued = Some(turn);
                (Some(conversation), None, Some(CONTINUE.to_owned()))
            }
        };
        let conversation = match &replaces {
            Some(turn) => Some(chat.home.read(|db| Ok(db.conversation_of(turn)?))?),
            None => conversation,
        };
        let mut earlier = conversation.as_ref().map(|id| chat.stored_turns(id, None)).transpose()?.unwrap_or_default();
        let position = earlier.iter().position(|turn| Some(&turn.id) == replaces.as_ref());
        let replaced = position.and_then(|position| earlier.drain(position..).next());
        let files = chat.load_attachments(replaced.as_ref().map_or(&sent, |turn| &turn.attachments))?;

        if let (None, Some(conversation)) = (&chosen, &conversation) {
            chosen = chat.conversation_model(Caller::User, conversation)?;
        }
        let plan = Plan {
            chosen,
            continues: continued.is_some(),
            attached: files.iter().map(Loaded::for_model).collect::<Result<_>>()?,
            warnings: files.iter().filter_map(Loaded::warning).collect(),
            ..Plan::blank(&chat.engine, Task::Request)?
        };
        let entry = Entry {
            chat: chat.clone(),
            is_new: conversation.is_none(),
            conversation: conversation.unwrap_or_else(ConversationId::generate),
            replaces,
            is_typed: text.is_some() && continued.is_none(),
            files,
            correction: None,
            run: None,
            firing: None,
        };
        let mut asked = Self { plan, entry, earlier_files: Vec::new() };
        let replaced = replaced.ok_or(playbook_store::Error::NotFound("turn"));
        match (text, corrected) {
            (Some(text), _) => asked.read_text(text)?,
            (None, Some(right)) => asked.correct(replaced?, right)?,
            (None, None) => asked.repeat(replaced?)?,
        }
        if let Some(turn) = continued {
            asked.go_on(earlier.last().filter(|last| last.id == turn))?;
        }
        let (plan, conversation) = (&mut asked.plan, &asked.entry.conversation);
        plan.view.request.clone_from(&plan.input);
        let requests = earlier.iter().filter(|turn| !turn.continues).map(|turn| &turn.input);
        plan.view.asked = requests.chain((!plan.continues).then_some(&plan.input)).cloned().collect();
        if !asked.entry.is_new {
            let doubts = chat.home.read(|db| Ok(db.doubts(&conversation.into())?))?;
            plan.doubts = doubts.into_iter().map(past_call).collect();
            plan.reminder = chat.home.read(|db| cards::reminder(db, conversation, &earlier))?;
        }
        // Work that goes on keeps its results, back to the request that began it.
        let began = earlier.iter().rposition(|turn| !turn.continues).filter(|_| plan.continues);
        for (index, turn) in earlier.into_iter().enumerate() {
            asked.remember(turn, began.is_some_and(|began| index >= began))?;
        }
        Ok(asked)
    }

    /// Reads the attachments of the history, newest first, and none of a turn that the model has no room for. The
    /// last turn is cut to fit, and each before it is sent whole or ends the history.
    pub(super) fn load_earlier_files(&mut self) -> Result<()> {
        let Some(context) = self.plan.model.as_ref().map(|model| model.profile().context_tokens) else { return Ok(()) };
        let mut tokens = 0;
        for (age, (past, files)) in self.plan.history.iter_mut().zip(&self.earlier_files).rev().enumerate() {
            for file in self.entry.chat.load_attachments(files)? {
                past.attachments.push(file.for_model()?);
            }
            tokens += past.attachments.iter().filter(|_| age > 0).map(Attached::tokens).sum::<usize>();
            if tokens > context as usize {
                break;
            }
        }
        Ok(())
    }

    fn read_text(&mut self, text: String) -> Result<()> {
        check_message(&text, !self.entry.files.is_empty())?;
        if let Some((name, arguments)) = self.entry.chat.home.read(|db| parse_command(db, &text))? {
            self.apply_named(name, arguments)?;
        }
        self.plan.input = text;
        Ok(())
    }

    fn apply_named(&mut self, name: &str, arguments: &str) -> Result<()> {
        let playbook = self.entry.chat.library.runnable_named(Caller::User, name)?;
        self.plan.apply(as_it_is_now(playbook, How::Named, arguments.to_owned()))
    }

    /// Takes the playbooks of the turn that is regenerated, in their current text.
    fn repeat(&mut self, turn: Turn) -> Result<()> {
        // A turn that ended before its answer began may never have come to choosing one.
        let command = self.entry.chat.home.read(|db| parse_command(db, &turn.input))?;
        let is_unanswered = turn.status != TurnStatus::Done && turn.answer.trim().is_empty();
        self.plan.may_pick = is_unanswered && turn.playbooks.is_empty() && command.is_none();
        if self.was_declined(&turn)? {
            self.plan.decline();
        } else if let Some((name, arguments)) = command.filter(|_| turn.playbooks.is_empty()) {
            // The turn was imported, or went without its playbook, or that is purged. The name is all there is.
            if let Err(error) = self.apply_named(name, arguments) {
                self.plan.warnings.push(format!("{error} This answer goes without it."));
            }
        }
        for used in turn.playbooks {
            let playbook = self.entry.chat.home.read(|db| Ok(db.playbook(&used.playbook)?))?;
            match still_usable(&self.entry.chat, &playbook, used.how) {
                Ok(()) => self.plan.apply(as_it_is_now(playbook, used.how, used.arguments))?,
                Err(error) => self.plan.warnings.push(format!("{error} This answer goes without it.")),
            }
        }
        if !self.plan.applied.is_empty() {
            self.plan.occasion = Occasion::Regenerated;
        }
        (self.plan.input, self.plan.continues) = (turn.input, turn.continues);
        Ok(())
    }

    /// The playbooks stay the turn's own, for their grants. Their text is in the history already.
    fn go_on(&mut self, last: Option<&Turn>) -> Result<()> {
        let unfinished =
            |turn: &&Turn| !matches!(turn.status, TurnStatus::Done | TurnStatus::Running | TurnStatus::Waiting);
        let last = last.filter(unfinished).ok_or_else(|| {
            Error::new(
                Code::NothingToContinue,
                "Only the last reply of a conversation can be continued, if it was cut short.",
            )
        })?;
        if last.run.is_some() {
            return Err(Error::new(Code::NothingToContinue, "That request started a run. Continue it under Runs."));
        }
        self.plan.past_day_cap = last.error.as_ref().is_some_and(|error| error.code.is_day_cap());
        self.plan.may_pick = false;
        self.plan.occasion = Occasion::Continued;
        self.plan.view.closed = self.was_declined(last)?;
        for used in &last.playbooks {
            still_usable(
                &self.entry.chat,
                &self.entry.chat.home.read(|db| Ok(db.playbook(&used.playbook)?))?,
                used.how,
            )?;
            self.plan.view.given.push(used.clone());
        }
        Ok(())
    }

    /// Adds an earlier turn to the history, with the revisions that it used.
    fn remember(&mut self, turn: Turn, with_outputs: bool) -> Result<()> {
        let engine = &self.entry.chat.engine;
        let (reasoning, calls) = (engine.past_reasoning(&turn)?, engine.past_calls(&turn, with_outputs)?);
        self.earlier_files.push(turn.attachments);
        let mut past = PastTurn { input: turn.input, answer: turn.answer, calls, reasoning, ..PastTurn::default() };
        if turn.run.is_some() {
            // What tools printed is data, and must not pass for the model's own words.
            let printed = std::mem::replace(&mut past.answer, include_str!("prompts/ran.txt").trim_end().to_owned());
            past.attachments.push(Attached { name: "run".to_owned(), content: AttachedContent::Text(printed) });
        }
        for used in turn.playbooks {
            self.plan.in_history.push(used.playbook.clone());
            let list = if used.how == How::Model { &mut past.loaded } else { &mut past.given };
            list.push(self.entry.chat.engine.applied(&used)?);
            if still_usable(
                &self.entry.chat,
                &self.entry.chat.home.read(|db| Ok(db.playbook(&used.playbook)?))?,
                used.how,
            )
            .is_ok()
            {
                self.plan.view.earlier.push(used);
            }
        }
        self.plan.history.push(past);
        Ok(())
    }
}

pub(super) fn as_it_is_now(playbook: Playbook, how: How, arguments: String) -> UsedPlaybook {
    UsedPlaybook { playbook: playbook.id, name: playbook.call_name, revision: playbook.revision, how, arguments }
}

/// A playbook that only the model may load can be repeated too, if that is how it came.
pub(super) fn still_usable(chat: &Chat, playbook: &Playbook, how: How) -> Result<()> {
    let caller = if how != How::Named && playbook.invocation.by_model() { Caller::Agent } else { Caller::User };
    require_usable(caller, playbook).and_then(|()| chat.library.require_surface(playbook))
}

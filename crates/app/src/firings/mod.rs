//! Runs schedules when they are due: each time once, whatever becomes of the processes and the clock.
//!
//! All that decides is in the library. A firing is claimed in one transaction, has begun once its turn is stored, and is
//! taken up by whichever process next finds something to do for it.

mod background;
mod carry_out;
mod claim;
mod outcome;
mod standing;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use playbook_store::{Cause, ConversationId, Firing, FiringId, Rule, ScheduleId, Topic};

pub use self::background::Ticked;
pub use self::carry_out::Taken;
use crate::base::{Caller, Clock, Code, Error, Home, Result};
use crate::chat::Chat;
use crate::runs::Runs;
use crate::schedules::arrivals::Listing;

const HISTORY: u32 = 20;

#[derive(Clone)]
pub struct Firings {
    pub(crate) home: Arc<Home>,
    pub(crate) runs: Runs,
    pub(crate) chat: Chat,
    pub(crate) clock: Clock,
}

impl Firings {
    /// Claims a try, also of a schedule that is paused. One that watches a folder gets the newest file there.
    pub fn run_now(&self, caller: Caller, id: &ScheduleId) -> Result<FiringId> {
        self.try_on(caller, id, None)
    }

    /// Claims a try of the schedule of a firing that has ended, on the same file if it had one.
    pub fn try_again(&self, caller: Caller, id: &FiringId) -> Result<FiringId> {
        let firing = self.show(caller, id)?;
        let schedule = firing.schedule.as_ref().ok_or(playbook_store::Error::NotFound("schedule"))?;
        if let Some(file) = firing.file().filter(|file| !file.is_file()) {
            let is_garbled = |(folder, name): (&Path, &str)| Listing::of(folder).is_ok_and(|it| it.is_garbled(name));
            let named = file.parent().zip(file.file_name().and_then(|name| name.to_str()));
            let garbled = firing.message.clone().filter(|_| named.is_some_and(is_garbled));
            let message = garbled.unwrap_or_else(|| format!("{} is no longer there.", file.display()));
            return Err(Error::new(Code::NotFound, message));
        }
        self.try_on(caller, schedule, firing.file())
    }

    fn try_on(&self, caller: Caller, id: &ScheduleId, file: Option<&PathBuf>) -> Result<FiringId> {
        caller.require_user("run a schedule")?;
        self.home.write(None, |db| {
            let schedule = db.schedule(id)?;
            if schedule.changed_since.is_some() {
                let message =
                    "Its playbook has been changed by someone else, or by an import. Review that change first.";
                return Err(Error::new(Code::Held, message));
            }
            if db.open_firings()?.iter().any(|firing| firing.schedule.as_ref() == Some(id)) {
                return Err(Error::new(Code::Busy, "It is running or waiting for you already. See the inbox."));
            }
            let path = match &schedule.terms.rule {
                _ if file.is_some() => file.cloned(),
                Rule::Folder { path } => Some(path.join(Listing::of(path)?.newest().ok_or_else(|| {
                    Error::new(Code::Empty, format!("{} has no file to try it on. Put one there.", path.display()))
                })?)),
                _ => None,
            };
            let firing = Firing::new(&schedule, Cause::RunNow { path }, self.clock.now());
            db.add_firing(&firing)?;
            Ok(firing.id)
        })
    }

    pub fn show(&self, caller: Caller, id: &FiringId) -> Result<Firing> {
        caller.require_user("read results")?;
        self.home.read(|db| Ok(db.firing(id)?))
    }

    /// The latest, newest first.
    pub fn history(&self, caller: Caller, schedule: &ScheduleId) -> Result<Vec<Firing>> {
        caller.require_user("read results")?;
        self.home.read(|db| Ok(db.firings_of(schedule, HISTORY)?))
    }

    /// What it has answered so far.
    pub fn answer_of(&self, caller: Caller, firing: &Firing) -> Result<String> {
        let Some(conversation) = &firing.conversation else { return Ok(String::new()) };
        Ok(self.chat.list_turns(caller, conversation)?.into_iter().next().map(|turn| turn.answer).unwrap_or_default())
    }

    pub fn save_result(&self, caller: Caller, id: &FiringId, path: &Path) -> Result<()> {
        let answer = self.answer_of(caller, &self.show(caller, id)?)?;
        let text = format!("{}\n", answer.trim_end());
        self.home.write_output(path, |mut file| file.write_all(text.as_bytes()).map_err(Error::io("write", path)))
    }

    /// Puts its conversation in the list of conversations.
    pub fn open_as_conversation(&self, caller: Caller, id: &FiringId) -> Result<ConversationId> {
        let conversation =
            self.show(caller, id)?.conversation.ok_or(playbook_store::Error::NotFound("conversation"))?;
        self.home.write(Topic::Conversations, |db| Ok(db.list_conversation(&conversation, true)?))?;
        Ok(conversation)
    }
}

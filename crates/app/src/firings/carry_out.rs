//! Takes one firing as far as it goes without the user, and records how it ended.

use playbook_store::{
    CallState, Db, Firing, FiringId, FiringState, Pause, Rule, RunId, RunStatus, ScheduleRow, Topic, TraceEntry, Turn,
};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use super::Firings;
use super::outcome::{Ending, hindrance};
use super::standing::Standing;
use crate::base::lease::Lease;
use crate::base::{Caller, Error, Result};
use crate::chat::Assignment;
use crate::schedules::arrivals::Listing;
use crate::schedules::times::Times;

const MOST_FAILURES: u32 = 3;
const STOPPED: &str = "It was stopped before its end, by you or because Playbooks was closed.";
const DELETED: &str = "Its schedule or its conversation was deleted before it ended.";
const DENIED: &str = "You denied something that it asked for, so its result may be incomplete. No file was written.";
const READING_TOOLS: [&str; 3] = ["read_file", "list_files", "search_files"];

/// A firing that this process alone may work on, for as long as this lives.
#[must_use]
pub struct Taken {
    firings: Firings,
    firing: Firing,
    _lease: Lease,
}

impl Taken {
    pub(super) fn new(firings: &Firings, db: &Db, firing: Firing) -> Result<Self> {
        // New each time, so that no two takers share a lock file.
        let name = FiringId::generate().to_string();
        let lease = Lease::take(&firings.home, &name)?;
        db.lease_firing(&firing.id, &name)?;
        Ok(Self { firings: firings.clone(), firing, _lease: lease })
    }

    /// As it was when it was taken.
    pub fn firing(&self) -> &Firing {
        &self.firing
    }

    /// Returns it as it stands when it has ended or waits. After an error, it is free to be taken again.
    pub async fn carry_out(self, cancel: &CancellationToken) -> Result<Firing> {
        let Firings { chat, home, .. } = &self.firings;
        let outcome = match self.standing()? {
            Standing::ToStart => match self.assignment() {
                Ok(assignment) => Box::pin(chat.start_unattended(assignment, cancel)).await,
                Err(error) => Err(error),
            },
            Standing::ToResume(turn) => {
                home.write(None, |db| Ok(db.set_firing_state(&self.firing.id, FiringState::Running, None)?))?;
                Box::pin(chat.resume_unattended(*turn, self.firing.file().cloned(), cancel)).await
            }
            _ => Ok(()),
        };
        // What a stop has kept from beginning begins the next time.
        let fault = outcome.err().filter(|_| !cancel.is_cancelled());
        spawn_blocking(move || self.settle(fault)).await?
    }

    fn standing(&self) -> Result<Standing> {
        self.firings.home.read(|db| self.firings.standing(db, &db.firing(&self.firing.id)?))
    }

    fn schedule(&self, db: &Db) -> Result<Option<ScheduleRow>> {
        Ok(self.firing.schedule.as_ref().map(|id| db.find_schedule(id)).transpose()?.flatten())
    }

    fn assignment(&self) -> Result<Assignment> {
        let Firing { id, playbook, due, .. } = &self.firing;
        let (schedule, playbook) = self.firings.home.read(|db| Ok((self.schedule(db)?, db.playbook(playbook)?)))?;
        let terms = schedule.ok_or(playbook_store::Error::NotFound("schedule"))?.terms;
        let file = self.firing.file().cloned();
        let occasion = match file.as_ref().and_then(|file| file.file_name()) {
            Some(name) => name.to_string_lossy().into_owned(),
            None => Times::of(&terms)?.moment(*due).words,
        };
        let title =
            crate::chat::title(&format!("{}: {occasion}", playbook.title.as_ref().unwrap_or(&playbook.call_name)));
        Ok(Assignment { firing: id.clone(), title, playbook, arguments: terms.arguments, file })
    }

    fn settle(self, fault: Option<Error>) -> Result<Firing> {
        let (home, id) = (&self.firings.home, &self.firing.id);
        match (fault, self.standing()?) {
            (Some(error), _) => self.end(Ending::Failed(error.message))?,
            (None, Standing::Over(Some(turn))) => self.end(self.ending(*turn)?)?,
            (None, Standing::Over(None)) => self.end(Ending::Deleted)?,
            (None, Standing::Waiting) => {
                home.write(None, |db| Ok(db.set_firing_state(id, FiringState::Waiting, None)?))?
            }
            (None, _) => {}
        }
        home.read(|db| Ok(db.firing(id)?))
    }

    fn ending(&self, turn: Turn) -> Result<Ending> {
        let hindrance = self.firings.home.read(|db| hindrance(db, &turn))?;
        let ending = Ending::of(&self.firing, turn, hindrance);
        if let Ending::Done(_) = ending
            && let Err(error) = self.write_result()
        {
            return Ok(Ending::Failed(format!("The result is here, but not in its file. {error}")));
        }
        Ok(ending)
    }

    fn write_result(&self) -> Result<()> {
        let Some(ScheduleRow { terms, .. }) = self.firings.home.read(|db| self.schedule(db))? else { return Ok(()) };
        let Some(pattern) = &terms.output else { return Ok(()) };
        let (times, due) = (Times::of(&terms)?, self.firing.due);
        let file = self.firing.file().and_then(|file| file.file_name()).unwrap_or_default().to_string_lossy();
        let name = (pattern.file_name().unwrap_or_default().to_string_lossy())
            .replace("{date}", &times.format(due, "%F"))
            .replace("{time}", &times.format(due, "%H%M"))
            .replace("{file}", &file);
        self.firings.save_result(Caller::User, &self.firing.id, &pattern.with_file_name(name))
    }

    fn end(&self, ending: Ending) -> Result<()> {
        let Firings { home, runs, .. } = &self.firings;
        let firing = home.read(|db| Ok(db.firing(&self.firing.id)?))?;
        // One that was cut off stays, for the user to say what has become of its step.
        let has_not_ended = |run: &&RunId| {
            home.read(|db| Ok(db.run_status(run)?))
                .is_ok_and(|status| !matches!(status, RunStatus::Ended | RunStatus::Cancelled))
        };
        if let Some(run) =
            firing.run.as_ref().filter(|_| matches!(ending, Ending::Stopped | Ending::Deleted)).filter(has_not_ended)
        {
            runs.cancel_run(Caller::User, run)?;
        }
        home.write(Topic::Conversations, |db| {
            firing.turn.iter().try_for_each(|turn| db.interrupt_turn(turn))?;
            firing.conversation.iter().try_for_each(|id| db.abandon_parked(&id.into()).map(drop))?;
            let (state, message) = match &ending {
                Ending::Done(note) => (FiringState::Done, *note),
                Ending::Denied => (FiringState::Done, Some(DENIED)),
                Ending::Failed(why) | Ending::Unread(why) => (FiringState::Failed, Some(why.as_str())),
                Ending::Stopped => (FiringState::Failed, Some(STOPPED)),
                Ending::Deleted => (FiringState::Missed, Some(DELETED)),
            };
            db.set_firing_state(&firing.id, state, message)?;
            let Some(mut schedule) = self.schedule(db)? else { return Ok(()) };
            match ending {
                Ending::Done(_) => schedule.failures = 0,
                Ending::Failed(_) if !firing.is_try() => schedule.failures += 1,
                _ => {}
            }
            schedule.paused = schedule.paused.or((schedule.failures >= MOST_FAILURES).then_some(Pause::Failures));
            db.put_schedule(&schedule)?;
            pass_over_own_files(db, &schedule, &firing)
        })
    }
}

/// What a firing has written in the watched folder must not fire it again. Those are taken to be the files that it named.
fn pass_over_own_files(db: &Db, schedule: &ScheduleRow, firing: &Firing) -> Result<()> {
    let Rule::Folder { path } = &schedule.terms.rule else { return Ok(()) };
    let (Ok(listing), Some(conversation)) = (Listing::of(path), &firing.conversation) else { return Ok(()) };
    let mut turns = db.turns(conversation)?;
    if let Some(run) = &firing.run {
        turns.extend(db.run_with_turns(run)?.steps.into_iter().flat_map(|step| step.turns));
    }
    let may_write = |call: &TraceEntry| call.state != CallState::Denied && !READING_TOOLS.contains(&&*call.tool);
    let named: Vec<_> =
        turns.into_iter().flat_map(|turn| turn.trace).filter(may_write).map(|call| places_in(&call)).collect();
    listing.pass_over(db, &schedule.id, |name| named.iter().any(|text| names(text, name)))
}

/// Not the content of a file that it writes, which may list others that are still to fire.
fn places_in(call: &TraceEntry) -> String {
    let arguments: serde_json::Value = serde_json::from_str(&call.arguments).unwrap_or_default();
    arguments["path"].as_str().map_or_else(|| call.arguments.clone(), str::to_owned)
}

fn names(text: &str, name: &str) -> bool {
    let continues = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    text.match_indices(name)
        .any(|(at, _)| !text[..at].ends_with(continues) && !text[at + name.len()..].starts_with(continues))
}

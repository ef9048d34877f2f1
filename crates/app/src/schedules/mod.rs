//! What is to run by itself, and when. `firings` runs it. See `docs/reference/schedules.md`.

pub(crate) mod arrivals;
mod check;
pub(crate) mod times;
pub(crate) mod words;

use std::sync::Arc;

use playbook_pack::FileDiff;
use playbook_store::{Db, Pause, Playbook, PlaybookId, RevisionId, Rule, ScheduleId, ScheduleRow, Terms, Timestamp};
use serde::Serialize;

use self::arrivals::Listing;
pub use self::times::Moment;
use self::times::{Times, bad};
use crate::base::{Caller, Clock, Code, Error, Home, Result};
use crate::library::invoke::find;
use crate::tools::Tools;

const TIMES_SHOWN: usize = 3;
const MOST_TIMES: usize = 10_000;

#[derive(Clone)]
pub struct Schedules {
    pub(crate) home: Arc<Home>,
    pub(crate) tools: Tools,
    pub(crate) clock: Clock,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Schedule {
    pub id: ScheduleId,
    pub playbook: PlaybookId,
    /// Its playbook's.
    pub name: String,
    pub title: String,
    pub outlook: Outlook,
    pub paused: Option<Pause>,
    /// Someone else has changed its playbook, so it waits for the user's look.
    pub needs_look: bool,
    /// Why it cannot fire now, though it is not paused.
    pub trouble: Option<String>,
}

/// Terms as they would be stored, and what they come to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct Outlook {
    pub terms: Terms,
    pub words: String,
    pub next: Vec<Moment>,
}

/// What others have changed in a schedule's playbook.
#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct UnseenChanges {
    /// Accepting takes it back.
    pub revision: RevisionId,
    pub diff: Vec<FileDiff>,
}

impl Schedules {
    /// What saving these terms for the playbook `name` would do, or why they are refused.
    pub fn preview(&self, caller: Caller, name: &str, terms: Terms) -> Result<Outlook> {
        caller.require_user("schedule a playbook")?;
        self.home.read(|db| self.outlook(self.checked(db, &find(db, name)?, terms)?))
    }

    pub fn add(&self, caller: Caller, name: &str, terms: Terms) -> Result<Schedule> {
        caller.require_user("schedule a playbook")?;
        self.home.write(None, |db| self.add_in(db, &find(db, name.trim_start_matches('/'))?, terms))
    }

    pub(crate) fn add_in(&self, db: &Db, playbook: &Playbook, terms: Terms) -> Result<Schedule> {
        let row = ScheduleRow {
            id: ScheduleId::generate(),
            playbook: playbook.id.clone(),
            terms: self.checked(db, playbook, terms)?,
            settled_until: self.clock.now(),
            paused: None,
            failures: 0,
            changed_since: None,
        };
        db.put_schedule(&row)?;
        pass_over_present_files(db, &row)?;
        self.describe(db, row)
    }

    pub fn change(&self, caller: Caller, id: &ScheduleId, terms: Terms) -> Result<Schedule> {
        self.alter(caller, id, |db, row| {
            let terms = self.checked(db, &db.playbook(&row.playbook)?, terms)?;
            let before = std::mem::replace(&mut row.terms, terms);
            if (&before.rule, &before.zone) != (&row.terms.rule, &row.terms.zone) {
                row.settled_until = self.clock.now();
            }
            if before.rule == row.terms.rule { Ok(()) } else { pass_over_present_files(db, row) }
        })
    }

    /// What is under way goes on.
    pub fn pause(&self, caller: Caller, id: &ScheduleId) -> Result<Schedule> {
        self.alter(caller, id, |_, row| {
            row.paused = row.paused.filter(|why| *why == Pause::Restored).or(Some(Pause::User));
            Ok(())
        })
    }

    /// The times that passed in the pause are left out. The files that arrived in it are not.
    pub fn resume(&self, caller: Caller, id: &ScheduleId) -> Result<Schedule> {
        self.alter(caller, id, |db, row| {
            let Some(why) = row.paused.take() else { return Ok(()) };
            (row.failures, row.settled_until) = (0, self.clock.now());
            if why == Pause::Restored { pass_over_present_files(db, row) } else { Ok(()) }
        })
    }

    pub fn changes(&self, caller: Caller, id: &ScheduleId) -> Result<UnseenChanges> {
        caller.require_user("read schedules")?;
        self.home.read(|db| {
            let ScheduleRow { playbook, changed_since, .. } = db.schedule(id)?;
            let revision = db.playbook(&playbook)?.revision;
            let known = db.pack(changed_since.as_ref().unwrap_or(&revision))?;
            Ok(UnseenChanges { diff: playbook_pack::diff(Some(&known), &db.pack(&revision)?), revision })
        })
    }

    /// Lets it fire again, with the playbook as it was `shown`.
    pub fn accept_changes(&self, caller: Caller, id: &ScheduleId, shown: &RevisionId) -> Result<Schedule> {
        self.alter(caller, id, |db, row| {
            if db.playbook(&row.playbook)?.revision != *shown {
                return Err(Error::new(Code::Changed, "The playbook has changed again. Look at it once more."));
            }
            row.changed_since = None;
            Ok(())
        })
    }

    /// Oldest first.
    pub fn list(&self, caller: Caller) -> Result<Vec<Schedule>> {
        caller.require_user("read schedules")?;
        self.home.read(|db| db.schedules()?.into_iter().map(|row| self.describe(db, row)).collect())
    }

    /// The `count` times of its rule that follow `after`, which is in RFC 3339, or else the present.
    pub fn times(&self, caller: Caller, id: &ScheduleId, after: Option<&str>, count: usize) -> Result<Vec<Moment>> {
        caller.require_user("read schedules")?;
        if count > MOST_TIMES {
            return Err(bad("At most 10,000 times can be listed."));
        }
        let read = |typed: &str| match typed.parse::<jiff::Timestamp>() {
            Ok(time) => Ok(Timestamp(time.as_millisecond())),
            Err(_) => Err(bad(format!("\"{typed}\" is not a time with an offset, such as 2030-01-31T17:00:00Z."))),
        };
        let after = after.map_or_else(|| Ok(self.clock.now()), read)?;
        let times = Times::of(&self.home.read(|db| Ok(db.schedule(id)?))?.terms)?;
        Ok(times.after(after).take(count).map(|time| times.moment(time)).collect())
    }

    pub(crate) fn outlook(&self, terms: Terms) -> Result<Outlook> {
        let times = Times::of(&terms)?;
        let next = times.after(self.clock.now()).take(TIMES_SHOWN).map(|time| times.moment(time)).collect();
        Ok(Outlook { words: words::words(&terms), next, terms })
    }

    fn alter(
        &self,
        caller: Caller,
        id: &ScheduleId,
        change: impl FnOnce(&Db, &mut ScheduleRow) -> Result<()>,
    ) -> Result<Schedule> {
        caller.require_user("change a schedule")?;
        self.home.write(None, |db| {
            let mut row = db.schedule(id)?;
            change(db, &mut row)?;
            db.put_schedule(&row)?;
            self.describe(db, row)
        })
    }

    fn describe(&self, db: &Db, row: ScheduleRow) -> Result<Schedule> {
        let Playbook { call_name: name, title, trashed_at, .. } = db.playbook(&row.playbook)?;
        let unwatched = match &row.terms.rule {
            Rule::Folder { path } if row.paused.is_none() => Listing::of(path).err(),
            _ => None,
        };
        // A zone can vanish with an update of the system.
        let (mut outlook, timeless) = match self.outlook(row.terms.clone()) {
            Ok(outlook) => (outlook, None),
            Err(error) => {
                (Outlook { words: words::words(&row.terms), next: Vec::new(), terms: row.terms }, Some(error))
            }
        };
        let deleted = trashed_at.map(|_| bad("Its playbook is in the trash. Restore it, or remove the schedule."));
        outlook.next.retain(|_| deleted.is_none());
        Ok(Schedule {
            id: row.id,
            playbook: row.playbook,
            title: title.unwrap_or_else(|| name.clone()),
            name,
            outlook,
            paused: row.paused,
            needs_look: row.changed_since.is_some(),
            trouble: deleted.or(unwatched).or(timeless).map(|error| error.message),
        })
    }
}

/// Only what arrives from now on fires.
fn pass_over_present_files(db: &Db, row: &ScheduleRow) -> Result<()> {
    db.forget_arrivals(&row.id, None)?;
    let Rule::Folder { path } = &row.terms.rule else { return Ok(()) };
    Listing::of(path)?.pass_over(db, &row.id, |_| true)
}

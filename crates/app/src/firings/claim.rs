//! Finds what is due, and takes it for this process.

use std::collections::HashMap;
use std::path::Path;

use playbook_store::{Arrival, Cause, Db, Firing, FiringState, Rule, RunId, ScheduleId, ScheduleRow, Timestamp};

use super::standing::Standing;
use super::{Firings, Taken};
use crate::base::{Caller, Result};
use crate::schedules::arrivals::{Listing, QUIET_MILLIS, is_whole};
use crate::schedules::times::{MOST_COUNTED, Overdue, Times};

const LAPSED: &str = "It was still waiting for your answer when the next one was due, so it was ended.";

/// One look at all schedules.
#[derive(Default)]
pub(super) struct Round {
    pub taken: Vec<Taken>,
    /// When the next time is due.
    pub next: Option<Timestamp>,
    pub watches_folders: bool,
    /// A file has come that may be whole soon.
    pub is_arriving: bool,
    pub has_open: bool,
    /// There is a schedule, which may wait for its playbook to be restored.
    pub has_any: bool,
    lapsed: Vec<RunId>,
}

impl Firings {
    /// Claims what is due, and takes it up with all else that can go on. What is dropped undone is free for others.
    pub fn take_due(&self, caller: Caller) -> Result<Vec<Taken>> {
        caller.require_user("fire schedules")?;
        Ok(self.round(|_| true)?.taken)
    }

    /// Only schedules that `may_fire` get a new firing.
    pub(super) fn round(&self, may_fire: impl Fn(&ScheduleRow) -> bool) -> Result<Round> {
        let (schedules, open) = self.home.read(|db| Ok((db.schedules()?, db.open_firings()?)))?;
        let mut round = Round { has_any: !schedules.is_empty(), ..Round::default() };
        if schedules.iter().all(|row| !row.may_fire()) && open.is_empty() {
            return Ok(round);
        }
        self.runs.recover_runs()?;
        // Before the transaction, since a folder on the network may be slow. One that cannot be read shows in the inbox.
        let mut listings = HashMap::new();
        for row in schedules.into_iter().filter(ScheduleRow::may_fire) {
            if let Rule::Folder { path } = row.terms.rule {
                round.watches_folders = true;
                listings.extend(Listing::of(&path).map(|listing| ((row.id, path), listing)));
            }
        }
        self.home.write(None, |db| {
            let (now, mut unended) = (self.clock.now(), HashMap::<Option<ScheduleId>, _>::new());
            for firing in db.open_firings()? {
                let waits = self.follow(db, &firing, &mut round)?;
                unended.insert(firing.schedule.clone(), waits.then_some(firing));
            }
            for row in db.schedules()?.into_iter().filter(|row| row.may_fire() && may_fire(row)) {
                // Its schedule says so.
                if db.playbook(&row.playbook)?.trashed_at.is_some() {
                    continue;
                }
                let last = unended.get(&Some(row.id.clone()));
                let firing = match &row.terms.rule {
                    Rule::Folder { path } => match listings.get(&(row.id.clone(), path.clone())) {
                        // A file waits its turn, since no later firing would stand for it.
                        Some(listing) if last.is_none() => arrived(db, &row, (path, listing), now, &mut round)?,
                        _ => None,
                    },
                    _ => due(db, row, last, now, &mut round)?,
                };
                if let Some(firing) = firing {
                    db.add_firing(&firing)?;
                    round.has_open = true;
                    round.taken.push(Taken::new(self, db, firing)?);
                }
            }
            Ok(())
        })?;
        round.lapsed.iter().try_for_each(|run| self.runs.cancel_run(Caller::User, run))?;
        Ok(round)
    }

    /// Takes an open firing if there is something to do for it. Says whether it waits for the user.
    fn follow(&self, db: &Db, firing: &Firing, round: &mut Round) -> Result<bool> {
        round.has_open = true;
        if self.is_taken(firing)? {
            return Ok(false);
        }
        match self.standing(db, firing)? {
            Standing::Waiting => {
                return Ok(db.set_firing_state(&firing.id, FiringState::Waiting, None).map(|()| true)?);
            }
            Standing::Busy if firing.state == FiringState::Claimed => {}
            Standing::Busy => db.set_firing_state(&firing.id, FiringState::Running, None)?,
            _ => round.taken.push(Taken::new(self, db, firing.clone())?),
        }
        Ok(false)
    }
}

/// `last` is there if the schedule's last firing has not ended, and holds it if it waits for the user.
fn due(
    db: &Db,
    mut row: ScheduleRow,
    last: Option<&Option<Firing>>,
    now: Timestamp,
    round: &mut Round,
) -> Result<Option<Firing>> {
    // The schedule says what is wrong with it.
    let Ok(times) = Times::of(&row.terms) else { return Ok(None) };
    round.next = round.next.into_iter().chain(times.after(now).next()).min();
    if now < row.settled_until {
        // The clock was set back, perhaps from a wrong year. The claims keep what has fired from firing again.
        row.settled_until = now;
        db.put_schedule(&row)?;
    }
    if let Some(None) = last {
        return Ok(None);
    }
    let overdue = times.overdue((row.settled_until, now), |due| Ok(db.has_fired(&row.id, due)?))?;
    let Some(Overdue { latest, missed }) = overdue else { return Ok(None) };
    if let Some(Some(waiting)) = last {
        waiting.conversation.iter().try_for_each(|id| db.abandon_parked(&id.into()).map(drop))?;
        round.lapsed.extend(waiting.run.clone());
        db.set_firing_state(&waiting.id, FiringState::Missed, Some(LAPSED))?;
    }
    if let Some((first, count)) = missed {
        let (from, gap) = (times.moment(first).words, Firing::new(&row, Cause::Gap { times: count }, first));
        let which = match count {
            1 => format!("It did not run on {from}"),
            MOST_COUNTED => format!("It was missed at least 10,000 times from {from} on"),
            _ => format!("It was missed {count} times from {from} on"),
        };
        let message = format!(
            "{which}, because Playbooks was not running or could not start it. It ran once for {} instead.",
            times.moment(latest).words
        );
        db.add_firing(&Firing { state: FiringState::Missed, message: Some(message), ..gap })?;
    }
    row.settled_until = now;
    db.put_schedule(&row)?;
    Ok(Some(Firing::new(&row, Cause::Time, latest)))
}

fn arrived(
    db: &Db,
    row: &ScheduleRow,
    (folder, listing): (&Path, &Listing),
    now: Timestamp,
    round: &mut Round,
) -> Result<Option<Firing>> {
    let open = listing.note(db, &row.id, now)?;
    round.is_arriving |= open.iter().any(|file| file.since.is_some_and(|since| now.0 - since.0 < QUIET_MILLIS));
    for file in open.into_iter().filter(|file| is_whole(folder, file, now)) {
        let firing = Firing::new(row, Cause::File { path: folder.join(&file.name) }, now);
        db.put_arrival(&row.id, &Arrival { since: None, ..file.clone() })?;
        if !listing.is_garbled(&file.name) {
            return Ok(Some(firing));
        }
        let message = format!(
            "The name {} has characters in an old encoding, which cannot be read. Rename it, and the playbook runs on it.",
            file.name
        );
        db.add_firing(&Firing { state: FiringState::Failed, message: Some(message), ..firing })?;
    }
    Ok(None)
}

//! The two ways in which schedules get their turn: all the time in the window's process, or once by `tick`.

use std::time::Duration;

use futures_util::future::join_all;
use playbook_store::{Firing, FiringState, Rule, ScheduleRow, Topic};
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use super::claim::Round;
use super::{Firings, Taken};
use crate::base::changes::Duty;
use crate::base::{Caller, Result};
use crate::schedules::arrivals::QUIET_MILLIS;

/// A timer stands still while the device sleeps and knows nothing of the clock being set, so the clock is read this often.
const LOOK_AT_CLOCK: Duration = Duration::from_secs(20);
const LOOK_AT_FOLDERS: Duration = Duration::from_secs(3);

/// A firing that [`Firings::tick`] has worked on.
#[derive(Debug, Clone)]
pub struct Ticked {
    pub firing: Firing,
    /// Otherwise it had begun before.
    pub is_new: bool,
}

impl Firings {
    /// Fires what is due and takes up what was answered. Returns when each has ended or waits.
    pub async fn tick(&self, caller: Caller, cancel: &CancellationToken) -> Result<Vec<Ticked>> {
        caller.require_user("fire schedules")?;
        let (mut ticked, mut has_waited) = (Vec::new(), false);
        let mut round = self.look(|_| true).await?;
        while !cancel.is_cancelled() {
            if round.taken.is_empty() {
                if !round.is_arriving || std::mem::replace(&mut has_waited, true) {
                    break;
                }
                cancel.run_until_cancelled(sleep(Duration::from_millis(QUIET_MILLIS.unsigned_abs()))).await;
            }
            ticked.extend(carry_out_all(round, cancel).await?);
            // A folder may hold more files. More times would keep a slow schedule's tick from ever ending.
            round = self.look(|row| matches!(row.terms.rule, Rule::Folder { .. })).await?;
        }
        Ok(ticked)
    }

    /// The same without any new firing but one that "Run now" has claimed.
    pub async fn go_on(&self, caller: Caller, cancel: &CancellationToken) -> Result<Vec<Ticked>> {
        caller.require_user("fire schedules")?;
        carry_out_all(self.look(|_| false).await?, cancel).await
    }

    /// A stop cancels what is under way, and waits for it to be recorded.
    pub(crate) async fn keep_firing(&self, duty: &Duty<'_>) -> Result<()> {
        let mut under_way = JoinSet::new();
        let outcome = duty.stop.run_until_cancelled(self.fire_forever(&mut under_way, duty)).await;
        if duty.stop.is_cancelled() {
            while under_way.join_next().await.is_some() {}
        }
        // A look that has failed is no reason to cut off a firing.
        under_way.detach_all();
        outcome.unwrap_or(Ok(()))
    }

    async fn fire_forever(&self, under_way: &mut JoinSet<Result<Firing>>, duty: &Duty<'_>) -> Result<()> {
        let mut changes = self.home.changes()?;
        loop {
            let Round { taken, next, watches_folders, has_open, has_any, .. } = self.look(|_| true).await?;
            for taken in taken {
                let stop = duty.stop.clone();
                under_way.spawn(async move { taken.carry_out(&stop).await });
            }
            (duty.went_well)();
            let to_next = next.map(|next| Duration::from_millis((next.0 - self.clock.now().0).max(0).unsigned_abs()));
            let rests = [
                to_next,
                (next.is_some() || has_open).then_some(LOOK_AT_CLOCK),
                watches_folders.then_some(LOOK_AT_FOLDERS),
            ];
            let until = rests.into_iter().flatten().min().map(|rest| Instant::now() + rest);
            let matters = |topic: &Topic| {
                *topic == Topic::Schedules
                    || has_any && *topic == Topic::Library
                    || has_open && matches!(topic, Topic::Conversations | Topic::Runs)
            };
            tokio::select! {
                () = sleep_until(until.unwrap_or_else(Instant::now)), if until.is_some() => {}
                () = async { while !changes.next().await.iter().any(matters) {} } => {}
                Some(ended) = under_way.join_next() => drop(ended??),
            }
        }
    }

    async fn look(&self, may_fire: fn(&ScheduleRow) -> bool) -> Result<Round> {
        let firings = self.clone();
        spawn_blocking(move || firings.round(may_fire)).await?
    }
}

/// One's error does not cut off the others.
async fn carry_out_all(round: Round, cancel: &CancellationToken) -> Result<Vec<Ticked>> {
    let carry_out = |taken: Taken| async move {
        let is_new = taken.firing().state == FiringState::Claimed;
        taken.carry_out(cancel).await.map(|firing| Ticked { firing, is_new })
    };
    join_all(round.taken.into_iter().map(carry_out)).await.into_iter().collect()
}

//! What an open firing needs next, worked out from its turn and its run. Any window may have moved those on.

use playbook_store::{Db, Firing, FiringState, RunStatus, Turn, TurnStatus};

use super::Firings;
use crate::base::Result;
use crate::base::lease::Lease;

pub(super) enum Standing {
    /// Some process is at work on it, or it may not start yet.
    Busy,
    Waiting,
    ToStart,
    ToResume(Box<Turn>),
    /// With no turn, its conversation or its schedule has been deleted.
    Over(Option<Box<Turn>>),
}

impl Firings {
    pub(super) fn is_taken(&self, firing: &Firing) -> Result<bool> {
        firing.lease.as_ref().map_or(Ok(false), |lease| Lease::is_held(&self.home, lease))
    }

    /// Leaves aside who has taken the firing itself.
    pub(super) fn standing(&self, db: &Db, firing: &Firing) -> Result<Standing> {
        let schedule = firing.schedule.as_ref().map(|id| db.find_schedule(id)).transpose()?.flatten();
        if firing.state == FiringState::Claimed {
            return Ok(match schedule {
                Some(schedule) if schedule.may_fire() || firing.is_try() => Standing::ToStart,
                Some(_) => Standing::Busy,
                None => Standing::Over(None),
            });
        }
        let turn = match firing.turn.as_ref().map(|id| db.turn(id)) {
            None | Some(Err(playbook_store::Error::NotFound(_))) => return Ok(Standing::Over(None)),
            Some(turn) => Box::new(turn?),
        };
        let is_answered = |turn: &Turn| turn.approval.is_none();
        Ok(match (turn.status, &turn.run) {
            (TurnStatus::Running, _) if Lease::is_held(&self.home, turn.id.as_str())? => Standing::Busy,
            (TurnStatus::Waiting, Some(run)) if db.run_status(run)? == RunStatus::Running => Standing::Busy,
            (TurnStatus::Waiting, _) if schedule.is_none() => Standing::Over(None),
            (TurnStatus::Waiting, Some(run)) => match db.run_status(run)? {
                RunStatus::Ended | RunStatus::Cancelled => Standing::ToResume(turn),
                _ if db.parked_turn(&run.into())?.as_ref().is_some_and(is_answered) => Standing::ToResume(turn),
                _ => Standing::Waiting,
            },
            (TurnStatus::Waiting, None) if !is_answered(&turn) => Standing::Waiting,
            (TurnStatus::Waiting, None) => Standing::ToResume(turn),
            _ => Standing::Over(Some(turn)),
        })
    }
}

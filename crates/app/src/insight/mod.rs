//! Seeing why a playbook fired, and testing that the right one will.

mod check;
mod rivals;
mod test_requests;
mod trial;

use playbook_store::{Misfire, PlaybookId, Reasons, TurnId, Uses};

pub(crate) use self::check::Examinee;
pub use self::rivals::{Loss, Proposal, Rivals};
pub use self::test_requests::{TestResult, TestRun};
pub use self::trial::{Trial, TrialResult, Tried};
use crate::{App, Caller, Result};

impl App {
    /// As recorded when the turn ended. `None` for one that was imported or interrupted.
    pub fn explain_turn(&self, caller: Caller, turn: &TurnId) -> Result<Option<Reasons>> {
        caller.require_user("read conversations")?;
        self.read(|db| Ok(db.reasons(turn)?))
    }

    pub fn playbook_uses(&self, caller: Caller, playbook: &PlaybookId) -> Result<Uses> {
        caller.require_user("see how a playbook was used")?;
        self.read(|db| Ok(db.uses(playbook)?))
    }

    /// Newest first.
    pub fn list_misfires(&self, caller: Caller, playbook: &PlaybookId) -> Result<Vec<Misfire>> {
        caller.require_user("read corrections")?;
        self.read(|db| Ok(db.misfires(playbook)?))
    }
}

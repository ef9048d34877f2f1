//! Seeing why a playbook fired, and testing that the right one will.

mod attention;
mod check;
mod descriptions;
mod on_disk;
mod rivals;
mod test_requests;
mod trial;

use std::sync::Arc;

use playbook_store::{Misfire, PlaybookId, Reasons, TurnId, Uses};

pub use self::attention::{Concern, Worry};
pub use self::descriptions::Described;
pub use self::on_disk::Checked;
pub(crate) use self::rivals::Probe;
pub use self::rivals::{Loss, Proposal, Rivals};
pub use self::test_requests::{TestResult, TestRun};
pub use self::trial::{Trial, Tried};
use crate::base::{Caller, Home, Result};
use crate::engine::Engine;
use crate::routing::Routing;

/// Why a playbook fired, its test requests, and comparisons.
#[derive(Clone)]
pub struct Insight {
    pub(crate) home: Arc<Home>,
    pub(crate) routing: Routing,
    pub(crate) engine: Engine,
    pub(crate) examined: attention::Examined,
}

impl Insight {
    /// As recorded when the turn ended. `None` for one that was imported or interrupted.
    pub fn explain_turn(&self, caller: Caller, turn: &TurnId) -> Result<Option<Reasons>> {
        caller.require_user("read conversations")?;
        self.home.read(|db| Ok(db.reasons(turn)?))
    }

    pub fn playbook_uses(&self, caller: Caller, playbook: &PlaybookId) -> Result<Uses> {
        caller.require_user("see how a playbook was used")?;
        self.home.read(|db| Ok(db.uses(playbook)?))
    }

    /// Newest first.
    pub fn list_misfires(&self, caller: Caller, playbook: &PlaybookId) -> Result<Vec<Misfire>> {
        caller.require_user("read corrections")?;
        self.home.read(|db| Ok(db.misfires(playbook)?))
    }
}

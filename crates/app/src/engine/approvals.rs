//! The user's side of the gate: answering an approval, and the standing grants.

use playbook_store::{ApprovalId, Decision, Grant, GrantId, Leeway, Topic};

use super::Engine;
use crate::base::lease::Lease;
use crate::base::{Caller, Code, Error, Result};

impl Engine {
    /// The turn may run in another process. The first answer stands.
    pub fn answer_approval(&self, caller: Caller, id: &ApprovalId, decision: Decision) -> Result<()> {
        self.answer_with_leeway(caller, id, decision, None)
    }

    /// The same, with what the program may do beyond the sandbox's limits, in the place of what was asked for.
    pub fn answer_with_leeway(
        &self,
        caller: Caller,
        id: &ApprovalId,
        decision: Decision,
        leeway: Option<Leeway>,
    ) -> Result<()> {
        caller.require_user("answer an approval")?;
        let leeway =
            leeway.filter(|_| decision != Decision::Deny).map(|it| self.tools.settle_leeway(it)).transpose()?;
        let over = || {
            Error::new(
                Code::NotFound,
                "That approval is no longer needed: it was already answered, or the reply has ended.",
            )
        };
        let turn = self.home.read(|db| Ok(db.waiting_approval(id)?))?.ok_or_else(over)?.turn;
        if !Lease::is_held(&self.home, turn.as_str())? {
            self.home.write(Topic::Conversations, |db| Ok(db.interrupt_turn(&turn)?))?;
        }
        self.home.write(Topic::Conversations, |db| {
            let mut approval = db.waiting_approval(id)?.ok_or_else(over)?;
            if let Some((sandbox, leeway)) = approval.sandbox.as_mut().filter(|it| it.available).zip(leeway) {
                sandbox.leeway = leeway;
            }
            if decision == Decision::Playbook {
                let refused = |why| Error::new(Code::NoGrant, format!("{why} Allow the call once, or deny it."));
                let revision = approval.revision.clone().ok_or_else(|| {
                    refused("A permission is saved for one playbook, and this call does not come from exactly one.")
                })?;
                let playbook = db.playbook(&db.revision(&revision)?.playbook)?;
                if playbook.revision != revision {
                    return Err(refused("The playbook has changed since this reply began."));
                }
                let leeway = approval.sandbox.as_ref().map(|sandbox| &sandbox.leeway);
                db.add_grant(&playbook.id, &approval.tool, approval.scope.as_deref(), leeway)?;
                db.announce(Topic::Settings)?;
            }
            Ok(db.decide(&approval, decision)?)
        })
    }

    pub fn list_grants(&self, caller: Caller) -> Result<Vec<Grant>> {
        caller.require_user("list grants")?;
        self.home.read(|db| Ok(db.grants()?))
    }

    /// Takes effect at once, also in a turn that is running.
    pub fn revoke_grant(&self, caller: Caller, id: &GrantId) -> Result<()> {
        caller.require_user("revoke a grant")?;
        self.home.write(Topic::Settings, |db| Ok(db.revoke_grant(id)?))
    }
}

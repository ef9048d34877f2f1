//! The admin's layer of overrides. The server has the only word on it, so nothing is merged or sent back.

use std::collections::HashMap;

use playbook_pack::{Layer, Override};
use playbook_protocol::State;
use playbook_store::{Audience, Db, Playbook, PlaybookId};

use crate::Result;

/// Follows the server for each playbook that `state` speaks of. One that it leaves out keeps what it has.
pub(crate) fn follow(db: &Db, audience: &Audience, state: &State) -> Result<()> {
    let (told, held): (HashMap<_, _>, _) = (state.overrides().collect(), db.overrides_in(Layer::Admin)?);
    if held.is_empty() && told.values().all(|said| said.is_empty()) {
        return Ok(());
    }
    let nothing = Override::default();
    let mut words = Vec::new();
    for share in db.shares()?.iter().filter(|share| share.audience == *audience) {
        // An admin has no say in a playbook that is private again.
        let said = if share.public { told.get(&share.id).copied() } else { Some(&nothing) };
        words.extend(said.map(|said| (share.playbook(), said)));
    }
    for subscription in db.subscriptions()?.into_iter().filter(|subscription| subscription.audience == *audience) {
        words.extend(told.get(&subscription.id).map(|said| (subscription.playbook.clone(), *said)));
    }
    words.retain(|(id, said)| held.get(id).unwrap_or(&nothing) != *said);
    words.iter().try_for_each(|(id, said)| take(db, id, said))
}

/// Drops all that an admin has said, for a user who leaves the server.
pub fn drop_overrides(db: &Db) -> Result<()> {
    db.overrides_in(Layer::Admin)?.keys().try_for_each(|id| take(db, id, &Override::default()))
}

fn take(db: &Db, id: &PlaybookId, said: &Override) -> Result<()> {
    let Some(Playbook { call_name, withdrawn, trashed_at, .. }) = db.find_playbook(id)? else { return Ok(()) };
    let before = db.override_of(id, Layer::Admin)?;
    db.put_override(id, Layer::Admin, said)?;
    // Defaults reach tools unreviewed, and leave was given for what the user had seen.
    if said.inputs != before.inputs {
        db.distrust(id)?;
    }
    // The notice of a withdrawal says more, and a playbook has only one.
    if !withdrawn && trashed_at.is_none() && said.off != before.off {
        if said.off {
            db.add_notice(id, &format!("\"{call_name}\" was switched off by your team's admin."))?;
        } else {
            db.clear_notice(id)?;
        }
    }
    Ok(())
}

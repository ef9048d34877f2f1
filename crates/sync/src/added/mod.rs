//! Other people's playbooks that the user has added, and their updates.

mod incoming;
mod reconcile;

use playbook_code::Code;
use playbook_pack::{FileDiff, Name, Risks, diff, risks};
use playbook_protocol::PublicId;
use playbook_store::{Db, Playbook, PlaybookId, RevisionId, Subscription};
use serde::Serialize;

use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct AddedState {
    pub playbook: PlaybookId,
    #[specta(type = String)]
    pub public_id: PublicId,
    pub follows: bool,
    /// Whether one waits for review.
    pub update: bool,
    pub problem: Option<String>,
}

/// A release that waits for review.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct Update {
    pub revision: RevisionId,
    pub name: Name,
    pub owner: String,
    pub diff: Vec<FileDiff>,
    /// Only what is new.
    pub risks: Risks,
    /// Those whose suggestions it takes in.
    pub credits: Vec<String>,
}

/// Of every account, without those that were removed.
pub fn list(db: &Db) -> Result<Vec<AddedState>> {
    let state = |Subscription { playbook, id, follows, waiting, problem, .. }| AddedState {
        playbook,
        public_id: id,
        follows,
        update: waiting.is_some(),
        problem,
    };
    Ok(db.subscriptions()?.into_iter().filter(|one| one.count.is_added()).map(state).collect())
}

/// The server hears of it at the next sync. Restoring the playbook undoes it.
pub fn remove(db: &Db, id: &PlaybookId) -> Result<()> {
    subscription(db, id)?;
    db.clear_notice(id)?;
    Ok(db.trash(id)?)
}

/// It holds for later releases. One that is waiting goes on waiting.
pub fn set_follow(db: &Db, id: &PlaybookId, follows: bool) -> Result<()> {
    Ok(db.put_subscription(&Subscription { follows, ..subscription(db, id)? })?)
}

pub fn review(db: &Db, id: &PlaybookId) -> Result<Option<Update>> {
    let Subscription { waiting: Some(revision), credits, .. } = subscription(db, id)? else { return Ok(None) };
    let playbook = db.playbook(id)?;
    let (old, new) = (db.pack(&playbook.revision)?, db.pack(&revision)?);
    Ok(Some(Update {
        name: db.revision(&revision)?.name,
        revision,
        owner: playbook.owner.unwrap_or_default(),
        diff: diff(Some(&old), &new),
        risks: risks(Some(&old), &new),
        credits,
    }))
}

/// Takes the update if it is still the one that was `shown`.
pub fn accept(db: &Db, id: &PlaybookId, shown: &RevisionId) -> Result<Playbook> {
    let mut subscription = subscription(db, id)?;
    if subscription.waiting.as_ref() != Some(shown) {
        return Err(Error::changed(db.playbook(id)?.call_name));
    }
    incoming::apply(db, &mut subscription, &db.revision(shown)?.name, &db.pack(shown)?)?;
    db.put_subscription(&subscription)?;
    Ok(db.playbook(id)?)
}

pub(crate) fn subscription(db: &Db, id: &PlaybookId) -> Result<Subscription> {
    let name = db.playbook(id)?.name;
    let own = || {
        Error::declined(
            Code::NotAdded,
            format!("\"{name}\" is your own playbook, not one that you added from your team."),
        )
    };
    db.subscription_of(id)?.ok_or_else(own)
}

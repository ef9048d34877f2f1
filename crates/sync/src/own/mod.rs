//! The user's own playbooks: what they decide about them, and how a sync carries that out.

mod decide;
mod devices;
mod incoming;
mod outgoing;
mod reconcile;
mod standing;

pub(crate) use decide::turn_public;
pub use decide::{PublishReview, SyncConflict, conflict, keep_private, publish, resolve, retract, review};
pub(crate) use devices::follow_devices;
pub(crate) use standing::has_news;
pub use standing::{ShareState, Shared, list, standing};

use playbook_pack::Name;
use playbook_store::{Db, Known, Local, Playbook, Retraction, Share};

use crate::Result;

/// The release at the head of the chain, unless that is a withdrawal.
fn released(share: &Share) -> Option<&Local> {
    share.chain.last()?.local.as_ref()
}

/// The last release that the playbook's head includes.
fn base(chain: &[Known]) -> Option<&Local> {
    chain.iter().rev().filter_map(|known| known.local.as_ref()).find(|local| local.merged)
}

/// The name that others see. A number that only this library gave is not a rename.
fn public_name(base: Option<&Local>, name: &Name) -> Result<Name> {
    match base {
        Some(base) if base.alias == name.as_str() => Ok(Name::parse(&base.name)?),
        _ => Ok(name.clone()),
    }
}

/// Whether the head of the chain is the playbook as it is now.
pub(crate) fn is_released(db: &Db, share: &Share, playbook: &Playbook) -> Result<bool> {
    let Some(release) = released(share).filter(|release| release.merged) else { return Ok(false) };
    Ok(public_name(Some(release), &playbook.name)?.as_str() == release.name
        && (release.revision == playbook.revision || db.digest(&release.revision)? == db.digest(&playbook.revision)?))
}

/// `wanted`, or a numbered name while another playbook has it.
pub(crate) fn available(db: &Db, playbook: &Playbook, wanted: &Name) -> Result<Name> {
    Ok(if playbook.name == *wanted { wanted.clone() } else { db.free_name(wanted)? })
}

/// Deleting becomes a withdrawal only once a server is there to hear it. Until then Undo undoes it all.
fn withdraw_if_deleted(share: &mut Share, playbook: Option<&Playbook>) {
    if share.public && playbook.is_none_or(|playbook| playbook.trashed_at.is_some()) {
        share.retract(Retraction::Withdraw);
        share.by_deletion = true;
    }
}

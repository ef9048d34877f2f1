//! What a release of someone else's does to the library.

use playbook_pack::{Name, Pack, risks};
use playbook_protocol::{Count, LinkKind, PublicId};
use playbook_store::{Audience, Db, NewRevision, Origin, Playbook, Subscription};

use crate::remote::Fetched;
use crate::{Result, SyncEvent, SyncItem};

/// Stores a playbook that is new here. The server has `count` for it already.
pub(super) fn create(db: &Db, audience: &Audience, id: &PublicId, count: Count, fetched: &Fetched) -> Result<Playbook> {
    let (name, pack) = fetched.files()?;
    let playbook = db.create_added(&fetched.owner, name, pack)?;
    db.put_subscription(&Subscription {
        playbook: playbook.clone(),
        audience: audience.clone(),
        id: id.clone(),
        count,
        agreed: count,
        follows: false,
        taken_down: false,
        waiting: None,
        problem: None,
        credits: Vec::new(),
        chain: fetched.chain.clone(),
    })?;
    Ok(db.playbook(&playbook)?)
}

/// Makes a pack the one that the agent uses.
pub(super) fn apply(db: &Db, subscription: &mut Subscription, name: &Name, pack: &Pack) -> Result<()> {
    let playbook = db.playbook(&subscription.playbook)?;
    if !holds(db, &playbook, name, pack)? {
        db.update_added(&playbook.id, name, pack)?;
    }
    if playbook.withdrawn {
        db.clear_notice(&playbook.id)?;
    }
    subscription.waiting = None;
    Ok(db.set_withdrawn(&playbook.id, false)?)
}

pub(super) fn take(db: &Db, subscription: &mut Subscription, fetched: &Fetched) -> Result<Option<SyncItem>> {
    if is_ancestor(subscription, fetched) {
        return Ok(None);
    }
    if fetched.head.kind != LinkKind::Published {
        subscription.chain.clone_from(&fetched.chain);
        subscription.taken_down = false;
        return withdraw(db, subscription, "its owner");
    }
    let Some((name, pack)) = &fetched.pack else { return take_down(db, subscription) };
    let credited = fetched.credited(subscription.chain.last().map(|link| &link.id));
    let thanks = if credited.is_empty() {
        String::new()
    } else {
        format!("It has changes that {} suggested.", credited.join(", "))
    };
    subscription.chain.clone_from(&fetched.chain);
    subscription.taken_down = false;
    subscription.credits =
        subscription.waiting.iter().flat_map(|_| subscription.credits.clone()).chain(credited).collect();
    subscription.credits.dedup();
    take_owner(db, subscription, fetched)?;

    let playbook = db.playbook(&subscription.playbook)?;
    let unchanged = holds(db, &playbook, name, pack)?;
    if unchanged || subscription.follows && is_harmless(db, &playbook, name, pack)? {
        apply(db, subscription, name, pack)?;
        let is_news = !unchanged || playbook.withdrawn;
        return Ok(is_news.then(|| SyncItem::new(playbook.call_name, SyncEvent::Updated, thanks)));
    }
    let new = NewRevision { playbook: &playbook.id, name, pack, origin: Origin::Sync };
    subscription.waiting = Some(db.add_side_revision(new, Some(&playbook.revision))?);
    Ok(None)
}

/// A server that was restored shows releases that this device has long passed.
pub(super) fn is_ancestor(subscription: &Subscription, fetched: &Fetched) -> bool {
    subscription.chain.split_last().is_some_and(|(_, ancestors)| ancestors.contains(&fetched.head))
}

pub(super) fn take_down(db: &Db, subscription: &mut Subscription) -> Result<Option<SyncItem>> {
    subscription.taken_down = true;
    withdraw(db, subscription, "an admin")
}

/// Trust was given to a person, so a new owner's updates are reviewed again.
pub(super) fn take_owner(db: &Db, subscription: &mut Subscription, fetched: &Fetched) -> Result<()> {
    let Playbook { id, name, owner, .. } = db.playbook(&subscription.playbook)?;
    if let Some(old) = owner.filter(|owner| owner != fetched.owner.as_str()) {
        subscription.follows = false;
        db.set_owner(&id, &fetched.owner)?;
        let new = &fetched.owner;
        db.add_notice(
            &id,
            &format!("\"{name}\" now belongs to {new} instead of {old}. You will be asked to review its updates."),
        )?;
    }
    Ok(())
}

fn withdraw(db: &Db, subscription: &mut Subscription, by: &str) -> Result<Option<SyncItem>> {
    subscription.waiting = None;
    let playbook = db.playbook(&subscription.playbook)?;
    if playbook.withdrawn {
        return Ok(None);
    }
    let message = format!(
        "\"{}\" is no longer shared, because {by} stopped sharing it. Your agent no longer uses it.",
        playbook.call_name
    );
    db.set_withdrawn(&playbook.id, true)?;
    db.add_notice(&playbook.id, &message)?;
    Ok(Some(SyncItem::new(playbook.call_name, SyncEvent::Withdrawn, message)))
}

fn holds(db: &Db, playbook: &Playbook, name: &Name, pack: &Pack) -> Result<bool> {
    Ok(playbook.name == *name && db.digest(&playbook.revision)? == *pack.digest())
}

/// A new name changes what `/name` runs, and a withdrawal may have had a reason, so both wait too.
fn is_harmless(db: &Db, playbook: &Playbook, name: &Name, pack: &Pack) -> Result<bool> {
    let risks = risks(Some(&db.pack(&playbook.revision)?), pack);
    Ok(playbook.name == *name && !playbook.withdrawn && risks.scripts.is_empty() && risks.tools.is_empty())
}

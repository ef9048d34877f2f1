//! Puts the library in order after other devices' parcels have come: purges, twins, heads and names.

use playbook_pack::Name;
use playbook_store::{Db, Hold, PlaybookId, RevisionId, Topic};

use super::heads;
use super::names::Claims;
use crate::{Error, Result, SyncItem, own};

/// Gives the names of the playbooks that it has purged, and what else the user should hear of.
pub(super) fn settle(db: &Db) -> Result<(Vec<Name>, Vec<SyncItem>)> {
    let touched = db.touched()?;
    // A purge leaves no playbook to be touched, but may have freed a name.
    if touched.is_empty() && db.unsent_erased(1)?.is_empty() {
        return Ok(Default::default());
    }
    let (mut dead, mut names) = (Vec::new(), Vec::new());
    for id in touched.iter().map(|touched| &touched.playbook) {
        let Some(playbook) = db.find_playbook(id)?.filter(|playbook| playbook.owner.is_none()) else { continue };
        match db.witness(id)? {
            Some(_) => {}
            // What is being typed is an edit too.
            None if playbook.has_draft => db.put_name_in_history(id)?,
            None => {
                dead.push(playbook.id);
                names.push(playbook.name);
                continue;
            }
        }
        heads::join(db, id)?;
    }
    if !dead.is_empty() {
        db.purge(&dead)?;
        db.announce(Topic::Conversations)?;
    }
    let mut claims = Claims::gather(db)?;
    while fold_twins(db, &claims)? {
        claims = Claims::gather(db)?;
    }
    let news = claims.grant(db, &touched.iter().map(|touched| &touched.playbook).collect())?;
    touched.iter().try_for_each(|touched| own::follow_devices(db, &touched.playbook))?;
    Ok((names, news))
}

/// Two of one name that have ever had the same files are one playbook. Says whether there were any.
fn fold_twins(db: &Db, claims: &Claims) -> Result<bool> {
    let mut folded = false;
    for (one, other) in claims.rivals() {
        if db.have_pack_in_common(one, other)? && !(is_shared(db, one)? && is_shared(db, other)?) {
            heads::join(db, &fold(db, one, other)?)?;
            folded = true;
        }
    }
    Ok(folded)
}

/// The playbook here that a parcel is about, by its `id` or by any of its revisions. It may be new.
pub(super) fn find_or_fold<'a>(
    db: &Db,
    id: &PlaybookId,
    revisions: impl Iterator<Item = &'a RevisionId>,
) -> Result<PlaybookId> {
    let mut found = db.known_as(id)?;
    for revision in revisions {
        found = match (found, db.playbook_with(revision)?) {
            (Some(one), Some(other)) if one != other => Some(fold(db, &one, &other)?),
            (one, other) => one.or(other),
        };
    }
    match found {
        Some(here) if *id < here && !is_shared(db, &here)? => db.change_id(&here, id)?,
        Some(here) => return Ok(db.add_kin(id, &here).map(|()| here)?),
        None => {}
    }
    Ok(id.clone())
}

/// It keeps the id that the team has, or that a server knows, or else the lower, so that all devices come to the same.
fn fold(db: &Db, one: &PlaybookId, other: &PlaybookId) -> Result<PlaybookId> {
    let claim = |id| {
        let shares = db.shares_of(id)?;
        let is_with_team = shares.iter().any(|share| share.public && !share.chain.is_empty());
        Ok::<_, Error>((!is_with_team, shares.is_empty(), id))
    };
    let (kept, lost) = if claim(one)? < claim(other)? { (one, other) } else { (other, one) };
    db.fold(lost, kept)?;
    // The other may have been edited in private. The hold lapses at once if that has changed nothing.
    db.hold_shares(kept, Hold::PrivateEdits)?;
    Ok(kept.clone())
}

/// Gives a playbook the `id` under which another device has shared it, if it has another here.
pub(crate) fn adopt(db: &Db, id: &PlaybookId) -> Result<()> {
    match db.known_as(id)? {
        Some(here) if here != *id && !is_shared(db, &here)? => Ok(db.change_id(&here, id)?),
        _ => Ok(()),
    }
}

fn is_shared(db: &Db, playbook: &PlaybookId) -> Result<bool> {
    Ok(!db.shares_of(playbook)?.is_empty())
}

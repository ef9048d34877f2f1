//! Takes in a head that this device has not seen: another device's, or its own whose reply was lost.

use std::collections::HashSet;

use playbook_pack::{Name, Pack, merge};
use playbook_protocol::{Handle, LinkKind, ReleaseId};
use playbook_store::{Db, Hold, Known, Local, NewRevision, Origin, Playbook, Retraction, Revision, RevisionId, Share};

use super::{available, base, public_name, withdraw_if_deleted};
use crate::devices::adopt;
use crate::graph::Graph;
use crate::remote::Fetched;
use crate::{Result, SyncEvent};

pub(super) enum Taken {
    /// The library has it now.
    In(Option<SyncEvent>),
    /// It is to be withdrawn, so nothing of it was stored. This is the server's chain.
    Overruled(Vec<Known>),
}

pub(super) fn take(db: &Db, share: &mut Share, fetched: &Fetched, is_owner: bool) -> Result<Taken> {
    adopt(db, &share.playbook())?;
    let playbook = db.find_playbook(&share.playbook())?;
    playbook.as_ref().map_or(Ok(()), Playbook::require_own)?;
    withdraw_if_deleted(share, playbook.as_ref());

    let by = Some(&fetched.owner).filter(|_| !is_owner);
    let common = share.chain.iter().zip(&fetched.chain).take_while(|(known, link)| known.link == **link).count();
    if common == fetched.chain.len() {
        return Ok(Taken::In(None));
    }
    // The server was restored and has gone another way since. What it forgot of a withdrawal is said again.
    let lost = &share.chain[common..];
    if lost.iter().any(|known| known.link.kind == LinkKind::Purged) {
        share.retraction = Some(Retraction::Purge);
    } else if !share.public && !lost.is_empty() {
        share.retraction.get_or_insert(Retraction::Withdraw);
    }
    let unseen = fetched.chain[common..].iter().map(|link| Known { link: link.clone(), local: None });
    let mut chain: Vec<_> = share.chain[..common].iter().cloned().chain(unseen).collect();
    if let Some(playbook) = &playbook {
        recognise_own(db, share, playbook, &mut chain, common)?;
    }
    if share.retraction.is_some() {
        // The user may have published again after a purge that is yet to be sent. That does not undo this.
        if fetched.head.kind != LinkKind::Published {
            take_withdrawal(db, share, playbook.as_ref(), by)?;
        }
        return Ok(Taken::Overruled(chain));
    }

    share.refusal = None;
    let event = if fetched.head.kind == LinkKind::Published {
        take_release(db, share, playbook, &mut chain, fetched, is_owner)?
    } else {
        take_withdrawal(db, share, playbook.as_ref(), by)?
    };
    share.chain = chain;
    Ok(Taken::In(event))
}

/// Finds the releases that were made from this device's revisions, by their ids.
fn recognise_own(db: &Db, share: &Share, playbook: &Playbook, chain: &mut [Known], from: usize) -> Result<()> {
    let line = line_since(db, playbook, base(&chain[..from]))?;
    let mut line: Vec<_> = line.into_iter().map(|one| Ok((db.digest(&one.id)?, one))).collect::<Result<_>>()?;
    let real_name = name_on_devices(db, playbook)?;
    // Of two like revisions, a device on its own has most likely sent the later. Where revisions travel, another device
    // may have released the earlier, and taking the later for it would undo the return to it.
    let earliest_first = db.syncs_devices()?;
    for at in from..chain.len() {
        let (before, rest) = chain.split_at_mut(at);
        let (parent, base) = (before.last().map(|known| &known.link.id), base(before));
        for step in 0..line.len() {
            let newer = if earliest_first { line.len() - 1 - step } else { step };
            let (digest, revision) = &line[newer];
            let alias = if revision.name == real_name { &playbook.name } else { &revision.name };
            let names = [
                public_name(base, &revision.name)?,
                if alias == &playbook.name { real_name.clone() } else { alias.clone() },
            ];
            if let Some(name) =
                names.iter().find(|name| rest[0].link.id == ReleaseId::derive(&share.id, parent, name, digest))
            {
                let (name, alias) = (name.to_string(), alias.to_string());
                rest[0].local = Some(Local { revision: revision.id.clone(), name, alias, merged: true });
                line.truncate(newer + 1);
                break;
            }
        }
    }
    Ok(())
}

/// Without a number that it has got here because another of the user's devices has a namesake.
fn name_on_devices(db: &Db, playbook: &Playbook) -> Result<Name> {
    Ok(if db.syncs_devices()? { db.revision(&playbook.revision)?.name } else { playbook.name.clone() })
}

/// The head and the heads before it, back to `base`. An older one must not count: another device
/// that returns to it has made a change.
fn line_since(db: &Db, playbook: &Playbook, base: Option<&Local>) -> Result<Vec<Revision>> {
    let (graph, mut next, mut line) =
        (Graph::of(db, &playbook.id)?, HashSet::from([playbook.revision.clone()]), Vec::new());
    for mut revision in db.history(&playbook.id)? {
        let is_base = base.is_some_and(|base| base.revision == revision.id);
        if next.contains(&revision.id) {
            // Another of the user's devices has had a line of heads of its own.
            let node = graph.node(&revision.id)?;
            let was_head = |merged: &&RevisionId| {
                node.received || node.origin == Origin::Merge || graph.node(merged).is_ok_and(|it| it.received)
            };
            next.extend(node.parent.iter().chain(node.merged.iter().filter(was_head)).cloned());
            revision.name = if line.is_empty() { playbook.name.clone() } else { Name::parse(&node.name)? };
            line.push(revision);
        }
        if is_base {
            break;
        }
    }
    Ok(line)
}

fn take_withdrawal(
    db: &Db,
    share: &mut Share,
    playbook: Option<&Playbook>,
    by: Option<&Handle>,
) -> Result<Option<SyncEvent>> {
    let Some(playbook) = playbook.filter(|_| share.public) else { return Ok(None) };
    share.turn_private();
    let message = match by {
        Some(owner) => format!("{owner} has stopped sharing \"{}\". You keep it as a private playbook.", playbook.name),
        None => format!("You stopped sharing \"{}\" on another device, so it is private here too.", playbook.name),
    };
    db.add_notice(&playbook.id, &message)?;
    Ok(Some(SyncEvent::Withdrawn))
}

fn take_release(
    db: &Db,
    share: &mut Share,
    playbook: Option<Playbook>,
    chain: &mut [Known],
    fetched: &Fetched,
    is_owner: bool,
) -> Result<Option<SyncEvent>> {
    let (id, (name, pack)) = (share.playbook(), fetched.files()?);
    let Some((head, before)) = chain.split_last_mut() else { return Ok(None) };
    let was_public = std::mem::replace(&mut share.public, true);
    if playbook.is_none() {
        let alias = db.free_name(name)?;
        let revision = db.create_playbook(NewRevision { playbook: &id, name: &alias, pack, origin: Origin::Sync })?;
        head.local = Some(Local { revision, name: name.to_string(), alias: alias.to_string(), merged: true });
        return Ok(Some(SyncEvent::Received));
    }
    db.untrash(&id)?;
    let playbook = db.playbook(&id)?;
    if !was_public {
        share.by_deletion = false;
        // It lapses at once if nothing was written here meanwhile.
        share.hold = Some(Hold::PrivateEdits);
        db.add_notice(
            &id,
            &match is_owner {
                true => format!("You shared \"{}\" on another device.", playbook.name),
                false => format!("\"{}\" is shared with your team, and you are a co-owner of it.", playbook.name),
            },
        )?;
    }
    if head.local.is_some() {
        return Ok(Some(if was_public { SyncEvent::Published } else { SyncEvent::Received }));
    }
    let (local, event) = merge_in(db, &playbook, base(before), name, pack)?;
    head.local = Some(local);
    Ok(Some(event))
}

/// Merges the files and the name three ways. Either way the history gets the release as it came.
fn merge_in(
    db: &Db,
    playbook: &Playbook,
    base: Option<&Local>,
    name: &Name,
    theirs: &Pack,
) -> Result<(Local, SyncEvent)> {
    let our_name = if base.is_some() { public_name(base, &playbook.name)? } else { name_on_devices(db, playbook)? };
    let (alias, merged_name) = match base {
        _ if our_name == *name => (playbook.name.clone(), Some(playbook.name.clone())),
        Some(base) if base.name == name.as_str() => (Name::parse(&base.alias)?, Some(playbook.name.clone())),
        _ => {
            let alias = available(db, playbook, name)?;
            (alias.clone(), base.is_some_and(|base| base.name == our_name.as_str()).then_some(alias))
        }
    };
    let ours = db.pack(&playbook.revision)?;
    let merged_pack = match base {
        _ if ours == *theirs => Some(ours.clone()),
        Some(base) => merge(&db.pack(&base.revision)?, &ours, theirs),
        None => None,
    };

    let new = NewRevision { playbook: &playbook.id, name: &alias, pack: theirs, origin: Origin::Sync };
    let side = || db.add_side_revision(new, base.map(|base| &base.revision));
    let (revision, event) = match merged_name.zip(merged_pack) {
        None => (side()?, SyncEvent::Conflict),
        Some((name, pack)) if name != alias || pack != *theirs => {
            let side = side()?;
            db.add_revision(NewRevision { name: &name, pack: &pack, ..new }, Some(&side))?;
            (side, SyncEvent::Merged)
        }
        Some(_) if playbook.name == alias && ours == *theirs => (playbook.revision.clone(), SyncEvent::Received),
        Some(_) => (db.add_revision(new, None)?, SyncEvent::Received),
    };
    let merged = event != SyncEvent::Conflict;
    Ok((Local { revision, name: name.to_string(), alias: alias.to_string(), merged }, event))
}

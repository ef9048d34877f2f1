//! Decides what to send. Nothing of a pack reaches a server but through [`prepare`].

use playbook_pack::Name;
use playbook_protocol::{Content, Link, LinkKind, NewRelease, Packed, ReleaseId};
use playbook_store::{Db, Known, Local, Playbook, Retraction, Share};

use super::devices::catch_up;
use super::standing::why_held;
use super::{base, is_released, public_name, released, withdraw_if_deleted};
use crate::{Result, alias, random};

pub(super) struct Outgoing {
    pub release: NewRelease,
    /// The size of its files together.
    pub bytes: u64,
    /// As it will be once the server has the release.
    pub chain: Vec<Known>,
    /// The wish that it fulfils.
    pub retraction: Option<Retraction>,
}

/// Brings a share up to date with its playbook, ahead of deciding what to send.
pub(super) fn settle(db: &Db, share: &mut Share) -> Result<()> {
    let playbook = db.find_playbook(&share.playbook())?;
    withdraw_if_deleted(share, playbook.as_ref());
    let Some(playbook) = playbook.filter(|playbook| playbook.trashed_at.is_none()) else { return Ok(()) };
    alias::retire(db, share, &playbook.name)?;
    if !share.public {
        return Ok(());
    }
    catch_up(db, share)?;
    if is_released(db, share, &playbook)? {
        share.hold = None;
        drop_alias(db, share, &playbook)?;
    }
    Ok(())
}

/// Gives a playbook its public name, once the one that had it here has let go.
fn drop_alias(db: &Db, share: &mut Share, playbook: &Playbook) -> Result<()> {
    let Some(release) = share.chain.last_mut().and_then(|head| head.local.as_mut()) else { return Ok(()) };
    if release.name != playbook.name.as_str() && db.own_playbook_named(&release.name)?.is_none() {
        let name = Name::parse(&release.name)?;
        alias::note_unnumbered(db, playbook, &name)?;
        release.revision = alias::give_back(db, &playbook.id, &name)?;
        alias::retire(db, share, &name)?;
    }
    Ok(())
}

/// The next release for a server whose head is `head`, which is in `chain` if there is one.
pub(super) fn prepare(
    db: &Db,
    share: &Share,
    mut chain: Vec<Known>,
    head: Option<&ReleaseId>,
) -> Result<Option<Outgoing>> {
    let present = head.and_then(|head| chain.iter().position(|known| known.link.id == *head)).map_or(0, |at| at + 1);
    let (content, bytes) = match share.retraction {
        // A server that never heard of it is not told. The wish stays, since a request may be late.
        Some(_) if chain.is_empty() && !share.public => return Ok(None),
        Some(retraction) => {
            let content = if retraction == Retraction::Purge { Content::Purged } else { Content::Withdrawn };
            // Not derived: it must not pass for an earlier withdrawal, which a later release has ended.
            let id = ReleaseId::from_bytes(&random()?);
            chain.push(Known { link: Link { id, kind: content.kind() }, local: None });
            (content, 0)
        }
        None => {
            chain.extend(next_release(db, share)?);
            match chain.get(present..).and_then(<[Known]>::last) {
                Some(last) => content_of(db, last)?,
                None => return Ok(None),
            }
        }
    };
    let Some((last, missed)) = chain[present..].split_last() else { return Ok(None) };
    let missed = missed.iter().map(|known| known.link.clone()).collect();
    let release = NewRelease { parent: head.cloned(), missed, id: last.link.id.clone(), content };
    Ok(Some(Outgoing { release, bytes, chain, retraction: share.retraction }))
}

/// The playbook as it is now, if it is public, has changed, and nothing holds it back.
fn next_release(db: &Db, share: &Share) -> Result<Option<Known>> {
    if !share.public || released(share).is_some_and(|release| !release.merged) {
        return Ok(None);
    }
    let playbook = db.playbook(&share.playbook())?;
    if is_released(db, share, &playbook)? {
        return Ok(None);
    }
    let pack = db.pack(&playbook.revision)?;
    if why_held(db, share, &pack)?.is_some() {
        return Ok(None);
    }
    let (name, kind) = (public_name(base(&share.chain), &playbook.name)?, LinkKind::Published);
    let parent = share.chain.last().map(|known| &known.link.id);
    let id = ReleaseId::derive(&share.id, parent, &name, pack.digest());
    let (name, alias) = (name.to_string(), playbook.name.to_string());
    let local = Local { revision: playbook.revision, name, alias, merged: true };
    Ok(Some(Known { link: Link { id, kind }, local: Some(local) }))
}

fn content_of(db: &Db, known: &Known) -> Result<(Content, u64)> {
    Ok(match known.link.kind {
        LinkKind::Withdrawn => (Content::Withdrawn, 0),
        LinkKind::Purged => (Content::Purged, 0),
        LinkKind::Published => {
            let local = known.local.as_ref().ok_or(playbook_store::Error::NotFound("release"))?;
            let pack = db.pack(&local.revision)?;
            let bytes = pack.files().map(|(_, file)| file.bytes().len() as u64).sum();
            (Content::Published(Packed::new(&Name::parse(&local.name)?, &pack)), bytes)
        }
    })
}

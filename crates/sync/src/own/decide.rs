//! What the user says about their own playbook. All of it is local and instant.

use playbook_pack::{FileDiff, Name, Secret, diff};
use playbook_store::{Audience, Db, NewRevision, Origin, PlaybookId, Retraction, RevisionId, Share};
use serde::Serialize;

use super::standing::{hold_reason, unallowed_secrets};
use super::{available, released};
use crate::{Error, Result, Side};

/// What would leave the device.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct PublishReview {
    pub revision: RevisionId,
    /// Against the last release, or all files if none is public.
    pub diff: Vec<FileDiff>,
    pub secrets: Vec<Secret>,
    /// Why it is held, apart from `secrets`.
    pub reason: Option<String>,
}

/// A release from another device or owner that changed the same lines, or the name, as this one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct SyncConflict {
    pub theirs: RevisionId,
    pub mine: RevisionId,
    pub their_name: String,
    /// So theirs may be a colleague's.
    pub is_co_owned: bool,
    /// From theirs to mine.
    pub diff: Vec<FileDiff>,
}

pub fn review(db: &Db, audience: &Audience, id: &PlaybookId) -> Result<PublishReview> {
    let playbook = db.playbook(id)?;
    playbook.require_own()?;
    let share = db.share(audience, &id.to_public()?)?;
    let pack = db.pack(&playbook.revision)?;
    let public = released(&share).filter(|_| share.public).map(|release| db.pack(&release.revision)).transpose()?;
    Ok(PublishReview {
        revision: playbook.revision,
        diff: diff(public.as_ref(), &pack),
        secrets: unallowed_secrets(db, &share, &pack)?,
        reason: share.hold.filter(|_| share.public).map(|hold| hold_reason(hold).to_owned()),
    })
}

/// Makes a playbook public as it was `shown`, and ends any hold on it but for credentials that are not allowed.
pub fn publish(db: &Db, audience: &Audience, id: &PlaybookId, shown: &RevisionId, allow_secrets: bool) -> Result<()> {
    let playbook = db.playbook(id)?;
    playbook.require_own()?;
    if playbook.revision != *shown || playbook.trashed_at.is_some() {
        return Err(Error::changed(playbook.name));
    }
    let mut share = db.share(audience, &id.to_public()?)?;
    if allow_secrets {
        let secrets = unallowed_secrets(db, &share, &db.pack(shown)?)?;
        share.allowed.extend(secrets.into_iter().map(|secret| secret.fingerprint));
    }
    // The name under which it is shared must not change when a namesake goes.
    if db.syncs_devices()? && share.chain.is_empty() && db.revision(shown)?.name != playbook.name {
        db.put_name_in_history(id)?;
    }
    turn_public(&mut share);
    db.clear_notice(id)?;
    Ok(db.put_share(&share)?)
}

pub(crate) fn turn_public(share: &mut Share) {
    share.retraction.take_if(|retraction| *retraction == Retraction::Withdraw);
    (share.public, share.hold, share.refusal, share.by_deletion) = (true, None, None, false);
}

/// Makes a playbook private on every account, each of which hears of it at its next sync.
pub fn retract(db: &Db, id: &PlaybookId, retraction: Retraction) -> Result<()> {
    db.playbook(id)?.require_own()?;
    for mut share in db.shares_of(id)? {
        if share.public || retraction == Retraction::Purge {
            share.retract(retraction);
            db.put_share(&share)?;
        }
    }
    Ok(())
}

/// The user does not want to share again what was made private by being deleted.
pub fn keep_private(db: &Db, id: &PlaybookId) -> Result<()> {
    db.shares_of(id)?.into_iter().try_for_each(|share| Ok(db.put_share(&Share { by_deletion: false, ..share })?))
}

pub fn conflict(db: &Db, audience: &Audience, id: &PlaybookId) -> Result<Option<SyncConflict>> {
    let (mine, share) = (db.playbook(id)?.revision, db.share(audience, &id.to_public()?)?);
    let Some(theirs) = released(&share).filter(|release| share.public && !release.merged) else { return Ok(None) };
    let diff = diff(Some(&db.pack(&theirs.revision)?), &db.pack(&mine)?);
    let (their_name, is_co_owned) = (theirs.name.clone(), crate::team::is_co_owned(db, &share)?);
    Ok(Some(SyncConflict { theirs: theirs.revision.clone(), mine, their_name, is_co_owned, diff }))
}

/// Ends a conflict with the release that was `shown`. Both versions stay in the history.
pub fn resolve(db: &Db, audience: &Audience, id: &PlaybookId, shown: &RevisionId, keep: Side) -> Result<()> {
    let (playbook, mut share) = (db.playbook(id)?, db.share(audience, &id.to_public()?)?);
    let head = share.chain.last_mut().and_then(|head| head.local.as_mut());
    let theirs = head.filter(|head| !head.merged && head.revision == *shown);
    let theirs = theirs.ok_or_else(|| Error::changed(&playbook.name))?;
    let (name, revision, origin) = match keep {
        Side::Mine => (playbook.name.clone(), &playbook.revision, Origin::Editor),
        Side::Theirs => {
            let name = available(db, &playbook, &Name::parse(&theirs.name)?)?;
            theirs.alias = name.to_string();
            (name, shown, Origin::Sync)
        }
    };
    theirs.merged = true;
    db.add_revision(NewRevision { playbook: id, name: &name, pack: &db.pack(revision)?, origin }, Some(shown))?;
    Ok(db.put_share(&share)?)
}

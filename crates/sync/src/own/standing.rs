//! Where a playbook stands, worked out from what is stored and never stored itself.

use std::collections::HashSet;

use playbook_pack::{Pack, Secret, secrets};
use playbook_protocol::LinkKind;
use playbook_store::{Audience, Db, Hold, Playbook, PlaybookId, Share};
use serde::Serialize;

use super::{is_released, released};
use crate::Result;
use crate::devices::CONFLICT;
use crate::team::is_co_owned;

const CO_OWNED_CONFLICT: &str =
    "Another owner, or you on another device, changed the same part. Choose which version to keep.";
const UNSHARED_BY_DELETION: &str = "Deleting it stopped sharing it, so your team no longer has it.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum ShareState {
    Synced,
    Waiting,
    Held,
    Conflict,
    Refused,
    /// Public, but only on an account that is not signed in.
    Elsewhere,
    /// Private, and a server is yet to hear of it.
    Withdrawing,
    /// Withdrawn. The server still has its releases, which can be purged.
    Private,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Shared {
    pub playbook: PlaybookId,
    pub state: ShareState,
    pub reason: Option<String>,
    /// It was shared until it was deleted, and has been restored since.
    pub by_deletion: bool,
}

/// Every playbook of which a server has, or is to get, something.
pub fn list(db: &Db, audience: &Audience) -> Result<Vec<Shared>> {
    let shares = db.shares()?;
    shares.chunk_by(|a, b| a.id == b.id).filter_map(|shares| of_shares(db, audience, shares).transpose()).collect()
}

/// `None` if no server has anything of it.
pub fn standing(db: &Db, audience: &Audience, id: &PlaybookId) -> Result<Option<Shared>> {
    of_shares(db, audience, &db.shares_of(id)?)
}

pub(crate) fn has_news(db: &Db, audience: &Audience) -> Result<bool> {
    for share in db.shares()?.iter().filter(|share| share.audience == *audience && share.refusal.is_none()) {
        let playbook = db.find_playbook(&share.playbook())?.filter(|_| share.public);
        let state = playbook.map(|playbook| of_public(db, share, &playbook)).transpose()?;
        if is_leaving(share) || matches!(state, Some((ShareState::Waiting | ShareState::Withdrawing, _))) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn is_leaving(share: &Share) -> bool {
    share.retraction.is_some() && !share.chain.is_empty()
}

/// `shares` are those of one playbook.
fn of_shares(db: &Db, audience: &Audience, shares: &[Share]) -> Result<Option<Shared>> {
    let Some(first) = shares.first() else { return Ok(None) };
    let Some(playbook) = db.find_playbook(&first.playbook())? else { return Ok(None) };
    let here = shares.iter().find(|share| share.audience == *audience);
    let has_releases = |share: &Share| share.chain.last().is_some_and(|head| head.link.kind != LinkKind::Purged);
    let (state, reason) = if let Some(share) = here.filter(|share| share.public) {
        of_public(db, share, &playbook)?
    } else if let Some(share) = here.filter(|share| is_leaving(share)) {
        (share.refusal.as_ref().map_or(ShareState::Withdrawing, |_| ShareState::Refused), share.refusal.clone())
    } else if shares.iter().any(|share| share.public) {
        (ShareState::Elsewhere, Some("It is shared from an account that is not signed in here.".into()))
    } else if shares.iter().any(is_leaving) {
        (ShareState::Withdrawing, Some("It stays shared until you sign in to its server again.".into()))
    } else if here.is_some_and(has_releases) {
        (ShareState::Private, None)
    } else {
        return Ok(None);
    };
    let by_deletion = playbook.trashed_at.is_none() && here.is_some_and(|share| share.by_deletion && !share.public);
    let reason = reason.or_else(|| by_deletion.then(|| UNSHARED_BY_DELETION.to_owned()));
    Ok(Some(Shared { playbook: playbook.id, state, reason, by_deletion }))
}

pub(super) fn of_public(db: &Db, share: &Share, playbook: &Playbook) -> Result<(ShareState, Option<String>)> {
    if playbook.trashed_at.is_some() {
        return Ok((ShareState::Withdrawing, None));
    }
    if released(share).is_some_and(|release| !release.merged) {
        let reason = if is_co_owned(db, share)? { CO_OWNED_CONFLICT } else { CONFLICT };
        return Ok((ShareState::Conflict, Some(reason.into())));
    }
    let is_synced = is_released(db, share, playbook)? && share.retraction.is_none();
    // A hold goes before a refusal, since it also keeps back whatever the user did to mend that.
    Ok(if !is_synced && let Some(reason) = why_held(db, share, &db.pack(&playbook.revision)?)? {
        (ShareState::Held, Some(reason))
    } else if let Some(refusal) = &share.refusal {
        (ShareState::Refused, Some(refusal.clone()))
    } else if is_synced {
        (ShareState::Synced, None)
    } else {
        let no_server = share.audience == Audience::next();
        (
            ShareState::Waiting,
            no_server.then(|| "No team server is set up yet. It will be sent when you sign in to one.".into()),
        )
    })
}

pub(super) fn why_held(db: &Db, share: &Share, pack: &Pack) -> Result<Option<String>> {
    let secrets = unallowed_secrets(db, share, pack)?;
    let Some(Secret { path, line, kind, .. }) = secrets.first() else {
        return Ok(share.hold.map(|hold| hold_reason(hold).to_owned()));
    };
    let more = match secrets.len() - 1 {
        0 => String::new(),
        1 => ", and 1 more line may hold a password or key".to_owned(),
        more => format!(", and {more} more lines may hold passwords or keys"),
    };
    Ok(Some(format!("Line {line} of {path} looks like {kind}{more}.")))
}

pub(super) fn hold_reason(hold: Hold) -> &'static str {
    match hold {
        Hold::LinkedFolder => "It was changed in a linked folder. Review the change before your team gets it.",
        Hold::PrivateEdits => {
            "You changed it here while it was private, and it has been shared from elsewhere since. Review your changes before your team gets them."
        }
        Hold::KeptTest => {
            "A test from one of your conversations was moved into it. Review the change before your team gets it."
        }
        Hold::OtherDevice => {
            "Another of your devices has changed it without sharing that. Review the change before your team gets it."
        }
    }
}

/// What is public already needs no leave, so a device does not ask again about what another has sent.
pub(super) fn unallowed_secrets(db: &Db, share: &Share, pack: &Pack) -> Result<Vec<Secret>> {
    let mut found = secrets(pack);
    found.retain(|secret| !share.allowed.contains(&secret.fingerprint));
    if let Some(release) = released(share).filter(|_| share.public && share.retraction.is_none() && !found.is_empty()) {
        let public: HashSet<_> = secrets(&db.pack(&release.revision)?).into_iter().map(|one| one.fingerprint).collect();
        found.retain(|secret| !public.contains(&secret.fingerprint));
    }
    Ok(found)
}

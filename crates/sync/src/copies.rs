//! The user's own copy of someone else's playbook, which can take in the original's later releases.

use playbook_code::Code;
use playbook_pack::{FileDiff, Pack, Risks, diff, merge, risks};
use playbook_protocol::ReleaseId;
use playbook_store::{Audience, CopiedFrom, Db, NewRevision, Origin, Playbook, PlaybookId, RevisionId, Store, Topic};
use serde::Serialize;

use crate::remote::Fetched;
use crate::{Error, Remote, Result, Side, added};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct OriginUpdate {
    #[specta(type = String)]
    pub release: ReleaseId,
    /// What the original's owner has changed.
    pub diff: Vec<FileDiff>,
    pub risks: Risks,
    /// Whether the copy has changed the same lines.
    pub conflict: bool,
}

/// Copies a revision of an added playbook to the id `copy`. With the same name, it shadows the original.
pub fn make(db: &Db, revision: &RevisionId, copy: &PlaybookId) -> Result<Playbook> {
    let source = db.revision(revision)?;
    let (original, subscription) = (db.playbook(&source.playbook)?, added::subscription(db, &source.playbook)?);
    let (name, pack) = (&db.free_name(&source.name)?, &db.pack(revision)?);
    let base = db.create_playbook(NewRevision { playbook: copy, name, pack, origin: Origin::Editor })?;
    let origin = CopiedFrom {
        audience: subscription.audience,
        id: subscription.id,
        owner: original.owner.unwrap_or_default(),
        name: source.name.to_string(),
        base,
        ancestors: subscription.chain.into_iter().rev().skip(1).map(|link| link.id).collect(),
    };
    db.set_copied_from(copy, &origin)?;
    db.set_tags(copy, &original.tags)?;
    Ok(db.playbook(copy)?)
}

/// `None` if the original has nothing new.
pub fn check(store: &Store, remote: Remote, audience: &Audience, copy: &PlaybookId) -> Result<Option<OriginUpdate>> {
    let fetched = fetch(store, remote, audience, copy)?;
    store.read(|db| {
        let Some(Sides { base, ours, theirs }) = sides(db, copy, &fetched)? else { return Ok(None) };
        Ok(Some(OriginUpdate {
            release: fetched.head.id.clone(),
            diff: diff(Some(&base), theirs),
            risks: risks(Some(&base), theirs),
            conflict: merge(&base, &ours, theirs).is_none(),
        }))
    })
}

/// Merges in the release that was `shown`. The copy keeps its name, and its history both sides.
pub fn take_in(
    store: &Store,
    remote: Remote,
    audience: &Audience,
    copy: &PlaybookId,
    shown: &ReleaseId,
    on_conflict: Option<Side>,
) -> Result<Playbook> {
    let fetched = fetch(store, remote, audience, copy)?;
    store.write(Topic::Library, |db| {
        let (playbook, origin) = (db.playbook(copy)?, origin(db, copy)?);
        let sides = sides(db, copy, &fetched)?.filter(|_| fetched.head.id == *shown);
        let Sides { base, ours, theirs } = sides.ok_or_else(|| Error::changed(&origin.name))?;
        let merged = match (merge(&base, &ours, theirs), on_conflict) {
            (Some(merged), _) => merged,
            (None, Some(Side::Mine)) => ours,
            (None, Some(Side::Theirs)) => theirs.clone(),
            (None, None) => {
                let message =
                    "You and the original have changed the same lines, so nothing was merged. Choose which to keep.";
                return Err(Error::declined(Code::Conflict, message));
            }
        };
        let new = NewRevision { playbook: copy, name: &playbook.name, pack: theirs, origin: Origin::Sync };
        let base = db.add_side_revision(new, Some(&origin.base))?;
        db.add_revision(NewRevision { pack: &merged, ..new }, Some(&base))?;
        let ancestors = fetched.chain.iter().rev().skip(1).map(|link| link.id.clone()).collect();
        let (owner, name) = (fetched.owner.to_string(), fetched.files()?.0.to_string());
        db.set_copied_from(copy, &CopiedFrom { owner, name, base, ancestors, ..origin })?;
        Ok(db.playbook(copy)?)
    })
}

struct Sides<'a> {
    base: Pack,
    ours: Pack,
    theirs: &'a Pack,
}

fn sides<'a>(db: &Db, copy: &PlaybookId, fetched: &'a Fetched) -> Result<Option<Sides<'a>>> {
    let (origin, (_, theirs)) = (origin(db, copy)?, fetched.files()?);
    let (base, ours) = (db.pack(&origin.base)?, db.pack(&db.playbook(copy)?.revision)?);
    Ok((base != *theirs && !origin.ancestors.contains(&fetched.head.id)).then_some(Sides { base, ours, theirs }))
}

fn fetch(store: &Store, remote: Remote, audience: &Audience, copy: &PlaybookId) -> Result<Fetched> {
    let origin = store.read(|db| origin(db, copy))?;
    if !origin.audience.same_server(audience) {
        return Err(Error::declined(
            Code::OtherServer,
            "The original is on another server. Sign in there to look for changes.",
        ));
    }
    remote.fetch(&origin.id)
}

fn origin(db: &Db, copy: &PlaybookId) -> Result<CopiedFrom> {
    db.copied_from(copy)?
        .ok_or_else(|| Error::declined(Code::NotACopy, "That playbook is not a copy of one of your team's."))
}

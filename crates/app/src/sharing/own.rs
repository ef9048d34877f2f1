//! Making one's own playbooks public, and private again. A sync carries it out.

use playbook_store::{PlaybookId, Retraction, RevisionId, SyncNotice, Topic};
use playbook_sync::own::{self, PublishReview, ShareState, Shared, SyncConflict};
use playbook_sync::{Side, devices};

use super::Sharing;
use crate::base::{Caller, Code, Error, Result};

impl Sharing {
    /// The user's playbooks that are public, or that a server still has something of.
    pub fn list_shared(&self, caller: Caller) -> Result<Vec<Shared>> {
        caller.require_user("see what is shared")?;
        self.home.read(|db| {
            let (mut all, failure) = (own::list(db, &self.audience(db)?)?, self.last_failure(db)?);
            for shared in &mut all {
                if matches!(shared.state, ShareState::Waiting | ShareState::Withdrawing) && shared.reason.is_none() {
                    shared.reason.clone_from(&failure);
                }
            }
            Ok(all)
        })
    }

    pub fn review_publish(&self, caller: Caller, id: &PlaybookId) -> Result<PublishReview> {
        caller.require_user("publish a playbook")?;
        self.home.read(|db| Ok(own::review(db, &self.audience(db)?, id)?))
    }

    /// Makes a playbook public as it was `shown`. This is also the user's word on one that is held.
    /// Without `allow_secrets`, one that seems to hold a credential is public but held.
    pub fn publish(&self, caller: Caller, id: &PlaybookId, shown: &RevisionId, allow_secrets: bool) -> Result<Shared> {
        caller.require_user("publish a playbook")?;
        self.home.write(Topic::Library, |db| {
            let audience = self.audience(db)?;
            own::publish(db, &audience, id, shown, allow_secrets)?;
            own::standing(db, &audience, id)?.ok_or_else(|| Error::from(playbook_store::Error::NotFound("playbook")))
        })
    }

    pub fn unpublish(&self, caller: Caller, id: &PlaybookId) -> Result<()> {
        caller.require_user("unpublish a playbook")?;
        self.home.write(Topic::Library, |db| Ok(own::retract(db, id, Retraction::Withdraw)?))
    }

    /// Ends the offer to share again what was made private by being deleted.
    pub fn keep_private(&self, caller: Caller, id: &PlaybookId) -> Result<()> {
        caller.require_user("keep a playbook private")?;
        self.home.write(Topic::Library, |db| Ok(own::keep_private(db, id)?))
    }

    /// All of them or none, each as it was shown. One that seems to hold a credential is held.
    pub fn publish_all(&self, caller: Caller, shown: &[RevisionId]) -> Result<Vec<Shared>> {
        caller.require_user("share playbooks")?;
        self.home.write(Topic::Library, |db| {
            let (audience, mut all) = (self.audience(db)?, Vec::new());
            for revision in shown {
                let id = &db.revision(revision)?.playbook;
                own::publish(db, &audience, id, revision, false)?;
                all.extend(own::standing(db, &audience, id)?);
            }
            Ok(all)
        })
    }

    pub fn unpublish_all(&self, caller: Caller, ids: &[PlaybookId]) -> Result<()> {
        caller.require_user("stop sharing playbooks")?;
        self.home
            .write(Topic::Library, |db| Ok(ids.iter().try_for_each(|id| own::retract(db, id, Retraction::Withdraw))?))
    }

    /// Unpublishes a playbook, and has the server erase the names and files of all its releases.
    pub fn purge_releases(&self, caller: Caller, id: &PlaybookId) -> Result<()> {
        caller.require_user("purge a playbook's releases")?;
        if !self.owners(caller, id)?.is_mine {
            return Err(Error::new(
                Code::Forbidden,
                "You are a co-owner of it, and only its owner can erase it from the server.",
            ));
        }
        self.home.write(Topic::Library, |db| Ok(own::retract(db, id, Retraction::Purge)?))
    }

    pub fn sync_conflict(&self, caller: Caller, id: &PlaybookId) -> Result<Option<SyncConflict>> {
        caller.require_user("see a conflict")?;
        self.home.read(|db| match devices::conflict(db, id)? {
            None if db.playbook(id)?.owner.is_none() => Ok(own::conflict(db, &self.audience(db)?, id)?),
            conflict => Ok(conflict),
        })
    }

    /// `theirs` is the revision that [`Sharing::sync_conflict`] gave.
    pub fn resolve_sync_conflict(
        &self,
        caller: Caller,
        id: &PlaybookId,
        theirs: &RevisionId,
        keep: Side,
    ) -> Result<()> {
        caller.require_user("resolve a conflict")?;
        self.home.write(Topic::Library, |db| match devices::conflict(db, id)? {
            Some(_) => Ok(devices::resolve(db, id, theirs, keep)?),
            None => Ok(own::resolve(db, &self.audience(db)?, id, theirs, keep)?),
        })
    }

    /// What syncs have done unasked, oldest first.
    pub fn list_notices(&self, caller: Caller) -> Result<Vec<SyncNotice>> {
        caller.require_user("read notices")?;
        self.home.read(|db| Ok(db.notices()?))
    }

    pub fn dismiss_notice(&self, caller: Caller, id: u32) -> Result<()> {
        caller.require_user("dismiss a notice")?;
        self.home.write(Topic::Library, |db| Ok(db.dismiss_notice(id)?))
    }
}

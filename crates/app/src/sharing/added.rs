//! Playbooks from the catalog once they are in the library, and the user's copies of them.

use playbook_protocol::ReleaseId;
use playbook_store::{Audience, Playbook, PlaybookId, RevisionId, Topic};
use playbook_sync::added::{self, AddedState, Update};
use playbook_sync::copies::{self, OriginUpdate};
use playbook_sync::{Remote, Side};
use serde::Serialize;

use super::Sharing;
use crate::base::{Caller, Result};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct CopyOrigin {
    pub owner: String,
    pub name: String,
}

impl Sharing {
    pub fn list_added(&self, caller: Caller) -> Result<Vec<AddedState>> {
        caller.require_user("see added playbooks")?;
        self.home.read(|db| Ok(added::list(db)?))
    }

    /// `restore_playbook` undoes it.
    pub fn remove_added(&self, caller: Caller, id: &PlaybookId) -> Result<()> {
        caller.require_user("remove a playbook")?;
        self.home.write(Topic::Library, |db| Ok(added::remove(db, id)?))
    }

    pub fn set_follow(&self, caller: Caller, id: &PlaybookId, follow: bool) -> Result<()> {
        caller.require_user("follow a playbook")?;
        self.home.write(Topic::Library, |db| Ok(added::set_follow(db, id, follow)?))
    }

    pub fn review_update(&self, caller: Caller, id: &PlaybookId) -> Result<Option<Update>> {
        caller.require_user("review an update")?;
        self.home.read(|db| Ok(added::review(db, id)?))
    }

    /// `shown` is the revision that [`Sharing::review_update`] gave.
    pub fn accept_update(&self, caller: Caller, id: &PlaybookId, shown: &RevisionId) -> Result<Playbook> {
        caller.require_user("accept an update")?;
        self.home.write(Topic::Library, |db| Ok(added::accept(db, id, shown)?))
    }

    pub fn origin_of(&self, caller: Caller, id: &PlaybookId) -> Result<Option<CopyOrigin>> {
        caller.require_user("see where a copy came from")?;
        let origin = self.home.read(|db| Ok(db.copied_from(id)?))?;
        Ok(origin.map(|origin| CopyOrigin { owner: origin.owner, name: origin.name }))
    }

    /// Asks the server whether a copy's original has a release that the copy has not taken in.
    pub async fn check_origin(&self, caller: Caller, id: &PlaybookId) -> Result<Option<OriginUpdate>> {
        caller.require_user("look for a copy's updates")?;
        let id = id.clone();
        self.with_server(move |sharing, line| {
            Ok(copies::check(&sharing.home.store, Remote(&line.http), &Audience::of(&sharing.account(line)?), &id)?)
        })
        .await
    }

    /// `shown` is the release that [`Sharing::check_origin`] gave.
    pub async fn merge_origin(
        &self,
        caller: Caller,
        id: &PlaybookId,
        shown: &str,
        on_conflict: Option<Side>,
    ) -> Result<Playbook> {
        caller.require_user("merge into a playbook")?;
        let (id, shown) = (id.clone(), ReleaseId::parse(shown)?);
        self.with_server(move |sharing, line| {
            let audience = Audience::of(&sharing.account(line)?);
            Ok(copies::take_in(&sharing.home.store, Remote(&line.http), &audience, &id, &shown, on_conflict)?)
        })
        .await
    }
}

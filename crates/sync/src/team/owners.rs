//! Co-owners, and handing a playbook over. A playbook that the user co-owns is one of their own in the library.

use playbook_protocol::{CoOwned, Handle, PublicId, Role, SetRole, Team};
use playbook_store::{Audience, Db, PlaybookId, Share};
use reqwest::Method;
use serde::{Deserialize, Serialize};

use super::kept;
use crate::remote::{json, one_line};
use crate::{Effort, Remote, Result, Session, SyncEvent, SyncItem, SyncReport};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum OwnerRole {
    Owner,
    CoOwner,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Owners {
    /// The owner first. Empty while it is the user's alone.
    pub people: Vec<Colleague>,
    pub is_mine: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct Colleague {
    pub handle: String,
    pub role: Option<OwnerRole>,
    /// What they have been asked to become.
    pub invited: Option<OwnerRole>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct Invitation {
    #[specta(type = String)]
    pub playbook: PublicId,
    pub name: String,
    pub from: String,
    pub role: OwnerRole,
    pub message: String,
}

impl From<Role> for OwnerRole {
    fn from(role: Role) -> Self {
        if role == Role::Owner { Self::Owner } else { Self::CoOwner }
    }
}

pub fn owners(db: &Db, audience: &Audience, id: &PlaybookId) -> Result<Owners> {
    let found = kept(db, audience)?.and_then(|kept| {
        let is_it = |one: &CoOwned| one.playbook.as_str() == id.as_str();
        Some((kept.me, kept.team.co_owned.into_iter().find(is_it)?))
    });
    let Some((me, CoOwned { owner, co_owners, .. })) = found else {
        return Ok(Owners { people: Vec::new(), is_mine: true });
    };
    let first = Colleague { handle: owner.to_string(), role: Some(OwnerRole::Owner), invited: None };
    let others = co_owners.iter().map(|one| Colleague {
        handle: one.handle.to_string(),
        role: one.role.map(Into::into),
        invited: one.invited.map(Into::into),
    });
    Ok(Owners { people: [first].into_iter().chain(others).collect(), is_mine: owner == me })
}

pub(crate) fn is_co_owned(db: &Db, share: &Share) -> Result<bool> {
    let Owners { people, .. } = owners(db, &share.audience, &share.playbook())?;
    Ok(people.iter().any(|one| one.role == Some(OwnerRole::CoOwner)))
}

pub fn invitations(db: &Db, audience: &Audience) -> Result<Vec<Invitation>> {
    Ok(kept(db, audience)?.map(|kept| invitations_in(&kept.team, &kept.me)).unwrap_or_default())
}

pub(super) fn invitations_in(team: &Team, me: &Handle) -> Vec<Invitation> {
    let invitation = |one: &CoOwned| {
        let (role, from) = (one.co_owners.iter().find(|other| other.handle == *me)?.invited?, one.owner.to_string());
        let message = match role {
            Role::Owner => format!("{from} wants to hand it over to you."),
            Role::CoOwner => format!("{from} invites you to be a co-owner of it."),
        };
        Some(Invitation {
            playbook: one.playbook.clone(),
            name: one_line(one.name.as_ref()?),
            from,
            role: role.into(),
            message,
        })
    };
    team.co_owned.iter().filter_map(invitation).collect()
}

/// Tells the user who has accepted one of their invitations since `before`.
pub(super) fn note_accepted(db: &Db, (before, now): (&Team, &Team), me: &Handle) -> Result<Vec<SyncItem>> {
    let mut news = Vec::new();
    for old in before.co_owned.iter().filter(|old| old.owner == *me) {
        let new = now.co_owned.iter().find(|new| new.playbook == old.playbook);
        let Some((new, playbook)) = new.zip(db.find_playbook(&PlaybookId::from_public(&old.playbook))?) else {
            continue;
        };
        for asked in old.co_owners.iter().filter(|one| one.invited.is_some()) {
            let (who, name) = (&asked.handle, &playbook.name);
            let message = if new.owner == *who {
                format!("{who} has accepted \"{name}\", and owns it now. You are a co-owner.")
            } else if asked.role.is_none() && new.co_owners.iter().any(|one| one.handle == *who && one.role.is_some()) {
                format!("{who} has accepted, and is now a co-owner of \"{name}\".")
            } else {
                continue;
            };
            db.add_notice(&playbook.id, &message)?;
            news.push(SyncItem::new(name, SyncEvent::Invitation, message));
        }
    }
    Ok(news)
}

/// The user is a co-owner no longer. What they have of the playbook stays, as a private one.
pub(super) fn let_go(db: &Db, share: &Share) -> Result<Option<SyncItem>> {
    let mut news = None;
    if let Some(playbook) = db.find_playbook(&share.playbook())?.filter(|_| share.public && !share.chain.is_empty()) {
        let message =
            format!("You are no longer a co-owner of \"{}\". You keep it as a private playbook.", playbook.name);
        db.add_notice(&playbook.id, &message)?;
        news = Some(SyncItem::new(playbook.name, SyncEvent::Removed, message));
    }
    Ok(db.delete_share(share).map(|()| news)?)
}

impl Remote<'_> {
    pub(crate) fn set_role(self, id: &PublicId, who: &Handle, role: Option<OwnerRole>) -> Result<()> {
        let role = role.map(|role| if role == OwnerRole::Owner { Role::Owner } else { Role::CoOwner });
        self.send(Method::PUT, &format!("/playbooks/{id}/owners/{who}"), json(&SetRole { role })?).map(drop)
    }
}

impl Session<'_> {
    /// Invites `who`, or with no role takes an invitation back or removes a co-owner.
    pub fn set_role(mut self, id: &PublicId, who: &Handle, role: Option<OwnerRole>) -> Result<SyncReport> {
        self.require_team()?;
        // First, since it may have been shared only a moment ago.
        self.sync_own()?;
        self.remote.set_role(id, who, role)?;
        self.catch_up_with_team()
    }

    /// Accepts the invitation to that role, or with none declines it.
    pub fn answer_invitation(self, id: &PublicId, role: Option<OwnerRole>) -> Result<SyncReport> {
        self.remote.set_role(id, &self.account.handle, role)?;
        // It would be in the library twice.
        self.write(|db| match db.subscription(&self.audience, id)?.filter(|_| role.is_some()) {
            Some(added) => Ok(db.trash(&added.playbook)?),
            None => Ok(()),
        })?;
        self.catch_up_with_team()
    }

    pub(super) fn catch_up_with_team(mut self) -> Result<SyncReport> {
        self.refresh()?;
        self.fetch_team()?;
        self.sync(Effort::Routine)
    }
}

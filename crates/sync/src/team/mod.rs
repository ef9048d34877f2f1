//! Working on a playbook together. The server decides all of it; the library keeps what it last said.

mod owners;
mod suggestions;

use playbook_code::Code;
use playbook_protocol::{Handle, SuggestionId, SuggestionState, Team};
use playbook_store::{Audience, Db, PlaybookId};
use reqwest::Method;
use serde::{Deserialize, Serialize};

pub(crate) use self::owners::is_co_owned;
pub use self::owners::{Colleague, Invitation, OwnerRole, Owners, invitations, owners};
pub use self::suggestions::{
    Suggested, SuggestionAnswer, SuggestionCheck, SuggestionOutcome, SuggestionReview, check, incoming, sent,
};
use crate::remote::one_line;
use crate::{Error, Result, Session, SyncEvent, SyncItem};

const SETTING: &str = "sharing.team";

#[derive(Serialize, Deserialize)]
struct Kept {
    audience: Audience,
    me: Handle,
    team: Team,
    /// The ids of the user's suggestions whose answer they are yet to see.
    unseen: Vec<String>,
}

fn kept(db: &Db, audience: &Audience) -> Result<Option<Kept>> {
    Ok(db.setting::<Kept>(SETTING)?.filter(|kept| kept.audience == *audience))
}

/// The user has read the answer to one of their suggestions.
pub fn mark_seen(db: &Db, audience: &Audience, suggestion: &str) -> Result<()> {
    let Some(mut kept) = kept(db, audience)? else { return Ok(()) };
    kept.unseen.retain(|id| id != suggestion);
    Ok(db.set_setting(SETTING, &kept)?)
}

impl Session<'_> {
    /// Learns of new suggestions, answers and invitations.
    pub fn sync_team(&mut self) -> Result<()> {
        let stamp = self.read(|db| kept(db, &self.audience))?.map_or(0, |kept| kept.team.stamp);
        if self.team_stamp.is_none_or(|now| now == stamp) { Ok(()) } else { self.fetch_team() }
    }

    fn require_team(&self) -> Result<()> {
        let message = "Your team's server is too old for suggestions and co-owners. Ask its admin to update it.";
        self.team_stamp.map(drop).ok_or_else(|| Error::declined(Code::Refused, message))
    }

    pub(crate) fn fetch_team(&mut self) -> Result<()> {
        let team: Team = self.remote.call(Method::GET, "/team", Vec::new())?;
        self.team_stamp = Some(team.stamp);
        let news = self.write(|db| {
            let (old, me) = (kept(db, &self.audience)?, self.account.handle.clone());
            let (before, mut unseen): (Team, Vec<String>) = old.map(|old| (old.team, old.unseen)).unwrap_or_default();
            let mut news = Vec::new();
            for new in team.incoming.iter().filter(|new| !before.incoming.iter().any(|old| old.id == new.id)) {
                news.push(SyncItem::new(
                    &new.name,
                    SyncEvent::Suggestion,
                    format!("{} suggests a change.", new.author),
                ));
            }
            let was_open =
                |id: &SuggestionId| before.sent.iter().any(|old| old.id == *id && old.state == SuggestionState::Open);
            for new in team.sent.iter().filter(|new| new.state != SuggestionState::Open && was_open(&new.id)) {
                news.push(SyncItem::new(&new.name, SyncEvent::Suggestion, one_line(&suggestions::verdict(new))));
                unseen.push(new.id.to_string());
            }
            let known = owners::invitations_in(&before, &me);
            for new in owners::invitations_in(&team, &me).into_iter().filter(|new| !known.contains(new)) {
                news.push(SyncItem::new(&new.name, SyncEvent::Invitation, new.message));
            }
            news.extend(owners::note_accepted(db, (&before, &team), &me)?);
            // The sync's own list may be newer, and have one that the user co-owns again.
            for id in team.former.iter().filter(|id| !self.state.own.iter().any(|own| own.playbook == **id)) {
                news.extend(owners::let_go(db, &db.share(&self.audience, id)?)?);
            }
            db.set_setting(SETTING, &Kept { audience: self.audience.clone(), me, team, unseen })?;
            Ok(news)
        })?;
        self.report.items.extend(news);
        Ok(())
    }

    /// What others can change is run as theirs is: in the sandbox.
    pub(crate) fn mark_co_written(&self, db: &Db) -> Result<()> {
        let all = kept(db, &self.audience)?.map(|kept| kept.team.co_owned).unwrap_or_default();
        let mut accepted = all.iter().filter(|one| one.co_owners.iter().any(|other| other.role.is_some()));
        accepted.try_for_each(|one| Ok(db.mark_co_written(&PlaybookId::from_public(&one.playbook))?))
    }
}

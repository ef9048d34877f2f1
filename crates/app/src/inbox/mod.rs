//! One list of all that has finished by itself or waits for the user. It is worked out, not stored.

mod reviews;

use std::collections::HashSet;
use std::sync::Arc;

use playbook_store::{
    Approval, CardAction, CardState, ConversationId, Db, Firing, FiringId, FiringState, Pause, PlaybookId, RunId,
    ScheduleId, Timestamp, Topic,
};
use playbook_sync::team::{Invitation, Suggested};
use serde::Serialize;

use self::reviews::Reviews;
use crate::base::lease::Lease;
use crate::base::{Caller, Home, Result};
use crate::cards::{Card, Cards};
use crate::devices::Devices;
use crate::folders::Folders;
use crate::runs::Runs;
use crate::schedules::{Schedule, Schedules};
use crate::sharing::Sharing;

/// Older results that have been seen stay in their schedule's history and in the search of conversations.
const MOST_RESULTS: u32 = 100;
const NEEDS_APPROVAL: &str = "It needs your approval to go on.";

#[derive(Clone)]
pub struct Inbox {
    pub(crate) home: Arc<Home>,
    pub(crate) folders: Folders,
    pub(crate) sharing: Sharing,
    pub(crate) devices: Devices,
    pub(crate) schedules: Schedules,
    pub(crate) cards: Cards,
    pub(crate) runs: Runs,
    pub(crate) reviews: Reviews,
}

#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct InboxItem {
    /// Of its subject.
    pub id: String,
    pub status: InboxStatus,
    /// The name of the playbook that it is about, or else empty.
    pub playbook: String,
    pub title: String,
    /// What has happened, or what is asked.
    pub note: String,
    pub at: Option<Timestamp>,
    /// It waits, or has not been seen. These are what is counted.
    pub counts: bool,
    pub about: InboxSubject,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum InboxStatus {
    Waiting,
    Running,
    Done,
    Failed,
    Missed,
}

#[derive(Debug, Clone, Serialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum InboxSubject {
    /// With the approval that it waits for, if that is why it does.
    Firing {
        firing: Firing,
        approval: Option<Approval>,
    },
    /// Of a conversation that the user has started.
    Approval {
        approval: Approval,
        conversation: ConversationId,
    },
    Run {
        id: RunId,
    },
    Card {
        card: Card,
    },
    Schedule {
        id: ScheduleId,
    },
    /// Something that is reviewed on the playbook's page.
    Playbook {
        id: PlaybookId,
    },
    /// Something that is reviewed in Settings, under other agents.
    Mirror,
    /// Something that is mended in Settings, under devices.
    Devices,
    /// A colleague's, for the user to decide.
    Suggestion {
        suggestion: Suggested,
    },
    /// The user's own, whose answer they are yet to see.
    Answered {
        suggestion: Suggested,
    },
    Invitation {
        invitation: Invitation,
    },
}

impl InboxItem {
    fn waiting(id: impl ToString, playbook: &str, note: impl Into<String>, about: InboxSubject) -> Self {
        let (id, playbook, note) = (id.to_string(), playbook.to_owned(), note.into());
        Self {
            id,
            status: InboxStatus::Waiting,
            title: playbook.clone(),
            playbook,
            note,
            at: None,
            counts: true,
            about,
        }
    }
}

impl Inbox {
    /// What waits, then what runs, then the rest, newest first.
    pub fn list(&self, caller: Caller) -> Result<Vec<InboxItem>> {
        caller.require_user("read the inbox")?;
        self.runs.recover_runs()?;
        let (mut items, of_firings) = self.home.read(|db| self.firings_and_approvals(db))?;
        for run in
            self.runs.current_runs(caller)?.into_iter().filter(|run| run.needs_you && !of_firings.contains(&run.id))
        {
            let item = InboxItem::waiting(
                &run.id,
                &run.name,
                "A run is waiting for you.",
                InboxSubject::Run { id: run.id.clone() },
            );
            let title = if run.label.is_empty() { run.title } else { run.label };
            items.push(InboxItem { title, at: Some(run.started_at), ..item });
        }
        items.extend(self.schedules.list(caller)?.into_iter().filter_map(of_schedule));
        items.extend(self.cards.list_waiting_cards(caller)?.into_iter().map(of_card));
        items.extend(self.reviews()?);
        items.sort_by_key(|item| (item.status != InboxStatus::Waiting, item.status != InboxStatus::Running));
        Ok(items)
    }

    pub fn mark_seen(&self, caller: Caller, ids: &[FiringId]) -> Result<()> {
        caller.require_user("change the inbox")?;
        self.home.write(Topic::Schedules, |db| Ok(ids.iter().try_for_each(|id| db.mark_firing_seen(id))?))
    }

    /// Takes results out of the inbox, or puts them back. Their conversations stay.
    pub fn clear(&self, caller: Caller, ids: &[FiringId], cleared: bool) -> Result<()> {
        caller.require_user("change the inbox")?;
        self.home.write(Topic::Schedules, |db| Ok(ids.iter().try_for_each(|id| db.clear_firing(id, cleared))?))
    }

    /// Also gives the runs that those firings stand for.
    fn firings_and_approvals(&self, db: &Db) -> Result<(Vec<InboxItem>, HashSet<RunId>)> {
        let mut approvals = Vec::new();
        for approval in db.waiting_approvals()? {
            approvals.push((db.owner_of(&approval.turn)?, approval));
        }
        let (open, mut items) = (db.open_firings()?, Vec::new());
        let runs = open.iter().filter_map(|firing| firing.run.clone()).collect();
        for firing in open.into_iter().rev() {
            let owner = firing.run.as_ref().map(Into::into).or(firing.conversation.as_ref().map(Into::into));
            let own = approvals.iter().position(|(of, _)| Some(of) == owner.as_ref());
            items.push(of_firing(db, firing, own.map(|at| approvals.remove(at).1))?);
        }
        for firing in db.ended_firings(MOST_RESULTS)? {
            items.push(of_firing(db, firing, None)?);
        }
        for (owner, approval) in approvals {
            let Some(conversation) = owner.conversation().map(|id| db.find_conversation(id)).transpose()?.flatten()
            else {
                continue;
            };
            if Lease::is_held(&self.home, approval.turn.as_str())? {
                let (id, name) = (approval.id.clone(), approval.playbook.clone().unwrap_or_default());
                let item = InboxItem::waiting(
                    id,
                    &name,
                    NEEDS_APPROVAL,
                    InboxSubject::Approval { approval, conversation: conversation.id },
                );
                items.push(InboxItem { title: conversation.title, at: Some(conversation.updated_at), ..item });
            }
        }
        Ok((items, runs))
    }
}

fn of_firing(db: &Db, firing: Firing, approval: Option<Approval>) -> Result<InboxItem> {
    let playbook = db.playbook(&firing.playbook)?;
    let (status, note) = match firing.state {
        _ if approval.is_some() => (InboxStatus::Waiting, NEEDS_APPROVAL),
        FiringState::Waiting if firing.run.is_some() => (InboxStatus::Waiting, "A step is waiting for you."),
        FiringState::Waiting => (InboxStatus::Running, "You have answered, and it is about to go on."),
        FiringState::Claimed => (InboxStatus::Running, "It is about to start."),
        FiringState::Running => (InboxStatus::Running, "It is running."),
        FiringState::Done => (InboxStatus::Done, ""),
        FiringState::Failed => (InboxStatus::Failed, ""),
        FiringState::Missed => (InboxStatus::Missed, ""),
    };
    Ok(InboxItem {
        id: firing.id.to_string(),
        status,
        title: playbook.title.unwrap_or_else(|| playbook.call_name.clone()),
        playbook: playbook.call_name,
        note: firing.message.clone().unwrap_or_else(|| note.to_owned()),
        at: Some(firing.due),
        counts: status == InboxStatus::Waiting || status != InboxStatus::Running && !firing.seen,
        about: InboxSubject::Firing { firing, approval },
    })
}

fn of_schedule(Schedule { id, name, title, paused, needs_look, trouble, .. }: Schedule) -> Option<InboxItem> {
    let note = match paused {
        Some(Pause::User) => return None,
        _ if needs_look => {
            "The playbook was changed by an import, an update or someone else. Its schedule waits until you have reviewed that.".to_owned()
        }
        Some(Pause::Failures) => "Its schedule is paused, because it failed three times in a row.".to_owned(),
        Some(Pause::Restored) => "Its schedule came back with a backup, and is paused until you resume it.".to_owned(),
        None => format!("Its schedule cannot run. {}", trouble?),
    };
    Some(InboxItem { title, ..InboxItem::waiting(id.clone(), &name, note, InboxSubject::Schedule { id }) })
}

fn of_card(card: Card) -> InboxItem {
    let verb = if card.action == CardAction::Publish { "share" } else { card.action.verb() };
    let who = card.client.as_deref().unwrap_or("The agent");
    let conflict = if card.state == CardState::Conflict { " That no longer fits your library." } else { "" };
    let (name, note) = (card.name.to_string(), format!("{who} proposes to {} it.{conflict}", verb));
    InboxItem::waiting(card.id.clone(), &name, note, InboxSubject::Card { card })
}

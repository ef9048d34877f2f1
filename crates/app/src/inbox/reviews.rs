//! What sharing, devices, sources and folders keep back until the user has looked at it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use playbook_store::{PlaybookId, Topic, TroubleKind};
use playbook_sync::devices::CONFLICT;
use playbook_sync::own::ShareState;
use playbook_sync::team::{Invitation, Suggested};

use super::{Inbox, InboxItem, InboxStatus, InboxSubject};
use crate::base::{Caller::User, Result};
use crate::folders::ConsentState;

/// With the counters at which it was made.
type Listed = (HashMap<Topic, i64>, Vec<InboxItem>);

/// The last list, since making it takes time with a large library, and the inbox is read with every word of an answer.
#[derive(Clone, Default)]
pub(crate) struct Reviews(Arc<Mutex<Option<Listed>>>);

impl Inbox {
    pub(super) fn reviews(&self) -> Result<Vec<InboxItem>> {
        let mut counters = self.home.read(|db| Ok(db.changes()?))?;
        counters.retain(|topic, _| matches!(topic, Topic::Library | Topic::Sharing | Topic::Mirrors | Topic::Settings));
        let mut kept = self.reviews.0.lock().unwrap_or_else(PoisonError::into_inner);
        let items = match kept.take().filter(|(seen, _)| *seen == counters) {
            Some((_, items)) => items,
            None => [self.on_playbooks()?, self.on_mirrors()?, self.of_team()?, self.of_devices()?].concat(),
        };
        *kept = Some((counters, items.clone()));
        Ok(items)
    }

    fn on_playbooks(&self) -> Result<Vec<InboxItem>> {
        let mut notes: Vec<(PlaybookId, &str, String)> = Vec::new();
        let conflicts = self.home.read(|db| Ok(db.in_conflict()?))?;
        notes.extend(conflicts.iter().map(|id| (id.clone(), "conflict", CONFLICT.to_owned())));
        for shared in self.sharing.list_shared(User)?.into_iter().filter(|shared| !conflicts.contains(&shared.playbook))
        {
            if matches!(shared.state, ShareState::Held | ShareState::Conflict | ShareState::Refused) {
                let state = if shared.state == ShareState::Conflict { "Conflict" } else { "Not shared yet" };
                notes.push((shared.playbook, "share", format!("{state}. {}", shared.reason.unwrap_or_default())));
            }
        }
        for added in self.sharing.list_added(User)?.into_iter().filter(|added| added.update) {
            notes.push((added.playbook, "update", "An update from your team is waiting for your review.".to_owned()));
        }
        for installed in
            self.folders.list_sources(User)?.into_iter().flat_map(|it| it.playbooks).filter(|it| it.has_update)
        {
            notes.push((installed.id, "source", format!("{} has an update for you to review.", installed.source)));
        }
        for issue in self.folders.list_links(User)?.into_iter().flat_map(|link| link.issues).filter(|it| it.conflict) {
            notes.extend(issue.playbook.map(|id| (id, "link", issue.message)));
        }
        self.home.read(|db| {
            let mut items = Vec::new();
            for (id, kind, note) in notes {
                let Some(playbook) = db.find_playbook(&id)? else { continue };
                let item = InboxItem::waiting(
                    format!("{kind}-{id}"),
                    &playbook.call_name,
                    note,
                    InboxSubject::Playbook { id },
                );
                items.push(InboxItem { title: playbook.title.unwrap_or(playbook.call_name), ..item });
            }
            Ok(items)
        })
    }

    fn of_team(&self) -> Result<Vec<InboxItem>> {
        let (news, mut items) = (self.sharing.team_news(User)?, Vec::new());
        for suggestion in news.incoming {
            let (Suggested { id, name, from, created_at, .. }, about) =
                (suggestion.clone(), InboxSubject::Suggestion { suggestion });
            items.push(InboxItem {
                at: Some(created_at),
                ..InboxItem::waiting(id, &name, format!("{from} suggests a change."), about)
            });
        }
        for suggestion in news.sent.into_iter().filter(|suggestion| suggestion.unseen) {
            let Suggested { id, name, verdict, .. } = suggestion.clone();
            items.push(InboxItem {
                status: InboxStatus::Done,
                ..InboxItem::waiting(id, &name, verdict, InboxSubject::Answered { suggestion })
            });
        }
        for invitation in news.invitations {
            let Invitation { playbook, name, message, .. } = invitation.clone();
            items.push(InboxItem::waiting(
                format!("invitation-{playbook}"),
                &name,
                message,
                InboxSubject::Invitation { invitation },
            ));
        }
        Ok(items)
    }

    fn of_devices(&self) -> Result<Vec<InboxItem>> {
        let trouble = self.devices.status(User)?.and_then(|status| status.troubles.into_iter().find(|it| !it.passes()));
        let item = |note| InboxItem {
            title: "Your devices".into(),
            ..InboxItem::waiting("devices", "", note, InboxSubject::Devices)
        };
        Ok(trouble.map(|trouble| item(trouble.message)).into_iter().collect())
    }

    fn on_mirrors(&self) -> Result<Vec<InboxItem>> {
        let mut items = Vec::new();
        for mirror in self.folders.list_mirrors(User)? {
            for issue in mirror.issues.into_iter().filter(|issue| issue.kind == TroubleKind::Edited) {
                let id = format!("edit-{}-{}", mirror.id, issue.folder);
                items.push(InboxItem::waiting(id, &issue.folder, issue.message, InboxSubject::Mirror));
            }
        }
        for consent in
            self.folders.list_mirror_consents(User)?.into_iter().filter(|it| it.state == ConsentState::Changed)
        {
            let note = "An update changes what it may do. Review it before your other agents get it.";
            items.push(InboxItem::waiting(
                format!("consent-{}", consent.playbook),
                &consent.name,
                note,
                InboxSubject::Mirror,
            ));
        }
        Ok(items)
    }
}

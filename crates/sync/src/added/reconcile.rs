//! The requests for added playbooks: first the list, then each one's release.

use std::collections::HashSet;

use playbook_code::Code;
use playbook_protocol::{Added, Count, Head, PublicId, ReleaseId, SetAdded, code};
use playbook_store::{Db, Playbook, Subscription};

use super::incoming::{apply, create, is_ancestor, take, take_down, take_owner};
use crate::{Effort, Error, Result, Session, SyncEvent, SyncItem};

impl Session<'_> {
    /// Adds a playbook from the catalog, if its head is still the release that was `shown`.
    pub fn add(mut self, id: &PublicId, shown: Option<&ReleaseId>) -> Result<Playbook> {
        let fetched = self.remote.fetch(id)?;
        let (name, pack) = fetched.files()?;
        if fetched.owner == self.account.handle {
            return Err(Error::declined(
                Code::OwnPlaybook,
                format!("\"{name}\" is your own, so there is nothing to add."),
            ));
        }
        if shown.is_some_and(|shown| *shown != fetched.head.id) {
            return Err(Error::changed(name));
        }
        let held = self.read(|db| Ok(db.subscription(&self.audience, id)?))?.map(|held| held.count).unwrap_or_default();
        let wish = held.max(self.added(id).map(|added| added.count).unwrap_or_default()).saying(true);
        let count = self.set_added(id, SetAdded { count: wish, seen: None })?;
        if !count.is_added() {
            return Err(Error::changed(name));
        }
        self.write(|db| {
            let Some(mut subscription) = db.subscription(&self.audience, id)? else {
                let playbook = create(db, &self.audience, id, count, &fetched)?;
                self.follow_overrides(db)?;
                return Ok(db.playbook(&playbook.id)?);
            };
            // Adding it twice is no way round the review of an update.
            if !subscription.count.is_added() {
                db.untrash(&subscription.playbook)?;
                db.put_last(&subscription.playbook)?;
                if !is_ancestor(&subscription, &fetched) {
                    take_owner(db, &mut subscription, &fetched)?;
                    apply(db, &mut subscription, name, pack)?;
                    (subscription.chain, subscription.taken_down) = (fetched.chain.clone(), false);
                }
            }
            db.put_subscription(&Subscription { count, agreed: count, problem: None, ..subscription.clone() })?;
            self.follow_overrides(db)?;
            Ok(db.playbook(&subscription.playbook)?)
        })
    }

    pub(crate) fn sync_added(&mut self) -> Result<()> {
        let mut held = self.read(|db| Ok(db.subscriptions()?))?;
        held.retain(|subscription| subscription.audience == self.audience);
        // Removals first, which make room under the server's cap.
        held.sort_by_key(|subscription| subscription.count.is_added());
        for subscription in &held {
            let outcome = self.agree(subscription).and_then(|()| self.follow(&subscription.id));
            self.carry_on(&subscription.id, Some(&subscription.playbook), outcome)?;
        }
        let held: HashSet<_> = held.iter().map(|subscription| &subscription.id).collect();
        let new = self.state.added.iter().filter(|added| !held.contains(&added.playbook));
        for added in new.cloned().collect::<Vec<_>>() {
            let outcome = self.download(&added);
            self.carry_on(&added.playbook, None, outcome)?;
        }
        Ok(())
    }

    /// Merges one entry of the list three ways: what changed here since `agreed` wins, else the higher count.
    fn agree(&mut self, held: &Subscription) -> Result<()> {
        let theirs = self.added(&held.id).map(|added| added.count).unwrap_or_default();
        let mut count = theirs.max(held.count);
        if held.count != held.agreed {
            count = count.saying(held.count.is_added());
        }
        if count > theirs {
            if held.problem.is_some() && self.effort == Effort::Routine {
                return Ok(());
            }
            let seen = held.chain.first().map(|link| link.id.clone());
            count = match self.set_added(&held.id, SetAdded { count, seen }) {
                Err(error) if error.is_verdict() => return self.refuse_added(held, &error),
                outcome => outcome?,
            };
        }
        let item = self.change_added(&held.id, |db, now| {
            // Else the user has changed their mind meanwhile, which the next sync tells the server.
            if now.count != held.count {
                return Ok(None);
            }
            (now.count, now.agreed, now.problem) = (count, count, None);
            let event = match (held.count.is_added(), count.is_added()) {
                (false, true) => {
                    db.untrash(&now.playbook).and_then(|()| db.put_last(&now.playbook)).map(|()| SyncEvent::Added)
                }
                (true, false) => db.trash(&now.playbook).map(|()| SyncEvent::Removed),
                _ => return Ok(None),
            };
            Ok(Some(SyncItem::new(db.playbook(&now.playbook)?.call_name, event?, "")))
        })?;
        self.report.items.extend(item);
        Ok(())
    }

    /// A playbook that the server does not know is no failure, and stays as it is.
    fn refuse_added(&mut self, held: &Subscription, error: &Error) -> Result<()> {
        let unknown = error.is(code::NOT_FOUND);
        let problem =
            if unknown { "The team server does not have it at the moment.".to_owned() } else { error.to_string() };
        let item = self.change_added(&held.id, |db, now| {
            now.problem = Some(problem.clone());
            let name = db.playbook(&now.playbook)?.call_name;
            Ok((!unknown).then(|| SyncItem::new(name, SyncEvent::Refused, problem)))
        })?;
        self.report.items.extend(item);
        Ok(())
    }

    fn follow(&mut self, id: &PublicId) -> Result<()> {
        let Some(head) = self.added(id).and_then(|added| added.head.clone()) else { return Ok(()) };
        let item = match self.read(|db| news(db, db.subscription(&self.audience, id)?, &head))? {
            News::None => None,
            News::TakenDown => self.change_added(id, take_down)?,
            News::Release => {
                let fetched = self.remote.fetch(id)?;
                self.change_added(id, |db, now| take(db, now, &fetched))?
            }
        };
        let waiting = self.read(|db| {
            let held =
                db.subscription(&self.audience, id)?.filter(|held| held.waiting.is_some() && held.count.is_added());
            Ok(held.map(|held| db.playbook(&held.playbook)).transpose()?)
        })?;
        let waiting = waiting.map(|playbook| SyncItem::new(playbook.call_name, SyncEvent::UpdateWaiting, ""));
        self.report.items.extend(item.into_iter().chain(waiting));
        Ok(())
    }

    /// Gets a playbook that another device has added.
    fn download(&mut self, added: &Added) -> Result<()> {
        let Added { playbook: id, count, head } = added;
        // One that is withdrawn can only come back by a change of the state, which makes a sync thorough.
        if head.as_ref().is_none_or(|head| head.taken_down) || self.effort == Effort::Routine {
            return Ok(());
        }
        let fetched = self.remote.fetch(id)?;
        if fetched.pack.is_some() && fetched.owner != self.account.handle {
            let playbook = self.write(|db| create(db, &self.audience, id, *count, &fetched))?;
            self.report.items.push(SyncItem::new(playbook.call_name, SyncEvent::Added, ""));
        }
        Ok(())
    }

    fn set_added(&mut self, id: &PublicId, wish: SetAdded) -> Result<Count> {
        let added = self.remote.set_added(id, &wish)?;
        let count = added.count;
        self.state.added.retain(|old| old.playbook != *id);
        self.state.added.push(Added { playbook: id.clone(), ..added });
        Ok(count)
    }

    fn added(&self, id: &PublicId) -> Option<&Added> {
        self.state.added.iter().find(|added| added.playbook == *id)
    }

    fn change_added(
        &self,
        id: &PublicId,
        work: impl FnOnce(&Db, &mut Subscription) -> Result<Option<SyncItem>>,
    ) -> Result<Option<SyncItem>> {
        self.write(|db| {
            let Some(mut subscription) = db.subscription(&self.audience, id)? else { return Ok(None) };
            let item = work(db, &mut subscription)?;
            db.put_subscription(&subscription)?;
            Ok(item)
        })
    }
}

enum News {
    None,
    TakenDown,
    Release,
}

fn news(db: &Db, held: Option<Subscription>, head: &Head) -> Result<News> {
    let Some(held) = held.filter(|held| held.count.is_added()) else { return Ok(News::None) };
    if head.taken_down {
        return Ok(if held.taken_down { News::None } else { News::TakenDown });
    }
    let is_news = match held.chain.iter().rev().position(|link| link.id == head.release) {
        None => true,
        Some(0) => {
            let playbook = db.playbook(&held.playbook)?;
            held.taken_down || !playbook.withdrawn && playbook.owner.as_deref() != Some(head.owner.as_str())
        }
        Some(_) => false,
    };
    Ok(if is_news { News::Release } else { News::None })
}

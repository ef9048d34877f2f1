//! The requests for the user's own playbooks. Each write reads its share anew, since the user may
//! have changed their mind while a request was on its way.

use std::collections::BTreeSet;

use playbook_code::Code;
use playbook_protocol::{LinkKind, Own, PublicId, ReleaseId, code};
use playbook_store::{Db, Known, PlaybookId, Share};

use super::ShareState;
use super::incoming::{Taken, take};
use super::outgoing::{Outgoing, prepare, settle};
use super::standing::of_public;
use crate::remote::one_line;
use crate::session::name_of;
use crate::{Effort, Error, Result, Session, SyncEvent, SyncItem};

/// A purge and a release on top of it take two. The rest are for losing a race with another device.
const MOST_ROUNDS: usize = 6;

impl Session<'_> {
    pub(crate) fn sync_own(&mut self) -> Result<()> {
        let mut ids: BTreeSet<_> = self.read(|db| Ok(db.shared_ids(&self.audience)?))?.into_iter().collect();
        ids.extend(self.state.own.iter().map(|own| own.playbook.clone()));
        let mut open: Vec<_> = ids.iter().collect();
        // A rename or a withdrawal may free the name or the room that another playbook was refused for.
        loop {
            let before = self.state.own.clone();
            let mut refused = Vec::new();
            for id in open {
                let outcome = self.reconcile(id);
                refused.extend(matches!(outcome, Ok(false)).then_some(id));
                self.carry_on(id, Some(&PlaybookId::from_public(id)), outcome.map(drop))?;
            }
            if refused.is_empty() || self.state.own == before {
                break;
            }
            (open, self.effort) = (refused, Effort::Thorough);
        }
        let problems = self.read(|db| ids.iter().map(|id| problem(db, &db.share(&self.audience, id)?)).collect());
        let problems: Vec<Option<SyncItem>> = problems?;
        self.report.items.extend(problems.into_iter().flatten());
        Ok(())
    }

    /// False if the server refuses it.
    fn reconcile(&mut self, id: &PublicId) -> Result<bool> {
        for _ in 0..MOST_ROUNDS {
            if self.step_down(id)? {
                return Ok(true);
            }
            let overruled = self.catch_up(id)?;
            let (stored_head, outgoing) = self.change(id, |db, share| {
                settle(db, share)?;
                Ok((head_of(share), self.next(db, share, overruled)?))
            })?;
            let outgoing = match outgoing {
                Next::Send(outgoing) => outgoing,
                Next::Again => continue,
                Next::Nothing => return Ok(true),
                Next::Refused => return Ok(false),
            };
            match self.remote.release(id, &outgoing.release) {
                Ok(own) => self.acknowledge(id, stored_head.as_ref(), *outgoing, own)?,
                Err(error) if error.is(code::HEAD_MOVED) => self.refresh()?,
                Err(error) if error.is_verdict() => return self.refuse(id, &error).map(|()| false),
                Err(error) => return Err(error),
            }
        }
        Err(Error::declined(Code::Busy, "Another device keeps changing it. The next sync tries again."))
    }

    /// A co-owner cannot withdraw a playbook. Making it private, or deleting it, ends their part in it instead.
    fn step_down(&mut self, id: &PublicId) -> Result<bool> {
        let is_co_owned = self.own(id).is_some_and(|own| own.owner.is_some());
        if !is_co_owned || self.change(id, |db, share| settle(db, share).map(|()| share.retraction.is_none()))? {
            return Ok(false);
        }
        self.remote.set_role(id, &self.account.handle, None)?;
        self.write(|db| Ok(db.delete_share(&db.share(&self.audience, id)?)?))?;
        self.state.own.retain(|own| own.playbook != *id);
        self.note(id, SyncEvent::Removed)?;
        self.fetch_team().map(|()| true)
    }

    /// Fetches the server's head if it is new here. Returns the server's chain if that is to be withdrawn.
    fn catch_up(&mut self, id: &PublicId) -> Result<Option<Vec<Known>>> {
        let Some(own) = self.own(id).cloned() else { return Ok(None) };
        if knows(&self.read(|db| Ok(db.share(&self.audience, id)?))?.chain, &own.release) {
            return Ok(None);
        }
        let fetched = self.remote.fetch(id)?;
        if fetched.owner != *own.owner.as_ref().unwrap_or(&self.account.handle) {
            return self.refresh().map(|()| None);
        }
        let taken = self.change(id, |db, share| take(db, share, &fetched, own.owner.is_none()))?;
        self.set_own(Own { release: fetched.head.id, ..own });
        match taken {
            Taken::Overruled(chain) => return Ok(Some(chain)),
            // A conflict is reported for as long as it stands.
            Taken::In(None | Some(SyncEvent::Conflict)) => {}
            Taken::In(Some(event)) => self.note(id, event)?,
        }
        Ok(None)
    }

    fn next(&self, db: &Db, share: &mut Share, overruled: Option<Vec<Known>>) -> Result<Next> {
        let own = self.own(&share.id);
        let head = own.map(|own| &own.release);
        if share.retraction.is_some() && own.is_some_and(|own| own.owner.is_some()) {
            return Ok(Next::Again);
        }
        let chain = overruled.filter(|_| share.retraction.is_some()).unwrap_or_else(|| share.chain.clone());
        if head.is_some_and(|head| !knows(&chain, head)) {
            return Ok(Next::Again);
        }
        let taken_down = own.and_then(|own| own.taken_down.as_deref());
        if let Some(reason) = taken_down.filter(|_| share.public && share.retraction.is_none()) {
            share.refusal = Some(format!("An admin has taken it down: {}", one_line(reason)));
            return Ok(Next::Nothing);
        }
        if share.refusal.is_some() && self.effort == Effort::Routine {
            return Ok(Next::Refused);
        }
        Ok(match prepare(db, share, chain, head)? {
            None => {
                share.refusal = None;
                Next::Nothing
            }
            Some(outgoing) if outgoing.bytes > self.max_pack_bytes => {
                let (bytes, most) = (outgoing.bytes, self.max_pack_bytes);
                share.refusal = Some(format!("Its files have {bytes} bytes, and this server takes {most} at most."));
                Next::Refused
            }
            Some(outgoing) => Next::Send(Box::new(outgoing)),
        })
    }

    fn acknowledge(&mut self, id: &PublicId, stored_head: Option<&ReleaseId>, sent: Outgoing, own: Own) -> Result<()> {
        self.change(id, |db, share| {
            // Under any id, since the playbook may have been folded into its twin.
            let locals = sent.chain.iter().filter_map(|known| known.local.as_ref());
            let holders = locals.map(|local| db.playbook_with(&local.revision)).collect::<Result<Vec<_>, _>>()?;
            // Else it was purged, or a backup was restored, meanwhile. The next round fetches what was sent.
            if head_of(share).as_ref() == stored_head && holders.iter().all(Option::is_some) {
                (share.chain, share.refusal) = (sent.chain, None);
                share.retraction.take_if(|wish| Some(*wish) == sent.retraction);
            }
            Ok(())
        })?;
        self.set_own(Own { playbook: id.clone(), ..own });
        let event = match sent.release.content.kind() {
            LinkKind::Published => SyncEvent::Published,
            LinkKind::Withdrawn => SyncEvent::Withdrawn,
            LinkKind::Purged => SyncEvent::Purged,
        };
        self.note(id, event)
    }

    fn refuse(&self, id: &PublicId, error: &Error) -> Result<()> {
        let reason = if error.is(code::NOT_FOUND) {
            "On this server it belongs to someone else. To share your version, duplicate it and share the copy."
                .to_owned()
        } else {
            error.to_string()
        };
        self.change(id, |_, share| Ok(share.refusal.replace(reason))).map(drop)
    }

    fn change<T>(&self, id: &PublicId, work: impl FnOnce(&Db, &mut Share) -> Result<T>) -> Result<T> {
        self.write(|db| {
            let mut share = db.share(&self.audience, id)?;
            let value = work(db, &mut share)?;
            db.put_share(&share)?;
            Ok(value)
        })
    }

    fn note(&mut self, id: &PublicId, event: SyncEvent) -> Result<()> {
        let name = self.read(|db| name_of(db, id, Some(&PlaybookId::from_public(id))))?;
        self.report.items.push(SyncItem::new(name, event, ""));
        Ok(())
    }

    fn own(&self, id: &PublicId) -> Option<&Own> {
        self.state.own.iter().find(|own| own.playbook == *id)
    }

    fn set_own(&mut self, own: Own) {
        self.state.own.retain(|old| old.playbook != own.playbook);
        self.state.own.push(own);
    }
}

enum Next {
    Nothing,
    /// The server's head is not known here after all, or a co-owner is to step down.
    Again,
    Refused,
    Send(Box<Outgoing>),
}

fn knows(chain: &[Known], release: &ReleaseId) -> bool {
    chain.iter().any(|known| known.link.id == *release)
}

fn head_of(share: &Share) -> Option<ReleaseId> {
    share.chain.last().map(|known| known.link.id.clone())
}

fn problem(db: &Db, share: &Share) -> Result<Option<SyncItem>> {
    let (state, reason) = match db.find_playbook(&share.playbook())?.filter(|_| share.public) {
        Some(playbook) => of_public(db, share, &playbook)?,
        None if share.refusal.is_some() => (ShareState::Refused, share.refusal.clone()),
        None => return Ok(None),
    };
    let event = match state {
        ShareState::Held => SyncEvent::Held,
        ShareState::Conflict => SyncEvent::Conflict,
        ShareState::Refused => SyncEvent::Refused,
        _ => return Ok(None),
    };
    Ok(Some(SyncItem::new(name_of(db, &share.id, Some(&share.playbook()))?, event, reason.unwrap_or_default())))
}

//! One conversation with a server, which starts by learning its state.

use playbook_protocol::{Account, PublicId, State};
use playbook_store::{Audience, Db, PlaybookId, Store, Subscription, Topic};
use serde::{Deserialize, Serialize};

use crate::{Error, Remote, Result, SyncEvent, SyncItem, SyncReport, account, overrides, own};

const SETTING: &str = "sharing.state";

/// Whether to try again what the server has refused, though nothing is known to have changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Routine,
    Thorough,
}

/// Only a cache. The server vouches for it by its digest, or replaces it.
#[derive(PartialEq, Serialize, Deserialize)]
struct Cached {
    account: Account,
    state: State,
}

/// Two at once on one library are safe for the server, but would repeat each other's merges.
pub struct Session<'a> {
    store: &'a Store,
    pub(crate) remote: Remote<'a>,
    pub(crate) account: Account,
    pub(crate) audience: Audience,
    /// The server's, as far as this device can tell.
    pub(crate) state: State,
    pub(crate) max_pack_bytes: u64,
    pub(crate) team_stamp: Option<i64>,
    pub(crate) effort: Effort,
    pub(crate) report: SyncReport,
    unanswered: bool,
}

impl<'a> Session<'a> {
    /// Sends one request, and changes nothing on the server.
    pub fn open(store: &'a Store, remote: Remote<'a>, fingerprint: &str) -> Result<Self> {
        let cached = store.read(|db| db.setting::<Cached>(SETTING))?.map(|cached| cached.state).unwrap_or_default();
        let reply = remote.sync(Some(cached.digest()))?;
        store.write(Topic::Library, |db| account::remember(db, fingerprint, &reply.account))?;
        Ok(Self {
            store,
            remote,
            audience: Audience::of(&reply.account),
            account: reply.account,
            effort: if reply.state.is_some() { Effort::Thorough } else { Effort::Routine },
            state: reply.state.unwrap_or(cached),
            max_pack_bytes: reply.max_pack_bytes,
            team_stamp: reply.team_stamp,
            report: SyncReport::default(),
            unanswered: false,
        })
    }

    /// Brings the library and the server to agree. One playbook's failure is an item of the report.
    pub fn sync(mut self, effort: Effort) -> Result<SyncReport> {
        if effort == Effort::Thorough {
            self.effort = effort;
        }
        // Before, so that no slow or broken exchange holds up a switch-off, and after, for what has come.
        self.write(|db| self.follow_overrides(db))?;
        let outcome = self.sync_team().and_then(|()| self.sync_own()).and_then(|()| self.sync_added());
        self.write(|db| self.mark_co_written(db))?;
        self.write(|db| self.follow_overrides(db))?;
        outcome?;
        // Without the new state, the next sync is told it again, and so tries everything again.
        if self.report.items.iter().any(|item| item.event == SyncEvent::Failed) {
            self.state = State::default();
        }
        let cached = Cached { account: self.account, state: self.state };
        self.store.write(None, |db| match db.setting::<Cached>(SETTING)? {
            Some(stored) if stored == cached => Ok(()),
            _ => db.set_setting(SETTING, &cached),
        })?;
        Ok(self.report)
    }

    pub(crate) fn follow_overrides(&self, db: &Db) -> Result<()> {
        overrides::follow(db, &self.audience, &self.state)
    }

    /// For when the server has shown that it moved on meanwhile.
    pub(crate) fn refresh(&mut self) -> Result<()> {
        let reply = self.remote.sync(None)?;
        let state = reply.state.filter(|_| reply.account == self.account);
        self.state = state.ok_or_else(|| Error::Malformed("it no longer knows this account".into()))?;
        Ok(())
    }

    /// Reports one playbook's failure, unless it is a sign that the rest would fail too. A single
    /// silence is not: a proxy may hang up on one large pack.
    pub(crate) fn carry_on(&mut self, id: &PublicId, playbook: Option<&PlaybookId>, outcome: Result<()>) -> Result<()> {
        let unanswered = matches!(outcome, Err(Error::Unreachable(_)));
        let again = std::mem::replace(&mut self.unanswered, unanswered) && unanswered;
        let Err(error) = outcome else { return Ok(()) };
        if again || error.ends_session() {
            return Err(error);
        }
        let name = self.read(|db| name_of(db, id, playbook))?;
        self.report.items.push(SyncItem::new(name, SyncEvent::Failed, error.to_string()));
        Ok(())
    }

    pub(crate) fn read<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.store.read(work)
    }

    pub(crate) fn write<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.store.write(Topic::Library, work)
    }
}

/// Whether the user has decided something that the server could take, and is yet to hear of.
pub fn has_news(db: &Db, audience: &Audience) -> Result<bool> {
    let is_new = |one: &Subscription| one.audience == *audience && one.count != one.agreed && one.problem.is_none();
    Ok(db.subscriptions()?.iter().any(is_new) || own::has_news(db, audience)?)
}

pub(crate) fn name_of(db: &Db, id: &PublicId, playbook: Option<&PlaybookId>) -> Result<String> {
    let playbook = playbook.map(|playbook| db.find_playbook(playbook)).transpose()?.flatten();
    Ok(playbook.map_or_else(|| id.to_string(), |playbook| playbook.call_name))
}

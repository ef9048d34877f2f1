//! Sharing with a team. The rules are the sync crate's; here are the server in effect and its token.

mod added;
mod background;
mod catalog;
mod connection;
mod login;
mod own;
mod status;
mod team;

use std::fs::File;
use std::sync::Arc;

use playbook_store::{Audience, Db, Topic};
use playbook_sync::{Effort, Remote, Session, SyncReport};
use tokio::task::spawn_blocking;

pub use self::added::CopyOrigin;
pub use self::catalog::CatalogFilter;
pub(crate) use self::connection::{Line, State};
pub(crate) use self::login::stay_signed_out;
pub use self::login::{LoggedIn, Login, ServerAddress, WaysIn};
pub use self::status::{Connection, ServerStatus};
pub use self::team::{SharedLink, TeamNews};
use crate::base::{Caller, Error, Home, Result};

/// The team's server, and what is shared through it.
#[derive(Clone)]
pub struct Sharing {
    pub(crate) home: Arc<Home>,
    pub(crate) state: Arc<State>,
}

impl Sharing {
    /// Sends what waits, takes in what is new, and tries again whatever was refused.
    pub async fn sync(&self, caller: Caller) -> Result<SyncReport> {
        caller.require_user("sync")?;
        self.sync_with(Effort::Thorough).await
    }

    async fn sync_with(&self, effort: Effort) -> Result<SyncReport> {
        let sharing = self.clone();
        spawn_blocking(move || {
            let Some(target) = sharing.home.read(|db| sharing.target(db))? else { return Err(connection::no_server()) };
            // A routine look is over too soon to be worth showing.
            let shown = (effort == Effort::Thorough).then(|| sharing.state.syncing());
            if shown.is_some() {
                sharing.home.write(None, |db| Ok(db.announce(Topic::Sharing)?))?;
            }
            let outcome =
                sharing.line(&target).and_then(|line| sharing.in_session(&line, |session| session.sync(effort)));
            drop(shown);
            sharing.record_outcome(&target, &outcome)?;
            outcome
        })
        .await?
    }

    /// Runs `work`, which may block, with the server in effect.
    async fn with_server<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self, &Line) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let sharing = self.clone();
        spawn_blocking(move || {
            let target = sharing.home.read(|db| sharing.target(db))?.ok_or_else(connection::no_server)?;
            work(&sharing, &sharing.line(&target)?)
        })
        .await?
    }

    /// Sessions on one library take turns, whatever process they are in, and whomever they are with.
    pub(crate) fn take_turn(&self) -> Result<File> {
        let path = self.home.path().join("sync.lock");
        let lock = File::create(&path).map_err(Error::io("create", &path))?;
        lock.lock().map_err(Error::io("lock", &path)).map(|()| lock)
    }

    /// The server in effect, and the account there. It may block.
    pub(crate) fn signed_in(&self) -> Result<(Line, Audience)> {
        let line = self.line(&self.home.read(|db| self.target(db))?.ok_or_else(connection::no_server)?)?;
        self.account(&line).map(|account| (line, Audience::of(&account)))
    }

    fn in_session<T>(&self, line: &Line, work: impl FnOnce(Session) -> playbook_sync::Result<T>) -> Result<T> {
        let _turn = self.take_turn()?;
        let outcome = work(Session::open(&self.home.store, Remote(&line.http), &line.fingerprint)?);
        // The user may have signed out meanwhile, and the session have brought the overrides back.
        self.home.write(Topic::Library, |db| self.drop_overrides_if_left(db))?;
        Ok(outcome?)
    }

    fn drop_overrides_if_left(&self, db: &Db) -> Result<()> {
        if self.target(db)?.is_none() {
            playbook_sync::drop_overrides(db)?;
        }
        Ok(())
    }
}

impl From<playbook_sync::Error> for Error {
    fn from(error: playbook_sync::Error) -> Self {
        Self::new(error.code(), error.to_string())
    }
}

impl From<playbook_protocol::Invalid> for Error {
    fn from(error: playbook_protocol::Invalid) -> Self {
        Self::new(error.code, error.message)
    }
}

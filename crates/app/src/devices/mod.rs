//! One library on all of the user's devices. The rules are the sync crate's; here are the carrier in effect and the key.

mod background;
mod membership;
mod status;
mod words;

use std::path::PathBuf;
use std::sync::Arc;

use playbook_store::{Audience, Db, Timestamp};
use playbook_sync::devices::{Carrier, Folder, Report, Session};
use playbook_sync::{Effort, Remote, SyncItem};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;

pub use self::membership::RecoveryWords;
pub use self::status::{DeviceTrouble, DevicesStatus};
pub(crate) use self::words::Words;
use crate::base::{Caller, Code, Error, Home, Result};
use crate::sharing::Sharing;
use crate::upkeep::Upkeep;

/// It starts like the sync crate's own setting, and so goes and stays with that.
const SETTING: &str = "devices.place";

#[derive(Clone)]
pub struct Devices {
    pub(crate) home: Arc<Home>,
    pub(crate) sharing: Sharing,
    pub(crate) upkeep: Upkeep,
    pub(crate) words: Arc<Words>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Place {
    Folder(PathBuf),
    Server(Audience),
}

#[derive(Clone, Serialize, Deserialize)]
struct Saved {
    place: Place,
    /// What the keyring files the words under.
    slot: String,
    in_keyring: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, specta::Type)]
pub struct DevicesReport {
    /// How many playbooks have changed here, and how many changes have been sent.
    pub received: u32,
    pub sent: u32,
    pub problems: Vec<SyncItem>,
    pub news: Vec<SyncItem>,
}

impl Saved {
    fn of(db: &Db) -> Result<Self> {
        let off = || {
            Error::new(Code::NotSyncing, "This library does not sync with other devices. Start or join a sync first.")
        };
        db.setting(SETTING)?.ok_or_else(off)
    }
}

impl Devices {
    /// Takes in what the other devices have changed, and sends them what has changed here.
    pub async fn sync(&self, caller: Caller) -> Result<DevicesReport> {
        caller.require_user("sync")?;
        self.blocking(|devices| devices.sync_with(Effort::Thorough)).await
    }

    fn sync_with(&self, effort: Effort) -> Result<DevicesReport> {
        let outcome = self.in_session(|session| session.sync(effort)).map(
            |((), Report { received, sent, problems, news, .. })| DevicesReport {
                received: received as u32,
                sent: sent as u32,
                problems,
                news,
            },
        );
        self.record_outcome(&outcome).and(outcome)
    }

    fn in_session<T>(&self, work: impl FnOnce(&mut Session) -> playbook_sync::Result<T>) -> Result<(T, Report)> {
        let _turn = self.sharing.take_turn()?;
        let saved = self.home.read(Saved::of)?;
        let key = self.key(&saved)?;
        self.with_carrier(&saved.place, |carrier| {
            let mut session = Session::open(&self.home.store, carrier, &key, Timestamp::now())?;
            let outcome = work(&mut session);
            if *session.key() != key {
                self.keep_key(session.key())?;
            }
            if !session.report.erased.is_empty() {
                self.upkeep.finish_purge(&session.report.erased)?;
            }
            Ok((outcome?, session.report))
        })
    }

    fn with_carrier<T>(&self, place: &Place, work: impl FnOnce(&dyn Carrier) -> Result<T>) -> Result<T> {
        match place {
            Place::Folder(folder) => work(&Folder::new(folder)),
            Place::Server(audience) => match self.sharing.signed_in()? {
                (line, now) if now == *audience => work(&Remote(&line.http)),
                _ => Err(Error::new(
                    Code::OtherServer,
                    "Your devices sync through another account or server than the one that is signed in. Sign in to that again.",
                )),
            },
        }
    }

    async fn blocking<T: Send + 'static>(&self, work: impl FnOnce(&Self) -> Result<T> + Send + 'static) -> Result<T> {
        let devices = self.clone();
        spawn_blocking(move || work(&devices)).await?
    }
}

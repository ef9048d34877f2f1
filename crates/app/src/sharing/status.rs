//! How things stand with the server, in one line. It is stored, so that every process tells the same.

use playbook_store::{Db, Timestamp, Topic};
use playbook_sync::own::{self, ShareState};
use playbook_sync::{Remote, SyncEvent, SyncReport, added};
use serde::{Deserialize, Serialize};

use super::Sharing;
use super::connection::{Target, signed_out};
use crate::base::{Caller, Code, KeyPlace, Result};

const SETTING: &str = "sharing.outcome";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Connection {
    None,
    SignedOut,
    Offline,
    Syncing,
    Waiting,
    /// Something needs the user.
    Attention,
    Synced,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ServerStatus {
    pub url: Option<String>,
    pub handle: Option<String>,
    /// Whether `PLAYBOOK_SERVER` or `PLAYBOOK_TOKEN` goes before what is saved.
    pub overridden: bool,
    pub token: KeyPlace,
    pub state: Connection,
    pub message: String,
    pub synced_at: Option<Timestamp>,
}

/// Of the last sync with one credential.
#[derive(Default, Serialize, Deserialize)]
struct Outcome {
    fingerprint: Option<String>,
    synced_at: Option<Timestamp>,
    failure: Option<(Connection, String)>,
}

impl Outcome {
    fn of(db: &Db, target: &Target) -> Result<Self> {
        Ok(db.setting::<Self>(SETTING)?.filter(|last| last.fingerprint == target.fingerprint).unwrap_or_default())
    }
}

impl Sharing {
    pub fn server_status(&self, caller: Caller) -> Result<ServerStatus> {
        caller.require_user("see the team server")?;
        self.home.read(|db| {
            let (target, overridden) = (self.target(db)?, self.state.overrides());
            let Some(target) = target else {
                let (token, state, message) = (KeyPlace::None, Connection::None, "No team server".to_owned());
                return Ok(ServerStatus {
                    url: None,
                    handle: None,
                    overridden,
                    token,
                    state,
                    message,
                    synced_at: None,
                });
            };
            let account = target.fingerprint.as_ref().map(|known| playbook_sync::account(db, known)).transpose()?;
            let outcome = Outcome::of(db, &target)?;
            let synced_at = outcome.synced_at;
            let (state, message) = self.summarise(db, &target, outcome)?;
            let handle = account.flatten().map(|account| account.handle.to_string());
            Ok(ServerStatus {
                url: Some(target.url),
                handle,
                overridden,
                token: target.token,
                state,
                message,
                synced_at,
            })
        })
    }

    /// The server's address and the handle that it knows the token by, as it says now. `None` without a server.
    pub(crate) async fn ask_who_i_am(&self) -> Result<Option<(String, String)>> {
        let Some(target) = self.home.read(|db| self.target(db))? else { return Ok(None) };
        let sharing = self.clone();
        let ask = move || Ok(Some((target.url.clone(), Remote(&sharing.line(&target)?.http).me()?.handle.to_string())));
        tokio::task::spawn_blocking(ask).await?
    }

    fn summarise(&self, db: &Db, target: &Target, outcome: Outcome) -> Result<(Connection, String)> {
        if target.token == KeyPlace::None {
            return Ok((Connection::SignedOut, signed_out(&target.url).message));
        } else if self.state.is_syncing() {
            return Ok((Connection::Syncing, "Syncing…".into()));
        } else if let Some(failure) = outcome.failure {
            return Ok(failure);
        }
        let audience = self.audience(db)?;
        let is_stuck = |state| matches!(state, ShareState::Held | ShareState::Conflict | ShareState::Refused);
        let stuck = own::list(db, &audience)?.iter().filter(|shared| is_stuck(shared.state)).count();
        let updates = added::list(db)?.iter().filter(|added| added.update).count();
        Ok(match (stuck, updates) {
            (1, _) => (Connection::Attention, "1 playbook needs your attention".into()),
            (2.., _) => (Connection::Attention, format!("{stuck} playbooks need your attention")),
            (_, 1) => (Connection::Attention, "1 update to review".into()),
            (_, 2..) => (Connection::Attention, format!("{updates} updates to review")),
            _ if outcome.synced_at.is_none() || playbook_sync::has_news(db, &audience)? => {
                (Connection::Waiting, "Waiting to sync".into())
            }
            _ => (Connection::Synced, "Synced".into()),
        })
    }

    /// What kept the last sync from finishing its work.
    pub(super) fn last_failure(&self, db: &Db) -> Result<Option<String>> {
        let outcome = self.target(db)?.map(|target| Outcome::of(db, &target)).transpose()?;
        Ok(outcome.and_then(|outcome| outcome.failure).map(|(_, message)| message))
    }

    pub(super) fn record_outcome(&self, target: &Target, outcome: &Result<SyncReport>) -> Result<()> {
        let failure = match outcome {
            Ok(report) => (report.items.iter().find(|item| item.event == SyncEvent::Failed))
                .map(|item| (Connection::Waiting, item.message.clone())),
            Err(error) if matches!(error.code, Code::SignedOut | Code::Keyring) => {
                Some((Connection::SignedOut, error.message.clone()))
            }
            Err(error) => Some((Connection::Offline, error.message.clone())),
        };
        self.home.write(Topic::Sharing, |db| {
            let synced_at = if outcome.is_ok() { Some(Timestamp::now()) } else { Outcome::of(db, target)?.synced_at };
            Ok(db.set_setting(SETTING, &Outcome { fingerprint: target.fingerprint.clone(), synced_at, failure })?)
        })
    }
}

//! Which server is in effect: the saved one, under `PLAYBOOK_SERVER` and `PLAYBOOK_TOKEN`.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use playbook_protocol::Account;
use playbook_store::{Audience, Db, Topic};
use playbook_sync::{Address, Http, Remote, fingerprint};
use serde::{Deserialize, Serialize};
use tokio::runtime::{self, Handle};

use super::Sharing;
use crate::base::keys::{KeyKind, KeyPlace, Keys};
use crate::base::{Code, Error, Result};

pub(super) const SETTING: &str = "sharing.server";
pub(super) const TOKEN: KeyKind = KeyKind { service: "playbooks-server", noun: "token", variable: "PLAYBOOK_TOKEN" };

pub(crate) struct State {
    server: Option<String>,
    token: Option<String>,
    allow_http: bool,
    pub(super) tokens: Keys,
    /// Kept, so that a keystroke in the catalog opens neither the keyring nor a connection.
    line: Mutex<Option<(runtime::Id, Line)>>,
    /// Each sync that is shown as running holds a clone.
    running: Arc<()>,
}

impl State {
    pub(crate) fn new(variables: &HashMap<String, String>, keyring: bool) -> Self {
        let variable =
            |name| variables.get(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty());
        Self {
            server: variable("PLAYBOOK_SERVER"),
            token: variable("PLAYBOOK_TOKEN"),
            allow_http: variable("PLAYBOOK_ALLOW_HTTP").is_some_and(|value| value == "1"),
            tokens: Keys::new(&TOKEN, keyring),
            line: Mutex::default(),
            running: Arc::default(),
        }
    }

    pub(super) fn syncing(&self) -> Arc<()> {
        self.running.clone()
    }

    pub(super) fn is_syncing(&self) -> bool {
        Arc::strong_count(&self.running) > 1
    }

    pub(super) fn overrides(&self) -> bool {
        self.server.is_some() || self.token.is_some()
    }

    pub(super) fn address(&self, url: &str, allow_http: bool) -> Result<Address> {
        Ok(Address::parse(url, allow_http || self.allow_http)?)
    }
}

/// The last sign-in, without its token.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedServer {
    pub url: String,
    pub allow_http: bool,
    pub kind: TokenKind,
    pub fingerprint: String,
    pub in_keyring: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum TokenKind {
    Issued,
    SingleSignOn,
    Anonymous,
}

impl TokenKind {
    /// A token is filed under its server's address, and so can reach no other. An anonymous one is
    /// the identity itself, so no other sign-in may overwrite it.
    pub(super) fn slot(self, url: &str) -> String {
        if self == Self::Anonymous { format!("{url}#anonymous") } else { url.to_owned() }
    }
}

/// The server in effect, as far as is known without opening the keyring.
pub(super) struct Target {
    pub url: String,
    /// `None` while there is no token for it.
    pub fingerprint: Option<String>,
    pub token: KeyPlace,
    saved: Option<SavedServer>,
}

/// A way to the server, as one user.
#[derive(Clone)]
pub(crate) struct Line {
    pub http: Http,
    pub fingerprint: String,
}

impl Sharing {
    pub(super) fn target(&self, db: &Db) -> Result<Option<Target>> {
        let saved: Option<SavedServer> = db.setting::<Option<_>>(SETTING)?.flatten();
        // One that is no address stays as it was given, and fails when it is used.
        let named =
            self.state.server.as_ref().map(|url| Address::parse(url, true).map_or(url.clone(), |url| url.to_string()));
        let Some(url) = named.or_else(|| Some(saved.as_ref()?.url.clone())) else { return Ok(None) };
        let saved = saved.filter(|saved| saved.url == url);
        let (fingerprint, token) = match (&self.state.token, &saved) {
            (Some(token), _) => (Some(fingerprint(&url, token)), KeyPlace::Environment),
            (None, Some(saved)) => {
                (Some(saved.fingerprint.clone()), self.state.tokens.place(&saved.kind.slot(&url), saved.in_keyring))
            }
            (None, None) => (None, KeyPlace::None),
        };
        Ok(Some(Target { url, fingerprint, token, saved }))
    }

    /// Whom a playbook that is published now is for.
    pub(crate) fn audience(&self, db: &Db) -> Result<Audience> {
        let fingerprint = self.target(db)?.and_then(|target| target.fingerprint);
        Ok(playbook_sync::audience(db, fingerprint.as_deref())?)
    }

    /// May wait for the user to unlock the keyring. Call it from `spawn_blocking`.
    pub(super) fn line(&self, target: &Target) -> Result<Line> {
        let runtime = Handle::current();
        let kept = self.state.line.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let is_right = |line: &Line| target.fingerprint.as_ref() == Some(&line.fingerprint);
        if let Some((_, line)) = kept.filter(|(made_on, line)| *made_on == runtime.id() && is_right(line)) {
            return Ok(line);
        }
        let address = self.state.address(&target.url, target.saved.as_ref().is_some_and(|saved| saved.allow_http))?;
        let token = match (&self.state.token, &target.saved) {
            (Some(token), _) => TOKEN.clean(token)?,
            (None, Some(saved)) => self.state.tokens.get(&saved.kind.slot(&saved.url), saved.in_keyring)?,
            (None, None) => None,
        };
        // Another library on this computer may have filed its own token for that server since.
        let token = token.filter(|token| target.fingerprint == Some(fingerprint(&target.url, token)));
        let (token, fingerprint) = token.zip(target.fingerprint.clone()).ok_or_else(|| signed_out(&target.url))?;
        let line = Line { http: Http::new(address, Some(token), runtime.clone())?, fingerprint };
        *self.state.line.lock().unwrap_or_else(PoisonError::into_inner) = Some((runtime.id(), line.clone()));
        Ok(line)
    }

    /// Asks the server only the first time.
    pub(super) fn account(&self, line: &Line) -> Result<Account> {
        if let Some(account) = self.home.read(|db| Ok(playbook_sync::account(db, &line.fingerprint)?))? {
            return Ok(account);
        }
        let account = Remote(&line.http).me()?;
        self.home.write(Topic::Sharing, |db| {
            playbook_sync::remember(db, &line.fingerprint, &account)?;
            Ok(db.announce(Topic::Library)?)
        })?;
        Ok(account)
    }
}

pub(super) fn no_server() -> Error {
    Error::new(Code::NoServer, "No team server is set up. Sign in to one in Settings, or with playbook login URL.")
}

pub(super) fn signed_out(url: &str) -> Error {
    Error::new(Code::SignedOut, format!("There is no token for {url}. Sign in, or set PLAYBOOK_TOKEN."))
}

//! Signing in to a team server, and out.

use playbook_protocol::Session;
use playbook_store::{Db, Topic};
use playbook_sync::{Address, BrowserSignIn, Http, Remote, fingerprint};
use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use tokio::task::spawn_blocking;

use super::connection::{SETTING, SavedServer, TOKEN, TokenKind};
use super::{ServerStatus, Sharing};
use crate::base::progress::cancelled;
use crate::base::{Caller, CancellationToken, Code, Error, KeyPlace, Result};

#[derive(Debug, Clone, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ServerAddress {
    pub url: String,
    /// Leave to use plain http beyond loopback.
    pub allow_http: bool,
}

/// Besides a token from an admin, which always works.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct WaysIn {
    pub single_sign_on: bool,
    pub open: bool,
}

#[derive(Clone, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Login {
    Token { token: String },
    SingleSignOn,
    Anonymous,
}

pub struct LoggedIn {
    pub status: ServerStatus,
    /// The token, if no keyring took it. This process goes on using it.
    pub unkept_token: Option<String>,
}

impl Sharing {
    pub async fn ways_in(&self, caller: Caller, address: &ServerAddress) -> Result<WaysIn> {
        caller.require_user("sign in to a server")?;
        let address = self.state.address(&address.url, address.allow_http)?;
        let server = ask(&address, None, |remote| remote.server()).await?;
        Ok(WaysIn { single_sign_on: server.single_sign_on.is_some(), open: server.open })
    }

    /// Takes the place of any earlier sign-in. What is public on another account stays there.
    pub async fn log_in(
        &self,
        caller: Caller,
        server: &ServerAddress,
        login: Login,
        open_browser: impl FnOnce(&str) -> Result<()>,
        cancel: &CancellationToken,
    ) -> Result<LoggedIn> {
        caller.require_user("sign in to a server")?;
        let address = self.state.address(&server.url, server.allow_http)?;
        let signing_in = async {
            Ok::<_, Error>(match login {
                Login::Token { token } => (TokenKind::Issued, with_token(&address, &token).await?),
                Login::SingleSignOn => (TokenKind::SingleSignOn, in_browser(&address, open_browser).await?),
                Login::Anonymous => (TokenKind::Anonymous, self.anonymously(&address).await?),
            })
        };
        let (kind, session) = cancel.run_until_cancelled(signing_in).await.ok_or_else(cancelled)??;
        let (sharing, allow_http) = (self.clone(), server.allow_http);
        spawn_blocking(move || {
            let (url, Session { token, account }) = (address.to_string(), session);
            let in_keyring = sharing.state.tokens.keep(&kind.slot(&url), token.clone()) == KeyPlace::Keyring;
            let saved = SavedServer { fingerprint: fingerprint(&url, &token), url, allow_http, kind, in_keyring };
            sharing.home.write(Topic::Sharing, |db| {
                db.set_setting(SETTING, &saved)?;
                playbook_sync::remember(db, &saved.fingerprint, &account)?;
                Ok(db.announce(Topic::Library)?)
            })?;
            Ok(LoggedIn { status: sharing.server_status(caller)?, unkept_token: (!in_keyring).then_some(token) })
        })
        .await?
    }

    /// Public playbooks stay public, and added ones stay usable. The admin's overrides lapse.
    ///
    /// Only a token from single sign-on is revoked. One from an admin may be on other devices too,
    /// and an anonymous one stays in the keyring, as the only way back to its playbooks.
    pub async fn log_out(&self, caller: Caller) -> Result<()> {
        caller.require_user("sign out")?;
        let saved = self.home.read(|db| Ok(db.setting::<Option<SavedServer>>(SETTING)?))?.flatten();
        self.home.write(Topic::Sharing, |db| {
            db.set_setting(SETTING, &None::<SavedServer>)?;
            self.drop_overrides_if_left(db)?;
            Ok(db.announce(Topic::Library)?)
        })?;
        let Some(saved) = saved else { return Ok(()) };
        if saved.kind == TokenKind::Anonymous {
            return Ok(());
        }
        let (sharing, url, in_keyring) = (self.clone(), saved.url.clone(), saved.in_keyring);
        let token = spawn_blocking(move || {
            let token = sharing.state.tokens.get(&url, in_keyring)?;
            sharing.state.tokens.remove(&url, in_keyring).map(|()| token)
        });
        let Some(token) = token.await??.filter(|_| saved.kind == TokenKind::SingleSignOn) else { return Ok(()) };
        match ask(&Address::parse(&saved.url, true)?, Some(token), |remote| remote.sign_out()).await {
            Err(error) if error.code != Code::SignedOut => Err(Error::new(
                error.code,
                format!("You are signed out here, but your token still works on the server. {error}"),
            )),
            _ => Ok(()),
        }
    }

    /// Goes back to the identity that this device had there, if the server still knows it.
    async fn anonymously(&self, address: &Address) -> Result<Session> {
        let (sharing, slot) = (self.clone(), TokenKind::Anonymous.slot(&address.to_string()));
        let earlier = spawn_blocking(move || sharing.state.tokens.get(&slot, sharing.state.tokens.problem().is_none()));
        if let Some(token) = earlier.await?? {
            match with_token(address, &token).await {
                Err(error) if error.code == Code::SignedOut => {}
                outcome => return outcome,
            }
        }
        ask(address, None, |remote| remote.sign_in_anonymously()).await
    }
}

async fn with_token(address: &Address, token: &str) -> Result<Session> {
    let empty = || Error::new(Code::InvalidKey, "The token is empty. Paste the one that your admin gave you.");
    let token = TOKEN.clean(token)?.ok_or_else(empty)?;
    Ok(Session { account: ask(address, Some(token.clone()), |remote| remote.me()).await?, token })
}

async fn in_browser(address: &Address, open_browser: impl FnOnce(&str) -> Result<()>) -> Result<Session> {
    let offer = ask(address, None, |remote| remote.server()).await?.single_sign_on.ok_or_else(|| {
        Error::new(Code::NoSingleSignOn, "This server has no single sign-on. Ask its admin for a token.")
    })?;
    let attempt = BrowserSignIn::begin(address, &offer).await?;
    open_browser(attempt.url())?;
    let grant = attempt.finish().await?;
    ask(address, None, move |remote| remote.sign_in(&grant)).await
}

async fn ask<T: Send + 'static>(
    address: &Address,
    token: Option<String>,
    request: impl FnOnce(Remote) -> playbook_sync::Result<T> + Send + 'static,
) -> Result<T> {
    let address = address.clone();
    Ok(spawn_blocking(move || request(Remote(&Http::new(address, token, Handle::current())?))).await??)
}

/// A backup does not sign in again a user who has signed out since.
pub(crate) fn stay_signed_out(backup: &Db, current: Option<&Db>) -> playbook_store::Result<()> {
    let now = current.map(|current| current.setting::<Option<SavedServer>>(SETTING)).transpose()?.flatten();
    if matches!(now, Some(None)) { backup.set_setting(SETTING, &None::<SavedServer>) } else { Ok(()) }
}

//! OAuth for a remote server. rmcp finds the authorization server, registers, and exchanges and refreshes tokens.

use std::io;
use std::net::IpAddr;
use std::sync::Arc;

use async_trait::async_trait;
use playbook_agent::is_loopback;
use reqwest::Url;
use rmcp::transport::auth::{
    AuthError, AuthorizationManager, CredentialRefreshGuard, CredentialStore, OAuthClientConfig, StoredCredentials,
};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;

use super::{McpError, error};

/// Where one server's sign-in is kept, as a text. Each method may block.
pub trait SignInStore: Send + Sync {
    fn load(&self) -> io::Result<Option<String>>;

    fn save(&self, text: Option<&str>) -> io::Result<()>;

    /// Keeps other processes from refreshing while the result lives. A refresh token that is used twice is revoked.
    fn lock(&self) -> io::Result<Box<dyn Send>>;
}

/// An app that the user has registered with a server that lets none register by itself.
pub struct OAuthClient {
    pub id: String,
    pub secret: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    /// The server's address. The tokens go to no other.
    url: String,
    client_secret: Option<String>,
    credentials: StoredCredentials,
    /// Those that the server has asked for since, for the next sign-in.
    wanted_scopes: Vec<String>,
}

#[derive(Clone)]
struct Keeper {
    store: Arc<dyn SignInStore>,
    url: String,
    client_secret: Option<String>,
}

/// One attempt. Send the browser to [`Self::page`], and give [`Self::finish`] what it comes back with.
pub struct SignIn {
    manager: AuthorizationManager,
    page: Url,
}

impl SignIn {
    pub async fn begin(
        url: &str,
        client: Option<OAuthClient>,
        redirect_uri: &str,
        store: Arc<dyn SignInStore>,
    ) -> Result<Self, McpError> {
        let mut manager = manager(url).await?;
        let found = manager.resolve_metadata().await?;
        let is_registered = client.is_some() || found.metadata.registration_endpoint.is_some();
        let endpoints = [&found.metadata.authorization_endpoint, &found.metadata.token_endpoint];
        endpoints.into_iter().try_for_each(|endpoint| protected(endpoint).map(drop))?;
        if !is_registered {
            let advice = "Register an app in its settings, and add the server again with that client ID.";
            return Err(format!("It needs a client ID for signing in. {advice}").into());
        }
        manager.set_metadata(found.metadata);

        let mut keeper = Keeper { store, url: url.to_owned(), client_secret: None };
        let mut scopes = manager.select_initial_scopes(&[]).await;
        let earlier = keeper.kept().await?.map(|kept| kept.wanted_scopes).unwrap_or_default();
        scopes.extend(earlier.into_iter().filter(|scope| !scopes.contains(scope)).collect::<Vec<_>>());
        let scopes: Vec<_> = scopes.iter().map(String::as_str).collect();
        keeper.client_secret = match client {
            Some(OAuthClient { id, secret }) => {
                manager.configure_client(config(id, redirect_uri, &secret)).map(|()| secret)?
            }
            None => match manager.register_client("Playbooks", redirect_uri, &scopes).await {
                Err(_) if !found.source.is_discovered() => return Err(AuthError::NoAuthorizationSupport.into()),
                registered => registered?.client_secret,
            },
        };
        manager.set_credential_store(keeper);

        let mut page = protected(&manager.get_authorization_url(&scopes).await?)?;
        // Without this, an OpenID provider gives no refresh token.
        if scopes.contains(&"offline_access") {
            page.query_pairs_mut().append_pair("prompt", "consent");
        }
        Ok(Self { manager, page })
    }

    pub fn page(&self) -> &str {
        self.page.as_str()
    }

    /// What the browser must come back with.
    pub fn state(&self) -> String {
        self.page.query_pairs().find(|(name, _)| name == "state").map(|(_, state)| state.into()).unwrap_or_default()
    }

    pub async fn finish(self, code: &str, issuer: Option<&str>) -> Result<(), McpError> {
        Ok(self.manager.exchange_code_for_token_with_issuer(code, &self.state(), issuer).await.map(drop)?)
    }
}

/// What sends and refreshes the tokens that `store` has for `url`, if it has any.
pub(super) async fn resume(
    url: &str,
    store: Option<Arc<dyn SignInStore>>,
) -> Result<Option<AuthorizationManager>, McpError> {
    let Some(store) = store else { return Ok(None) };
    let keeper = Keeper { store, url: url.to_owned(), client_secret: None };
    let Some(Kept { client_secret, credentials, .. }) = keeper.kept().await? else { return Ok(None) };
    let mut manager = manager(url).await?;
    // rmcp erases tokens whose issuer it does not find, as when that is down for a while.
    if let Some(issuer) = &credentials.issuer {
        let found = manager.resolve_metadata().await?;
        if found.metadata.issuer.as_ref() != Some(issuer) && found.metadata.token_endpoint != *issuer {
            return Ok(None);
        }
        manager.set_metadata(found.metadata);
    }
    manager.set_credential_store(Keeper { client_secret: client_secret.clone(), ..keeper });
    if !manager.initialize_from_store().await? {
        return Ok(None);
    }
    manager.configure_client(config(credentials.client_id, url, &client_secret))?;
    Ok(Some(manager))
}

/// Has the next sign-in ask for `scopes` too.
pub(super) async fn want_scopes(url: String, store: Arc<dyn SignInStore>, scopes: &str) -> Result<(), AuthError> {
    let keeper = Keeper { store, url, client_secret: None };
    let _refreshes_wait = keeper.acquire_refresh_guard().await?;
    let Some(mut kept) = keeper.kept().await? else { return Ok(()) };
    kept.wanted_scopes =
        kept.credentials.granted_scopes.iter().cloned().chain(scopes.split_whitespace().map(Into::into)).collect();
    kept.wanted_scopes.sort_unstable();
    kept.wanted_scopes.dedup();
    keeper.keep(&kept).await
}

fn config(id: String, redirect_uri: &str, secret: &Option<String>) -> OAuthClientConfig {
    let mut config = OAuthClientConfig::new(id, redirect_uri);
    config.client_secret.clone_from(secret);
    config
}

/// Only a server on a private network may name an authorization server there.
async fn manager(url: &str) -> Result<AuthorizationManager, McpError> {
    let url = protected(url)?;
    let place = (url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or_default());
    let is_private = tokio::net::lookup_host(place).await.into_iter().flatten().any(|address| match address.ip() {
        IpAddr::V4(address) => address.is_private(),
        IpAddr::V6(address) => address.is_unique_local(),
    });
    Ok(match is_private {
        true => AuthorizationManager::new_allowing_private_addresses(url).await?,
        false => AuthorizationManager::new(url).await?,
    })
}

fn protected(url: &str) -> Result<Url, McpError> {
    let is_protected = |url: &Url| url.scheme() == "https" || url.scheme() == "http" && is_loopback(url);
    let refusal = || "A sign-in needs https, and the server or its sign-in page does not use that.".to_owned().into();
    Url::parse(url).ok().filter(is_protected).ok_or_else(refusal)
}

impl Keeper {
    async fn kept(&self) -> Result<Option<Kept>, AuthError> {
        let text = self.with_store(|store| store.load()).await?;
        Ok(text.and_then(|text| serde_json::from_str::<Kept>(&text).ok()).filter(|kept| kept.url == self.url))
    }

    async fn keep(&self, kept: &Kept) -> Result<(), AuthError> {
        let text = serde_json::to_string(kept);
        self.with_store(move |store| store.save(Some(&text?))).await
    }

    async fn with_store<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn SignInStore) -> io::Result<T> + Send + 'static,
    ) -> Result<T, AuthError> {
        let store = self.store.clone();
        let done = spawn_blocking(move || work(&*store)).await.unwrap_or_else(|error| Err(error.into()));
        done.map_err(|error| AuthError::CredentialStoreError(error.to_string()))
    }
}

#[async_trait]
impl CredentialStore for Keeper {
    async fn load(&self) -> Result<Option<StoredCredentials>, AuthError> {
        Ok(self.kept().await?.map(|kept| kept.credentials))
    }

    async fn save(&self, credentials: StoredCredentials) -> Result<(), AuthError> {
        let wanted_scopes = self.kept().await?.map(|kept| kept.wanted_scopes).unwrap_or_default();
        self.keep(&Kept {
            url: self.url.clone(),
            client_secret: self.client_secret.clone(),
            credentials,
            wanted_scopes,
        })
        .await
    }

    async fn clear(&self) -> Result<(), AuthError> {
        self.with_store(|store| store.save(None)).await
    }

    async fn acquire_refresh_guard(&self) -> Result<Option<CredentialRefreshGuard>, AuthError> {
        Ok(Some(CredentialRefreshGuard::new(self.with_store(|store| store.lock()).await?)))
    }
}

impl From<AuthError> for McpError {
    fn from(error: AuthError) -> Self {
        error::of_sign_in(&error)
    }
}

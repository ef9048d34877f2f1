//! Single sign-on as a native app does it (RFC 8252): the system's browser, PKCE, and a redirect to loopback.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::time::Duration;

use axum::extract::Query;
use axum::http::{StatusCode, header};
use axum::response::Html;
use axum::{Router, routing::get};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use playbook_code::Code;
use playbook_protocol::{SingleSignOn, SsoGrant};
use reqwest::Url;
use sha2::{Digest, Sha256};
use tokio::net::TcpListener;
use tokio::sync::mpsc;

use crate::http::is_protected;
use crate::remote::one_line;
use crate::{Address, Error, Result, random};

const PATIENCE: Duration = Duration::from_secs(10 * 60);

/// One attempt. Send the browser to [`Self::url`], then wait for [`Self::finish`].
pub struct BrowserSignIn {
    listener: TcpListener,
    url: Url,
    state: String,
    /// Without its code.
    grant: SsoGrant,
}

impl BrowserSignIn {
    pub async fn begin(server: &Address, offer: &SingleSignOn) -> Result<Self> {
        // The address goes to the system's opener, which would run other schemes.
        let is_allowed = |url: &Url| is_protected(url) || url.scheme() == "http" && !server.is_protected();
        let mut url = (Url::parse(&offer.authorization_endpoint).ok().filter(is_allowed))
            .ok_or_else(|| Error::Malformed("its sign-in page is not an https address".into()))?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(cannot_listen)?;
        let redirect_uri = format!("http://{}/callback", listener.local_addr().map_err(cannot_listen)?);
        let grant = SsoGrant { code: String::new(), code_verifier: secret()?, redirect_uri, nonce: secret()? };
        let state = secret()?;
        url.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("client_id", &offer.client_id),
            ("scope", &offer.scope),
            ("redirect_uri", &grant.redirect_uri),
            ("state", &state),
            ("nonce", &grant.nonce),
            ("code_challenge", &BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&grant.code_verifier))),
            ("code_challenge_method", "S256"),
        ]);
        Ok(Self { listener, url, state, grant })
    }

    pub fn url(&self) -> &str {
        self.url.as_str()
    }

    /// Waits for the browser to come back. A visit with another `state` is turned away and ends nothing.
    pub async fn finish(self) -> Result<SsoGrant> {
        let Self { listener, state, grant, .. } = self;
        let (sender, mut visits) = mpsc::channel(1);
        let callback = async move |Query(fields): Query<HashMap<String, String>>| {
            let (status, page) = if fields.get("state") == Some(&state) && sender.try_send(fields).is_ok() {
                (StatusCode::OK, include_str!("pages/returned.html"))
            } else {
                (StatusCode::BAD_REQUEST, include_str!("pages/unexpected.html"))
            };
            (status, [(header::CONNECTION, "close")], Html(page))
        };
        let serving = axum::serve(listener, Router::new().route("/callback", get(callback)));
        let mut fields = tokio::select! {
            Some(fields) = visits.recv() => fields,
            Err(error) = serving.into_future() => return Err(cannot_listen(error)),
            () = tokio::time::sleep(PATIENCE) => return Err(failed("the browser did not come back in ten minutes")),
        };
        let code = fields.remove("code").ok_or_else(|| {
            let reason = fields.get("error_description").or_else(|| fields.get("error"));
            failed(&reason.map_or("the identity provider sent no code".into(), |reason| one_line(reason)))
        })?;
        Ok(SsoGrant { code, ..grant })
    }
}

fn secret() -> Result<String> {
    Ok(BASE64_URL_SAFE_NO_PAD.encode(random()?))
}

fn cannot_listen(error: std::io::Error) -> Error {
    failed(&format!("the browser's return could not be awaited ({error})"))
}

fn failed(cause: &str) -> Error {
    Error::declined(Code::SignInFailed, format!("You were not signed in: {}. Try again.", cause.trim_end_matches('.')))
}

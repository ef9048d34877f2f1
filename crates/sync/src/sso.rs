//! Single sign-on as a native app does it (RFC 8252): the system's browser, PKCE, and a redirect to loopback.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use playbook_protocol::{SingleSignOn, SsoGrant};
use reqwest::Url;
use sha2::{Digest, Sha256};

use crate::http::is_protected;
use crate::{Address, Error, Redirect, Result, random};

/// One attempt. Send the browser to [`Self::url`], then wait for [`Self::finish`].
pub struct BrowserSignIn {
    redirect: Redirect,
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
        let redirect = Redirect::listen(offer.redirect_port).await?;
        let redirect_uri = redirect.uri.clone();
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
        Ok(Self { redirect, url, state, grant })
    }

    pub fn url(&self) -> &str {
        self.url.as_str()
    }

    pub async fn finish(self) -> Result<SsoGrant> {
        Ok(SsoGrant { code: self.redirect.wait(self.state).await?.code, ..self.grant })
    }
}

fn secret() -> Result<String> {
    Ok(BASE64_URL_SAFE_NO_PAD.encode(random()?))
}

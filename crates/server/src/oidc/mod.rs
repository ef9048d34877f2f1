//! Redeems an authorization code at an OpenID Connect provider, and verifies whom it names.

mod admission;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use jsonwebtoken::{
    AlgorithmFamily, DecodingKey, Validation,
    errors::ErrorKind,
    jwk::{Jwk, PublicKeyUse},
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use playbook_protocol::{SingleSignOn, SsoGrant};
use reqwest::{Client, RequestBuilder, Url, header::CONTENT_TYPE, redirect::Policy};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::sync::Mutex;

pub(crate) use self::admission::Admitted;
use self::admission::{ANY_TENANT, CONSUMERS};
use crate::{Admission, Error, OidcSettings, Result, error::with_causes};

const TIMEOUT: Duration = Duration::from_secs(10);
const METADATA_LIFE: Duration = Duration::from_secs(600);
/// After a failure, so that a provider that is down does not make every caller wait for it.
const RETRY_AFTER: Duration = Duration::from_secs(5);
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(crate) struct Provider {
    settings: OidcSettings,
    client: Client,
    metadata: Mutex<Option<Fetched>>,
}

struct Fetched {
    until: Instant,
    outcome: Result<Arc<Metadata>, String>,
}

/// The issuer and the subject say who it is. The names only suggest a handle, best first.
pub(crate) struct Identity {
    pub issuer: String,
    pub subject: String,
    pub names: Vec<String>,
    pub admitted: Admitted,
}

#[derive(Deserialize)]
struct Metadata {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
    jwks_uri: String,
    userinfo_endpoint: Option<String>,
    token_endpoint_auth_methods_supported: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Tokens {
    id_token: Option<String>,
    access_token: Option<String>,
    error: Option<String>,
    error_description: Option<String>,
}

#[derive(Deserialize)]
struct KeySet {
    /// Read one by one, so that a kind of key that we do not know spoils no other.
    keys: Vec<Value>,
}

impl Provider {
    pub fn new(settings: OidcSettings) -> Result<Self> {
        check_secure(&settings.issuer).map_err(|why| Error::Settings(format!("The OIDC issuer {why}.")))?;
        if !settings.scope.split(' ').any(|scope| scope == "openid") {
            return Err(Error::Settings("The OIDC scope must include openid.".into()));
        }
        let client = Client::builder().timeout(TIMEOUT).redirect(Policy::none());
        let client = if is_loopback(&settings.issuer) { client.no_proxy() } else { client };
        Ok(Self { settings, client: client.build().map_err(Error::internal)?, metadata: Mutex::default() })
    }

    pub fn session_days(&self) -> u32 {
        self.settings.session_days
    }

    pub async fn offer(&self) -> Result<SingleSignOn> {
        Ok(SingleSignOn {
            authorization_endpoint: self.metadata().await?.authorization_endpoint.clone(),
            client_id: self.settings.client_id.clone(),
            scope: self.settings.scope.clone(),
            redirect_port: self.settings.redirect_port,
        })
    }

    pub async fn redeem(&self, grant: &SsoGrant) -> Result<Identity> {
        if [&grant.code, &grant.code_verifier, &grant.nonce].iter().any(|field| field.is_empty()) {
            return Err(Error::invalid("invalid-grant", "The code, its verifier and the nonce must not be empty."));
        }
        // A code that went to a web application of the same client was not meant for us.
        if !is_loopback(&grant.redirect_uri) {
            return Err(Error::invalid("invalid-grant", "The redirect URI must be a loopback address."));
        }
        let metadata = self.metadata().await?;
        let reply = self.token_request(&metadata, grant).send().await.map_err(|error| unusable(&error))?;
        let tokens: Tokens = reply.json().await.map_err(|error| unusable(&error))?;
        let said = tokens
            .error_description
            .map(|text| format!(" ({})", text.lines().next().unwrap_or_default()))
            .unwrap_or_default();
        let id_token = match (tokens.id_token, tokens.error.as_deref()) {
            (Some(id_token), None) => id_token,
            (_, Some("invalid_grant")) => {
                return Err(refused(&format!("the identity provider does not accept the code{said}")));
            }
            (_, Some(error)) => return Err(Error::Provider(format!("it answered {error:?}{said}"))),
            (None, None) => return Err(Error::Provider("it sent no ID token".into())),
        };

        let mut claims = self.verify(&metadata, &id_token).await?;
        let (issuer, subject) = self.owner(&metadata, &claims, &grant.nonce)?;
        let admits = |claims: &Value| self.settings.admission.admits(&metadata.issuer, claims);
        // A provider that follows the specification to the letter tells names, addresses and groups only there.
        let is_thin = names(&claims).is_empty() || admits(&claims) == Admitted::No;
        if let (true, Some(url), Some(token)) = (is_thin, &metadata.userinfo_endpoint, tokens.access_token) {
            let info: Value = fetch(self.client.get(url).bearer_auth(token)).await.map_err(Error::Provider)?;
            // Whether an address is verified is said of that address alone.
            let is_same = info["sub"] == *subject && (claims["email"].is_null() || claims["email"] == info["email"]);
            for (name, value) in info.as_object().into_iter().flatten().filter(|_| is_same) {
                claims[name] = value.clone();
            }
        }
        let admitted = admits(&claims);
        if admitted == Admitted::No {
            self.settings.admission.log_refusal(&metadata.issuer, &claims);
        }
        Ok(Identity { issuer, subject, names: names(&claims), admitted })
    }

    /// The issuer and the subject of a signed token, if it is for this sign-in.
    fn owner(&self, metadata: &Metadata, claims: &Value, nonce: &str) -> Result<(String, String)> {
        let issuer = metadata.issuer.replace(ANY_TENANT, claims["tid"].as_str().unwrap_or(ANY_TENANT));
        // Google may leave the scheme out.
        if claims["iss"] != *issuer
            && (claims["iss"] != "accounts.google.com" || issuer != "https://accounts.google.com")
        {
            return Err(refused("the ID token is from another issuer"));
        }
        if claims["nonce"] != nonce {
            return Err(refused("the ID token is from another sign-in"));
        }
        if !claims["azp"].is_null() && claims["azp"] != *self.settings.client_id {
            return Err(refused("the ID token was issued to another client"));
        }
        let subject =
            claims["sub"].as_str().filter(|sub| (1..=255).contains(&sub.len()) && !sub.contains(char::is_control));
        Ok((issuer, subject.ok_or_else(|| refused("the ID token names no valid subject"))?.to_owned()))
    }

    fn token_request(&self, metadata: &Metadata, grant: &SsoGrant) -> RequestBuilder {
        let escape = |text: &str| utf8_percent_encode(text, ESCAPED).to_string();
        let mut form = vec![
            ("grant_type", "authorization_code"),
            ("code", &grant.code),
            ("code_verifier", &grant.code_verifier),
            ("redirect_uri", &grant.redirect_uri),
        ];
        let methods = metadata.token_endpoint_auth_methods_supported.as_ref();
        let takes_basic = methods.is_none_or(|methods| methods.iter().any(|method| method == "client_secret_basic"));
        let mut request = self.client.post(&metadata.token_endpoint);
        match &self.settings.client_secret {
            // Okta refuses a client that names itself in the form as well.
            Some(secret) if takes_basic => {
                request = request.basic_auth(escape(&self.settings.client_id), Some(escape(secret)));
            }
            secret => {
                form.push(("client_id", &self.settings.client_id));
                form.extend(secret.as_deref().map(|secret| ("client_secret", secret)));
            }
        }
        let form: Vec<String> = form.iter().map(|(key, value)| format!("{key}={}", escape(value))).collect();
        request.header(CONTENT_TYPE, "application/x-www-form-urlencoded").body(form.join("&"))
    }

    /// The keys are fetched for each sign-in. Those are rare, and so a new key works at once and a retired one never.
    async fn verify(&self, metadata: &Metadata, id_token: &str) -> Result<Value> {
        let header =
            jsonwebtoken::decode_header(id_token).map_err(|_| refused("the ID token is not a signed token"))?;
        if header.alg.family() == AlgorithmFamily::Hmac {
            return Err(refused("the ID token is not signed with an asymmetric algorithm"));
        }
        let mut validation = Validation::new(header.alg);
        validation.set_audience(&[&self.settings.client_id]);
        validation.set_required_spec_claims(&["iss", "aud", "exp", "sub"]);
        validation.validate_nbf = true;

        let published: KeySet = fetch(self.client.get(&metadata.jwks_uri)).await.map_err(Error::Provider)?;
        let keys = (published.keys.into_iter().filter_map(|key| serde_json::from_value::<Jwk>(key).ok()))
            .filter(|key| header.kid.is_none() || key.common.key_id == header.kid)
            .filter(|key| key.common.public_key_use != Some(PublicKeyUse::Encryption))
            .filter_map(|key| DecodingKey::from_jwk(&key).ok())
            .filter(|key| key.family() == header.alg.family());
        for key in keys {
            match jsonwebtoken::decode(id_token, &key, &validation) {
                Ok(token) => return Ok(token.claims),
                Err(error) if *error.kind() == ErrorKind::InvalidSignature => {}
                Err(error) => return Err(refused(&format!("the ID token is not valid ({error})"))),
            }
        }
        Err(refused("none of the identity provider's keys signed the ID token"))
    }

    async fn metadata(&self) -> Result<Arc<Metadata>> {
        let mut kept = self.metadata.lock().await;
        let fetched = match kept.take().filter(|fetched| Instant::now() < fetched.until) {
            Some(fetched) => fetched,
            None => {
                let outcome = self.discover().await.map(Arc::new);
                Fetched { until: Instant::now() + if outcome.is_ok() { METADATA_LIFE } else { RETRY_AFTER }, outcome }
            }
        };
        kept.insert(fetched).outcome.clone().map_err(Error::Provider)
    }

    async fn discover(&self) -> Result<Metadata, String> {
        let issuer = self.settings.issuer.trim_end_matches('/');
        let found: Metadata = fetch(self.client.get(format!("{issuer}/.well-known/openid-configuration"))).await?;
        let aliases = [("/common/", ANY_TENANT), ("/organizations/", ANY_TENANT), ("/consumers/", CONSUMERS)];
        let mut names =
            aliases.iter().map(|(alias, tenant)| issuer.replace(alias, &format!("/{tenant}/"))).chain([issuer.into()]);
        if !names.any(|name| name == found.issuer.trim_end_matches('/')) {
            return Err(format!("it calls itself {:?}, not {issuer:?}", found.issuer));
        }
        if self.settings.admission == Admission::Unstated && admission::is_open(&found.issuer) {
            tracing::warn!(
                "anyone can have an account at this issuer, so nobody new can join until you set --oidc-domains, --oidc-groups or --oidc-anyone"
            );
        }
        let required = [&found.authorization_endpoint, &found.token_endpoint, &found.jwks_uri];
        for url in required.into_iter().chain(&found.userinfo_endpoint) {
            check_secure(url).map_err(|why| format!("its endpoint {why}"))?;
        }
        Ok(found)
    }
}

fn names(claims: &Value) -> Vec<String> {
    ["preferred_username", "email", "name"].iter().filter_map(|claim| claims[claim].as_str()).map(Into::into).collect()
}

async fn fetch<T: DeserializeOwned>(request: RequestBuilder) -> Result<T, String> {
    let read = async { request.send().await?.error_for_status()?.json().await };
    read.await.map_err(|error| with_causes(&error))
}

fn unusable(error: &reqwest::Error) -> Error {
    Error::Provider(with_causes(error))
}

fn refused(why: &str) -> Error {
    Error::SignInRefused(why.into())
}

fn check_secure(url: &str) -> Result<(), String> {
    match Url::parse(url) {
        Ok(parsed) if parsed.scheme() == "https" || (parsed.scheme() == "http" && is_loopback(url)) => Ok(()),
        _ => Err(format!("{url:?} is not an https URL")),
    }
}

fn is_loopback(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| playbook_protocol::is_loopback(url.host_str()))
}

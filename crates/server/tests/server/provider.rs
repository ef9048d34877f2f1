//! An identity provider that says whatever a test tells it to. `scripts/peers` tries a real one.

use std::sync::{Arc, Mutex};

use aws_lc_rs::{
    rand::SystemRandom,
    signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair},
};
use axum::{
    Json, Router,
    extract::State,
    http::HeaderMap,
    routing::{get, post},
};
use jsonwebtoken::{Algorithm, EncodingKey, Header, jwk::Jwk};
use playbook_server::{Admission, OidcSettings, Settings};
use serde_json::{Value, json};

pub struct Key {
    id: String,
    secret: EncodingKey,
}

impl Key {
    pub fn new(id: &str) -> Self {
        let pair = EcdsaKeyPair::generate_pkcs8(&ECDSA_P256_SHA256_FIXED_SIGNING, &SystemRandom::new()).unwrap();
        Self { id: id.into(), secret: EncodingKey::from_ec_der(pair.as_ref()) }
    }

    pub fn public(&self) -> Value {
        let mut key = json!(Jwk::from_encoding_key(&self.secret, Algorithm::ES256).unwrap());
        key["kid"] = json!(self.id);
        key
    }

    pub fn sign(&self, claims: &Value) -> String {
        let mut header = Header::new(Algorithm::ES256);
        header.kid = Some(self.id.clone());
        jsonwebtoken::encode(&header, claims, &self.secret).unwrap()
    }
}

#[derive(Default)]
pub struct Script {
    pub metadata: Value,
    pub keys: Value,
    pub tokens: Value,
    pub user_info: Value,
    /// The last request for tokens: its Authorization header and its form.
    pub asked: (Option<String>, String),
}

type Shared = Arc<Mutex<Script>>;

pub struct Provider {
    pub issuer: String,
    pub key: Key,
    pub script: Shared,
}

impl Provider {
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (issuer, key) = (format!("http://{}", listener.local_addr().unwrap()), Key::new("first"));
        let metadata = json!({
            "issuer": issuer,
            "authorization_endpoint": format!("{issuer}/authorize"),
            "token_endpoint": format!("{issuer}/token"),
            "jwks_uri": format!("{issuer}/keys"),
            "userinfo_endpoint": format!("{issuer}/me"),
        });
        let script = Shared::new(Script { metadata, keys: json!([key.public()]), ..Script::default() }.into());
        let serve = |part: fn(&Script) -> Value| {
            get(async move |State(script): State<Shared>| Json(part(&script.lock().unwrap())))
        };
        let router = Router::new()
            .route("/.well-known/openid-configuration", serve(|script| script.metadata.clone()))
            .route("/common/v2.0/.well-known/openid-configuration", serve(|script| script.metadata.clone()))
            .route("/keys", serve(|script| json!({ "keys": script.keys })))
            .route("/me", serve(|script| script.user_info.clone()))
            .route("/token", post(tokens))
            .with_state(script.clone());
        tokio::spawn(axum::serve(listener, router).into_future());
        Self { issuer, key, script }
    }

    pub fn settings(&self, client_secret: Option<&str>) -> Settings {
        let oidc = OidcSettings {
            issuer: self.issuer.clone(),
            client_id: "playbooks".into(),
            client_secret: client_secret.map(String::from),
            scope: "openid profile".into(),
            session_days: 30,
            redirect_port: None,
            admission: Admission::Unstated,
        };
        Settings { oidc: Some(oidc), ..Settings::default() }
    }

    /// Those of a good ID token, with `changes` laid over them. A null removes one.
    pub fn claims(&self, changes: Value) -> Value {
        let expires = jsonwebtoken::get_current_timestamp() + 3600;
        let mut claims =
            json!({ "iss": self.issuer, "aud": "playbooks", "exp": expires, "nonce": "n1", "sub": "subject-1" });
        let fields = claims.as_object_mut().unwrap();
        fields.extend(changes.as_object().unwrap().clone());
        fields.retain(|_, value| !value.is_null());
        claims
    }
}

async fn tokens(State(script): State<Shared>, headers: HeaderMap, form: String) -> Json<Value> {
    let mut script = script.lock().unwrap();
    if headers.contains_key("authorization") && form.contains("client_id=") {
        return Json(json!({ "error": "invalid_request", "error_description": "Two kinds of client credentials." }));
    }
    script.asked = (headers.get("authorization").map(|value| value.to_str().unwrap().into()), form);
    Json(script.tokens.clone())
}

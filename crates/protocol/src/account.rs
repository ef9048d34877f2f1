use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Handle;

/// `GET /server`, which needs no token: the ways in. A token from an admin always works.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ServerInfo {
    /// Made with the database, so that replicas and restored backups share it.
    pub id: String,
    pub single_sign_on: Option<SingleSignOn>,
    /// Whether `POST /sessions/anonymous` gives anyone an identity.
    pub open: bool,
}

/// What the app needs to send a browser to the identity provider.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SingleSignOn {
    pub authorization_endpoint: String,
    pub client_id: String,
    pub scope: String,
    /// The port of the redirect to loopback, for a provider that does not allow any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub redirect_port: Option<u16>,
}

/// `POST /sessions/sso`. The server redeems the code itself, so a client secret never leaves it.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SsoGrant {
    pub code: String,
    pub code_verifier: String,
    pub redirect_uri: String,
    pub nonce: String,
}

/// A new token, which the server shows this once.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Session {
    pub token: String,
    pub account: Account,
}

/// `GET /me`: one user of one server, which is what being public is bound to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Account {
    /// The server's id.
    pub server: String,
    pub handle: Handle,
}

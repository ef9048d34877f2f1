use std::num::NonZeroU32;

/// How one replica behaves. Give all replicas of a database the same.
#[derive(Clone)]
pub struct Settings {
    pub oidc: Option<OidcSettings>,
    /// Gives an anonymous identity to any device that asks.
    pub open: bool,
    /// Serves the discovery index, which shows every public playbook to anyone without a token.
    pub discovery: bool,
    /// How many playbooks one user may have added at a time.
    pub max_added: u32,
    /// The files of one release together.
    pub max_pack_bytes: u64,
    /// The files of all of one user's releases together.
    pub max_user_bytes: u64,
    /// The encrypted files of all of one user's devices together.
    pub max_devices_bytes: u64,
    /// For each user, and for each address that sends no valid token. `None` switches rate limits off.
    pub requests_per_minute: Option<NonZeroU32>,
    /// Takes a client's address from the end of `X-Forwarded-For`.
    pub behind_proxy: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            oidc: None,
            open: false,
            discovery: false,
            max_added: 1000,
            max_pack_bytes: 32 << 20,
            max_user_bytes: 1 << 30,
            max_devices_bytes: 1 << 30,
            requests_per_minute: NonZeroU32::new(3000),
            behind_proxy: false,
        }
    }
}

/// Single sign-on through an OpenID Connect provider.
#[derive(Clone)]
pub struct OidcSettings {
    pub issuer: String,
    pub client_id: String,
    /// `None` for a public client.
    pub client_secret: Option<String>,
    pub scope: String,
    /// How long a sign-in lasts, and so how long someone whom the provider has dropped keeps access.
    pub session_days: u32,
    /// For a provider that matches the redirect's port exactly.
    pub redirect_port: Option<u16>,
    pub admission: Admission,
}

/// Which of the provider's accounts may sign in.
#[derive(Clone, PartialEq, Eq)]
pub enum Admission {
    /// All of them, unless the provider is known to give one to anyone. Then only those that are users here already.
    Unstated,
    Anyone,
    /// Those in any of the domains or any of the groups.
    Only {
        domains: Vec<String>,
        groups: Vec<String>,
        groups_claim: String,
    },
}

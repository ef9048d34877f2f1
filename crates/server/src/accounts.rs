//! Users, their tokens, and the ways to get one.

use playbook_protocol::{Handle, Session, SsoGrant};
use sha2::{Digest, Sha256};

use crate::{
    Error, Result, Server,
    audit::{Action, Event},
    db::{Conn, now, params},
    oidc::{Admitted, Identity},
    random,
};

const DAY: i64 = 24 * 60 * 60 * 1000;
/// Leaves room for a number that makes the handle unique.
const DERIVED_HANDLE_CHARS: usize = 32;

/// Whose request this is. Every query on a user's behalf takes it.
pub(crate) struct Caller {
    pub key: i64,
    pub handle: Handle,
    pub token: i64,
    pub state_stamp: i64,
    pub team_stamp: i64,
}

/// How a user or a token came to be.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Admin,
    SingleSignOn,
    Anonymous,
}

impl Origin {
    fn as_str(self) -> &'static str {
        match self {
            Self::Admin => "admin",
            Self::SingleSignOn => "single-sign-on",
            Self::Anonymous => "anonymous",
        }
    }
}

impl Server {
    /// Asks the database each time, so a revocation holds at once on every replica.
    pub(crate) async fn authenticate(&self, token: &str) -> Result<Caller> {
        let sql =
            "SELECT u.key, u.handle, t.key, u.state_stamp, u.team_stamp FROM tokens t JOIN users u ON u.key = t.holder
             WHERE t.hash = $1 AND t.revoked_at IS NULL AND (t.expires_at IS NULL OR t.expires_at > $2)
               AND NOT u.disabled AND (t.origin <> 'anonymous' OR $3)";
        let found =
            self.db().read().await?.optional(sql, params![&hash(token)[..], now(), self.settings().open]).await?;
        let (key, handle, token, state_stamp, team_stamp) = found.ok_or(Error::Unauthorized)?;
        Ok(Caller { key, handle, token, state_stamp, team_stamp })
    }

    pub(crate) async fn sign_in_anonymously(&self) -> Result<Session> {
        if !self.settings().open {
            return Err(Error::NotOpen);
        }
        let mut tx = self.db().write().await?;
        let handle = tx.free_handle(&format!("guest-{}", random::hex::<3>()?)).await?;
        let user = tx.insert_user(&handle, Origin::Anonymous, None).await?;
        let token = tx.insert_token(user, Origin::Anonymous, None).await?;
        tx.commit().await?;
        Ok(Session { token, account: self.account(handle) })
    }

    pub(crate) async fn sign_in(&self, grant: &SsoGrant) -> Result<Session> {
        let provider = self.parts.provider.as_ref().ok_or(Error::NoSingleSignOn)?;
        let identity = provider.redeem(grant).await?;
        if identity.admitted == Admitted::No {
            return Err(Error::NotAdmitted);
        }
        let mut tx = self.db().write().await?;
        let sql = "SELECT key, handle, disabled FROM users WHERE issuer = $1 AND subject = $2";
        let (user, handle) = match tx.optional(sql, params![&*identity.issuer, &*identity.subject]).await? {
            Some((_, _, true)) => return Err(Error::Disabled),
            Some((user, handle, false)) => (user, handle),
            None if identity.admitted == Admitted::IfKnown => return Err(Error::NoNewUsers),
            None => {
                let stem = identity.names.iter().find_map(|name| handle_from(name));
                let handle = tx.free_handle(stem.as_deref().unwrap_or("user")).await?;
                (tx.insert_user(&handle, Origin::SingleSignOn, Some(&identity)).await?, handle)
            }
        };
        let expires_at = now() + i64::from(provider.session_days()) * DAY;
        let token = tx.insert_token(user, Origin::SingleSignOn, Some(expires_at)).await?;
        tx.commit().await?;
        Ok(Session { token, account: self.account(handle) })
    }

    pub(crate) async fn sign_out(&self, caller: &Caller) -> Result<()> {
        let mut tx = self.db().write().await?;
        let sql = "UPDATE tokens SET revoked_at = $1 WHERE key = $2 AND holder = $3";
        tx.execute(sql, params![now(), caller.token, caller.key]).await?;
        tx.audit(Event::new(Some(caller.key), Action::RevokeToken).account(caller.key).token(caller.token)).await?;
        tx.commit().await
    }
}

impl Conn {
    pub async fn find_user(&mut self, handle: &Handle) -> Result<Option<i64>> {
        Ok(self.optional("SELECT key FROM users WHERE handle = $1", params![handle]).await?.map(|(key,)| key))
    }

    pub async fn insert_user(&mut self, handle: &Handle, origin: Origin, identity: Option<&Identity>) -> Result<i64> {
        let (issuer, subject) = identity.map(|identity| (&*identity.issuer, &*identity.subject)).unzip();
        let sql = "INSERT INTO users (handle, origin, issuer, subject, state_stamp, created_at)
             VALUES ($1, $2, $3, $4, $5, $6) RETURNING key";
        let (user,) = self.one(sql, params![handle, origin.as_str(), issuer, subject, random::stamp()?, now()]).await?;
        self.audit(Event::new(actor(user, origin), Action::AddUser).account(user)).await?;
        Ok(user)
    }

    pub async fn insert_token(&mut self, user: i64, origin: Origin, expires_at: Option<i64>) -> Result<String> {
        // The prefix lets a scanner for secrets know one.
        let token = format!("pbk_{}", random::hex::<32>()?);
        let sql = "INSERT INTO tokens (hash, holder, origin, created_at, expires_at)
             VALUES ($1, $2, $3, $4, $5) RETURNING key";
        let (key,) = self.one(sql, params![&hash(&token)[..], user, origin.as_str(), now(), expires_at]).await?;
        self.audit(Event::new(actor(user, origin), Action::IssueToken).account(user).token(key)).await?;
        Ok(token)
    }

    /// `stem`, or the first of `stem-2`, `stem-3` and so on that nobody has.
    async fn free_handle(&mut self, stem: &str) -> Result<Handle> {
        let (mut handle, mut number) = (Handle::parse(stem)?, 1);
        while self.find_user(&handle).await?.is_some() {
            number += 1;
            handle = Handle::parse(&format!("{stem}-{number}"))?;
        }
        Ok(handle)
    }
}

fn actor(user: i64, origin: Origin) -> Option<i64> {
    (!matches!(origin, Origin::Admin)).then_some(user)
}

/// A token has 256 random bits, so a fast hash without salt is enough.
fn hash(token: &str) -> [u8; 32] {
    Sha256::digest(token).into()
}

/// The nearest handle to a user name or an email address, if it has an ASCII letter or digit.
fn handle_from(name: &str) -> Option<String> {
    let local = name.split('@').next().unwrap_or(name);
    let words: Vec<String> = crate::catalog::words(local).into_iter().filter(|word| word.is_ascii()).collect();
    let joined: String = words.join("-").chars().take(DERIVED_HANDLE_CHARS).collect();
    (!joined.is_empty()).then(|| joined.trim_end_matches('-').to_owned())
}

use playbook_protocol::Handle;
use serde::Serialize;

use crate::{
    Error, Result, Server,
    accounts::Origin,
    audit::{Action, Event},
    db::{Conn, now, params},
};

/// Times are milliseconds since 1970.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct User {
    pub handle: Handle,
    /// `admin`, `single-sign-on` or `anonymous`.
    pub origin: String,
    /// What the identity provider calls them.
    pub subject: Option<String>,
    pub disabled: bool,
    pub created_at: i64,
    /// Without withdrawn ones.
    pub playbooks: u64,
    pub stored_bytes: u64,
}

/// All that is known of a token, which is not the token itself.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Token {
    pub id: i64,
    pub user: Handle,
    pub origin: String,
    pub created_at: i64,
    pub expires_at: Option<i64>,
    pub revoked_at: Option<i64>,
}

impl Server {
    /// Returns the user's first token.
    pub async fn add_user(&self, handle: &Handle) -> Result<String> {
        let mut tx = self.db().write_as_admin().await?;
        if tx.find_user(handle).await?.is_some() {
            return Err(Error::UserExists(handle.clone()));
        }
        let user = tx.insert_user(handle, Origin::Admin, None).await?;
        let token = tx.insert_token(user, Origin::Admin, None).await?;
        tx.commit().await?;
        Ok(token)
    }

    pub async fn users(&self) -> Result<Vec<User>> {
        let sql = "SELECT u.handle, u.origin, u.subject, u.disabled, u.created_at, count(p.name),
                 CAST(coalesce(sum(p.stored_bytes), 0) AS BIGINT)
             FROM users u LEFT JOIN playbooks p ON p.owner = u.key GROUP BY u.key ORDER BY u.key";
        let rows = self.db().read().await?.all(sql, params![]).await?;
        let user = |(handle, origin, subject, disabled, created_at, playbooks, stored_bytes)| User {
            handle,
            origin,
            subject,
            disabled,
            created_at,
            playbooks,
            stored_bytes,
        };
        Ok(rows.into_iter().map(user).collect())
    }

    /// A disabled user's tokens and sign-ins are refused. Their playbooks stay public.
    pub async fn set_disabled(&self, handle: &Handle, disabled: bool) -> Result<()> {
        let mut tx = self.db().write_as_admin().await?;
        let user = tx.user(handle).await?;
        let sql = "UPDATE users SET disabled = $2 WHERE key = $1 AND disabled <> $2 RETURNING key";
        if tx.exists(sql, params![user, disabled]).await? {
            let action = if disabled { Action::DisableUser } else { Action::EnableUser };
            tx.audit(Event::new(None, action).account(user)).await?;
        }
        tx.commit().await
    }

    pub async fn issue_token(&self, handle: &Handle) -> Result<String> {
        let mut tx = self.db().write_as_admin().await?;
        let user = tx.user(handle).await?;
        let token = tx.insert_token(user, Origin::Admin, None).await?;
        tx.commit().await?;
        Ok(token)
    }

    /// One user's or everyone's, oldest first.
    pub async fn tokens(&self, handle: Option<&Handle>) -> Result<Vec<Token>> {
        let mut db = self.db().read().await?;
        let holder = match handle {
            Some(handle) => Some(db.user(handle).await?),
            None => None,
        };
        let sql = "SELECT t.key, u.handle, t.origin, t.created_at, t.expires_at, t.revoked_at
             FROM tokens t JOIN users u ON u.key = t.holder WHERE $1 IS NULL OR t.holder = $1 ORDER BY t.key";
        let token = |(id, user, origin, created_at, expires_at, revoked_at)| Token {
            id,
            user,
            origin,
            created_at,
            expires_at,
            revoked_at,
        };
        Ok(db.all(sql, params![holder]).await?.into_iter().map(token).collect())
    }

    pub async fn revoke_token(&self, id: i64) -> Result<()> {
        let mut tx = self.db().write_as_admin().await?;
        let found = tx.optional("SELECT holder, revoked_at IS NULL FROM tokens WHERE key = $1", params![id]).await?;
        if let (holder, true) = found.ok_or(Error::NoToken(id))? {
            tx.execute("UPDATE tokens SET revoked_at = $2 WHERE key = $1", params![id, now()]).await?;
            tx.audit(Event::new(None, Action::RevokeToken).account(holder).token(id)).await?;
        }
        tx.commit().await
    }
}

impl Conn {
    pub(super) async fn user(&mut self, handle: &Handle) -> Result<i64> {
        self.find_user(handle).await?.ok_or_else(|| Error::NoUser(handle.clone()))
    }
}

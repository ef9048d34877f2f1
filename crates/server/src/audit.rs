//! The audit log. An entry is written in the transaction that it tells of, and holds only ids.

use playbook_protocol::{Handle, PublicId, ReleaseId};
use serde::Serialize;

use crate::{
    Result, Server,
    db::{Conn, now, params},
};

#[derive(Clone, Copy)]
pub(crate) enum Action {
    AddUser,
    DisableUser,
    EnableUser,
    IssueToken,
    RevokeToken,
    Publish,
    Withdraw,
    Purge,
    Add,
    Remove,
    TakeDown,
    Reinstate,
    Override,
    ClearOverride,
    Transfer,
    Invite,
    AddCoOwner,
    RemoveCoOwner,
    Suggest,
    AcceptSuggestion,
    DeclineSuggestion,
    ReadOnlyOn,
    ReadOnlyOff,
}

impl Action {
    fn as_str(self) -> &'static str {
        match self {
            Self::AddUser => "add-user",
            Self::DisableUser => "disable-user",
            Self::EnableUser => "enable-user",
            Self::IssueToken => "issue-token",
            Self::RevokeToken => "revoke-token",
            Self::Publish => "publish",
            Self::Withdraw => "withdraw",
            Self::Purge => "purge",
            Self::Add => "add",
            Self::Remove => "remove",
            Self::TakeDown => "take-down",
            Self::Reinstate => "reinstate",
            Self::Override => "override",
            Self::ClearOverride => "clear-override",
            Self::Transfer => "transfer",
            Self::Invite => "invite",
            Self::AddCoOwner => "add-co-owner",
            Self::RemoveCoOwner => "remove-co-owner",
            Self::Suggest => "suggest",
            Self::AcceptSuggestion => "accept-suggestion",
            Self::DeclineSuggestion => "decline-suggestion",
            Self::ReadOnlyOn => "read-only-on",
            Self::ReadOnlyOff => "read-only-off",
        }
    }
}

pub(crate) struct Event<'a> {
    actor: Option<i64>,
    action: Action,
    account: Option<i64>,
    token: Option<i64>,
    playbook: Option<&'a str>,
    release: Option<&'a str>,
}

impl<'a> Event<'a> {
    /// `actor` is a user, or `None` for an admin.
    pub fn new(actor: Option<i64>, action: Action) -> Self {
        Self { actor, action, account: None, token: None, playbook: None, release: None }
    }

    pub fn account(self, user: i64) -> Self {
        Self { account: Some(user), ..self }
    }

    pub fn token(self, token: i64) -> Self {
        Self { token: Some(token), ..self }
    }

    pub fn playbook(self, id: &'a PublicId) -> Self {
        Self { playbook: Some(id.as_str()), ..self }
    }

    pub fn release(self, id: &'a ReleaseId) -> Self {
        Self { release: Some(id.as_str()), ..self }
    }
}

impl Conn {
    pub async fn audit(&mut self, event: Event<'_>) -> Result<()> {
        let Event { actor, action, account, token, playbook, release } = event;
        let sql = "INSERT INTO audit (at, actor, action, account, token, playbook, release_id)
             VALUES ($1, $2, $3, $4, $5, $6, $7)";
        self.execute(sql, params![now(), actor, action.as_str(), account, token, playbook, release]).await
    }
}

/// An entry, with its users' handles looked up.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct AuditEntry {
    pub id: i64,
    /// Milliseconds since 1970.
    pub at: i64,
    /// `None` for an admin.
    pub actor: Option<Handle>,
    pub action: String,
    /// The user acted upon; for a transfer, the new owner.
    pub user: Option<Handle>,
    pub token: Option<i64>,
    pub playbook: Option<PublicId>,
    pub release: Option<ReleaseId>,
}

impl Server {
    /// Oldest first: the `limit` entries that follow the one with the id `after`, or else the last `limit`.
    pub async fn audit(&self, after: Option<i64>, limit: u32) -> Result<Vec<AuditEntry>> {
        let sql = "SELECT a.key, a.at, actor.handle, a.action, account.handle, a.token, a.playbook, a.release_id
             FROM audit a LEFT JOIN users actor ON actor.key = a.actor LEFT JOIN users account ON account.key = a.account
             WHERE a.key > coalesce($1, (SELECT key FROM audit ORDER BY key DESC LIMIT 1 OFFSET $2), 0)
             ORDER BY a.key LIMIT $2";
        let rows = self.db().read().await?.all(sql, params![after, limit]).await?;
        let entry = |(id, at, actor, action, user, token, playbook, release)| AuditEntry {
            id,
            at,
            actor,
            action,
            user,
            token,
            playbook,
            release,
        };
        Ok(rows.into_iter().map(entry).collect())
    }
}

use playbook_protocol::{Handle, PublicId};
use serde::Serialize;

use crate::{
    Error, Result, Server,
    audit::{Action, Event},
    db::params,
};

const REASON_CHARS: usize = 500;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Transfer {
    /// Withdrawn ones too.
    pub moved: Vec<PublicId>,
    /// The names that the new owner has already. Those playbooks stay where they were.
    pub clashes: Vec<String>,
}

impl Server {
    /// Finds one that is taken down too. A withdrawn one has no name.
    pub async fn find_playbook(&self, owner: &Handle, name: &str) -> Result<PublicId> {
        let mut db = self.db().read().await?;
        let owner = db.user(owner).await?;
        let found =
            db.optional("SELECT id FROM playbooks WHERE owner = $1 AND name = $2", params![owner, name]).await?;
        found.map(|(id,)| id).ok_or(Error::NoPlaybook)
    }

    /// Hides a playbook from all but its owner, who is told `reason` and cannot publish it again.
    pub async fn take_down(&self, id: &PublicId, reason: &str) -> Result<()> {
        let reason = reason.trim();
        if !(1..=REASON_CHARS).contains(&reason.chars().count()) || reason.contains(char::is_control) {
            let message = format!("The reason must be one line of 1 to {REASON_CHARS} characters.");
            return Err(Error::invalid("invalid-reason", message));
        }
        self.set_taken_down(id, Some(reason)).await
    }

    pub async fn reinstate(&self, id: &PublicId) -> Result<()> {
        self.set_taken_down(id, None).await
    }

    async fn set_taken_down(&self, id: &PublicId, reason: Option<&str>) -> Result<()> {
        let mut tx = self.db().write_as_admin().await?;
        let found = tx.optional("SELECT key, taken_down FROM playbooks WHERE id = $1", params![id]).await?;
        let (key, before): (i64, Option<String>) = found.ok_or(Error::NoPlaybook)?;
        if before.as_deref() != reason {
            tx.execute("UPDATE playbooks SET taken_down = $2 WHERE key = $1", params![key, reason]).await?;
            let action = if reason.is_some() { Action::TakeDown } else { Action::Reinstate };
            tx.audit(Event::new(None, action).playbook(id)).await?;
            tx.announce(key).await?;
        }
        tx.commit().await
    }

    /// Hands over all of one user's playbooks, or `only` one. Ids and chains stay, so those who added
    /// them go on getting releases. A name is part of a release, so a clash cannot be settled by renaming here.
    pub async fn transfer(&self, from: &Handle, to: &Handle, only: Option<&PublicId>) -> Result<Transfer> {
        if from == to {
            return Err(Error::invalid("same-user", "A transfer needs two different users."));
        }
        let mut tx = self.db().write_as_admin().await?;
        let (from, to) = (tx.user(from).await?, tx.user(to).await?);
        let sql = "SELECT p.key, p.id, rival.name
             FROM playbooks p LEFT JOIN playbooks rival ON rival.owner = $2 AND rival.name = p.name
             WHERE p.owner = $1 AND ($3 IS NULL OR p.id = $3) ORDER BY p.key";
        let owned: Vec<(i64, PublicId, _)> = tx.all(sql, params![from, to, only.map(PublicId::as_str)]).await?;
        if only.is_some() && owned.is_empty() {
            return Err(Error::NoPlaybook);
        }
        let mut transfer = Transfer::default();
        for (key, id, clash) in owned {
            if let Some(name) = clash {
                transfer.clashes.push(name);
                continue;
            }
            tx.change_owner(key, to).await?;
            tx.audit(Event::new(None, Action::Transfer).account(to).playbook(&id)).await?;
            tx.announce(key).await?;
            transfer.moved.push(id);
        }
        tx.restamp(from).await?;
        tx.commit().await?;
        Ok(transfer)
    }
}

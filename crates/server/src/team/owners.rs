//! Co-owners, and handing a playbook over. Nobody becomes either without accepting, since it puts the playbook in
//! their library.

use playbook_protocol::{CoOwned, CoOwner, Handle, PublicId, Role};

use crate::{
    Error, Result, Server,
    accounts::Caller,
    audit::{Action, Event},
    db::{Conn, params, words},
};

const MOST_CO_OWNERS: u32 = 50;

/// One user's part in one playbook.
struct Part<'a> {
    caller: &'a Caller,
    id: &'a PublicId,
    playbook: i64,
    owner: i64,
    member: i64,
}

impl Server {
    pub(crate) async fn set_role(
        &self,
        caller: &Caller,
        id: &PublicId,
        who: &Handle,
        role: Option<Role>,
    ) -> Result<()> {
        let mut tx = self.db().write().await?;
        let sql = "SELECT p.key, p.owner, u.handle FROM playbooks p JOIN users u ON u.key = p.owner
             WHERE p.id = $1 AND (p.owner = $2 OR EXISTS (SELECT 1 FROM co_owners WHERE playbook = p.key AND member = $2))";
        let (playbook, owner, handle) = tx.optional(sql, params![id, caller.key]).await?.ok_or(Error::NoPlaybook)?;
        let member = tx.find_user(who).await?.ok_or_else(|| Error::NoColleague(who.clone()))?;
        let part = Part { caller, id, playbook, owner, member };
        match role {
            _ if member == owner && caller.key == owner => {
                return Err(Error::invalid("same-user", "You own this playbook already. Name a colleague."));
            }
            _ if caller.key != owner && caller.key != member => return Err(Error::NotOwner(handle)),
            None => tx.end_part(&part).await?,
            Some(role) if caller.key == owner => tx.invite(&part, role).await?,
            Some(role) => tx.take_part(&part, role, self.settings().max_user_bytes).await?,
        }
        tx.restamp(member).await?;
        tx.restamp_team(playbook, Some(member)).await?;
        tx.commit().await
    }
}

impl Conn {
    async fn invite(&mut self, part: &Part<'_>, role: Role) -> Result<()> {
        if !self.exists("SELECT 1 FROM catalog WHERE key = $1", params![part.playbook]).await? {
            return Err(Error::invalid("not-shared", "This playbook is not shared now. Share it first."));
        }
        let sql = "UPDATE co_owners SET invited = NULL WHERE playbook = $1 AND invited = 'owner' AND $2 = 'owner'";
        self.execute(sql, params![part.playbook, role]).await?;
        let sql = "INSERT INTO co_owners (playbook, member, invited) VALUES ($1, $2, $3)
             ON CONFLICT (playbook, member) DO UPDATE
             SET invited = CASE WHEN co_owners.active AND $3 = 'co-owner' THEN NULL ELSE $3 END";
        self.execute(sql, params![part.playbook, part.member, role]).await?;
        let sql = "SELECT count(*) FROM co_owners WHERE playbook = $1 AND (active OR invited IS NOT NULL)";
        if self.one::<(u32,)>(sql, params![part.playbook]).await?.0 > MOST_CO_OWNERS {
            let message = format!("A playbook may have {MOST_CO_OWNERS} co-owners at most. Remove one first.");
            return Err(Error::invalid("too-many-co-owners", message));
        }
        self.audit(part.event(Action::Invite)).await
    }

    async fn take_part(&mut self, part: &Part<'_>, role: Role, most_bytes: u64) -> Result<()> {
        let sql =
            "UPDATE co_owners SET active = TRUE, invited = NULL WHERE playbook = $1 AND member = $2 AND invited = $3
             RETURNING member";
        if !self.exists(sql, params![part.playbook, part.member, role]).await? {
            return Err(Error::NoInvitation);
        } else if role == Role::CoOwner {
            return self.audit(part.event(Action::AddCoOwner)).await;
        }
        let sql = "SELECT p.name FROM playbooks p JOIN playbooks rival ON rival.owner = $2 AND rival.name = p.name
             WHERE p.key = $1";
        if let Some((name,)) = self.optional(sql, params![part.playbook, part.member]).await? {
            return Err(Error::NameTaken(name));
        }
        self.change_owner(part.playbook, part.member).await?;
        self.check_storage(part.member, most_bytes).await?;
        let sql = "INSERT INTO co_owners (playbook, member, active) VALUES ($1, $2, TRUE)";
        self.execute(sql, params![part.playbook, part.owner]).await?;
        self.audit(part.event(Action::Transfer)).await?;
        self.announce(part.playbook).await
    }

    /// Invitations were the old owner's, and go.
    pub async fn change_owner(&mut self, playbook: i64, to: i64) -> Result<()> {
        let sql = "SELECT 1 FROM co_owners WHERE playbook = $1 UNION ALL SELECT 1 FROM suggestions WHERE playbook = $1";
        if self.exists(sql, params![playbook]).await? {
            self.restamp_team(playbook, Some(to)).await?;
        }
        self.execute("DELETE FROM co_owners WHERE playbook = $1 AND member = $2", params![playbook, to]).await?;
        self.execute("UPDATE co_owners SET invited = NULL WHERE playbook = $1", params![playbook]).await?;
        self.execute("UPDATE playbooks SET owner = $2 WHERE key = $1", params![playbook, to]).await
    }

    async fn end_part(&mut self, part: &Part<'_>) -> Result<()> {
        let sql = "UPDATE co_owners SET invited = NULL WHERE playbook = $1 AND member = $2 AND invited IS NOT NULL
             RETURNING member";
        let was_invited = self.exists(sql, params![part.playbook, part.member]).await?;
        let sql = "UPDATE co_owners SET active = FALSE WHERE playbook = $1 AND member = $2 AND active RETURNING member";
        if !was_invited && self.exists(sql, params![part.playbook, part.member]).await? {
            self.audit(part.event(Action::RemoveCoOwner)).await?;
        }
        Ok(())
    }

    pub(super) async fn co_owned(&mut self, caller: &Caller) -> Result<Vec<CoOwned>> {
        let sql = "SELECT p.id, p.name, o.handle, m.handle, coalesce(c.active, FALSE), c.invited
             FROM co_owners c JOIN playbooks p ON p.key = c.playbook
             JOIN users o ON o.key = p.owner JOIN users m ON m.key = c.member
             WHERE (c.active OR c.invited IS NOT NULL) AND c.playbook IN (
                 SELECT key FROM playbooks WHERE owner = $1
                 UNION ALL SELECT playbook FROM co_owners WHERE member = $1 AND (active OR invited IS NOT NULL))
             ORDER BY p.key, m.key";
        let mut all: Vec<CoOwned> = Vec::new();
        for (playbook, name, owner, handle, active, invited) in self.all(sql, params![caller.key]).await? {
            let one = CoOwner { handle, role: bool::then_some(active, Role::CoOwner), invited };
            match all.last_mut().filter(|last| last.playbook == playbook) {
                Some(last) => last.co_owners.push(one),
                None => all.push(CoOwned { playbook, name, owner, co_owners: vec![one] }),
            }
        }
        Ok(all)
    }

    pub(super) async fn former(&mut self, caller: &Caller) -> Result<Vec<PublicId>> {
        let sql =
            "SELECT p.id FROM co_owners c JOIN playbooks p ON p.key = c.playbook WHERE c.member = $1 AND NOT c.active";
        Ok(self.all(sql, params![caller.key]).await?.into_iter().map(|(id,)| id).collect())
    }
}

impl Part<'_> {
    fn event(&self, action: Action) -> Event<'_> {
        Event::new(Some(self.caller.key), action).account(self.member).playbook(self.id)
    }
}

words!(Role: CoOwner "co-owner", Owner "owner");

//! Calls that wait for the user, and the standing grants that spare the wait.

use playbook_pack::Name;
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use crate::values::{StoredName, Word, id};
use crate::{CallId, CallState, Db, Error, PlaybookId, Result, RevisionId, Timestamp, Topic, TurnId};

const WAITING: &str = "SELECT a.id, c.turn, c.tool, c.arguments, a.effect, a.scope, r.name, a.revision, a.repeats
    FROM approvals a JOIN tool_calls c ON c.id = a.call LEFT JOIN revisions r ON r.id = a.revision
    WHERE a.decision IS NULL";

id! {
    /// Names one question about one call, so that an answer cannot pass anything that was not shown.
    ApprovalId
}
id! { GrantId }

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Approval {
    pub id: ApprovalId,
    pub turn: TurnId,
    pub tool: String,
    /// The JSON that the tool has got.
    pub arguments: String,
    pub effect: AskedEffect,
    /// What a standing grant would be narrowed to.
    pub scope: Option<String>,
    /// The playbook that a standing grant would be for, if one can be given.
    pub playbook: Option<String>,
    #[serde(skip)]
    pub revision: Option<RevisionId>,
    /// This would repeat an earlier call whose outcome is unknown.
    pub repeats_unknown: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum AskedEffect {
    Read,
    Write,
    Destructive,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    Once,
    /// Now, and from now on for this playbook, tool and scope.
    Playbook,
    Deny,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Grant {
    pub id: GrantId,
    pub playbook: PlaybookId,
    pub playbook_name: Name,
    pub tool: String,
    pub scope: Option<String>,
    pub created_at: Timestamp,
}

impl Db<'_> {
    /// Makes `call` wait for a decision.
    pub fn add_approval(&self, call: &CallId, approval: &Approval) -> Result<()> {
        let Approval { id, effect, scope, revision, repeats_unknown, .. } = approval;
        self.execute("UPDATE tool_calls SET state = ? WHERE id = ?", (Word(CallState::Waiting), call))?;
        self.execute(
            "INSERT INTO approvals (id, call, effect, scope, revision, repeats) VALUES (?, ?, ?, ?, ?, ?)",
            (id, call, Word(effect), scope, revision, repeats_unknown),
        )
        .map(drop)
    }

    /// `None` once it is decided, or its turn has ended.
    pub fn waiting_approval(&self, id: &ApprovalId) -> Result<Option<Approval>> {
        self.optional(&format!("{WAITING} AND a.id = ?"), [id], read)
    }

    pub(crate) fn approval_of(&self, turn: &TurnId) -> Result<Option<Approval>> {
        self.optional(&format!("{WAITING} AND c.turn = ?"), [turn], read)
    }

    pub fn decide(&self, id: &ApprovalId, decision: Decision) -> Result<()> {
        self.execute("UPDATE approvals SET decision = ? WHERE id = ?", (Word(decision), id)).map(drop)
    }

    /// `None` while it waits.
    pub fn decision(&self, id: &ApprovalId) -> Result<Option<Decision>> {
        let decision = |row: &Row| Ok(row.get::<_, Option<Word<_>>>(0)?.map(|word| word.0));
        self.optional("SELECT decision FROM approvals WHERE id = ?", [id], decision)?.ok_or(Error::NotFound("approval"))
    }

    pub fn is_granted(&self, playbook: &PlaybookId, tool: &str, scope: Option<&str>) -> Result<bool> {
        let sql = "SELECT 1 FROM grants WHERE playbook = ? AND tool = ? AND scope IS ?";
        Ok(self.optional(sql, (playbook, tool, scope), |_| Ok(()))?.is_some())
    }

    pub fn add_grant(&self, playbook: &PlaybookId, tool: &str, scope: Option<&str>) -> Result<()> {
        if !self.is_granted(playbook, tool, scope)? {
            let row = (GrantId::generate(), playbook, tool, scope, Timestamp::now());
            self.execute("INSERT INTO grants VALUES (?, ?, ?, ?, ?)", row)?;
        }
        Ok(())
    }

    /// By playbook, then by tool.
    pub fn grants(&self) -> Result<Vec<Grant>> {
        self.all(
            "SELECT g.id, g.playbook, p.name, g.tool, g.scope, g.created_at
             FROM grants g JOIN playbooks p ON p.id = g.playbook ORDER BY p.name, g.tool, g.scope",
            [],
            |row| {
                Ok(Grant {
                    id: row.get(0)?,
                    playbook: row.get(1)?,
                    playbook_name: row.get::<_, StoredName>(2)?.0,
                    tool: row.get(3)?,
                    scope: row.get(4)?,
                    created_at: row.get(5)?,
                })
            },
        )
    }

    pub fn revoke_grants_of(&self, playbook: &PlaybookId) -> Result<()> {
        if self.execute("DELETE FROM grants WHERE playbook = ?", [playbook])? > 0 {
            self.announce(Topic::Settings)?;
        }
        Ok(())
    }

    /// For an MCP server that is removed, so that another of its name inherits nothing.
    pub fn revoke_grants_of_tools(&self, prefix: &str) -> Result<()> {
        self.execute("DELETE FROM grants WHERE instr(tool, ?) = 1", [prefix]).map(drop)
    }

    /// Leaves a backup the grants that the `current` library has too.
    pub(crate) fn narrow_grants(&self, current: Option<&Db>) -> Result<()> {
        for Grant { id, playbook, tool, scope, .. } in self.grants()? {
            if !current.map_or(Ok(false), |current| current.is_granted(&playbook, &tool, scope.as_deref()))? {
                self.revoke_grant(&id)?;
            }
        }
        Ok(())
    }

    pub fn revoke_grant(&self, id: &GrantId) -> Result<()> {
        let found = self.execute("DELETE FROM grants WHERE id = ?", [id])? > 0;
        if found { Ok(()) } else { Err(Error::NotFound("saved permission")) }
    }
}

fn read(row: &Row) -> rusqlite::Result<Approval> {
    Ok(Approval {
        id: row.get(0)?,
        turn: row.get(1)?,
        tool: row.get(2)?,
        arguments: row.get(3)?,
        effect: row.get::<_, Word<_>>(4)?.0,
        scope: row.get(5)?,
        playbook: row.get(6)?,
        revision: row.get(7)?,
        repeats_unknown: row.get(8)?,
    })
}

//! Calls that wait for the user, and the standing grants that spare the wait.

use std::path::PathBuf;

use playbook_pack::Name;
use rusqlite::Row;
use serde::{Deserialize, Serialize};

use crate::values::{Json, StoredName, Word, id};
use crate::{CallId, CallState, Db, Error, PlaybookId, Result, RevisionId, Timestamp, Topic, TurnId};

const WAITING: &str =
    "SELECT a.id, c.turn, c.tool, c.arguments, a.effect, a.scope, r.name, a.revision, a.repeats, a.sandbox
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
    /// Of a program that is to run in the sandbox.
    pub sandbox: Option<Sandboxed>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Sandboxed {
    /// What it can reach with nothing added, or why there is no sandbox.
    pub words: String,
    pub available: bool,
    /// What is asked for, and once it is answered, what was allowed.
    pub leeway: Leeway,
}

/// What a program is allowed beyond the sandbox's own limits.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Leeway {
    pub network: bool,
    /// Real paths, to read and write.
    pub folders: Vec<PathBuf>,
    pub no_sandbox: bool,
}

impl Leeway {
    pub fn covers(&self, other: &Self) -> bool {
        let has = |wanted: &PathBuf| self.folders.iter().any(|folder| wanted.starts_with(folder));
        self.no_sandbox || !other.no_sandbox && self.network >= other.network && other.folders.iter().all(has)
    }

    /// In a few words. Empty if it is nothing.
    pub fn words(&self) -> String {
        if self.no_sandbox {
            return "no sandbox".to_owned();
        }
        let folders = self.folders.iter().map(|folder| format!("the folder {}", folder.display()));
        self.network.then(|| "the network".to_owned()).into_iter().chain(folders).collect::<Vec<_>>().join(", ")
    }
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
    /// `None` if it was given with no sandbox in question. It then allows a program that is to run in one nothing more.
    pub sandbox: Option<Leeway>,
    pub created_at: Timestamp,
}

impl Db<'_> {
    /// Makes `call` wait for a decision.
    pub fn add_approval(&self, call: &CallId, approval: &Approval) -> Result<()> {
        let Approval { id, effect, scope, revision, repeats_unknown, sandbox, .. } = approval;
        self.execute("UPDATE tool_calls SET state = ? WHERE id = ?", (Word(CallState::Waiting), call))?;
        self.execute(
            "INSERT INTO approvals (id, call, effect, scope, revision, repeats, sandbox) VALUES (?, ?, ?, ?, ?, ?, ?)",
            (id, call, Word(effect), scope, revision, repeats_unknown, sandbox.as_ref().map(Json)),
        )
        .map(drop)
    }

    /// `None` once it is decided, or its turn has ended.
    pub fn waiting_approval(&self, id: &ApprovalId) -> Result<Option<Approval>> {
        self.optional(&format!("{WAITING} AND a.id = ?"), [id], read)
    }

    /// Those of every turn, oldest first.
    pub fn waiting_approvals(&self) -> Result<Vec<Approval>> {
        self.all(&format!("{WAITING} ORDER BY c.key"), [], read)
    }

    pub(crate) fn approval_of(&self, turn: &TurnId) -> Result<Option<Approval>> {
        self.optional(&format!("{WAITING} AND c.turn = ?"), [turn], read)
    }

    /// `approval` has the leeway that the user allows.
    pub fn decide(&self, Approval { id, sandbox, .. }: &Approval, decision: Decision) -> Result<()> {
        let row = (Word(decision), sandbox.as_ref().map(Json), id);
        self.execute("UPDATE approvals SET decision = ?, sandbox = ? WHERE id = ?", row).map(drop)
    }

    /// `None` while it waits.
    pub fn decision(&self, id: &ApprovalId) -> Result<Option<(Decision, Leeway)>> {
        let decision = |row: &Row| {
            let leeway = row.get::<_, Option<Json<Sandboxed>>>(1)?.map(|it| it.0.leeway).unwrap_or_default();
            Ok(row.get::<_, Option<Word<_>>>(0)?.map(|word| (word.0, leeway)))
        };
        let sql = "SELECT decision, sandbox FROM approvals WHERE id = ?";
        self.optional(sql, [id], decision)?.ok_or(Error::NotFound("approval"))
    }

    /// What a standing grant allows, if it allows all that is `wanted`. That is `None` for a call outside the sandbox,
    /// which a grant for a program inside it does not cover.
    pub fn granted(
        &self,
        playbook: &PlaybookId,
        tool: &str,
        scope: Option<&str>,
        wanted: Option<&Leeway>,
    ) -> Result<Option<Leeway>> {
        let sql = "SELECT reach FROM grants WHERE playbook = ? AND tool = ? AND scope IS ?";
        let found = self.optional(sql, (playbook, tool, scope), |row| row.get::<_, Option<Json<Leeway>>>(0))?;
        Ok(found.and_then(|given| match (given.map(|it| it.0), wanted) {
            (given, Some(wanted)) => Some(given.unwrap_or_default()).filter(|given| given.covers(wanted)),
            (Some(given), None) => Some(given).filter(|given| given.no_sandbox),
            (None, None) => Some(Leeway::default()),
        }))
    }

    /// It takes the place of one for the same call.
    pub fn add_grant(
        &self,
        playbook: &PlaybookId,
        tool: &str,
        scope: Option<&str>,
        leeway: Option<&Leeway>,
    ) -> Result<()> {
        self.execute("DELETE FROM grants WHERE playbook = ? AND tool = ? AND scope IS ?", (playbook, tool, scope))?;
        let row = (GrantId::generate(), playbook, tool, scope, Timestamp::now(), leeway.map(Json));
        self.execute("INSERT INTO grants VALUES (?, ?, ?, ?, ?, ?)", row).map(drop)
    }

    /// By playbook, then by tool.
    pub fn grants(&self) -> Result<Vec<Grant>> {
        self.all(
            "SELECT g.id, g.playbook, p.name, g.tool, g.scope, g.created_at, g.reach
             FROM grants g JOIN playbooks p ON p.id = g.playbook ORDER BY p.name, g.tool, g.scope",
            [],
            |row| {
                Ok(Grant {
                    id: row.get(0)?,
                    playbook: row.get(1)?,
                    playbook_name: row.get::<_, StoredName>(2)?.0,
                    tool: row.get(3)?,
                    scope: row.get(4)?,
                    sandbox: row.get::<_, Option<Json<_>>>(6)?.map(|it| it.0),
                    created_at: row.get(5)?,
                })
            },
        )
    }

    /// For a change that the user has not seen: the playbook's grants end, and its schedules wait for a look.
    pub fn distrust(&self, playbook: &PlaybookId) -> Result<()> {
        self.hold_schedules_of(playbook)?;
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
        for Grant { id, playbook, tool, scope, sandbox, .. } in self.grants()? {
            let still = current.map(|current| current.granted(&playbook, &tool, scope.as_deref(), sandbox.as_ref()));
            if still.transpose()?.flatten().is_none() {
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
        sandbox: row.get::<_, Option<Json<_>>>(9)?.map(|it| it.0),
    })
}

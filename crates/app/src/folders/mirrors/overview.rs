//! The mirrors as Settings and the command line show them.

use std::env;
use std::path::PathBuf;

use playbook_store::{Db, MirrorId, MirrorRow, Mirrored, TroubleKind};
use playbook_tools::real_path;
use serde::Serialize;

use crate::base::{Caller, Result, default_home};
use crate::folders::Folders;
use crate::folders::agents::{Installed, Launch, McpSnippet, common_snippet, installed};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Mirror {
    pub id: MirrorId,
    pub path: PathBuf,
    pub tag: Option<String>,
    pub allow_private: bool,
    /// How many it holds.
    pub playbooks: u32,
    /// Private playbooks that are not written, because the folder is in a git checkout.
    pub left_out: u32,
    /// Why the folder as a whole cannot be used now.
    pub problem: Option<String>,
    pub issues: Vec<MirrorIssue>,
}

/// A folder in a mirror that needs the user.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct MirrorIssue {
    pub folder: String,
    pub kind: TroubleKind,
    pub message: String,
}

#[derive(Debug, Clone, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct OtherAgents {
    pub installed: Vec<AgentFolder>,
    /// For any other agent.
    pub snippet: McpSnippet,
    /// False if the `playbook` command, which the snippets start, is neither beside this program nor on the PATH.
    pub has_command: bool,
}

/// A folder from which installed agents read packs.
#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct AgentFolder {
    /// The agents' names.
    pub title: String,
    /// As a mirror of it has it. It need not exist.
    pub path: PathBuf,
    pub snippets: Vec<McpSnippet>,
}

impl Folders {
    pub fn list_mirrors(&self, caller: Caller) -> Result<Vec<Mirror>> {
        caller.require_user("list mirrors")?;
        self.home.read(|db| db.mirrors()?.into_iter().map(|mirror| describe(db, mirror)).collect())
    }

    pub fn other_agents(&self, caller: Caller) -> Result<OtherAgents> {
        caller.require_user("look for other agents")?;
        let program = self.command_line();
        let launch = Launch {
            program: program.as_ref().map_or("playbook".into(), |path| path.to_string_lossy().into()),
            home: (default_home().as_deref() != Some(self.home.path()))
                .then(|| self.home.path().to_string_lossy().into()),
        };
        let found = self.user_home.iter().flat_map(|home| installed(home, &launch));
        let folder = |Installed { title, folder, snippets }| AgentFolder {
            title,
            path: real_path(&folder).unwrap_or(folder),
            snippets,
        };
        Ok(OtherAgents {
            installed: found.map(folder).collect(),
            snippet: common_snippet(&launch),
            has_command: program.is_some(),
        })
    }

    /// The whole path, since an agent that was started from a menu has a short PATH.
    fn command_line(&self) -> Option<PathBuf> {
        let beside = env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
        let folders = beside.into_iter().chain(self.programs.iter().flat_map(env::split_paths));
        let mut programs = folders.map(|folder| folder.join(format!("playbook{}", env::consts::EXE_SUFFIX)));
        programs.find(|program| program.is_absolute() && program.is_file())
    }
}

pub(super) fn describe(db: &Db, mirror: MirrorRow) -> Result<Mirror> {
    let MirrorRow { id, path, tag, allow_private, left_out, problem } = mirror;
    let issue = |Mirrored { folder, trouble, .. }| {
        trouble.map(|trouble| MirrorIssue { folder, kind: trouble.kind, message: trouble.message })
    };
    let issues = db.mirrored_in_trouble(&id)?.into_iter().filter_map(issue).collect();
    Ok(Mirror { playbooks: db.count_mirrored(&id)?, id, path, tag, allow_private, left_out, problem, issues })
}

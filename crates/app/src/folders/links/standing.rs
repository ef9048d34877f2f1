//! How a link and its packs stand, for the user.

use std::path::PathBuf;

use playbook_store::{Db, LinkId, LinkRow, Pairing, PlaybookId};
use serde::Serialize;

use crate::base::{Caller, Result};
use crate::folders::Folders;
use crate::library::linked::problem_of;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct Link {
    pub id: LinkId,
    pub path: PathBuf,
    pub playbooks: usize,
    /// Why the folder as a whole cannot be followed now.
    pub problem: Option<String>,
    pub issues: Vec<LinkIssue>,
    pub notes: Vec<LinkNote>,
}

/// A pack in a linked folder that needs the user.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct LinkIssue {
    pub folder: String,
    pub playbook: Option<PlaybookId>,
    pub conflict: bool,
    pub message: String,
}

/// Something to know about how a pack was read, such as a file that was left out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct LinkNote {
    pub folder: String,
    pub message: String,
}

impl Folders {
    /// The packs of every link that need the user.
    pub fn link_issues(&self, caller: Caller) -> Result<Vec<LinkIssue>> {
        caller.require_user("list linked folders")?;
        let pairings = self
            .home
            .read(|db| db.links()?.iter().map(|link| Ok(db.pairings(&link.id)?)).collect::<Result<Vec<_>>>())?;
        Ok(pairings.into_iter().flatten().filter_map(issue).collect())
    }
}

pub(super) fn describe(db: &Db, link: LinkRow) -> Result<Link> {
    let pairings = db.pairings(&link.id)?;
    let (mut playbooks, mut notes) = (0, Vec::new());
    for Pairing { folder, playbook, guess, .. } in &pairings {
        let Some(playbook) = playbook else { continue };
        playbooks += 1;
        let messages = guess.iter().cloned().chain(db.left_out(playbook)?.into_iter().map(|file| file.to_string()));
        notes.extend(messages.map(|message| LinkNote { folder: folder.clone(), message }));
    }
    let issues = pairings.into_iter().filter_map(issue).collect();
    Ok(Link { id: link.id, path: link.path, playbooks, problem: link.problem, issues, notes })
}

fn issue(pairing: Pairing) -> Option<LinkIssue> {
    let message = problem_of(&pairing)?;
    Some(LinkIssue { folder: pairing.folder, playbook: pairing.playbook, conflict: pairing.conflict, message })
}

//! How a link and its packs stand, for the user.

use std::path::PathBuf;

use playbook_store::{Db, LinkId, LinkRow, Pairing, PlaybookId};
use serde::Serialize;

use crate::{App, Caller, Result};

const CONFLICT: &str = "The folder and the library hold different changes. Choose which to keep, on the playbook's \
                        page or with `playbook resolve`.";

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

impl App {
    /// Why the playbook may not be what its linked folder holds.
    pub fn link_warning(&self, caller: Caller, playbook: &PlaybookId) -> Result<Option<String>> {
        caller.require_user("list linked folders")?;
        self.read(|db| trouble(db, playbook))
    }

    /// The packs of every link that need the user.
    pub fn link_issues(&self, caller: Caller) -> Result<Vec<LinkIssue>> {
        caller.require_user("list linked folders")?;
        let pairings =
            self.read(|db| db.links()?.iter().map(|link| Ok(db.pairings(&link.id)?)).collect::<Result<Vec<_>>>())?;
        Ok(pairings.into_iter().flatten().filter_map(issue).collect())
    }
}

/// See [`App::link_warning`].
pub(crate) fn trouble(db: &Db, playbook: &PlaybookId) -> Result<Option<String>> {
    let Some(pairing) = db.pairing_of(playbook)? else { return Ok(None) };
    let folder = pairing.folder.clone();
    let Some(cause) = db.link(&pairing.link)?.problem.or_else(|| Some(issue(pairing)?.message)) else {
        return Ok(None);
    };
    let name = db.playbook(playbook)?.name;
    Ok(Some(format!(
        "\"{name}\" may be out of date: this is the version in the library, not the one in {folder}. {cause}"
    )))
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

fn issue(Pairing { folder, playbook, conflict, problem, .. }: Pairing) -> Option<LinkIssue> {
    let both = || CONFLICT.to_owned();
    Some(LinkIssue { folder, playbook, conflict, message: problem.or_else(|| conflict.then(both))? })
}

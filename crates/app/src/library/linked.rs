//! What it means for a playbook that it also lies in a linked folder.

use playbook_pack::Pack;
use playbook_store::{Db, Pairing, Playbook, PlaybookId};

use super::Library;
use crate::base::{Caller, Result};

const CONFLICT: &str = "It was changed both in its folder and in the library. Choose which to keep, on the playbook's \
                        page or with `playbook resolve`.";

impl Library {
    /// Why the playbook may not be what its linked folder holds.
    pub fn link_warning(&self, caller: Caller, playbook: &PlaybookId) -> Result<Option<String>> {
        caller.require_user("list linked folders")?;
        self.home.read(|db| trouble(db, playbook))
    }
}

/// See [`Library::link_warning`].
pub(crate) fn trouble(db: &Db, playbook: &PlaybookId) -> Result<Option<String>> {
    let Some(pairing) = db.pairing_of(playbook)? else { return Ok(None) };
    let Some(cause) = db.link(&pairing.link)?.problem.or_else(|| problem_of(&pairing)) else { return Ok(None) };
    let (name, folder) = (db.playbook(playbook)?.name, pairing.folder);
    Ok(Some(format!(
        "\"{name}\" may be out of date: this is the version in the library, not the one in {folder}. {cause}"
    )))
}

pub(crate) fn problem_of(pairing: &Pairing) -> Option<String> {
    pairing.problem.clone().or_else(|| pairing.conflict.then(|| CONFLICT.to_owned()))
}

/// `pack` as the next revision of `playbook`. If that is linked, it keeps the files that `pack` lacks: a change that
/// does not name them must not delete them from the user's folder.
pub(crate) fn keeping_linked_files(db: &Db, playbook: &Playbook, pack: Pack) -> Result<Pack> {
    if db.pairing_of(&playbook.id)?.is_none() {
        return Ok(pack);
    }
    let head = db.pack(&playbook.revision)?;
    let files = pack.files().chain(head.files().filter(|(path, _)| pack.file(path).is_none()));
    Ok(Pack::new(files.map(|(path, file)| (path.clone(), file.clone())))?)
}

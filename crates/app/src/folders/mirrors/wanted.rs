//! What a mirror should hold.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use playbook_pack::Name;
use playbook_store::{Db, Filter, MirrorRow, Playbook, PlaybookId, RevisionId, Visibility};

use crate::base::Result;
use crate::library::offered::offered;

pub(super) struct Wanted {
    pub name: Name,
    pub playbook: PlaybookId,
    pub revision: RevisionId,
}

#[derive(Default)]
pub(super) struct Selection {
    /// By folder.
    pub wanted: BTreeMap<String, Wanted>,
    /// Private playbooks that are kept out of a git checkout.
    pub left_out: u32,
    /// Other people's, for which the user has given no consent.
    pub unconsented: u32,
}

pub(super) fn select(db: &Db, mirror: &MirrorRow) -> Result<Selection> {
    let keeps_private_out = !mirror.allow_private && checkout_of(&mirror.path).is_some();
    let (consents, mut selection) = (db.mirror_consents()?, Selection::default());
    let mut linked = HashMap::new();
    for link in db.links()? {
        let pairings = db.pairings(&link.id)?.into_iter();
        linked.extend(pairings.filter_map(|pairing| Some((pairing.playbook?, PathBuf::from(pairing.folder)))));
    }
    for (name, playbook) in in_scope(db, mirror.tag.as_deref())? {
        if linked.get(&playbook.id).is_some_and(|folder| is_there_already(folder, &mirror.path, &name)) {
            continue;
        }
        let revision = if playbook.owner.is_some() { consents.get(&playbook.id) } else { Some(&playbook.revision) };
        match revision.cloned() {
            None => selection.unconsented += 1,
            Some(_) if keeps_private_out && playbook.visibility == Visibility::Private => selection.left_out += 1,
            Some(revision) => {
                selection.wanted.insert(name.to_string(), Wanted { name, playbook: playbook.id, revision });
            }
        }
    }
    Ok(selection)
}

/// The offered playbooks that have `tag`, each with its folder's name.
pub(super) fn in_scope(db: &Db, tag: Option<&str>) -> Result<Vec<(Name, Playbook)>> {
    let tagged = db.playbooks(&Filter { tag: tag.map(str::to_owned), ..Filter::default() })?;
    let mut tagged: HashMap<_, _> = tagged.into_iter().map(|playbook| (playbook.id.clone(), playbook)).collect();
    Ok(offered(db)?.into_iter().filter_map(|each| Some((each.name, tagged.remove(&each.playbook.id)?))).collect())
}

/// The git checkout that `folder` is in. In a worktree or a submodule, `.git` is a file.
pub(super) fn checkout_of(folder: &Path) -> Option<PathBuf> {
    // It may have been moved into one, with a link left in its place.
    let real = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    real.ancestors().find(|above| above.join(".git").exists()).map(Path::to_owned)
}

/// A playbook whose linked folder the agent finds in the mirror is the link's to keep current.
fn is_there_already(linked: &Path, mirror: &Path, name: &Name) -> bool {
    (linked.parent() == Some(mirror) && linked.is_dir())
        || mirror.join(name.as_str()).canonicalize().is_ok_and(|real| real == linked)
}

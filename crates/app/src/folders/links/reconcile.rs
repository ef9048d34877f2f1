//! What to do about one pack, given what its folder and the library hold now and last held.

use std::path::Path;

use playbook_pack::{Found, Name, Pack};
use playbook_store::{Db, MirrorRow, NewRevision, Origin, Pairing, Playbook, PlaybookId, RevisionId};

use super::missing::{Missing, resumed};
use crate::base::Result;
use crate::library::Saved;
use crate::library::editor::commit;

const NOT_WRITTEN: &str = "Your change is not written to the folder, because the encoding of its file was a guess. \
                           If the text reads right here, keep the library's version (`playbook resolve`), which saves \
                           the file as UTF-8.";

/// A folder that is behind the library.
pub(super) struct Write {
    pub pairing: Pairing,
    pub on_disk: Pack,
    /// See [`Found::is_converted`].
    pub is_converted: bool,
    pub head: RevisionId,
}

/// Takes the folder's changes into the library, and says if the library's must go to the folder.
pub(super) fn reconcile(db: &Db, mut pairing: Pairing, found: Found, missing: &mut Missing) -> Result<Option<Write>> {
    let on_disk = found.pack.digest();
    // The playbook may have been purged since the pairing was read.
    let mut playbook = pairing.playbook.as_ref().map(|id| db.find_playbook(id)).transpose()?.flatten();
    if playbook.is_none() && pairing.digest.as_ref() != Some(on_disk) {
        playbook = pair(db, &mut pairing, &found, missing)?;
    }
    pairing.playbook = playbook.as_ref().map(|playbook| playbook.id.clone());
    pairing.guess.clone_from(&found.guess);
    pairing.playbook.iter().try_for_each(|playbook| db.leave_out(playbook, &found.left_out))?;

    let mut behind = None;
    if let Some(playbook) = playbook.filter(|playbook| playbook.trashed_at.is_none()) {
        let playbook = if found.left_out.is_empty() { playbook } else { db.playbook(&playbook.id)? };
        let head = if pairing.digest.as_ref() == Some(on_disk) {
            Some(playbook.revision)
        } else {
            take_in(db, &pairing, playbook, &found)?
        };
        pairing.conflict = head.is_none();
        if let Some(head) = head {
            pairing.digest = Some(on_disk.clone());
            behind = (db.digest(&head)? != *on_disk).then_some(head);
        }
    }
    // A write that keeps failing keeps its message, so that trying again changes nothing.
    pairing.problem = pairing.problem.filter(|_| behind.is_some());
    if let Some(head) = behind.as_ref().filter(|_| found.guess.is_some())
        && db.skill_text(head)? != found.pack.skill_text()
    {
        (pairing.conflict, pairing.problem, behind) = (true, Some(NOT_WRITTEN.to_owned()), None);
    }
    db.put_pairing(&pairing)?;
    Ok(behind.map(|head| Write { pairing, on_disk: found.pack, is_converted: found.is_converted, head }))
}

/// Finds or makes the playbook for a folder that has none, and sets the digest that both last held.
fn pair(db: &Db, pairing: &mut Pairing, found: &Found, missing: &mut Missing) -> Result<Option<Playbook>> {
    let on_disk = found.pack.digest();
    let here = db.former_pairings(Some(&pairing.folder))?.into_iter().map(|former| resumed(db, former));
    let here = here.filter_map(Result::transpose).next().transpose()?;
    if let Some(former) = here.or_else(|| missing.take(found))
        && let Some(playbook) = db.find_playbook(&former.playbook)?
    {
        pairing.digest = former.digest;
        return Ok(Some(playbook));
    }
    pairing.digest = Some(on_disk.clone());
    for revision in db.revisions_with(on_disk)? {
        let playbook = db.playbook(&revision.playbook)?;
        let is_current = db.digest(&playbook.revision)? == *on_disk;
        // Packs without a name of their own can be equal and still be two playbooks.
        if playbook.trashed_at.is_some() || (found.pack.skill().name.is_none() && playbook.name != found.name) {
            continue;
        }
        // The user has copied a mirrored pack, to make another of it.
        if is_mirrored_beside(db, &playbook.id, Path::new(&pairing.folder))? {
            continue;
        }
        if db.pairing_of(&playbook.id)?.is_none() {
            // Linking rewrites nothing, so a playbook that was imported and then edited starts as a conflict.
            pairing.digest.take_if(|_| !is_current);
            return Ok(Some(playbook));
        }
        if is_current {
            return Ok(None);
        }
    }
    let (playbook, name) = (&PlaybookId::generate(), &db.free_name(&found.name)?);
    db.create_playbook(NewRevision { playbook, name, pack: &found.pack, origin: Origin::LinkedFolder })?;
    Ok(Some(db.playbook(playbook)?))
}

fn is_mirrored_beside(db: &Db, playbook: &PlaybookId, folder: &Path) -> Result<bool> {
    let is_beside = |mirror: &MirrorRow| mirror.path.canonicalize().ok().as_deref() == folder.parent();
    let Some(mirror) = db.mirrors()?.into_iter().find(is_beside) else { return Ok(false) };
    Ok(db.mirrored(&mirror.id)?.into_iter().filter_map(|it| it.written).any(|written| written.playbook == *playbook))
}

/// Saves an outside edit on top of what both sides last held. Returns the head, or `None` for a conflict.
fn take_in(db: &Db, pairing: &Pairing, playbook: Playbook, found: &Found) -> Result<Option<RevisionId>> {
    let base = pairing.digest.as_ref().map(|digest| db.revision_holding(&playbook.id, digest)).transpose()?.flatten();
    let name = &match &base {
        Some(base) if db.skill(&base.id)?.name != found.pack.skill().name => renamed(db, &playbook, &found.name)?,
        Some(base) => base.name.clone(),
        None => playbook.name.clone(),
    };
    let new = NewRevision { playbook: &playbook.id, name, pack: &found.pack, origin: Origin::LinkedFolder };
    Ok(match commit(db, new, base.as_ref().map(|base| &base.id))? {
        Saved::Saved { playbook, .. } => Some(playbook.revision),
        Saved::Conflict { .. } => None,
    })
}

fn renamed(db: &Db, playbook: &Playbook, wanted: &Name) -> Result<Name> {
    Ok(if playbook.name == *wanted { wanted.clone() } else { db.free_name(wanted)? })
}

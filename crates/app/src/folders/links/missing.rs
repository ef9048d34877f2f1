//! Playbooks whose folders are gone. A new folder may be one of them, moved.

use std::collections::HashMap;
use std::path::Path;

use playbook_pack::{Digest, Found, Name};
use playbook_store::{Db, Former, LinkId, Pairing};

use crate::base::Result;

#[derive(Default)]
pub(super) struct Missing {
    /// `None` once it has been found.
    all: Vec<Option<Former>>,
    by_name: HashMap<Name, Vec<usize>>,
    by_digest: HashMap<Digest, Vec<usize>>,
}

impl Missing {
    pub fn add(&mut self, db: &Db, Pairing { folder, playbook, digest, .. }: Pairing) -> Result<()> {
        playbook.map_or(Ok(()), |playbook| self.index(db, Former { playbook, folder, digest }))
    }

    /// For a folder that the user links: it may be a checkout that was renamed, whether or not it is still linked
    /// under its old name.
    pub fn add_those_of_other_links(&mut self, db: &Db, own: &LinkId) -> Result<()> {
        let is_gone = |folder: &str| !Path::new(folder).exists();
        for link in db.links()?.iter().filter(|link| link.id != *own && !link.path.exists()) {
            let mut pairings = db.pairings(&link.id)?.into_iter().filter(|pairing| is_gone(&pairing.folder));
            pairings.try_for_each(|pairing| self.add(db, pairing))?;
        }
        for former in db.former_pairings(None)?.into_iter().filter(|former| is_gone(&former.folder)) {
            resumed(db, former)?.map_or(Ok(()), |former| self.index(db, former))?;
        }
        Ok(())
    }

    /// The one with this name and these files, or else with these files, or else with this name.
    pub fn take(&mut self, found: &Found) -> Option<Former> {
        let (all, digest) = (&self.all, found.pack.digest());
        let named = self.by_name.get(&found.name).into_iter().flatten().copied().filter(|at| all[*at].is_some());
        let both = named.clone().find(|at| all[*at].as_ref().is_some_and(|it| it.digest.as_ref() == Some(digest)));
        let equal = || std::iter::from_fn(|| self.by_digest.get_mut(digest)?.pop()).find(|at| all[*at].is_some());
        let at = both.or_else(equal).or_else(|| named.clone().next())?;
        self.all[at].take()
    }

    fn index(&mut self, db: &Db, former: Former) -> Result<()> {
        self.by_name.entry(db.playbook(&former.playbook)?.name).or_default().push(self.all.len());
        if let Some(digest) = &former.digest {
            self.by_digest.entry(digest.clone()).or_default().push(self.all.len());
        }
        self.all.push(Some(former));
        Ok(())
    }
}

/// How a playbook whose link has ended goes on, unless it was deleted. Linking rewrites nothing, so one that was
/// edited meanwhile has no base, and starts as a conflict.
pub(super) fn resumed(db: &Db, former: Former) -> Result<Option<Former>> {
    let playbook = db.playbook(&former.playbook)?;
    let head = db.digest(&playbook.revision)?;
    let digest = former.digest.clone().filter(|digest| *digest == head);
    Ok(playbook.trashed_at.is_none().then_some(Former { digest, ..former }))
}

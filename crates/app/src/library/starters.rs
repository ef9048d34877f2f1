//! The playbooks that a new library comes with.

use playbook_pack::{File, Name, Pack, PackPath};
use playbook_store::{Db, NewRevision, Origin, PlaybookId, Provenance, Revision, RevisionId, Topic};

use super::Library;
use crate::base::Result;

/// A name, and the path and text of each file.
type Starter = (&'static str, &'static [(&'static str, &'static str)]);

macro_rules! starter {
    ($name:literal $(, $path:literal)*) => { starter!(@files $name, "SKILL.md" $(, $path)*) };
    (@files $name:literal, $($path:literal),*) => {
        ($name, &[$(($path, include_str!(concat!("../../starters/", $name, "/", $path)))),*])
    };
}

const STARTERS: [Starter; 6] = [
    starter!("summarize-ticket"),
    starter!("end-of-day-report"),
    starter!("incident-triage"),
    starter!("meeting-notes"),
    starter!("review-change"),
    starter!("repo-health", "playbook.yaml", "scripts/git-report.sh"),
];

/// Set once a library is no longer new, so that starters that were deleted stay away.
const SEEDED: &str = "seeded";

impl Library {
    pub(crate) fn seed(&self, starters: bool) -> Result<()> {
        let is_new = |db: &Db| Ok(db.setting::<bool>(SEEDED)?.is_none());
        if !self.home.read(is_new)? {
            return Ok(());
        }
        self.home.write(Topic::Library, |db| {
            if starters && is_new(db)? {
                for (name, files) in STARTERS {
                    let (name, pack) = (&Name::parse(name)?, &pack_of(files)?);
                    db.create_playbook(NewRevision {
                        playbook: &PlaybookId::generate(),
                        name,
                        pack,
                        origin: Origin::Import,
                    })?;
                }
            }
            Ok(db.set_setting(SEEDED, &true)?)
        })
    }
}

/// Whether a revision has come from the catalog, a source or an import. The starters are the app's own.
pub(crate) fn is_from_elsewhere(db: &Db, revision: &RevisionId) -> Result<bool> {
    let playbook = db.revision(revision)?.playbook;
    Ok(match db.provenance(&playbook)? {
        Provenance::Written | Provenance::LinkedFolder => false,
        Provenance::Repository | Provenance::Team => true,
        Provenance::Imported => {
            let starters = STARTERS.iter().map(|(_, files)| pack_of(files)).collect::<Result<Vec<_>>>()?;
            let is_starter =
                |it: &Revision| db.digest(&it.id).is_ok_and(|own| starters.iter().any(|pack| *pack.digest() == own));
            let is_own =
                |it: &Revision| matches!(it.origin, Origin::Editor | Origin::Chat | Origin::Merge) || is_starter(it);
            !db.history(&playbook)?.iter().all(is_own)
        }
    })
}

fn pack_of(files: &[(&str, &str)]) -> Result<Pack> {
    let file =
        |&(path, text): &(&str, &str)| Ok((PackPath::parse(path)?, File::new(text.into(), text.starts_with("#!"))));
    Ok(Pack::new(files.iter().map(file).collect::<Result<Vec<_>>>()?)?)
}

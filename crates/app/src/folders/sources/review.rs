//! An update of one installed playbook: what was installed, what is here now, and what is there now.

use playbook_pack::{FileDiff, Pack, Risks, diff, merge, risks, same_powers};
use playbook_store::{Db, Installed, NewRevision, Origin, Playbook, PlaybookId, RevisionId, Topic};
use playbook_sync::Side;
use serde::Serialize;

use crate::base::{Caller, Code, Error, Result};
use crate::folders::Folders;
use crate::library::Saved;
use crate::library::editor::commit;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct SourceUpdate {
    /// What has changed in the source.
    pub diff: Vec<FileDiff>,
    pub risks: Risks,
    /// Whether the user has changed the same lines.
    pub conflict: bool,
    /// Accepting takes it back.
    pub shown: String,
}

pub(super) struct Sides<'a> {
    playbook: Playbook,
    base: Option<(RevisionId, Pack)>,
    ours: Pack,
    theirs: &'a Pack,
}

impl<'a> Sides<'a> {
    pub fn of(db: &Db, installed: &Installed, theirs: &'a Pack) -> Result<Self> {
        let playbook = db.playbook(&installed.playbook)?;
        let base = db.revision_holding(&playbook.id, &installed.base)?;
        let base = base.map(|base| db.pack(&base.id).map(|pack| (base.id, pack))).transpose()?;
        Ok(Self { base, ours: db.pack(&playbook.revision)?, theirs, playbook })
    }

    fn before(&self) -> &Pack {
        self.base.as_ref().map_or(&self.ours, |(_, pack)| pack)
    }

    pub fn review(&self) -> SourceUpdate {
        let merges = self.base.as_ref().is_some_and(|(_, base)| merge(base, self.theirs, &self.ours).is_some());
        SourceUpdate {
            diff: diff(Some(self.before()), self.theirs),
            risks: risks(Some(self.before()), self.theirs),
            conflict: !merges && self.ours != *self.theirs,
            shown: self.theirs.digest().to_string(),
        }
    }

    /// Whether it changes only what a model reads, and nothing that could be run.
    pub fn is_only_text(&self, review: &SourceUpdate) -> bool {
        let is_same = same_powers(self.before(), self.theirs, &self.playbook.name).unwrap_or(false);
        is_same && review.risks.scripts.is_empty() && review.risks.tools.is_empty()
    }

    /// The playbook keeps its name, and its history both sides.
    pub fn take_in(&self, db: &Db, installed: &Installed, on_conflict: Option<Side>) -> Result<()> {
        let Playbook { id: playbook, name, .. } = &self.playbook;
        let new = NewRevision { playbook, name, pack: self.theirs, origin: Origin::Source };
        let base = self.base.as_ref().map(|(revision, _)| revision);
        if let Saved::Conflict { .. } = commit(db, new, base)? {
            let message =
                "You and the update have changed the same lines, so nothing was merged. Choose which version to keep.";
            match on_conflict.ok_or_else(|| Error::new(Code::Conflict, message))? {
                Side::Mine => db.overrule(new, base)?,
                Side::Theirs => db.add_revision(new, None)?,
            };
        }
        Ok(db.put_installed(&Installed { base: self.theirs.digest().clone(), ..installed.clone() }, None)?)
    }
}

impl Folders {
    /// The update that the last look found.
    pub fn review_source_update(&self, caller: Caller, playbook: &PlaybookId) -> Result<SourceUpdate> {
        caller.require_user("review an update")?;
        self.home.read(|db| {
            let (installed, theirs) = waiting(db, playbook)?;
            Ok(Sides::of(db, &installed, &theirs)?.review())
        })
    }

    pub fn accept_source_update(
        &self,
        caller: Caller,
        playbook: &PlaybookId,
        shown: &str,
        on_conflict: Option<Side>,
    ) -> Result<()> {
        caller.require_user("accept an update")?;
        self.home.write(Topic::Library, |db| {
            let (installed, theirs) = waiting(db, playbook)?;
            if theirs.digest().as_str() != shown {
                return Err(Error::new(Code::Changed, "A newer update has arrived meanwhile. Review it again."));
            }
            Sides::of(db, &installed, &theirs)?.take_in(db, &installed, on_conflict)
        })
    }
}

fn waiting(db: &Db, playbook: &PlaybookId) -> Result<(Installed, Pack)> {
    let both = db.installed_playbook(playbook)?.zip(db.waiting_update(playbook)?);
    both.ok_or_else(|| Error::new(Code::NotFound, "No update of that playbook is waiting."))
}

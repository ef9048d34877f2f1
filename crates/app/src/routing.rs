//! Which playbooks a request is about, judged on this device.

use playbook_store::{Match, Usable};

use crate::{App, Result};

/// How far down the ranking a pick looks for a playbook that is really about the request.
const PICK_DEPTH: u32 = 10;

/// The playbooks that a turn may use, as they were when it began. Revisions never change, so
/// whatever is loaded through a snapshot belongs to that moment.
pub(crate) struct Snapshot {
    app: App,
    playbooks: Vec<Usable>,
}

impl App {
    pub(crate) fn snapshot(&self) -> Result<Snapshot> {
        let mut playbooks = self.read(|db| Ok(db.usable()?))?;
        playbooks.retain(|playbook| playbook.invocation.by_model());
        Ok(Snapshot { app: self.clone(), playbooks })
    }
}

impl Snapshot {
    /// What the model may see and load, by name.
    pub(crate) fn playbooks(&self) -> &[Usable] {
        &self.playbooks
    }

    /// Best first.
    pub(crate) fn rank(&self, request: &str, limit: u32) -> Result<Vec<&Usable>> {
        Ok(self.matches(request, limit)?.into_iter().map(|(_, playbook)| playbook).collect())
    }

    /// The playbook to use when no model can choose, or none if the request is about none.
    ///
    /// The ranking counts every word, pasted material included, so it is asked only for candidates.
    /// A playbook whose whole name is in the request then goes before one that merely ranks higher.
    pub(crate) fn pick(&self, request: &str) -> Result<Option<&Usable>> {
        let mut candidates = self.matches(request, PICK_DEPTH)?;
        candidates.retain(|(found, playbook)| is_named(found, playbook) || is_described(found));
        let named = candidates.iter().find(|(found, playbook)| found.in_name > 1 && is_named(found, playbook));
        Ok(named.or(candidates.first()).map(|(_, playbook)| *playbook))
    }

    fn matches(&self, request: &str, limit: u32) -> Result<Vec<(Match, &Usable)>> {
        let ranked = self.app.read(|db| Ok(db.rank(request, limit)?))?;
        let in_snapshot = |found: Match| {
            let playbook = self.playbooks.iter().find(|playbook| playbook.id == found.playbook)?;
            Some((found, playbook))
        };
        Ok(ranked.into_iter().filter_map(in_snapshot).collect())
    }
}

fn is_named(found: &Match, playbook: &Usable) -> bool {
    found.in_name >= playbook.name.as_str().split('-').count()
}

/// One shared word is chance, unless it is in the name and is half of what was asked.
fn is_described(found: &Match) -> bool {
    found.in_listing >= 2 || (found.in_name == 1 && found.words <= 2)
}

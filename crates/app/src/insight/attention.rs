//! What in the library needs its owner's attention.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use playbook_pack::{Field, Pack, Severity, TestRequests};
use playbook_store::{Db, Filter, Playbook, PlaybookId, RevisionId};
use serde::Serialize;

use super::Insight;
use super::test_requests::DEPTH;
use crate::base::{Caller, Result};
use crate::library::declared::check_pack;
use crate::routing::{Wording, twins};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct Concern {
    pub playbook: PlaybookId,
    pub about: Worry,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Worry {
    /// From its owner on the team's server.
    TeamUpdate,
    /// From its git repository.
    SourceUpdate,
    FailingTests {
        failing: u32,
        total: u32,
    },
    /// The gravest of those that the editor shows, and how many there are.
    Problems {
        message: String,
        severity: Severity,
        count: u32,
    },
    NoDescription,
    Twin {
        other: PlaybookId,
    },
    NeverUsed,
}

/// What has been found in the packs that were last looked at. A remedy changes one, and the rest are not read again.
#[derive(Clone, Default)]
pub(crate) struct Examined(Arc<Mutex<HashMap<RevisionId, Findings>>>);

struct Findings {
    problems: Option<Worry>,
    /// The words that stand in for a description, if it has none.
    stand_in: Option<String>,
    wording: Wording,
    tests: TestRequests,
}

impl Insight {
    /// Of a playbook that is switched off, only an update is told, so switching it off is a remedy.
    pub fn concerns(&self, caller: Caller) -> Result<Vec<Concern>> {
        caller.require_user("check the library")?;
        let mut examined = self.examined.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut known, mut concerns, mut in_use) = (std::mem::take(&mut *examined), Vec::new(), Vec::new());
        self.home.read(|db| {
            for playbook in db.playbooks(&Filter::default())? {
                concerns
                    .extend(update_of(db, &playbook)?.map(|about| Concern { playbook: playbook.id.clone(), about }));
                if playbook.enabled && !playbook.withdrawn {
                    let read = || db.pack(&playbook.revision).map(|pack| Findings::of(&pack));
                    examined.insert(playbook.revision.clone(), known.remove(&playbook.revision).map_or_else(read, Ok)?);
                    in_use.push(playbook);
                }
            }
            Ok(())
        })?;
        let found: Vec<_> = in_use.iter().map(|playbook| &examined[&playbook.revision]).collect();
        let facts = self.home.read(|db| Ok(db.playbook_facts()?))?;
        let used: HashSet<_> = facts.into_iter().filter(|facts| facts.uses > 0).map(|facts| facts.id).collect();
        let requests: Vec<_> = found.iter().flat_map(|it| it.tests.iter()).map(|test| test.query.clone()).collect();
        let rankings =
            if requests.is_empty() { Vec::new() } else { self.routing.what_if(caller, &[], &requests, DEPTH)? };
        let (mut rankings, twins) = (rankings.iter(), twins(&found.iter().map(|it| &it.wording).collect::<Vec<_>>()));
        for ((Playbook { id, owner, description, .. }, found), twin) in in_use.iter().zip(found).zip(twins) {
            let results = found.tests.iter().zip(&mut rankings);
            let failing = results.filter(|(test, found)| (found.picked.as_ref() == Some(id)) != test.should_trigger);
            let (failing, total) = (failing.count() as u32, found.tests.iter().count() as u32);
            // Only its owner can mend an added playbook. A description among the user's own settings is a real one.
            let worries = [
                found.problems.clone().filter(|_| owner.is_none()),
                (owner.is_none() && found.stand_in.as_ref() == Some(description)).then_some(Worry::NoDescription),
                (failing > 0).then_some(Worry::FailingTests { failing, total }),
                twin.map(|other| Worry::Twin { other: in_use[other].id.clone() }),
                (!used.contains(id)).then_some(Worry::NeverUsed),
            ];
            concerns.extend(worries.into_iter().flatten().map(|about| Concern { playbook: id.clone(), about }));
        }
        Ok(concerns)
    }
}

fn update_of(db: &Db, playbook: &Playbook) -> Result<Option<Worry>> {
    Ok(if playbook.owner.is_some() {
        db.subscription_of(&playbook.id)?.and_then(|added| added.waiting).map(|_| Worry::TeamUpdate)
    } else {
        db.installed_playbook(&playbook.id)?.filter(|installed| installed.has_update).map(|_| Worry::SourceUpdate)
    })
}

impl Findings {
    fn of(pack: &Pack) -> Self {
        let skill = pack.skill();
        // A note that was imported has no name of its own, and the one that the library gave it serves.
        let is_told_apart = |field| {
            field == Field::Description && !skill.has_own_description || field == Field::Name && skill.name.is_none()
        };
        let mut problems = check_pack(pack);
        problems.retain(|problem| !is_told_apart(problem.field));
        let count = problems.len() as u32;
        let gravest = problems.into_iter().min_by_key(|problem| problem.severity != Severity::Error);
        Self {
            problems: gravest.map(|it| Worry::Problems { message: it.message, severity: it.severity, count }),
            stand_in: (!skill.has_own_description).then(|| skill.description.clone()),
            wording: Wording::of(skill),
            tests: TestRequests::of(pack).unwrap_or_default(),
        }
    }
}

//! What in the library needs its owner's attention.

use std::collections::HashSet;

use playbook_pack::{Field, Pack, Severity, TestRequests};
use playbook_store::{Db, Filter, Playbook, PlaybookId};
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

impl Insight {
    /// Of a playbook that is switched off, only an update is told, so switching it off is a remedy.
    pub fn concerns(&self, caller: Caller) -> Result<Vec<Concern>> {
        caller.require_user("check the library")?;
        let (mut concerns, mut in_use, mut wordings, mut tests) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        self.home.read(|db| {
            for playbook in db.playbooks(&Filter::default())? {
                let mut worries = Vec::from_iter(update_of(db, &playbook)?);
                if playbook.enabled && !playbook.withdrawn {
                    let pack = db.pack(&playbook.revision)?;
                    worries.extend(flaws(&playbook, &pack));
                    wordings.push(Wording::of(pack.skill()));
                    tests.push(TestRequests::of(&pack).unwrap_or_default());
                    in_use.push(playbook.id.clone());
                }
                concerns.extend(worries.into_iter().map(|about| Concern { playbook: playbook.id.clone(), about }));
            }
            Ok(())
        })?;
        let facts = self.home.read(|db| Ok(db.playbook_facts()?))?;
        let used: HashSet<_> = facts.into_iter().filter(|facts| facts.uses > 0).map(|facts| facts.id).collect();
        let requests: Vec<_> = tests.iter().flat_map(TestRequests::iter).map(|test| test.query.clone()).collect();
        let rankings =
            if requests.is_empty() { Vec::new() } else { self.routing.what_if(caller, &[], &requests, DEPTH)? };
        let mut rankings = rankings.iter();
        for ((id, tests), twin) in in_use.iter().zip(&tests).zip(twins(&wordings)) {
            let results = tests.iter().zip(&mut rankings);
            let failing = results.filter(|(test, found)| (found.picked.as_ref() == Some(id)) != test.should_trigger);
            let (failing, total) = (failing.count() as u32, tests.iter().count() as u32);
            let worries = [
                (failing > 0).then_some(Worry::FailingTests { failing, total }),
                twin.map(|other| Worry::Twin { other: in_use[other].clone() }),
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

/// None for an added playbook, which only its owner can mend.
fn flaws(playbook: &Playbook, pack: &Pack) -> Vec<Worry> {
    if playbook.owner.is_some() {
        return Vec::new();
    }
    let is_undescribed = !pack.skill().has_own_description;
    let mut problems = check_pack(pack);
    // A note that was imported has no name of its own, and the one that the library gave it serves.
    let is_unnamed = pack.skill().name.is_none();
    problems.retain(|it| !(is_undescribed && it.field == Field::Description || is_unnamed && it.field == Field::Name));
    let count = problems.len() as u32;
    let gravest = problems.into_iter().min_by_key(|problem| problem.severity != Severity::Error);
    let problems = gravest.map(|it| Worry::Problems { message: it.message, severity: it.severity, count });
    // A description among the user's own settings is a real one.
    let stands_in = is_undescribed && playbook.description == pack.skill().description;
    problems.into_iter().chain(stands_in.then_some(Worry::NoDescription)).collect()
}

//! What a playbook that is about to be saved, added or updated would take from the others.

use std::collections::{HashMap, HashSet};

use playbook_pack::Pack;
use playbook_store::{CardId, Db, PlaybookId, RevisionId, Usable};
use serde::{Deserialize, Serialize};

use super::Insight;
use super::test_requests::DEPTH;
use crate::base::{Caller, Result};
use crate::library::Draft;
use crate::routing::{Ranking, Similar, Unsaved};

/// How far to look.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// How many similar playbooks are compared. Their test requests are run first.
    nearest: usize,
    /// No further playbook's test requests are run once there are this many.
    requests: usize,
}

impl Reach {
    /// Someone is waiting, and a request costs some milliseconds.
    pub(super) const QUICK: Self = Self { nearest: 30, requests: 200 };
    pub(super) const THOROUGH: Self = Self { nearest: 5, requests: usize::MAX };
}

#[derive(Debug, Clone, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Proposal {
    Draft {
        draft: Box<Draft>,
    },
    Card {
        card: CardId,
    },
    /// As its playbook's head.
    Revision {
        revision: RevisionId,
    },
    /// The SKILL.md of a playbook that is not in the library.
    Text {
        name: String,
        text: String,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, specta::Type)]
pub struct Rivals {
    pub losses: Vec<Loss>,
    pub duplicates: Vec<Similar>,
    /// How many playbooks' test requests were not run.
    pub unchecked: u32,
}

/// Test requests that should fire a playbook, which is next in line for them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct Loss {
    pub playbook: PlaybookId,
    pub name: String,
    pub requests: Vec<String>,
}

/// A request that a playbook's description is weighed by.
pub(crate) struct Probe {
    pub request: String,
    pub should_fire: bool,
    /// Otherwise it is a neighbour's.
    pub is_own: bool,
}

/// A playbook as it would be. Only its SKILL.md is ranked.
pub(super) struct Contender {
    pub playbook: PlaybookId,
    pub name: String,
    pub pack: Pack,
}

impl Contender {
    /// `None` if its SKILL.md cannot be read. The editor says why.
    pub(super) fn of_draft(db: &Db, draft: &Draft) -> Result<Option<Self>> {
        let pack = Pack::from_skill(&draft.skill_text(db)?).ok();
        let name = draft.valid_name().map_or_else(|_| draft.name.trim().to_owned(), |name| name.to_string());
        Ok(pack.map(|pack| Self { playbook: draft.id.clone(), name, pack }))
    }

    fn of(db: &Db, proposal: &Proposal) -> Result<Option<Self>> {
        let (playbook, name, text) = match proposal {
            Proposal::Draft { draft } => return Self::of_draft(db, draft),
            Proposal::Card { card } => {
                let row = crate::cards::as_it_would_apply(db, card)?;
                (row.playbook, row.name.to_string(), row.text)
            }
            Proposal::Revision { revision } => {
                let found = db.revision(revision)?;
                (found.playbook, found.name.to_string(), db.skill_text(revision)?)
            }
            Proposal::Text { name, text } => (PlaybookId::generate(), name.clone(), text.clone()),
        };
        Ok(Some(Self { playbook, name, pack: Pack::from_skill(&text)? }))
    }

    pub(super) fn unsaved(&self) -> Unsaved<'_> {
        Unsaved { playbook: &self.playbook, name: &self.name, pack: &self.pack }
    }
}

impl Insight {
    /// It only informs: no save waits for it.
    pub fn find_rivals(&self, caller: Caller, proposal: &Proposal) -> Result<Rivals> {
        caller.require_user("check a playbook")?;
        let Some(contender) = self.home.read(|db| Contender::of(db, proposal))? else { return Ok(Rivals::default()) };
        Ok(self.rivals_of(caller, &[contender.unsaved()], Reach::QUICK)?.pop().unwrap_or_default())
    }

    /// For each, with all of them in the library.
    pub(super) fn rivals_of(&self, caller: Caller, unsaved: &[Unsaved], reach: Reach) -> Result<Vec<Rivals>> {
        let similar = self.routing.similar_playbooks(caller, unsaved, reach.nearest)?;
        let places: HashMap<_, _> = unsaved.iter().enumerate().map(|(place, one)| (one.playbook, place)).collect();
        let (others, unchecked) = self.requests_of_others(unsaved, &similar, reach)?;
        let (asked, requests): (Vec<_>, Vec<_>) = others.into_iter().unzip();
        let mut rivals = vec![Rivals::default(); unsaved.len()];
        let rankings =
            if requests.is_empty() { Vec::new() } else { self.routing.what_if(caller, unsaved, &requests, DEPTH)? };
        for ((owner, request), ranking) in asked.into_iter().zip(requests).zip(&rankings) {
            if let Some(taker) = taker(ranking, &owner.id, &places) {
                rivals[taker].add_loss(&owner, request);
            }
        }
        let finish = |(rivals, mut duplicates): (Rivals, Vec<Similar>)| {
            duplicates.retain(|near| near.duplicate);
            Rivals { duplicates, unchecked, ..rivals }
        };
        Ok(rivals.into_iter().zip(similar).map(finish).collect())
    }

    /// A draft's own test requests, and then those of its neighbours, which it must leave to them.
    pub(crate) fn probes(&self, caller: Caller, draft: &Draft) -> Result<Vec<Probe>> {
        let Some(contender) = self.home.read(|db| Contender::of_draft(db, draft))? else { return Ok(Vec::new()) };
        let unsaved = &[contender.unsaved()];
        let similar = self.routing.similar_playbooks(caller, unsaved, Reach::QUICK.nearest)?;
        let (others, _) = self.requests_of_others(unsaved, &similar, Reach::QUICK)?;
        let own = self.list_test_requests(caller, draft)?.into_iter();
        let own = own.map(|test| Probe { request: test.query, should_fire: test.should_trigger, is_own: true });
        Ok(own
            .chain(others.into_iter().map(|(_, request)| Probe { request, should_fire: false, is_own: false }))
            .collect())
    }

    /// Which of `probes` would go as they should, with the draft saved.
    pub(crate) fn passed_probes(&self, caller: Caller, draft: &Draft, probes: &[Probe]) -> Result<Vec<bool>> {
        let contender = self.home.read(|db| Contender::of_draft(db, draft))?;
        let unsaved = Vec::from_iter(contender.as_ref().map(Contender::unsaved));
        let requests: Vec<_> = probes.iter().map(|probe| probe.request.clone()).collect();
        let passes =
            |(probe, ranking): (&Probe, Ranking)| (ranking.picked.as_ref() == Some(&draft.id)) == probe.should_fire;
        Ok(probes.iter().zip(self.routing.what_if(caller, &unsaved, &requests, DEPTH)?).map(passes).collect())
    }

    /// The requests that should fire other playbooks, the nearest first, and how many playbooks are left out.
    fn requests_of_others(
        &self,
        unsaved: &[Unsaved],
        similar: &[Vec<Similar>],
        reach: Reach,
    ) -> Result<(Vec<(Usable, String)>, u32)> {
        let replaced: HashSet<_> = unsaved.iter().map(|one| one.playbook).collect();
        let mut owners = self.home.read(owners_of_tests)?;
        owners.retain(|owner| !replaced.contains(&owner.id));
        let nearest = |owner: &Usable| {
            similar.iter().filter_map(|near| near.iter().position(|near| near.playbook == owner.id)).min()
        };
        owners.sort_by_cached_key(|owner| nearest(owner).unwrap_or(usize::MAX));

        let (mut requests, mut unchecked) = (Vec::new(), 0);
        for owner in &owners {
            if requests.len() >= reach.requests {
                unchecked += 1;
                continue;
            }
            // A broken file is its own playbook's problem, and is reported there.
            let tests = self.home.read(|db| Ok(db.test_requests(&owner.revision)?))?.unwrap_or_default();
            let wanted = tests.iter().filter(|test| test.should_trigger);
            requests.extend(wanted.map(|test| (owner.clone(), test.query.clone())));
        }
        Ok((requests, unchecked))
    }
}

impl Rivals {
    fn add_loss(&mut self, owner: &Usable, request: String) {
        match self.losses.last_mut().filter(|loss| loss.playbook == owner.id) {
            Some(loss) => loss.requests.push(request),
            None => self.losses.push(Loss {
                playbook: owner.id.clone(),
                name: owner.call_name.clone(),
                requests: vec![request],
            }),
        }
    }
}

/// A playbook that no request can fire has nothing to lose.
fn owners_of_tests(db: &Db) -> Result<Vec<Usable>> {
    let heads: HashSet<_> = db.heads_with_test_requests()?.into_iter().collect();
    let mut owners = if heads.is_empty() { Vec::new() } else { db.usable(None)? };
    owners.retain(|owner| owner.invocation.by_model() && heads.contains(&owner.revision));
    Ok(owners)
}

/// The place of the unsaved playbook that wins a request in which `owner` would otherwise come first.
fn taker(ranking: &Ranking, owner: &PlaybookId, unsaved: &HashMap<&PlaybookId, usize>) -> Option<usize> {
    let taker = unsaved.get(ranking.picked.as_ref()?)?;
    let next = ranking.candidates.iter().find(|candidate| !unsaved.contains_key(&candidate.playbook))?;
    (next.playbook == *owner).then_some(*taker)
}

//! Gives each playbook the name of its head. Where two want one name, every device numbers the same one.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use playbook_pack::Name;
use playbook_store::{Db, Playbook, PlaybookId, RevisionId};

use crate::alias::{self, graph_with_real_names};
use crate::{Result, SyncEvent, SyncItem};

pub(super) struct Claim {
    pub playbook: Playbook,
    wanted: Name,
    /// The oldest gets the name. Nothing else counts, so that no later event makes two playbooks swap names.
    oldest: Option<RevisionId>,
}

/// The playbooks that want each name which is in doubt, the one that is to have it first.
pub(super) struct Claims(BTreeMap<Name, Vec<Claim>>);

impl Claims {
    pub fn gather(db: &Db) -> Result<Self> {
        let mut open = db.misnamed()?;
        let aliased = db.shares()?.into_iter().filter(|share| alias::aliased(share).next().is_some());
        open.extend(aliased.map(|share| share.playbook()));
        let (mut seen, mut claims) = (BTreeSet::new(), BTreeMap::<_, Vec<Claim>>::new());
        while let Some(id) = open.pop() {
            let Some(playbook) = db.find_playbook(&id)?.filter(|_| seen.insert(id.clone())) else { continue };
            let graph = graph_with_real_names(db, &id)?;
            let wanted = Name::parse(&graph.node(&playbook.revision)?.name)?;
            open.extend(db.holder_of(&wanted)?);

            let oldest = graph.nodes.into_iter().filter(|node| node.parent.is_none()).map(|node| node.id).min();
            claims.entry(wanted.clone()).or_default().push(Claim { playbook, wanted, oldest });
        }
        claims.values_mut().for_each(|claims| claims.sort_by(|a, b| a.oldest.cmp(&b.oldest)));
        Ok(Self(claims))
    }

    /// Pairs outside the trash that want one name.
    pub fn rivals(&self) -> impl Iterator<Item = (&PlaybookId, &PlaybookId)> {
        self.0.values().flat_map(|claims| {
            let live =
                claims.iter().filter(|claim| claim.playbook.trashed_at.is_none()).map(|claim| &claim.playbook.id);
            live.clone().enumerate().flat_map(move |(at, one)| live.clone().skip(at + 1).map(move |other| (one, other)))
        })
    }

    /// Says which playbooks have lost their names. `touched` are those that have just come or changed.
    pub fn grant(&self, db: &Db, touched: &HashSet<&PlaybookId>) -> Result<Vec<SyncItem>> {
        let claims = || self.0.values().flatten();
        let claimants: HashSet<_> = claims().map(|claim| &claim.playbook.id).collect();
        let is_live = |claim: &&Claim| claim.playbook.trashed_at.is_none();
        let wanted: HashSet<_> = claims().filter(is_live).map(|claim| &claim.wanted).collect();
        let (mut given, mut given_back, mut names, mut news) = (HashSet::new(), Vec::new(), Vec::new(), Vec::new());
        for claim in claims() {
            let (mut name, mut number) = (claim.wanted.clone(), 1);
            while is_live(&claim)
                && (number > 1 && wanted.contains(&name)
                    || db.holder_of(&name)?.is_some_and(|holder| !claimants.contains(&holder))
                    || !given.insert(name.clone()))
            {
                number += 1;
                name = claim.wanted.numbered(number);
            }
            if name != claim.playbook.name {
                if claim.playbook.name == claim.wanted {
                    let message = format!(
                        "Two of your playbooks were named \"{}\", on different devices. The newer is now \"{name}\".",
                        claim.wanted
                    );
                    db.add_notice(&claim.playbook.id, &message)?;
                    news.push(SyncItem::new(&name, SyncEvent::Renamed, message));
                }
                names.push((claim.playbook.id.clone(), name.clone()));
                if is_live(&claim) && name == claim.wanted {
                    // One that has just come had its number only until now, unseen.
                    let Playbook { id, .. } = &claim.playbook;
                    if !touched.contains(id) || db.shares_of(id)?.iter().flat_map(alias::aliased).next().is_some() {
                        alias::note_unnumbered(db, &claim.playbook, &name)?;
                    }
                    given_back.extend((db.revision(&claim.playbook.revision)?.name != name).then_some(claim));
                }
            }
            if is_live(&claim) {
                keep_public_name(db, claim, &name)?;
            }
        }
        db.set_names(&names)?;
        for claim in given_back {
            alias::give_back(db, &claim.playbook.id, &claim.wanted)?;
        }
        Ok(news)
    }
}

/// A number that only this library gives is no rename for the team.
fn keep_public_name(db: &Db, claim: &Claim, name: &Name) -> Result<()> {
    for before in db.shares_of(&claim.playbook.id)? {
        let mut share = before.clone();
        alias::retire(db, &mut share, name)?;
        let mut releases = share.chain.iter_mut().filter_map(|known| known.local.as_mut());
        let base = releases.rfind(|local| local.merged).filter(|base| base.name == claim.wanted.as_str());
        if let Some(base) = base.filter(|_| *name != claim.playbook.name) {
            base.alias = name.to_string();
        }
        if share != before {
            db.put_share(&share)?;
        }
    }
    Ok(())
}

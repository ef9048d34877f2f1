//! Decides each item's name and how it stands to the library.
//!
//! Different packs with one name are all kept (`tea`, `tea-2`), and importing them again, in any
//! order, finds each of them.

use std::collections::{HashMap, HashSet};

use playbook_pack::{Digest, Name};
use playbook_store::{Db, Head};

use crate::base::Result;

pub(super) struct Candidate {
    /// Among all the items, failed ones included.
    pub index: usize,
    /// The name that it asks for.
    pub name: Name,
    /// Its folder's name. In one of our own exports, that has the number which the name lacks.
    pub folder: Option<Name>,
    pub digest: Digest,
}

#[derive(Clone)]
pub(super) enum Fate {
    New,
    /// The library has exactly this.
    Unchanged(Head),
    /// The same name and files as the earlier item with this index.
    Repeat(usize),
    /// The library has something else under the name. `spare` is the name for keeping both.
    Conflict {
        head: Head,
        spare: Name,
    },
}

/// A name and a fate for each candidate.
pub(super) fn plan(db: &Db, candidates: &[Candidate]) -> Result<Vec<(Name, Fate)>> {
    let heads = db.heads()?;
    let mut names = Names {
        library: heads.iter().map(|head| (&head.name, head)).collect(),
        wanted: candidates.iter().map(|candidate| &candidate.name).collect(),
        given: HashSet::new(),
        next_number: HashMap::new(),
    };
    let mut firsts = HashMap::new();
    let originals: Vec<usize> = candidates
        .iter()
        .enumerate()
        .map(|(at, item)| *firsts.entry((&item.name, &item.digest)).or_insert(at))
        .collect();
    let distinct = || candidates.iter().enumerate().filter(|(at, _)| originals[*at] == *at);

    // Those that the library already has keep their place, so they go first.
    let mut by_digest: HashMap<&Digest, Vec<&Head>> = HashMap::new();
    heads.iter().for_each(|head| by_digest.entry(&head.digest).or_default().push(head));
    let mut given: HashMap<usize, Name> = HashMap::new();
    for (at, candidate) in distinct() {
        let exact = names.library.get(&candidate.name).filter(|head| head.digest == candidate.digest);
        let mut same = by_digest.get(&candidate.digest).into_iter().flatten();
        let numbered = || {
            same.find(|head| {
                is_numbered(&head.name, &candidate.name) && !firsts.contains_key(&(&head.name, &head.digest))
            })
        };
        if let Some(head) = exact.or_else(numbered) {
            names.given.insert(head.name.clone());
            given.insert(at, head.name.clone());
        }
    }
    // Of two with one name, that which lies in a folder of the name has the better claim.
    let is_at_home = |(_, it): &(usize, &Candidate)| it.folder.as_ref() == Some(&it.name);
    for (at, candidate) in distinct().filter(is_at_home).chain(distinct()) {
        if let std::collections::hash_map::Entry::Vacant(entry) = given.entry(at) {
            entry.insert(names.give(db, candidate)?);
        }
    }

    let plans = candidates.iter().zip(&originals).enumerate().map(|(at, (candidate, &original))| {
        let name = given[&original].clone();
        let fate = match names.library.get(&name).copied() {
            _ if original != at => Fate::Repeat(candidates[original].index),
            Some(head) if head.digest == candidate.digest => Fate::Unchanged(head.clone()),
            Some(head) => Fate::Conflict { head: head.clone(), spare: names.spare(&candidate.name) },
            None => Fate::New,
        };
        (name, fate)
    });
    Ok(plans.collect())
}

struct Names<'a> {
    library: HashMap<&'a Name, &'a Head>,
    /// Asked for by some item, and so not for numbering another.
    wanted: HashSet<&'a Name>,
    given: HashSet<Name>,
    /// Where the search for each name goes on, so that a thousand packs of one name stay quick.
    next_number: HashMap<Name, u32>,
}

impl Names<'_> {
    fn give(&mut self, db: &Db, candidate: &Candidate) -> Result<Name> {
        if self.given.insert(candidate.name.clone()) {
            return Ok(candidate.name.clone());
        }
        let mut folder = candidate.folder.clone().filter(|folder| is_numbered(folder, &candidate.name));
        loop {
            let name = folder.take().unwrap_or_else(|| self.next(&candidate.name));
            // The library's `tea-2` is this item's earlier self only if its SKILL.md still says `tea`.
            let is_stranger = match self.library.get(&name) {
                Some(head) => {
                    db.skill(&head.revision)?.name.is_some_and(|own| Name::slug(&own).as_ref() != Some(&candidate.name))
                }
                None => false,
            };
            if !is_stranger && !self.wanted.contains(&name) && self.given.insert(name.clone()) {
                return Ok(name);
            }
        }
    }

    fn spare(&mut self, base: &Name) -> Name {
        loop {
            let name = self.next(base);
            if !self.library.contains_key(&name) && !self.wanted.contains(&name) && self.given.insert(name.clone()) {
                return name;
            }
        }
    }

    fn next(&mut self, base: &Name) -> Name {
        let number = self.next_number.entry(base.clone()).or_insert(1);
        *number += 1;
        base.numbered(*number)
    }
}

/// Whether `name` is `base` with a number.
fn is_numbered(name: &Name, base: &Name) -> bool {
    let number = name.as_str().rsplit_once('-').and_then(|(_, number)| number.parse().ok());
    number.is_some_and(|number| number > 1 && base.numbered(number) == *name)
}

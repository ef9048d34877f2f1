//! One user's own devices.

mod cases;
mod simulation;

use std::collections::BTreeSet;

use playbook_pack::Pack;
use playbook_store::{Filter, Playbook, RevisionId};

use crate::device::Device;

/// Everything about a playbook that is to be the same on every device.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Seen {
    head: RevisionId,
    name: String,
    /// Trashed, pinned and enabled.
    switches: [bool; 3],
    tags: BTreeSet<String>,
    examples: BTreeSet<String>,
    history: BTreeSet<RevisionId>,
}

impl Device {
    /// With the trash, oldest first.
    fn all(&self) -> Vec<Playbook> {
        let of = |trashed| self.read(|db| Ok(db.playbooks(&Filter { trashed, ..Filter::default() })?));
        let mut all = [of(false), of(true)].concat();
        all.sort_by(|a, b| a.id.cmp(&b.id));
        all
    }

    fn seen(&self) -> BTreeSet<Seen> {
        let seen = |one: Playbook| Seen {
            examples: self.read(|db| Ok(db.examples(&one.id)?)).into_iter().map(|example| example.text).collect(),
            history: self.read(|db| Ok(db.history(&one.id)?)).into_iter().map(|revision| revision.id).collect(),
            head: one.revision,
            name: one.name.to_string(),
            switches: [one.trashed_at.is_some(), one.pinned, one.enabled],
            tags: one.tags.into_iter().collect(),
        };
        self.all().into_iter().map(seen).collect()
    }
}

fn pack(first_line: &str) -> Pack {
    Pack::from_skill(&format!("---\ndescription: Brews it.\n---\n{first_line}\n\ntwo\n\nthree\n\nfour\n")).unwrap()
}

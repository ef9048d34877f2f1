//! What the users have done, kept apart from the code under test. Every edit writes a mark of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use playbook_pack::{Digest, Pack};
use playbook_store::{PlaybookId, RevisionId};

#[derive(Default)]
pub struct Ledger {
    /// Counts actions. It is the only true clock here.
    pub now: usize,
    /// The marks that their authors have let go of.
    pub released: BTreeSet<String>,
    /// Every playbook that was ever made public.
    pub published: BTreeSet<PlaybookId>,
    /// The digests that were a public playbook's head when they were first sent.
    pub sent: BTreeSet<String>,
    pub saves: [Vec<Save>; 3],
    /// Files that were added to public playbooks. No merge may drop one.
    pub additions: Vec<Deed>,
    /// Playbooks of which a user chose to give up some version.
    pub overruled: BTreeSet<PlaybookId>,
    /// The withdrawals and purges that no later publishing has followed.
    pub withdrawals: Vec<Deed>,
    /// By user and playbook: the wishes to have it or not, latest last.
    pub wishes: BTreeMap<(usize, PlaybookId), Vec<Deed>>,
    pub marks: BTreeMap<PlaybookId, Vec<String>>,
}

#[derive(Clone)]
pub struct Save {
    pub playbook: PlaybookId,
    pub revision: RevisionId,
    pub digest: Digest,
}

#[derive(Clone)]
pub struct Deed {
    pub device: usize,
    pub playbook: PlaybookId,
    pub what: String,
}

#[derive(Clone)]
pub struct Backup {
    pub device: usize,
    pub file: PathBuf,
    pub saves: Vec<Save>,
}

impl Ledger {
    pub fn mark(&mut self, playbook: &PlaybookId) -> String {
        self.now += 1;
        let mark = format!("mark{}z", self.now);
        self.marks.entry(playbook.clone()).or_default().push(mark.clone());
        mark
    }

    /// A device has been put back to a backup, and with it went what only that device knew.
    pub fn forget(&mut self, device: usize, backup: &Backup) {
        self.saves[device].clone_from(&backup.saves);
        self.additions.retain(|deed| deed.device != device);
        self.withdrawals.retain(|deed| deed.device != device);
    }
}

pub fn marks_in(pack: &Pack) -> Vec<String> {
    let text: String = pack.files().map(|(path, file)| format!("{path} {} ", file.text().unwrap())).collect();
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    words.filter(|word| word.starts_with("mark")).map(str::to_owned).collect()
}

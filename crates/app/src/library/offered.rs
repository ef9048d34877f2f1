//! What other agents get, over MCP and in mirrors alike: the playbooks that our own agent may use.

use std::collections::HashSet;

use playbook_pack::{
    CODEX_FILE, FileHash, Invocation, Name, Outward, SKILL_FILE, agreeing_on_invocation, portable_name,
};
use playbook_store::{Db, FileInfo, RevisionId, Usable};

use crate::base::Result;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Offered {
    /// Unique, and fit for a folder, a URI and a slash command. A shadowed `ops/deploy` is `ops-deploy`.
    pub name: Name,
    pub(crate) playbook: Usable,
}

impl Offered {
    /// One line.
    pub fn description(&self) -> &str {
        &self.playbook.summary
    }
}

/// A revision's files as other agents get them.
#[derive(Debug, Clone)]
pub struct OfferedPack {
    pub skill: Outward,
    /// By path, SKILL.md included.
    pub files: Vec<FileInfo>,
    /// What Codex needs to be told, if its own file does not say that the playbook is manual only.
    codex: Option<String>,
}

impl OfferedPack {
    pub(crate) fn of(db: &Db, revision: &RevisionId, name: &Name) -> Result<Self> {
        let (text, codex) = agreeing_on_invocation(&db.skill_text(revision)?, db.file(revision, CODEX_FILE)?.as_ref())?;
        let skill = Outward::of(&text, name)?;
        let mut files = db.files(revision)?;
        files.push(info(SKILL_FILE, &skill.text));
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Self { skill, files, codex })
    }

    /// For a mirror: its files, and the texts of those that are not as stored.
    pub(crate) fn on_disk(mut self) -> (Vec<FileInfo>, Vec<(&'static str, String)>) {
        let mut texts = vec![(SKILL_FILE, self.skill.text)];
        if let Some(settings) = self.codex {
            self.files.retain(|file| file.path != CODEX_FILE);
            self.files.push(info(CODEX_FILE, &settings));
            texts.push((CODEX_FILE, settings));
        }
        (self.files, texts)
    }
}

fn info(path: &str, text: &str) -> FileInfo {
    let (size, hash) = (u32::try_from(text.len()).unwrap_or(u32::MAX), FileHash::of(text.as_bytes()).to_string());
    FileInfo { path: path.to_owned(), executable: false, size, hash }
}

/// By name.
pub(crate) fn offered(db: &Db) -> Result<Vec<Offered>> {
    let usable = db.usable(None)?.into_iter().filter(|playbook| playbook.invocation != Invocation::Neither);
    let named = usable.map(|playbook| {
        let name = portable_name(&Name::slug(&playbook.call_name).unwrap_or_else(|| playbook.name.clone()));
        Offered { name, playbook }
    });
    // A name that we make up gives way to one that a playbook really has.
    let (mut all, renamed): (Vec<_>, Vec<_>) = named.partition(|each| each.name.as_str() == each.playbook.call_name);
    let mut taken: HashSet<Name> = all.iter().map(|each| each.name.clone()).collect();
    for Offered { name: base, playbook } in renamed {
        let (mut name, mut number) = (base.clone(), 1);
        while !taken.insert(name.clone()) {
            number += 1;
            name = base.numbered(number);
        }
        all.push(Offered { name, playbook });
    }
    all.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(all)
}

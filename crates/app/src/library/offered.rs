//! What other agents get, over MCP and in mirrors alike: the playbooks that our own agent may use.

use std::collections::HashSet;

use playbook_pack::{FileHash, Invocation, Name, Outward, SKILL_FILE, portable_name};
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
}

impl OfferedPack {
    pub(crate) fn of(db: &Db, revision: &RevisionId, name: &Name) -> Result<Self> {
        let skill = Outward::of(&db.skill_text(revision)?, name)?;
        let mut files = db.files(revision)?;
        files.push(FileInfo {
            path: SKILL_FILE.to_owned(),
            executable: false,
            size: u32::try_from(skill.text.len()).unwrap_or(u32::MAX),
            hash: FileHash::of(skill.text.as_bytes()).to_string(),
        });
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Self { skill, files })
    }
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

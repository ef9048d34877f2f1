//! Accounts for the files of a folder or a zip that became no playbook.

use std::collections::BTreeMap;

use serde::Serialize;

/// Of each kind, so many are named.
const MOST_NAMED: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Why {
    Subagent,
    Hook,
    McpServer,
    Documentation,
    OldCopy,
    SitePage,
    PlainText,
    Contents,
    ProjectPaper,
    Other,
}

impl Why {
    fn in_words(self) -> &'static str {
        match self {
            Self::Subagent => "Subagents, which only another tool can start. To use one as a playbook, import its file",
            Self::Hook => "Hooks, which are never run here",
            Self::McpServer => "MCP servers. You can add them in Settings, under Tools",
            Self::Documentation => "Documentation beside the playbooks. To get it too, import its folder by itself",
            Self::OldCopy => "Old copies, from backups and trash folders",
            Self::SitePage => "Web pages that seem to be parts of a site or a program",
            Self::PlainText => "Plain text files among other things. To get one, import it by itself",
            Self::Contents => "Pages that are empty, or only list other pages",
            Self::ProjectPaper => "Files about the folder itself, such as its README and its licence",
            Self::Other => "Other files, which hold no instructions and which no playbook refers to",
        }
    }
}

/// The files that were left out for one reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
pub struct PassedOver {
    pub reason: String,
    pub count: u32,
    /// The first of them.
    pub sources: Vec<String>,
}

#[derive(Default)]
pub(super) struct Account(BTreeMap<Why, PassedOver>);

impl Account {
    pub fn add(&mut self, why: Why, source: impl FnOnce() -> String) {
        let blank = || PassedOver { reason: format!("{}.", why.in_words()), count: 0, sources: Vec::new() };
        let group = self.0.entry(why).or_insert_with(blank);
        group.count += 1;
        group.sources.extend((group.sources.len() < MOST_NAMED).then(source));
    }

    pub fn into_groups(self) -> Vec<PassedOver> {
        self.0.into_values().collect()
    }
}

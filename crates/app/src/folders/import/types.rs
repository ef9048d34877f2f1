use std::path::PathBuf;

use playbook_pack::{FileDiff, Name, PassedOver, Risks};
use playbook_store::{ImportId, PreviewId, SourceAddress};
use serde::{Deserialize, Serialize};

use crate::folders::Plugin;

#[derive(Debug, Clone, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum ImportSource {
    /// A folder, or a file of any kind.
    Path {
        path: PathBuf,
    },
    /// A pasted SKILL.md or JSON.
    Text {
        text: String,
    },
    Url {
        url: String,
    },
    /// What is taken from it gets its updates. The address may be as it was typed.
    Repository {
        address: SourceAddress,
    },
}

#[derive(Debug, Clone, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    pub id: PreviewId,
    pub items: Vec<PreviewItem>,
    pub passed_over: Vec<PassedOver>,
    /// Of a marketplace.
    pub plugins: Vec<Plugin>,
}

/// What one item would bring.
#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct ItemReview {
    /// From the playbook that it conflicts with; for a new one, all of its files.
    pub diff: Vec<FileDiff>,
    pub risks: Risks,
}

#[derive(Debug, Clone, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct PreviewItem {
    pub index: u32,
    pub source: String,
    /// In the library.
    pub name: Option<Name>,
    /// The start of it, on one line.
    pub description: String,
    pub state: PreviewState,
    pub warnings: Vec<String>,
    pub error: Option<String>,
    pub has_scripts: bool,
    /// If not, words from its text stand in.
    pub has_own_description: bool,
    /// Whether others would get the change if this conflict were overwritten.
    pub overwrites_public: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum PreviewState {
    New,
    Unchanged,
    Conflict,
    Failed,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum OnConflict {
    #[default]
    Skip,
    /// Add a revision to the playbook that has the name.
    Overwrite,
    /// Keep both, under a numbered name.
    Rename,
}

#[derive(Debug, Clone, Default, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ItemChoice {
    pub index: u32,
    pub choice: OnConflict,
    pub is_left_out: bool,
    /// In any spelling. Under another name, it is a new playbook.
    pub name: Option<String>,
}

#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct ImportReport {
    /// For the undo.
    pub id: ImportId,
    /// In the order of the preview.
    pub items: Vec<ImportedItem>,
    /// What was written before that stays; the rest is skipped.
    pub cancelled: bool,
}

#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct ImportedItem {
    pub source: String,
    pub name: Option<Name>,
    pub status: ImportStatus,
    pub warnings: Vec<String>,
    pub error: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum ImportStatus {
    Imported,
    Overwritten,
    Renamed,
    Unchanged,
    Skipped,
    Failed,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct Undone {
    pub undone: u32,
    /// Those that went to the trash, or have their earlier files again.
    pub names: Vec<Name>,
    /// Playbooks that were edited after the import, and so were left alone.
    pub kept: Vec<Name>,
}

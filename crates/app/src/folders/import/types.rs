use std::path::PathBuf;

use playbook_pack::Name;
use playbook_store::{ImportId, PreviewId};
use serde::{Deserialize, Serialize};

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
}

#[derive(Debug, Clone, Serialize, specta::Type)]
pub struct Preview {
    pub id: PreviewId,
    pub items: Vec<PreviewItem>,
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

#[derive(Debug, Clone, Copy, Deserialize, specta::Type)]
pub struct ConflictChoice {
    pub index: u32,
    pub choice: OnConflict,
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

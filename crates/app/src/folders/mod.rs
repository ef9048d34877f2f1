//! Packs on disk: read once, written once, or kept in step.

mod agents;
mod download;
mod dropped;
mod export;
mod following;
pub(crate) mod import;
mod links;
mod mirrors;
mod sources;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;

pub use self::agents::McpSnippet;
pub use self::dropped::is_plainly_a_pack;
pub use self::export::{ExportNote, ExportReport};
use self::import::Previews;
pub use self::import::{
    ImportReport, ImportSource, ImportStatus, ImportedItem, ItemChoice, ItemReview, OnConflict, Preview, PreviewItem,
    PreviewState, Undone,
};
pub use self::links::{Link, LinkIssue, LinkNote, LinkedPack};
pub use self::mirrors::{
    AgentFolder, ConsentReview, ConsentState, Mirror, MirrorChoice, MirrorConsent, MirrorIssue, MirrorPreview,
    OtherAgents, OutsideEdit, Unmirrored,
};
pub use self::sources::{InstalledPlaybook, Merging, Plugin, Source, SourceUpdate, UpdateStatus, UpdatedItem};
use crate::base::Home;
use crate::library::Library;

/// Import, export, sources, linked folders and mirrors.
#[derive(Clone)]
pub struct Folders {
    pub(crate) home: Arc<Home>,
    pub(crate) library: Library,
    pub(crate) previews: Previews,
    /// Where other agents keep their folders.
    pub(crate) user_home: Option<PathBuf>,
    /// The `PATH`, on which they would find `playbook`.
    pub(crate) programs: Option<OsString>,
}

/// The side that wins a conflict. The other stays in the history.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Keep {
    Library,
    Folder,
}

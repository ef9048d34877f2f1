//! The use cases: the only door for the desktop app and the command line.
//!
//! Each is a method of [`App`] that takes its [`Caller`] first, in a module of its own subject.

mod app;
mod backup;
mod caller;
mod changes;
mod chat;
mod editor;
mod error;
mod export;
mod history;
mod import;
mod invoke;
mod library;
mod links;
mod models;
mod pack_folder;
mod progress;
mod routing;
mod starters;

pub use app::{App, Options};
pub use caller::Caller;
pub use chat::{TurnEvent, TurnRequest};
pub use editor::{Content, Draft, DraftFile, Opened, Saved};
pub use error::{Error, Result};
pub use export::{ExportNote, ExportReport};
pub use history::RevisionView;
pub use import::{
    Checked, ConflictChoice, ImportReport, ImportSource, ImportStatus, ImportedItem, OnConflict, Preview, PreviewItem,
    PreviewState, Undone,
};
pub use links::{Keep, Link, LinkIssue, LinkedPack};
pub use models::{
    BuiltInModel, DownloadEvent, FoundServer, KeyPlace, ModelChoice, ModelOptions, ModelSettings, Preset, Provider,
};
pub use playbook_pack::{FileDiff, Invocation, Name, Problem, Severity, decode, limits};
pub use playbook_store::{Conversation, ConversationId, How, Turn, TurnError, TurnId, TurnStatus, UsedPlaybook};
pub use playbook_store::{
    FileInfo, Filter, LinkId, Origin, Playbook, PlaybookId, Revision, RevisionId, TagCount, Timestamp, Topic, Visibility,
};
pub use playbook_store::{ImportId, PreviewId};
pub use progress::Progress;
pub use tokio_util::sync::CancellationToken;

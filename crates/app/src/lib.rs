//! The use cases: the only door for the desktop app and the command line.
//!
//! Each is a method of [`App`] that takes its [`Caller`] first, in a module of its own subject.

mod app;
mod attachments;
mod backup;
mod caller;
mod cards;
mod changes;
mod charts;
mod chat;
mod clock;
mod deletions;
mod doctor;
mod editor;
mod error;
mod export;
mod finder;
mod following;
mod history;
mod import;
mod insight;
mod invoke;
mod keys;
mod lease;
mod library;
mod links;
mod mcp_session;
mod mirrors;
mod models;
mod offered;
mod output;
mod overrides;
mod pack_folder;
mod progress;
mod routing;
mod runs;
mod sharing;
mod shortcut;
mod starters;
mod tools;
mod transcript;
mod tray_host;

pub use app::{App, Options};
pub use backup::Replacement;
pub use caller::Caller;
pub use cards::{Card, Proposed};
pub use charts::{chart_of, chart_table};
pub use chat::{Consent, Limits, TurnEvent, TurnRequest};
pub use clock::local_time;
pub use doctor::{Finding, Health, Subject};
pub use editor::{Content, Draft, DraftFile, LeftOutFile, Opened, Saved};
pub use error::{Error, Result};
pub use export::{ExportNote, ExportReport};
pub use finder::Hit;
pub use history::RevisionView;
pub use import::{
    Checked, ConflictChoice, ImportReport, ImportSource, ImportStatus, ImportedItem, OnConflict, Preview, PreviewItem,
    PreviewState, Undone,
};
pub use insight::{Loss, Proposal, Rivals, TestResult, TestRun, Trial, TrialResult, Tried};
pub use keys::KeyPlace;
pub use links::{Keep, Link, LinkIssue, LinkNote, LinkedPack};
pub use mcp_session::{McpSession, OfferChanges, Reader};
pub use mirrors::{
    AgentFolder, ConsentReview, ConsentState, McpSnippet, Mirror, MirrorChoice, MirrorConsent, MirrorIssue,
    MirrorPreview, OtherAgents, OutsideEdit, Unmirrored,
};
pub use models::{
    BuiltInModel, DownloadEvent, DownloadStage, FoundServer, ModelChoice, ModelOptions, ModelSettings, Preset, Provider,
};
pub use offered::{Offered, OfferedPack};
pub use overrides::{ConfigFile, ConfigProblem, IgnoredValue, InForce, InputInForce, Overrides};
pub use playbook_agent::{Effect, Price};
pub use playbook_code::Code;
pub use playbook_disk::Scratch;
pub use playbook_pack::{
    Change, FileDiff, Invocation, Layer, LineChange, Name, OnFailure, PlanForm, PlanSource, Problem, Refusal, Risks,
    RunOutcome, SKILL_FILE, Secret, Setting, Severity, Surface, TestRequest, excerpt, limits, one_line, read_text,
};
pub use playbook_store::{
    Approval, ApprovalId, AskedEffect, Attachment, AttachmentKind, CallId, CallState, CardAction, CardId, CardState,
    Considered, Conversation, ConversationId, Decision, Deleted, Doer, Example, ExampleId, ExampleSource, FileInfo,
    Filter, Grant, GrantId, How, ImportId, LinkId, ListingKind, MirrorId, Misfire, MisfireId, Occasion, Origin,
    Playbook, PlaybookId, PreviewId, Reasons, Revision, RevisionId, Run, RunId, RunStatus, RunStep, RunSummary,
    StepKind, StepStatus, SyncNotice, TagCount, Timestamp, Topic, TraceEntry, TroubleKind, Turn, TurnError, TurnId,
    TurnStatus, Usage, Use, UseCount, UsedPlaybook, Uses, Visibility,
};
pub use playbook_sync::added::{AddedState, Update};
pub use playbook_sync::catalog::{Catalog, Listed, PublicFile, PublicPack};
pub use playbook_sync::copies::OriginUpdate;
pub use playbook_sync::own::{PublishReview, ShareState, Shared, SyncConflict};
pub use playbook_sync::{Side, SyncEvent, SyncItem, SyncReport};
pub use playbook_tools::{Chart, McpTool};
pub use progress::Progress;
pub use routing::{Candidate, Certainty, Ranking, SearchModel, SearchOffer, SearchStatus, Similar, Unsaved};
pub use runs::{PlannedStep, RunEvent, RunPlan, RunRequest, StepAnswer, StepSource, Underway};
pub use sharing::{CatalogFilter, Connection, CopyOrigin, LoggedIn, Login, ServerAddress, ServerStatus, WaysIn};
pub use tokio_util::sync::CancellationToken;
pub use tools::{MOST_MCP_BLOCK_BYTES, McpConfig, McpServer, McpState, Pair, ToolOptions};
pub use transcript::ConversationFormat;
pub use tray_host::has_tray_host;

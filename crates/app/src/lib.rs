//! The use cases: the only door for the desktop app and the command line.
//!
//! Each is a method of a handle that [`App`] gives out, and takes its [`Caller`] first. A module here is a layer, and
//! uses only those below it: `tests/app/layers.rs` has the order.

mod app;
mod base;
mod cards;
mod chat;
mod devices;
mod engine;
mod firings;
mod folders;
mod inbox;
mod insight;
mod library;
mod models;
mod quality;
mod routing;
mod runs;
mod schedules;
mod services;
mod serving;
mod sharing;
mod tools;
mod upkeep;

pub use app::*;
pub use base::*;
pub use cards::*;
pub use chat::*;
pub use devices::*;
pub use engine::*;
pub use firings::*;
pub use folders::*;
pub use inbox::*;
pub use insight::*;
pub use library::*;
pub use models::*;
pub use playbook_agent::{Effect, Price};
pub use playbook_disk::Scratch;
pub use playbook_pack::{
    AnswerRule, CaseId, Change, FileDiff, Input, InputKind, Invocation, Layer, LineChange, Name, OnFailure, PassedOver,
    PlanForm, PlanSource, Problem, ReadList, Refusal, Risks, Role, RunOutcome, SKILL_FILE, Secret, Setting, Severity,
    Surface, TestCase, TestRequest, excerpt, limits, one_line, read_text,
};
pub use playbook_store::{
    Approval, ApprovalId, AskedEffect, Attachment, AttachmentKind, CallId, CallState, CardAction, CardId, CardState,
    CaseResult, Cause, CheckVerdict, Checker, Considered, Conversation, ConversationId, Decision, Deleted, Doer,
    Example, ExampleId, ExampleSource, FileInfo, Filter, Firing, FiringId, FiringState, Grant, GrantId, Happening, How,
    ImportId, KeptCaseId, Leave, Leeway, Lesson, LinkId, ListingKind, MirrorId, Misfire, MisfireId, Occasion, Origin,
    Owner, Pause, Playbook, PlaybookFacts, PlaybookId, PreviewId, Provenance, Reasons, Revision, RevisionId, Rule, Run,
    RunEntry, RunFile, RunId, RunStatus, RunStep, RunSummary, Sandboxed, ScheduleId, SourceAddress, SourceId, StepKind,
    StepStatus, SyncNotice, TagCount, Terms, TestAnswer, TestOutcome, Timestamp, Topic, TraceEntry, TroubleKind, Turn,
    TurnError, TurnId, TurnStatus, Usage, Use, UseCount, UsedPlaybook, Uses, Visibility,
};
pub use playbook_sync::added::{AddedState, Update};
pub use playbook_sync::catalog::{Catalog, Listed, PublicFile, PublicPack};
pub use playbook_sync::copies::OriginUpdate;
pub use playbook_sync::devices::Device;
pub use playbook_sync::own::{PublishReview, ShareState, Shared, SyncConflict};
pub use playbook_sync::team::{
    Colleague, Invitation, OwnerRole, Owners, Suggested, SuggestionAnswer, SuggestionCheck, SuggestionOutcome,
    SuggestionReview,
};
pub use playbook_sync::{Side, SyncEvent, SyncItem, SyncReport};
pub use playbook_tools::{Chart, McpTool, RUN_COMMAND};
pub use quality::*;
pub use routing::*;
pub use runs::*;
pub use schedules::*;
pub use services::*;
pub use serving::*;
pub use sharing::*;
pub use tools::*;
pub use upkeep::*;

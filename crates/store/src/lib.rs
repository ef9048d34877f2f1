//! The library in SQLite: playbooks, revisions, conversations and the search index.
//!
//! [`Store`] owns the connections and the transactions. Queries are methods of [`Db`], a file a subject.

mod approvals;
mod attachments;
mod backup;
mod cards;
mod conversations;
mod drafts;
mod error;
mod imports;
mod links;
mod migrate;
mod packs;
mod playbooks;
mod revisions;
mod search;
mod settings;
mod sharing;
mod store;
mod test_requests;
mod text;
mod trace;
mod turns;
mod values;

pub use approvals::{Approval, ApprovalId, AskedEffect, Decision, Grant, GrantId};
pub use attachments::{Attachment, AttachmentKind};
pub use cards::{CardAction, CardId, CardRow, CardState};
pub use conversations::{Conversation, ConversationId};
pub use error::{Error, Result};
pub use imports::{Head, ImportId, PreviewId};
pub use links::{LinkId, LinkRow, Pairing};
pub use packs::FileInfo;
pub use playbooks::{Playbook, TagCount, Usable, Visibility};
pub use revisions::{NewRevision, Origin, Revision};
pub use search::{Filter, Match};
pub use sharing::{Audience, CopiedFrom, Hold, Known, Local, Retraction, Share, Subscription, SyncNotice};
pub use store::{Db, Store, Topic};
pub use text::words;
pub use trace::{CallId, CallState, TraceEntry, Usage};
pub use turns::{How, Turn, TurnError, TurnId, TurnStatus, UsedPlaybook};
pub use values::{PlaybookId, RevisionId, Timestamp};

//! The library in SQLite: playbooks, revisions, conversations and the search index.
//!
//! [`Store`] owns the connections and the transactions. Queries are methods of [`Db`], a file a subject.

mod backup;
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
mod store;
mod text;
mod turns;
mod values;

pub use conversations::{Conversation, ConversationId};
pub use error::{Error, Result};
pub use imports::{Head, ImportId, PreviewId};
pub use links::{LinkId, LinkRow, Pairing};
pub use packs::FileInfo;
pub use playbooks::{Playbook, TagCount, Usable, Visibility};
pub use revisions::{NewRevision, Origin, Revision};
pub use search::{Filter, Match};
pub use store::{Db, Store, Topic};
pub use turns::{How, Turn, TurnError, TurnId, TurnStatus, UsedPlaybook};
pub use values::{PlaybookId, RevisionId, Timestamp};

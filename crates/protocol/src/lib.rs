//! What the app and the team server say to each other, as JSON under [`API`].
//!
//! Values are checked as they are read, so both sides refuse the same things. Unknown fields are
//! ignored, so that either side can be newer. `docs/contributing/sync.md` has the rules that these types serve.

mod account;
mod catalog;
mod ids;
mod loopback;
mod problem;
mod release;
mod state;
mod team;
pub mod vault;

pub use account::{Account, ServerInfo, Session, SingleSignOn, SsoGrant};
pub use catalog::{CatalogEntry, CatalogPage, CatalogQuery};
pub use ids::{DeviceId, FileName, Handle, Invalid, PublicId, ReleaseId, SuggestionId};
pub use loopback::is_loopback;
pub use problem::{Failure, Problem, code};
pub use release::{Content, Credit, Current, Link, LinkKind, NewRelease, Packed, PackedFile};
pub use state::{Added, Count, Head, Own, SetAdded, State, SyncReply, SyncRequest};
pub use team::{
    CoOwned, CoOwner, NOTE_CHARS, NewSuggestion, Role, SUGGESTION_BYTES, SetRole, Suggestion, SuggestionState,
    SuggestionText, Team, Verdict,
};

/// The prefix of every route but health, metrics and the discovery index.
pub const API: &str = "/api/v1";

//! The client side of sharing, and the sync between a user's own devices. `docs/contributing/sync.md` and
//! `devices.md` beside it explain the rules.
//!
//! Everything here blocks, reads no clock, and reaches a server only through a [`Transport`]. What
//! the user decides is written to the library at once; a [`Session`] then makes the server agree.

mod account;
pub mod added;
mod alias;
pub mod catalog;
pub mod copies;
pub mod devices;
mod error;
mod graph;
mod http;
mod overrides;
pub mod own;
mod redirect;
mod remote;
mod report;
mod session;
mod sso;
pub mod team;

pub use account::{account, audience, fingerprint, remember};
pub use error::{Error, Result};
pub use http::{Address, Http};
pub use overrides::drop_overrides;
pub use redirect::{Redirect, Returned};
pub use remote::{Remote, Reply, Request, Transport};
pub use report::{SyncEvent, SyncItem, SyncReport};
pub use session::{Effort, Session, has_news};
pub use sso::BrowserSignIn;

use playbook_code::Code;
use serde::Deserialize;

/// Whose version to keep when two conflict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Mine,
    Theirs,
}

fn random() -> Result<[u8; 32]> {
    let mut bytes = [0; 32];
    let failed = |error| Error::declined(Code::Io, format!("The system gave no random numbers: {error}."));
    getrandom::fill(&mut bytes).map(|()| bytes).map_err(failed)
}

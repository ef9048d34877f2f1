//! The team server: public playbooks, their catalog, each user's added list, and the encrypted files of their devices.
//!
//! All state is in the database. What a replica holds in memory (the search index, digests of
//! users' states) is checked against the database on every use, so replicas need no coordination.
//! See `docs/reference/server.md`.

mod accounts;
mod added;
mod admin;
mod audit;
mod catalog;
mod db;
mod discovery;
mod error;
mod http;
mod oidc;
mod playbooks;
mod publish;
mod random;
mod server;
mod settings;
mod state;
mod team;
mod vault;

pub use admin::{Overridden, Token, Transfer, User};
pub use audit::AuditEntry;
pub use db::is_postgres;
pub use error::{Error, Result};
pub use server::Server;
pub use settings::{Admission, OidcSettings, Settings};

//! The turn loop and the model providers.
//!
//! A [`Turn`] takes a [`Model`], a [`Library`] and the conversation so far, and reports what happens as
//! [`Event`]s. Nothing here knows a database: the caller supplies the playbooks and keeps the record.

mod error;
mod fit;
mod library;
mod listing;
mod model;
mod prompt;
mod provider;
mod tokens;
mod tools;
mod turn;

pub use error::{ModelError, ToolError};
pub use library::{Applied, Entry, Library};
pub use model::{
    Delta, Finish, Message, Model, PlaybookText, Profile, Reply, Request, ToolCall, ToolResult, ToolSpec, UserMessage,
};
pub use provider::{Endpoint, Protocol, connect, list_models};
pub use turn::{Event, PastTurn, Turn};

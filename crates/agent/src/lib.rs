//! The turn loop and the model providers.
//!
//! A [`Turn`] takes a [`Model`], a [`Library`] and the conversation so far, and reports what happens as
//! [`Event`]s. Nothing here knows a database: the caller supplies the playbooks and the [`Tool`]s, and its
//! [`Supervisor`] keeps the record and decides at the gate.

mod attached;
mod budget;
mod choose;
mod consult;
mod error;
mod fit;
mod library;
mod listing;
mod model;
mod probe;
mod prompt;
mod provider;
mod reasoning;
mod resume;
mod run;
mod spending;
mod supervisor;
mod tariff;
mod think_tags;
mod tokens;
mod tools;
mod turn;
mod voice;

pub use attached::{Attached, AttachedContent};
pub use budget::{Budget, Cap, Caps, Cost, Meter, Spent};
pub use choose::{Choice, Contender, Question};
pub use consult::{Consultant, Form};
pub use error::{ModelError, ToolError};
pub use library::{Applied, Entry, InlineCall, Library};
pub use listing::{Listed, MOST_LISTED, listing_fits};
pub use model::{
    Delta, Finish, Message, Model, PlaybookText, Profile, Reply, Request, Shape, Tokens, ToolCall, ToolResult,
    ToolSpec, Tooling, UserMessage,
};
pub use probe::{Probed, ToolRound, probe};
pub use prompt::{enclose as enclose_for_prompt, escape as escape_for_prompt, fill as fill_prompt};
pub use provider::{Endpoint, Protocol, Service, connect, is_loopback, list_models};
pub use reasoning::Reasoning;
pub use resume::SoFar;
pub use supervisor::{Ended, Ledger, Outcome, PastCall, Supervisor};
pub use tariff::{LongPrompts, Price, Tariff};
pub use tokens::of_text as estimate_tokens;
pub use tools::tool::{Ask, Call, Confinement, Effect, Gate, Reach, Tool, ToolOutput};
pub use tools::{LIBRARY_TOOLS, call_tool, check_arguments};
pub use turn::{Event, PastReasoning, PastTurn, Turn};

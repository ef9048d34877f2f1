//! Other programs: what they inherit, what they print, and how they end.

mod capture;
mod command;
mod environment;
mod own;
mod program;
#[cfg(unix)]
mod sessions;
mod tree;
mod values;

pub(crate) use capture::Capture;
pub use command::RUN_COMMAND;
pub(crate) use command::{RunCommand, printed};
pub use environment::{Environment, looks_secret};
pub use own::{PackTool, strict_schema};
pub use program::Packs;
pub(crate) use tree::Tree;
pub use values::{hides_value, refer_to_value};

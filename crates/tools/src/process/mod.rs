//! Other programs: what they inherit, what they print, and how they end.

mod capture;
mod command;
mod confined;
mod environment;
mod login;
mod own;
mod program;
#[cfg(unix)]
mod sessions;
mod tree;
mod values;

pub(crate) use capture::Capture;
pub use command::RUN_COMMAND;
pub(crate) use command::{RunCommand, printed};
pub use confined::{Wanted, hindrance};
pub use environment::{Environment, is_named, looks_secret};
pub use login::login_environment;
pub use own::{PackTool, strict_schema};
pub use program::{PackFolder, Packs};
pub(crate) use tree::Tree;
pub use values::{hides_value, quote_value, refer_to_value};

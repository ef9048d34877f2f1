//! The file tools. Each turns the path that it was given into a real one, and then uses no other.

mod list;
mod places;
mod read;
mod search;
mod walk;
mod write;

pub(crate) use list::ListFiles;
pub use places::{Places, real_path};
pub(crate) use read::ReadFile;
pub(crate) use search::SearchFiles;
pub(crate) use write::WriteFile;

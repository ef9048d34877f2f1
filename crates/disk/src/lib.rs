//! The one way to write a file, to keep a temporary one, and to turn bytes into text.

mod new_file;
mod scratch;
mod text;

pub use new_file::{NewFile, PARTIAL, Replaces};
pub use scratch::Scratch;
pub use text::{Decoded, NotText, decode};

//! What the tools have in common.

use std::error::Error;
use std::io;
use std::path::Path;

use encoding_rs::Encoding;
use playbook_agent::{ToolError, ToolSpec};
use serde_json::{Value, json};

pub(crate) fn spec(name: &str, description: &str, properties: Value, required: &[&str]) -> ToolSpec {
    ToolSpec {
        name: name.to_owned(),
        description: description.trim_end().to_owned(),
        parameters: json!({"type": "object", "properties": properties, "required": required}),
    }
}

/// Runs work that waits on the disk, away from the threads that run the turn.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, ToolError> + Send + 'static,
) -> Result<T, ToolError> {
    tokio::task::spawn_blocking(work).await.map_err(|error| ToolError(format!("The tool hit a bug: {error}.")))?
}

/// For `map_err`: "Could not `action` `path`: the cause."
pub(crate) fn io_failure(action: &str, path: &Path) -> impl FnOnce(io::Error) -> ToolError {
    move |error| ToolError(format!("Could not {action} {}: {error}.", path.display()))
}

pub(crate) fn stopped() -> ToolError {
    ToolError("Stopped.".into())
}

/// The innermost cause is the one that people can act on.
pub(crate) fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&cause| cause.source()).last().unwrap_or(error).to_string()
}

/// At most `chars` characters, and an ellipsis if there were more.
pub(crate) fn shorten(text: &str, chars: usize) -> String {
    text.char_indices().nth(chars).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// The text of a file or a page, with a last line that says so if its encoding was guessed.
/// `None` if the bytes are not text.
pub(crate) fn text_of(bytes: Vec<u8>, declared: Option<&'static Encoding>) -> Option<String> {
    let text = match declared {
        Some(encoding) => encoding.decode(&bytes).0.into_owned(),
        None => {
            let decoded = playbook_disk::decode(bytes).ok()?;
            let warning = decoded.warning("This").map(|warning| format!("\n[{warning}]")).unwrap_or_default();
            decoded.text + &warning
        }
    };
    (!text.contains('\0')).then_some(text)
}

/// A document's text, with what was lost from it. Blocks.
pub(crate) fn markdown_of(bytes: Vec<u8>, kind: playbook_document::Kind) -> Result<String, ToolError> {
    match playbook_document::read(bytes, kind) {
        Err(empty @ playbook_document::Error::Empty(_)) => Ok(format!("[{empty}]")),
        read => read.map(playbook_document::Document::into_text).map_err(|error| ToolError(error.to_string())),
    }
}

/// Cuts `bytes`, which are more than `most`, after a whole line, or else after a whole character of UTF-8.
pub(crate) fn cut_text(bytes: &mut Vec<u8>, most: usize) {
    let line = bytes[most / 2..most].iter().rposition(|byte| *byte == b'\n').map(|at| most / 2 + at + 1);
    let character = || (most - 3..=most).rfind(|end| bytes[*end] & 0b1100_0000 != 0b1000_0000);
    bytes.truncate(line.or_else(character).unwrap_or(most));
}

//! What the tools have in common.

use std::error::Error;
use std::io;
use std::path::Path;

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

/// Text in `encoding`, or in the one that a byte order mark names. `None` if the bytes are not text.
pub(crate) fn decode(bytes: &[u8], encoding: &'static encoding_rs::Encoding) -> Option<String> {
    let (text, ..) = encoding.decode(bytes);
    (!text.contains('\0')).then(|| text.into_owned())
}

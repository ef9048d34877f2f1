//! A call's result as text. What cannot be text is named, so that the model does not take it for nothing.

use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};

const UNKNOWN: &str = "[Content of an unknown kind, which is not shown.]";

pub(super) fn text(result: &CallToolResult) -> String {
    let mut parts: Vec<_> = result.content.iter().map(block).collect();
    // A server should repeat its structured result as text, but need not.
    if !result.content.iter().any(|block| matches!(block, ContentBlock::Text(_))) {
        parts.extend(result.structured_content.as_ref().map(ToString::to_string));
    }
    if parts.is_empty() { "[The result is empty.]".into() } else { parts.join("\n") }
}

fn block(block: &ContentBlock) -> String {
    match block {
        ContentBlock::Text(content) => content.text.clone(),
        ContentBlock::Image(image) => format!("[An image ({}), which is not shown.]", image.mime_type),
        ContentBlock::Audio(audio) => format!("[A sound ({}), which is not played.]", audio.mime_type),
        ContentBlock::ResourceLink(link) => format!("[A link to {}: {}]", link.name, link.uri),
        ContentBlock::Resource(embedded) => match &embedded.resource {
            ResourceContents::TextResourceContents { uri, text, .. } => format!("{uri}:\n{text}"),
            ResourceContents::BlobResourceContents { uri, .. } => format!("[{uri}, which is not text.]"),
            _ => UNKNOWN.into(),
        },
        _ => UNKNOWN.into(),
    }
}

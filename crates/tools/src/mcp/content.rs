//! A call's result: text for the model, and pictures for the user. What is neither is named, so that the model does
//! not take it for nothing.

use base64::prelude::{BASE64_STANDARD, Engine};
use playbook_agent::ToolOutput;
use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde_json::{Value, json};

use crate::image_type;

const MOST_PICTURES: usize = 10;
const MOST_PICTURE_BYTES: usize = 10 << 20;
const UNKNOWN: &str = "[Content of an unknown kind, which is not shown.]";

pub(super) fn output(result: &CallToolResult) -> ToolOutput {
    let mut pictures = Vec::new();
    let mut parts: Vec<_> = result.content.iter().map(|it| block(it, &mut pictures)).collect();
    // The text may repeat the structured result, or only sum it up.
    let is_new = |structured: &&Value| !parts.iter().any(|text| repeats(text, structured));
    let structured = result.structured_content.as_ref().filter(is_new);
    parts.extend(structured.map(Value::to_string));
    let text = if parts.is_empty() { "[The result is empty.]".into() } else { parts.join("\n") };
    ToolOutput { pictures, failed: result.is_error == Some(true), ..ToolOutput::text(text) }
}

/// Servers wrap a result that is no object in one of a single field.
fn repeats(text: &str, structured: &Value) -> bool {
    let only = structured.as_object().filter(|fields| fields.len() == 1).and_then(|fields| fields.values().next());
    let said = [Some(json!(text)), serde_json::from_str(text).ok()];
    said.iter().flatten().any(|said| said == structured || Some(said) == only)
}

fn block(block: &ContentBlock, pictures: &mut Vec<Vec<u8>>) -> String {
    match block {
        ContentBlock::Text(content) => content.text.clone(),
        ContentBlock::Image(image) => {
            picture(&image.data, pictures).unwrap_or_else(|why| format!("[An image, {why}.]"))
        }
        ContentBlock::Audio(audio) => format!("[A sound ({}), which is not played.]", audio.mime_type),
        ContentBlock::ResourceLink(link) => format!("[A link to {}: {}]", link.name, link.uri),
        ContentBlock::Resource(embedded) => match &embedded.resource {
            ResourceContents::TextResourceContents { uri, text, .. } => format!("{uri}:\n{text}"),
            ResourceContents::BlobResourceContents { uri, blob, .. } => {
                picture(blob, pictures).unwrap_or_else(|why| format!("[{uri}, {why}.]"))
            }
            _ => UNKNOWN.into(),
        },
        _ => UNKNOWN.into(),
    }
}

fn picture(base64: &str, pictures: &mut Vec<Vec<u8>>) -> Result<String, &'static str> {
    if pictures.len() == MOST_PICTURES || base64.len() / 4 * 3 > MOST_PICTURE_BYTES {
        return Err("which is not shown: a call may give 10 pictures of 10 MiB each");
    }
    let bytes = BASE64_STANDARD.decode(base64.split_whitespace().collect::<String>()).ok();
    pictures.push(
        bytes
            .filter(|bytes| image_type(bytes).is_some())
            .ok_or("which is not shown: it is no PNG, JPEG, GIF or WebP")?,
    );
    Ok("[A picture, which the user is shown. You cannot see it.]".into())
}

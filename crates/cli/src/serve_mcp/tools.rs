//! Three tools that read, and two that leave a card for the user.

use playbook_app::{App, Caller, Code, Error, McpSession, Proposed, Reader, Result};
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, Tool, ToolAnnotations};
use serde::Deserialize;
use serde_json::{Value, json};

use super::prompts::file_list;

const FOUND: usize = 10;
const MOST_FOUND: usize = 50;
/// About 15,000 tokens. Clients cut or refuse much longer results.
const PAGE_CHARS: usize = 60_000;

#[derive(Deserialize)]
#[serde(tag = "tool", content = "arguments", rename_all = "snake_case")]
enum Call {
    FindPlaybooks { query: String, limit: Option<usize> },
    LoadPlaybook { name: String, arguments: Option<String> },
    ReadPlaybookFile { name: String, path: String, offset: Option<usize> },
    ProposePlaybook { name: String, description: String, body: String },
    ProposePlaybookEdit { name: String, old: String, new: String },
}

pub fn list() -> Vec<Tool> {
    let text = |description: &str| json!({"type": "string", "description": description});
    let name = || text("The playbook's name");
    let reads = || ToolAnnotations::new().read_only(true).destructive(false).idempotent(true).open_world(false);
    let proposes = || ToolAnnotations::new().read_only(false).destructive(false).open_world(false);
    let limit = json!({"type": "integer", "minimum": 1, "maximum": MOST_FOUND, "default": FOUND});
    let offset = json!({"type": "integer", "minimum": 0, "description": "Characters to skip"});
    macro_rules! tool {
        ($name:literal, $annotations:expr, $required:expr, $properties:tt) => {{
            let schema =
                [("type", json!("object")), ("properties", json!($properties)), ("required", json!($required))];
            let schema: JsonObject = schema.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
            Tool::new($name, include_str!(concat!("prompts/", $name, ".txt")).trim_end(), schema).annotate($annotations)
        }};
    }
    vec![
        tool!("find_playbooks", reads(), ["query"], {"query": text("The task, in a few words"), "limit": limit}),
        tool!("load_playbook", reads(), ["name"], {"name": name(), "arguments": text("What it is to work on")}),
        tool!("read_playbook_file", reads(), ["name", "path"], {
            "name": name(),
            "path": text("The file's path inside the playbook"),
            "offset": offset,
        }),
        tool!("propose_playbook", proposes(), ["name", "description", "body"], {
            "name": text("A few lower-case words joined by hyphens"),
            "description": text("What it does and when to use it, in the words of a likely request"),
            "body": text("Markdown without frontmatter: the steps and the format. $ARGUMENTS is the input"),
        }),
        tool!("propose_playbook_edit", proposes(), ["name", "old", "new"], {
            "name": name(),
            "old": text("A passage, copied exactly, that occurs once"),
            "new": text("What takes its place"),
        }),
    ]
}

/// A failure is a result too, so that the model reads it and can try again.
pub fn call(app: &App, session: &McpSession, client: &str, tool: &str, arguments: JsonObject) -> CallToolResult {
    let call = Call::deserialize(json!({"tool": tool, "arguments": Value::Object(arguments)}));
    let call = call.map_err(|error| Error::new(Code::BadInput, format!("The arguments do not fit {tool}: {error}.")));
    let result = call.and_then(|call| run(app, session, client, call));
    result.unwrap_or_else(|error| CallToolResult::error(vec![ContentBlock::text(error.message)]))
}

fn run(app: &App, session: &McpSession, client: &str, call: Call) -> Result<CallToolResult> {
    let propose = |proposed| {
        let card = app.cards().propose(Caller::McpClient, client, &proposed)?;
        Ok(texts(include_str!("prompts/waiting.txt").trim_end().replace("{name}", card.name.as_str()), None))
    };
    match call {
        Call::FindPlaybooks { query, limit } => {
            let found = session.find(&query, limit.unwrap_or(FOUND).clamp(1, MOST_FOUND))?;
            let found = found.iter().map(|each| json!({"name": each.name, "description": each.description()}));
            Ok(CallToolResult::structured(json!({"playbooks": found.collect::<Vec<_>>()})))
        }
        Call::LoadPlaybook { name, arguments } => {
            let offered = session.named(Reader::Model, &name)?;
            let files = file_list(session, &offered, str::to_owned)?;
            let files = files.map(|files| format!("Its files, for read_playbook_file:\n{files}"));
            Ok(texts(session.render(Reader::Model, &offered, &arguments.unwrap_or_default())?, files))
        }
        Call::ReadPlaybookFile { name, path, offset } => {
            let file = session.file(&session.named(Reader::Model, &name)?, &path)?;
            let text = file.text().ok_or_else(|| Error::new(Code::NotText, format!("{path} is not a text file.")))?;
            page_of(text, offset.unwrap_or(0))
        }
        Call::ProposePlaybook { name, description, body } => propose(Proposed::Playbook { name, description, body }),
        Call::ProposePlaybookEdit { name, old, new } => {
            propose(Proposed::Edit { name: session.library_name(&name)?, old, new })
        }
    }
}

fn page_of(text: &str, offset: usize) -> Result<CallToolResult> {
    let length = text.chars().count();
    if offset > 0 && offset >= length {
        return Err(Error::new(
            Code::BadInput,
            format!("The offset is past the end: the file has {length} characters."),
        ));
    }
    let end = offset + PAGE_CHARS;
    let more = (end < length).then(|| format!("The file has {length} characters. Read on with offset {end}."));
    Ok(texts(text.chars().skip(offset).take(PAGE_CHARS).collect(), more))
}

/// What we say about a playbook's text is a block of its own.
fn texts(text: String, remark: Option<String>) -> CallToolResult {
    CallToolResult::success([text].into_iter().chain(remark).map(ContentBlock::text).collect())
}

//! The tools that read the library. They have no effect, so they pass no gate.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Output, malformed};
use crate::{Library, ToolError, ToolSpec, listing, tokens};

pub(crate) const LOAD_PLAYBOOK: &str = "load_playbook";
const READ_FILE: &str = "read_playbook_file";
const FIND: &str = "find_playbooks";
/// The names of the tools that the turn loop brings itself.
pub const LIBRARY_TOOLS: [&str; 3] = [LOAD_PLAYBOOK, READ_FILE, FIND];

/// A pack may hold a file of many megabytes, which a large context would take at a large price.
const PAGE_TOKENS: usize = 16_000;
const FOUND_ENTRIES: usize = 10;
const FOUND_TOKENS: usize = 2000;

#[derive(Clone, Copy)]
pub(super) enum LibraryTool {
    Load,
    ReadFile,
    Find,
}

/// What the model gets, and what the trace keeps.
type Answer = Result<(Output, String), ToolError>;

impl LibraryTool {
    pub(super) fn spec(self) -> ToolSpec {
        let (name, description, properties, required) = match self {
            Self::Load => (
                LOAD_PLAYBOOK,
                include_str!("../../prompts/load_playbook.txt"),
                json!({
                    "name": {"type": "string", "description": "The playbook's name, as listed"},
                    "arguments": {"type": "string", "description": "What the playbook is to work on, if it is short"},
                }),
                json!(["name"]),
            ),
            Self::ReadFile => (
                READ_FILE,
                include_str!("../../prompts/read_playbook_file.txt"),
                json!({
                    "name": {"type": "string", "description": "The playbook's name"},
                    "path": {"type": "string", "description": "The file's path inside the playbook"},
                    "offset": {"type": "integer", "description": "Characters to skip"},
                }),
                json!(["name", "path"]),
            ),
            Self::Find => (
                FIND,
                include_str!("../../prompts/find_playbooks.txt"),
                json!({"query": {"type": "string", "description": "A few keywords for the task"}}),
                json!(["query"]),
            ),
        };
        ToolSpec {
            name: name.to_owned(),
            description: description.trim_end().to_owned(),
            parameters: json!({"type": "object", "properties": properties, "required": required}),
        }
    }

    pub(super) fn run(self, library: &dyn Library, arguments: &Value) -> Answer {
        match self {
            Self::Load => load(library, Load::deserialize(arguments).map_err(malformed)?),
            Self::ReadFile => read_file(library, ReadFile::deserialize(arguments).map_err(malformed)?),
            Self::Find => find(library, &Find::deserialize(arguments).map_err(malformed)?.query),
        }
    }
}

#[derive(Deserialize)]
struct Load {
    name: String,
    arguments: Option<String>,
}

#[derive(Deserialize)]
struct ReadFile {
    name: String,
    path: String,
    offset: Option<usize>,
}

#[derive(Deserialize)]
struct Find {
    query: String,
}

/// Models copy the slash that users type.
fn bare(name: &str) -> &str {
    name.trim().trim_start_matches('/')
}

fn load(library: &dyn Library, Load { name, arguments }: Load) -> Answer {
    let applied = library.load(bare(&name), arguments.as_deref().filter(|text| !text.trim().is_empty()))?;
    let text = applied.playbook.text.clone();
    Ok((Output::Playbook(applied), text))
}

fn read_file(library: &dyn Library, ReadFile { name, path, offset }: ReadFile) -> Answer {
    let playbook = bare(&name).to_owned();
    let whole = library.read(&playbook, &path)?;
    let start = match offset.filter(|&offset| offset > 0) {
        None => 0,
        Some(offset) => whole.char_indices().nth(offset).map(|(start, _)| start).ok_or_else(|| {
            ToolError(format!("The offset is past the end: the file has {} characters.", whole.chars().count()))
        })?,
    };
    let text = tokens::cut(&whole[start..], PAGE_TOKENS);
    Ok((Output::File { playbook, path, text: text.clone() }, text))
}

/// The trace keeps only the names, since descriptions kept there would outlive a purge.
fn find(library: &dyn Library, query: &str) -> Answer {
    let entries = library.search(query, FOUND_ENTRIES)?;
    let names: Vec<_> = entries.iter().map(|entry| entry.name.clone()).collect();
    let (found, _) = listing::ranked(entries, FOUND_TOKENS);
    Ok((Output::Note(found.unwrap_or_else(|| "No playbook matches those keywords.".to_owned())), names.join("\n")))
}

//! The tools that read the library.

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Output, Tool, parse};
use crate::{Library, ToolError, ToolSpec, listing, tokens};

pub(crate) const LOAD_PLAYBOOK: &str = "load_playbook";

/// A pack may hold a file of many megabytes, which a large context would take at a large price.
const PAGE_TOKENS: usize = 16_000;
const FOUND_ENTRIES: usize = 10;
const FOUND_TOKENS: usize = 2000;

fn spec(name: &str, description: &str, properties: Value, required: &[&str]) -> ToolSpec {
    ToolSpec {
        name: name.to_owned(),
        description: description.trim_end().to_owned(),
        parameters: json!({"type": "object", "properties": properties, "required": required}),
    }
}

/// Models copy the slash that users type.
fn bare(name: &str) -> &str {
    name.trim().trim_start_matches('/')
}

pub(super) struct Load<'a>(pub &'a dyn Library);

#[async_trait]
impl Tool for Load<'_> {
    fn spec(&self) -> ToolSpec {
        let properties = json!({
            "name": {"type": "string", "description": "The playbook's name, as listed"},
            "arguments": {"type": "string", "description": "What the playbook is to work on, if it is short"},
        });
        spec(LOAD_PLAYBOOK, include_str!("../../prompts/load_playbook.txt"), properties, &["name"])
    }

    async fn run(&self, arguments: Value) -> Result<Output, ToolError> {
        #[derive(Deserialize)]
        struct Arguments {
            name: String,
            arguments: Option<String>,
        }
        let Arguments { name, arguments } = parse(arguments)?;
        let arguments = arguments.filter(|text| !text.trim().is_empty());
        self.0.load(bare(&name), arguments.as_deref()).map(Output::Playbook)
    }
}

pub(super) struct ReadFile<'a>(pub &'a dyn Library);

#[async_trait]
impl Tool for ReadFile<'_> {
    fn spec(&self) -> ToolSpec {
        let properties = json!({
            "name": {"type": "string", "description": "The playbook's name"},
            "path": {"type": "string", "description": "The file's path inside the playbook"},
            "offset": {"type": "integer", "description": "Characters to skip"},
        });
        spec("read_playbook_file", include_str!("../../prompts/read_playbook_file.txt"), properties, &["name", "path"])
    }

    async fn run(&self, arguments: Value) -> Result<Output, ToolError> {
        #[derive(Deserialize)]
        struct Arguments {
            name: String,
            path: String,
            offset: Option<usize>,
        }
        let Arguments { name, path, offset } = parse(arguments)?;
        let playbook = bare(&name).to_owned();
        let whole = self.0.read(&playbook, &path)?;
        let start = match offset.filter(|&offset| offset > 0) {
            None => 0,
            Some(offset) => whole.char_indices().nth(offset).map(|(start, _)| start).ok_or_else(|| {
                ToolError(format!("The offset is past the end: the file has {} characters.", whole.chars().count()))
            })?,
        };
        Ok(Output::File { playbook, path, text: tokens::cut(&whole[start..], PAGE_TOKENS) })
    }
}

pub(super) struct Find<'a>(pub &'a dyn Library);

#[async_trait]
impl Tool for Find<'_> {
    fn spec(&self) -> ToolSpec {
        let properties = json!({"query": {"type": "string", "description": "A few keywords for the task"}});
        spec("find_playbooks", include_str!("../../prompts/find_playbooks.txt"), properties, &["query"])
    }

    async fn run(&self, arguments: Value) -> Result<Output, ToolError> {
        #[derive(Deserialize)]
        struct Arguments {
            query: String,
        }
        let Arguments { query } = parse(arguments)?;
        let found = listing::ranked(self.0, &query, FOUND_ENTRIES, FOUND_TOKENS)?;
        Ok(Output::Note(found.unwrap_or_else(|| "No playbook matches those keywords.".to_owned())))
    }
}

//! Lets the model read the part of an output that it was not shown.

use async_trait::async_trait;
use playbook_agent::{Call, Tool, ToolError, ToolOutput, ToolSpec};
use playbook_store::Owner;
use serde::Deserialize;
use serde_json::json;

use super::Engine;

/// Room for the line that ends a page, so that a page is not itself shortened.
const FOOTER_CHARS: usize = 100;

pub(super) struct ReadOutput {
    pub engine: Engine,
    pub owner: Owner,
    pub output_chars: usize,
}

#[derive(Deserialize)]
struct Arguments {
    id: String,
    #[serde(default)]
    offset: usize,
}

#[async_trait]
impl Tool for ReadOutput {
    fn spec(&self) -> ToolSpec {
        let properties = json!({
            "id": {"type": "string"},
            "offset": {"type": "integer", "minimum": 0, "description": "Characters to skip"},
        });
        ToolSpec {
            name: "read_output".to_owned(),
            description: include_str!("prompts/read_output.txt").trim_end().to_owned(),
            parameters: json!({"type": "object", "properties": properties, "required": ["id"]}),
        }
    }

    async fn run(&self, call: &Call<'_>) -> Result<ToolOutput, ToolError> {
        let Arguments { id, offset } = call.parse()?;
        let whole = self.engine.home.read(|db| Ok(db.earlier_output(&self.owner, id.trim())?))?;
        let whole = whole.ok_or_else(|| ToolError("No output in this conversation has that id.".to_owned()))?;
        let total = whole.chars().count();
        if offset > total {
            return Err(ToolError(format!("The offset is past the end: the output has {total} characters.")));
        }
        let end = total.min(offset + self.output_chars.saturating_sub(FOOTER_CHARS));
        let page: String = whole.chars().take(end).skip(offset).collect();
        Ok(ToolOutput::text(format!("{page}\n[Characters {offset} to {end} of {total}.]")))
    }
}

//! A tool with less choice in its arguments, for a model that would choose badly.

use std::sync::Arc;

use async_trait::async_trait;
use playbook_agent::{Call, Effect, Tool, ToolError, ToolOutput, ToolSpec};
use serde_json::Value;

/// `fields` are the schemas of the arguments that are left, by name. Each of them is then required.
pub(crate) fn narrowed(tool: Arc<dyn Tool>, fields: Value) -> Arc<dyn Tool> {
    Arc::new(Narrowed { tool, fields })
}

struct Narrowed {
    tool: Arc<dyn Tool>,
    fields: Value,
}

#[async_trait]
impl Tool for Narrowed {
    fn spec(&self) -> ToolSpec {
        let mut spec = self.tool.spec();
        spec.parameters["required"] = self.fields.as_object().into_iter().flat_map(|it| it.keys().cloned()).collect();
        spec.parameters["properties"] = self.fields.clone();
        spec
    }

    fn effect(&self) -> Effect {
        self.tool.effect()
    }

    async fn run(&self, call: &Call<'_>) -> Result<ToolOutput, ToolError> {
        self.tool.run(call).await
    }
}

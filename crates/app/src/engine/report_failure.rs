//! Lets the agent fail a run's step. It has no way to pass a success check.

use async_trait::async_trait;
use playbook_agent::{Call, Effect, Tool, ToolError, ToolOutput, ToolSpec};
use serde_json::json;

pub(crate) const REPORT_FAILURE: &str = "report_failure";

pub(super) struct ReportFailure;

#[async_trait]
impl Tool for ReportFailure {
    fn spec(&self) -> ToolSpec {
        ToolSpec {
            name: REPORT_FAILURE.to_owned(),
            description: include_str!("prompts/report_failure.txt").trim_end().to_owned(),
            parameters: json!({"type": "object", "properties": {"reason": {"type": "string"}}, "required": ["reason"]}),
        }
    }

    fn effect(&self) -> Effect {
        Effect::Read
    }

    async fn run(&self, _: &Call<'_>) -> Result<ToolOutput, ToolError> {
        Ok(ToolOutput::text("The step is marked as failed."))
    }
}

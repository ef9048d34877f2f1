use std::sync::Arc;

use async_trait::async_trait;
use playbook_agent::{Ask, Call, Effect, Tool, ToolError, ToolOutput, ToolSpec};
use rmcp::model::CallToolRequestParams;

use super::error::CallFailure;
use super::offer::Offer;
use super::{Connection, content};

pub(super) struct RemoteTool {
    pub server: Arc<Connection>,
    pub offer: Offer,
}

#[async_trait]
impl Tool for RemoteTool {
    fn spec(&self) -> ToolSpec {
        self.offer.spec.clone()
    }

    fn effect(&self) -> Effect {
        self.offer.effect
    }

    async fn run(&self, call: &Call<'_>) -> Result<ToolOutput, ToolError> {
        let request = CallToolRequestParams::new(self.offer.remote_name.clone()).with_arguments(call.parse()?);
        call.approve(Ask { effect: self.offer.effect, scope: Some(self.server.target.clone()) }).await?;
        let outcome = call.cancel().run_until_cancelled(self.server.call(request)).await;
        let outcome = outcome.unwrap_or_else(|| Err(CallFailure::Unanswered("The turn was stopped.".into())));
        let result = outcome.map_err(|failure| {
            let why = match failure {
                CallFailure::Refused(why) => why,
                CallFailure::Unanswered(why) => {
                    call.mark_outcome_unknown();
                    format!("{why} Whether the call took effect is unknown.")
                }
            };
            ToolError(format!("The MCP server {} gave no result. {}", self.server.name, self.server.redact(why)))
        })?;
        let output = content::output(&result);
        Ok(ToolOutput { text: self.server.redact(output.text), ..output })
    }
}

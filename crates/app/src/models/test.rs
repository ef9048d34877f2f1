//! "Test this model": a real round with a tool, and what came of it in words.

use std::time::{Duration, Instant};

use playbook_agent::{ModelError, Probed, ToolRound};
use serde::Serialize;
use tokio::time::timeout;

use super::{ModelChoice, Models};
use crate::base::{Caller, Code, Error, Result};

/// Long enough for a local server to load its model, and for that to think twice.
const PATIENCE: Duration = Duration::from_secs(240);
const SWITCH_OFF: &str = "Try another model, or switch tool calling off in the model settings.";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct ModelTest {
    pub verdict: Verdict,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Works,
    /// Nothing was refused, but the model did not do as it was asked.
    Doubtful,
    /// The server refuses what a turn needs.
    Fails,
}

impl Models {
    /// An error means that the model does not answer at all.
    pub async fn test_model(&self, caller: Caller, choice: ModelChoice, key: Option<String>) -> Result<ModelTest> {
        caller.require_user("test a model")?;
        let model = self.connect(self.state.settle(choice)?, key).await?;
        let (name, began) = (model.profile().name, Instant::now());
        let Probed { tools, reasons } = timeout(PATIENCE, playbook_agent::probe(&*model)).await.map_err(|_| {
            let message =
                format!("{name} did not answer in {} s. Try again, or try a smaller model.", PATIENCE.as_secs());
            Error::new(Code::Unreachable, message)
        })??;
        let (verdict, tools) = match tools {
            ToolRound::Works => (Verdict::Works, "It called a tool and used the result.".to_owned()),
            ToolRound::NotTried => (Verdict::Works, "Tool calling is switched off, so that was not tried.".to_owned()),
            ToolRound::NotCalled => (
                Verdict::Doubtful,
                format!("But it did not call the test's tool, so it may not load your playbooks. {SWITCH_OFF}"),
            ),
            ToolRound::ResultIgnored => {
                (Verdict::Doubtful, format!("It called a tool, but did not use the result. {SWITCH_OFF}"))
            }
            ToolRound::Refused(error @ ModelError::Rejected { .. }) => {
                (Verdict::Fails, format!("But the test with a tool failed: {error} {SWITCH_OFF}"))
            }
            ToolRound::Refused(error) => (Verdict::Fails, format!("But the test with a tool failed. {error}")),
        };
        let thinks = if reasons { ", and thinks before it answers" } else { "" };
        let message = format!("{name} answered in {:.1} s{thinks}. {tools}", began.elapsed().as_secs_f32());
        Ok(ModelTest { verdict, message })
    }
}

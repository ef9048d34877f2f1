//! A supervisor in memory, and a tool for it to watch.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use playbook_agent::{
    Ask, Call, Confinement, Cost, Effect, Ended, ModelError, Outcome, Reach, Supervisor, Tool, ToolError, ToolOutput,
    ToolSpec,
};
use playbook_testkit::Answer;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

#[derive(Default)]
pub struct Overseer {
    pub denies: bool,
    pub ponders: Duration,
    pub today: AtomicU64,
    /// The arguments of each call.
    pub begun: Mutex<Vec<String>>,
    pub ended: Mutex<Vec<Ended>>,
}

impl Overseer {
    pub fn outcomes(&self) -> Vec<Outcome> {
        self.ended.lock().unwrap().iter().map(|ended| ended.outcome).collect()
    }
}

#[async_trait]
impl Supervisor for Overseer {
    async fn begin(&self, _: &str, arguments: &str) -> Result<String, ModelError> {
        self.begun.lock().unwrap().push(arguments.to_owned());
        Ok("CALL-ID".to_owned())
    }

    async fn approve(&self, _: Ask, _: Option<Confinement>, _: &CancellationToken) -> Result<Reach, ToolError> {
        tokio::time::sleep(self.ponders).await;
        if self.denies { Err(ToolError("The user denied this call.".into())) } else { Ok(Reach::default()) }
    }

    fn allowed_in_advance(&self, _: &str) -> bool {
        false
    }

    async fn end(&self, ended: Ended) -> Result<(), ModelError> {
        self.ended.lock().unwrap().push(ended);
        Ok(())
    }
}

#[async_trait]
impl playbook_agent::Ledger for Overseer {
    async fn spend(&self, cost: Cost) -> Result<Cost, ModelError> {
        let micro_dollars = self.today.fetch_add(cost.micro_dollars, Relaxed) + cost.micro_dollars;
        Ok(Cost { micro_dollars, tokens: 0 })
    }
}

/// Asks, and then gives its output. Without one, it runs until it is stopped.
pub struct Probe {
    pub name: String,
    pub schema: Value,
    pub output: Option<String>,
    pub ran_with: Mutex<Vec<Value>>,
}

impl Probe {
    pub fn new(output: &str) -> Self {
        let properties = json!({"target": {"type": "string"}, "depth": {"type": "integer", "minimum": 1}});
        let schema =
            json!({"type": "object", "properties": properties, "required": ["target"], "additionalProperties": false});
        Self { name: "probe".into(), schema, output: Some(output.into()), ran_with: Mutex::default() }
    }

    pub fn alone(self) -> Vec<Arc<dyn Tool>> {
        vec![Arc::new(self)]
    }
}

#[async_trait]
impl Tool for Probe {
    fn spec(&self) -> ToolSpec {
        ToolSpec { name: self.name.clone(), description: "Probes a target.".into(), parameters: self.schema.clone() }
    }

    async fn run(&self, call: &Call<'_>) -> Result<ToolOutput, ToolError> {
        call.approve(Ask { effect: Effect::Write, scope: None }).await?;
        self.ran_with.lock().unwrap().push(call.arguments().clone());
        if self.output.is_none() {
            call.cancel().cancelled().await;
        }
        self.output.as_ref().map(ToolOutput::text).ok_or_else(|| ToolError("Stopped.".into()))
    }
}

pub fn probe() -> Answer {
    Answer::call("probe", json!({"target": "moon"}))
}

//! What a model can call, and the one place where its calls are run.

mod playbooks;

use async_trait::async_trait;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Applied, Library, ToolCall, ToolError, ToolSpec};

pub(crate) use playbooks::LOAD_PLAYBOOK;

#[async_trait]
pub(crate) trait Tool: Send + Sync {
    fn spec(&self) -> ToolSpec;

    /// `arguments` is a JSON object, not yet checked against the schema.
    async fn run(&self, arguments: Value) -> Result<Output, ToolError>;
}

/// A tool's result. It is fenced only when the prompt is built, so that cutting it to fit the
/// context cannot cut the fence.
#[derive(Debug, Clone)]
pub(crate) enum Output {
    /// Our own words, or text that is already escaped.
    Note(String),
    Playbook(Applied),
    File {
        playbook: String,
        path: String,
        text: String,
    },
}

#[derive(Default)]
pub(crate) struct Toolbox<'a> {
    tools: Vec<Box<dyn Tool + 'a>>,
}

impl<'a> Toolbox<'a> {
    /// A model that sees the whole listing has no need to search it.
    pub(crate) fn new(library: &'a dyn Library, with_search: bool) -> Self {
        let mut tools: Vec<Box<dyn Tool + 'a>> =
            vec![Box::new(playbooks::Load(library)), Box::new(playbooks::ReadFile(library))];
        if with_search {
            tools.push(Box::new(playbooks::Find(library)));
        }
        Self { tools }
    }

    pub(crate) fn specs(&self) -> Vec<ToolSpec> {
        self.tools.iter().map(|tool| tool.spec()).collect()
    }

    pub(crate) async fn run(&self, call: &ToolCall) -> Result<Output, ToolError> {
        let Some(tool) = self.tools.iter().find(|tool| tool.spec().name == call.name) else {
            let known: Vec<_> = self.specs().into_iter().map(|spec| spec.name).collect();
            return Err(ToolError(format!("There is no tool {:?}. The tools are: {}.", call.name, known.join(", "))));
        };
        tool.run(Value::Object(call.parse().map_err(malformed)?)).await
    }
}

fn parse<T: DeserializeOwned>(arguments: Value) -> Result<T, ToolError> {
    serde_json::from_value(arguments).map_err(malformed)
}

fn malformed(cause: serde_json::Error) -> ToolError {
    ToolError(format!("The arguments are malformed ({cause}). They must be a JSON object that matches the schema."))
}

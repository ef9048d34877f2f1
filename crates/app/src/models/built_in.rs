//! The model in this process, as the agent sees it.

use std::sync::Arc;

use async_trait::async_trait;
use playbook_agent::{Delta, Finish, Model, ModelError, Profile, Reply, Request, Tokens, ToolCall};
use playbook_local::{self as local, Answered, ModelFiles, Step};
use tokio_util::sync::CancellationToken;

use super::runner::{Event, Job, Runner};
use super::{ModelChoice, render};

pub(super) struct BuiltIn {
    profile: Profile,
    files: ModelFiles,
    runner: Arc<Runner>,
}

impl BuiltIn {
    pub fn new(choice: &ModelChoice, files: ModelFiles, runner: Arc<Runner>) -> Self {
        let context_tokens = choice.context(None).min(files.context_tokens().try_into().unwrap_or(u32::MAX));
        // It does not reason, and a small model that writes on and on has lost its way.
        let (reply_tokens, thinks) = (Some(context_tokens / 4), Some(false));
        let profile =
            Profile { name: choice.model.clone(), context_tokens, reply_tokens, thinks, tooling: choice.tooling() };
        Self { profile, files, runner }
    }
}

#[async_trait]
impl Model for BuiltIn {
    fn profile(&self) -> Profile {
        self.profile.clone()
    }

    async fn complete(
        &self,
        request: &Request,
        sink: &mut (dyn FnMut(Delta) + Send),
        cancel: &CancellationToken,
    ) -> Result<Reply, ModelError> {
        if request.has_images() {
            return Err(ModelError::ImagesRefused("the built-in model reads only text".into()));
        }
        let (sender, mut events) = tokio::sync::mpsc::unbounded_channel();
        let job = Job {
            files: self.files.clone(),
            prompt: render::prompt(request),
            cancel: cancel.child_token(),
            events: sender,
        };
        let _stop_when_dropped = job.cancel.clone().drop_guard();
        self.runner.submit(job).map_err(|error| ModelError::Local(format!("The model could not start: {error}.")))?;

        let mut text = String::new();
        loop {
            match cancel.run_until_cancelled(events.recv()).await.ok_or(ModelError::Cancelled)? {
                Some(Event::Loading) => sink(Delta::Notice("Loading the model".into())),
                Some(Event::Step(Step::Preparing)) => sink(Delta::Notice("Warming up, which is done only once".into())),
                Some(Event::Step(Step::Reading)) => sink(Delta::Reading),
                Some(Event::Step(Step::Calling(tool))) => sink(Delta::Notice(format!(
                    "Getting ready to {}",
                    tool.replace('_', " ").trim_start_matches("mcp ")
                ))),
                Some(Event::Step(Step::Text(more))) => {
                    text.push_str(&more);
                    sink(Delta::Text(more));
                }
                Some(Event::Ended(end)) => return reply(text, end.map_err(failure)?),
                None => return Err(ModelError::Local("The built-in model crashed. Try again.".into())),
            }
        }
    }
}

fn reply(text: String, Answered { finish, call, reused, read, written }: Answered) -> Result<Reply, ModelError> {
    let finish = match finish {
        local::Finish::Complete => Finish::Complete,
        local::Finish::Length => Finish::Length,
        local::Finish::Looping => return Err(ModelError::Cut("the model kept repeating itself".into())),
    };
    let tokens = Tokens { input: read as u32, cache_read: reused as u32, cache_write: 0, output: written as u32 };
    let calls =
        call.into_iter().map(|local::Call { name, arguments }| ToolCall { name, arguments, ..ToolCall::default() });
    Ok(Reply { text, calls: calls.collect(), reasoning: None, finish, tokens: Some(tokens) })
}

fn failure(error: local::Error) -> ModelError {
    match error {
        local::Error::Cancelled => ModelError::Cancelled,
        local::Error::ContextOverflow { tokens, limit } => {
            ModelError::ContextOverflow(format!("{tokens} tokens, with room for {limit}"))
        }
        error => ModelError::Local(error.to_string()),
    }
}

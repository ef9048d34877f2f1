//! The model in this process, as the agent sees it.

use std::sync::Arc;

use async_trait::async_trait;
use playbook_agent::{Delta, Finish, Message, Model, ModelError, Profile, Reply, Request};
use playbook_local::{self as local, ChatMessage, ModelFolder, Role};
use tokio_util::sync::CancellationToken;

use super::ModelChoice;
use super::runner::{Event, Job, Runner};

pub(super) struct BuiltIn {
    profile: Profile,
    folder: ModelFolder,
    runner: Arc<Runner>,
}

impl BuiltIn {
    pub fn new(choice: &ModelChoice, folder: ModelFolder, runner: Arc<Runner>) -> Self {
        let context_tokens = choice.context().min(folder.context_tokens().try_into().unwrap_or(u32::MAX));
        // Models this small choose badly among playbooks, so the app chooses for them.
        Self { profile: Profile { name: choice.model.clone(), context_tokens, calls_tools: false }, folder, runner }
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
            folder: self.folder.clone(),
            messages: render(request),
            max_tokens: request.max_tokens as usize,
            cancel: cancel.child_token(),
            events: sender,
        };
        let _stop_when_dropped = job.cancel.clone().drop_guard();
        self.runner.submit(job).map_err(|error| ModelError::Local(format!("The model could not start: {error}.")))?;

        let mut text = String::new();
        loop {
            match cancel.run_until_cancelled(events.recv()).await.ok_or(ModelError::Cancelled)? {
                Some(Event::Loading) => sink(Delta::Notice("Loading the model".into())),
                Some(Event::Reading) => sink(Delta::Notice("Reading the request".into())),
                Some(Event::Text(more)) => {
                    text.push_str(&more);
                    sink(Delta::Text(more));
                }
                Some(Event::Ended(end)) => {
                    return Ok(Reply { text, calls: Vec::new(), finish: finish(end)?, tokens: None });
                }
                None => return Err(ModelError::Local("The built-in model crashed. Try again.".into())),
            }
        }
    }
}

fn finish(end: local::Result<local::Finish>) -> Result<Finish, ModelError> {
    match end {
        Ok(local::Finish::Complete) => Ok(Finish::Complete),
        Ok(local::Finish::Length) => Ok(Finish::Length),
        Ok(local::Finish::Looping) => Err(ModelError::Cut("the model kept repeating itself".into())),
        Err(local::Error::Cancelled) => Err(ModelError::Cancelled),
        Err(local::Error::ContextOverflow { tokens, limit }) => {
            Err(ModelError::ContextOverflow(format!("{tokens} tokens, and it holds {limit}")))
        }
        Err(error) => Err(ModelError::Local(error.to_string())),
    }
}

/// A playbook goes in a message of its own, just before its request. Inside tags, a model this small copies it out
/// instead of following it; and a message is a fence too, since no text can end one. It also copies when told to
/// "follow" or "apply" the playbook, so try any new wording on real ones.
fn render(request: &Request) -> Vec<ChatMessage> {
    let mut messages = Vec::new();
    let mut push = |role, text: &str| {
        if !text.trim().is_empty() {
            messages.push(ChatMessage { role, text: text.trim_end().to_owned() });
        }
    };
    push(Role::System, &request.whole_system());
    for message in &request.messages {
        match message {
            Message::User(user) if user.playbooks.is_empty() => push(Role::User, &user.with_attachments()),
            Message::User(user) => {
                user.playbooks.iter().for_each(|playbook| push(Role::User, &playbook.text));
                push(Role::User, &format!("{}{}", include_str!("prompts/request.txt"), user.with_attachments()));
            }
            Message::Assistant { text, .. } => push(Role::Assistant, text),
            Message::Tool(result) => push(Role::User, &result.content),
        }
    }
    messages
}

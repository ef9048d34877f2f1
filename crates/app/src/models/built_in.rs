//! The model in this process, as the agent sees it.

use std::sync::Arc;

use async_trait::async_trait;
use playbook_agent::{Delta, Finish, Message, Model, ModelError, Profile, Reply, Request, Tokens};
use playbook_local::{self as local, Answered, ChatMessage, ModelFolder, Role};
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
                Some(Event::Ended(end)) => return reply(text, end.map_err(failure)?),
                None => return Err(ModelError::Local("The built-in model crashed. Try again.".into())),
            }
        }
    }
}

fn reply(text: String, Answered { finish, reused, read, written }: Answered) -> Result<Reply, ModelError> {
    let finish = match finish {
        local::Finish::Complete => Finish::Complete,
        local::Finish::Length => Finish::Length,
        local::Finish::Looping => return Err(ModelError::Cut("the model kept repeating itself".into())),
    };
    let tokens = Tokens { input: read as u32, cache_read: reused as u32, cache_write: 0, output: written as u32 };
    Ok(Reply { text, calls: Vec::new(), finish, tokens: Some(tokens) })
}

fn failure(error: local::Error) -> ModelError {
    match error {
        local::Error::Cancelled => ModelError::Cancelled,
        local::Error::ContextOverflow { tokens, limit } => {
            ModelError::ContextOverflow(format!("{tokens} tokens, and it holds {limit}"))
        }
        error => ModelError::Local(error.to_string()),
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
                let whole = user.with_attachments();
                let mut asked = whole.as_str();
                for playbook in &user.playbooks {
                    push(Role::User, without_echo(&playbook.text, &user.text));
                    asked = without_command(asked, &playbook.name);
                }
                push(Role::User, &format!("{}{asked}", include_str!("prompts/request.txt")));
            }
            Message::Assistant { text, .. } => push(Role::Assistant, text),
            Message::Tool(result) => push(Role::User, &result.content),
        }
    }
    messages
}

/// The playbook without the closing `ARGUMENTS: …` that only repeats the request. Given the request twice, the model
/// answers with it a third time.
fn without_echo<'a>(playbook: &'a str, request: &str) -> &'a str {
    let mut labels = playbook.match_indices("\nARGUMENTS: ");
    let echo = labels.find(|(at, label)| request.contains(playbook[at + label.len()..].trim_end()));
    echo.map_or(playbook, |(at, _)| &playbook[..at])
}

/// What follows `/name`, if anything does.
fn without_command<'a>(request: &'a str, name: &str) -> &'a str {
    let rest = request.strip_prefix('/').and_then(|rest| rest.strip_prefix(name)?.strip_prefix(char::is_whitespace));
    rest.filter(|rest| !rest.trim().is_empty()).unwrap_or(request)
}

#[cfg(test)]
mod tests {
    use playbook_agent::{PlaybookText, UserMessage};
    use playbook_pack::Skill;

    use super::*;

    /// The playbook and the request, as the model reads them.
    fn rendered(body: &str, typed: &str, arguments: &str) -> [String; 2] {
        let text = Skill::read(body).unwrap().render(arguments, None);
        let mut user = UserMessage::new(typed);
        user.playbooks.push(PlaybookText { name: "tea".into(), text, files: Vec::new() });
        let messages = render(&Request { messages: vec![Message::User(user)], ..Request::default() });
        [messages[0].text.clone(), messages[1].text.replacen(include_str!("prompts/request.txt"), "", 1)]
    }

    #[test]
    fn the_request_is_given_once_and_without_its_command() {
        assert_eq!(rendered("Brew it.", "/tea green, please", "green, please"), ["Brew it.", "green, please"]);
        assert_eq!(rendered("Brew it.", "some tea", "some tea"), ["Brew it.", "some tea"]);
        assert_eq!(rendered("Brew it.", "/tea", ""), ["Brew it.", "/tea"]);
    }

    #[test]
    fn the_playbooks_own_text_is_kept() {
        assert_eq!(rendered("Brew $ARGUMENTS.", "/tea green", "green"), ["Brew green.", "green"]);
        assert_eq!(rendered("Brew.\n\nARGUMENTS: a kind", "/tea green", "green")[0], "Brew.\n\nARGUMENTS: a kind");
    }
}

//! A request as the built-in model reads it.

use playbook_agent::{Message, PlaybookText, Request, Shape, ToolCall, ToolSpec, UserMessage, fill_prompt};
use playbook_local::{Call, ChatMessage, Prompt, Role, ToolSchema, Wanted};

pub(super) fn prompt(request: &Request) -> Prompt {
    let tool = |spec: &ToolSpec| {
        let ToolSpec { name, mut description, parameters } = spec.clone();
        // Later sentences take long to read, and those about approval make a small model refuse to try.
        description.truncate(description.find(". ").map_or(usize::MAX, |stop| stop + 1));
        ToolSchema { name, description, parameters }
    };
    let wanted = match &request.shape {
        Shape::Any => Wanted::Any,
        Shape::Text => Wanted::Text,
        Shape::Call => Wanted::Call,
        Shape::OneOf(answers) => Wanted::OneOf(answers.clone()),
        Shape::Json { schema, doubt } => Wanted::Json { schema: schema.clone(), doubt: *doubt },
    };
    let tools = request.tools.iter().map(tool).collect();
    let messages = messages(request);
    let fixed = match (&request.shape, messages.split_last()) {
        (Shape::OneOf(_) | Shape::Json { .. }, Some((_, examples))) => examples.to_vec(),
        _ => Vec::from_iter((!request.system.is_empty()).then(|| ChatMessage::new(Role::System, &request.system))),
    };
    Prompt { messages, fixed, tools, wanted, max_tokens: request.max_tokens as usize }
}

fn messages(request: &Request) -> Vec<ChatMessage> {
    let mut messages = vec![ChatMessage::new(Role::System, request.whole_system())];
    for message in &request.messages {
        match message {
            Message::User(user) => {
                messages.extend(asked(user).into_iter().map(|text| ChatMessage::new(Role::User, text)))
            }
            Message::Assistant { text, calls, .. } => {
                let call = |call: &ToolCall| Call { name: call.name.clone(), arguments: call.arguments.clone() };
                messages.push(ChatMessage {
                    role: Role::Assistant,
                    text: text.clone(),
                    calls: calls.iter().map(call).collect(),
                });
            }
            Message::Tool(result) => {
                let text = fill_prompt(include_str!("prompts/result.txt"), &[("result", &result.content)]);
                messages.push(ChatMessage::new(Role::Tool, text));
            }
        }
    }
    messages.retain(|message| !message.text.trim().is_empty() || !message.calls.is_empty());
    messages
}

/// A playbook goes in a message of its own, just before its request. Inside tags, a small model copies it out instead
/// of following it; and a message is a fence too, since no text can end one. Try any new wording on real models.
fn asked(user: &UserMessage) -> Vec<String> {
    let whole = user.with_attachments();
    if user.playbooks.is_empty() {
        return vec![whole];
    }
    let request = user.playbooks.iter().fold(whole.as_str(), |asked, playbook| without_command(asked, &playbook.name));
    let playbook = |PlaybookText { name, text, files }: &PlaybookText| {
        let (task, text) = (name.replace('-', " "), without_echo(text, &user.text).trim());
        let owner = fill_prompt(include_str!("prompts/with_files.txt"), &[("name", name)]);
        let owner = if files.iter().any(|path| text.contains(path)) { owner.as_str() } else { "" };
        fill_prompt(include_str!("prompts/playbook.txt"), &[("task", &task), ("text", text), ("owner", owner)])
    };
    let request = fill_prompt(include_str!("prompts/request.txt"), &[("request", request.trim_end())]);
    user.playbooks.iter().map(playbook).chain([request]).collect()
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
    use playbook_pack::Skill;

    use super::*;

    /// The playbook and the request, as the model reads them.
    fn rendered(body: &str, typed: &str, arguments: &str) -> (String, String) {
        let text = Skill::read(body).unwrap().render(arguments, None).unwrap();
        (without_echo(&text, typed).trim().to_owned(), without_command(typed, "tea").to_owned())
    }

    #[test]
    fn the_request_is_given_once_and_without_its_command() {
        let pair = |playbook: &str, request: &str| (playbook.to_owned(), request.to_owned());
        assert_eq!(rendered("Brew it.", "/tea green, please", "green, please"), pair("Brew it.", "green, please"));
        assert_eq!(rendered("Brew it.", "some tea", "some tea"), pair("Brew it.", "some tea"));
        assert_eq!(rendered("Brew it.", "/tea", ""), pair("Brew it.", "/tea"));
    }

    #[test]
    fn the_playbooks_own_text_is_kept() {
        assert_eq!(rendered("Brew $ARGUMENTS.", "/tea green", "green").0, "Brew green.");
        assert_eq!(rendered("Brew.\n\nARGUMENTS: a kind", "/tea green", "green").0, "Brew.\n\nARGUMENTS: a kind");
    }
}

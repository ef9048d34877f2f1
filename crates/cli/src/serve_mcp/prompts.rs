//! Each playbook that the user may run is a prompt, which clients show as a slash command.

use playbook_app::{Code, Error, McpSession, Offered, Reader, Result, SKILL_FILE};
use rmcp::model::{GetPromptResult, JsonObject, ListPromptsResult, Prompt, PromptArgument, PromptMessage, Role};
use serde_json::Value;

use super::{page, resources};

/// Takes the text that follows any declared arguments.
const REST: &str = "arguments";
const MOST_FILES_NAMED: usize = 50;

pub fn list(session: &McpSession, cursor: Option<&str>) -> Result<ListPromptsResult> {
    let mut offered = session.list(Reader::Person, page::start(cursor)?, page::SIZE + 1)?;
    let next_cursor = page::cut(&mut offered, |first| first.name.to_string());
    let prompts = offered.iter().map(|offered| describe(session, offered)).collect::<Result<_>>()?;
    Ok(ListPromptsResult { next_cursor, ..ListPromptsResult::with_all_items(prompts) })
}

pub fn get(session: &McpSession, name: &str, given: &JsonObject) -> Result<GetPromptResult> {
    let offered = session.named(Reader::Person, name)?;
    let mut text = session.render(Reader::Person, &offered, &as_typed(&session.skill(&offered)?.arguments, given)?)?;
    let files = file_list(session, &offered, |path| resources::uri(&offered.name, path))?;
    text.extend(files.map(|files| format!("\n\nThis playbook's files are MCP resources:\n{files}")));
    Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, text)]).with_description(offered.description()))
}

/// A line for each file beside SKILL.md, or `None` if there are none.
pub fn file_list(session: &McpSession, offered: &Offered, show: impl Fn(&str) -> String) -> Result<Option<String>> {
    let mut files = session.pack(offered)?.files;
    files.retain(|file| file.path != SKILL_FILE);
    let mut lines: Vec<_> = files.iter().take(MOST_FILES_NAMED).map(|file| format!("- {}", show(&file.path))).collect();
    if files.len() > MOST_FILES_NAMED {
        lines.push(format!("- and {} more", files.len() - MOST_FILES_NAMED));
    }
    Ok((!lines.is_empty()).then(|| lines.join("\n")))
}

/// No argument is required, since a bare `/name` simply runs the playbook.
fn describe(session: &McpSession, offered: &Offered) -> Result<Prompt> {
    let skill = session.skill(offered)?;
    let mut arguments: Vec<_> =
        skill.arguments.iter().map(|name| PromptArgument::new(name).with_required(false)).collect();
    if !skill.arguments.iter().any(|name| name == REST) {
        let hint = skill.argument_hint.as_deref().unwrap_or("What the playbook is to work on");
        let hint = if arguments.is_empty() { hint } else { "Anything else" };
        arguments.push(PromptArgument::new(REST).with_description(hint).with_required(false));
    }
    Ok(Prompt::new(offered.name.as_str(), Some(offered.description()), Some(arguments)))
}

/// The arguments as they would be typed after `/name`.
fn as_typed(declared: &[String], given: &JsonObject) -> Result<String> {
    if let Some(unknown) = given.keys().find(|key| *key != REST && !declared.contains(key)) {
        return Err(Error::new(Code::BadInput, format!("The prompt has no argument \"{unknown}\".")));
    }
    let value = |name: &str| match given.get(name) {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text.clone(),
        Some(other) => other.to_string(),
    };
    let rest = if declared.iter().any(|name| name == REST) { String::new() } else { value(REST) };
    let mut words: Vec<_> = declared.iter().map(|name| value(name)).collect();
    // With none given by name, the rest fills them by position, as it does in our own chat.
    if rest.is_empty() || words.iter().all(String::is_empty) {
        words.truncate(words.iter().rposition(|word| !word.is_empty()).map_or(0, |last| last + 1));
    }
    Ok(words.iter().map(|word| quoted(word)).chain([rest]).collect::<Vec<_>>().join(" "))
}

fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && !word.contains(|c: char| c.is_whitespace() || "\"'\\".contains(c));
    if is_plain { word.to_owned() } else { format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\"")) }
}

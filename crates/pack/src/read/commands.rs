//! Other tools' commands that are not Markdown as we read it: Gemini's, goose's and Fabric's. Each becomes a SKILL.md.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Deserialize;

use crate::arguments::MOST_NAMES;
use crate::frontmatter::{BOM, Value, entry_line, keys, read_yaml};
use crate::lines::line_at;
use crate::pattern;
use crate::{Error, Result};

/// `{{ name }}`, with any filter.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\{-?\s*([A-Za-z_][\w-]*)\s*(?:\|[^{}]*)?-?\}\}"));
static GEMINI_PROMPT: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^\s*prompt\s*=\s*["']"#));
static RECIPE_TEXT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?m)^ {0,2}(?:instructions|prompt):|"(?:instructions|prompt)"\s*:"#));

pub(super) fn is_one(text: &str) -> bool {
    matches!(as_skill(text, "", &mut Vec::new()), Ok(Some(_)))
}

/// `None` if this is no such command. Where its `path` says that it is one, a fault in it is an error.
pub(super) fn as_skill(text: &str, path: &str, warnings: &mut Vec<String>) -> Result<Option<String>> {
    // TOML and YAML would refuse a lone CR, and the no-break spaces of text that was copied from a web page.
    let text = &text.trim_start_matches(BOM).replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    let path = path.to_lowercase();
    let is_toml = path.ends_with(".toml");
    if is_toml || GEMINI_PROMPT.is_match(text) {
        match toml::from_str(text) {
            Ok(command) => return Ok(Some(from_gemini(command, warnings))),
            Err(error) if is_toml => {
                let line = line_at(text, error.span().map_or(0, |span| span.start));
                return Err(Error::Command("Gemini command", format!("line {line}: {}", error.message().trim())));
            }
            Err(_) => {}
        }
    }
    let is_yaml = path.ends_with(".yaml") || path.ends_with(".yml");
    if !is_yaml && (!RECIPE_TEXT.is_match(text) || path.ends_with(".md")) {
        return Ok(None);
    }
    match recipe(text) {
        Ok(recipe) => Ok(Some(from_goose(recipe, warnings))),
        Err(cause) if is_yaml => Err(Error::Command("goose recipe", cause)),
        Err(_) => Ok(None),
    }
}

fn compose(head: &[(&str, String)], body: &str) -> String {
    let lines = head.iter().filter(|(_, value)| !value.is_empty()).map(|(key, value)| entry_line(key, value) + "\n");
    format!("---\n{}---\n\n{}\n", lines.collect::<String>(), body.trim())
}

#[derive(Deserialize)]
struct Gemini {
    prompt: String,
    #[serde(default)]
    description: String,
}

fn from_gemini(Gemini { prompt, description }: Gemini, warnings: &mut Vec<String>) -> String {
    let prompt = VARIABLE.replace_all(&prompt, |found: &Captures| match &found[1] {
        "args" => "${ARGUMENTS}".to_owned(),
        _ => found[0].to_owned(),
    });
    let (mut body, mut rest, mut reads_files) = (String::new(), &*prompt, false);
    while let Some((start, inside)) = next_injection(rest) {
        body += &rest[..start];
        reads_files |= rest[start..].starts_with('@');
        body += &match inside.trim() {
            path if rest[start..].starts_with('@') => format!("the file `{path}` (read it first)"),
            command if command.contains(['`', '\n']) => format!("\n```!\n{command}\n```\n"),
            command => format!("!`{command}`"),
        };
        rest = &rest[start + inside.len() + 3..];
    }
    warnings.extend(
        reads_files.then(|| {
            "A file named with @{…} is not copied into the text. The model is told to read it instead.".into()
        }),
    );
    compose(&[(keys::DESCRIPTION, description.trim().to_owned())], &out_of_fences(&(body + rest)))
}

/// Where the next `!{…}` or `@{…}` starts, and what stands between its braces.
fn next_injection(text: &str) -> Option<(usize, &str)> {
    let (open, _) = text.match_indices('{').find(|(at, _)| text[..*at].ends_with(['!', '@']))?;
    let mut depth = 0;
    let closes = |c: char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    };
    Some((open - 1, &text[open + 1..open + text[open..].find(closes)?]))
}

/// Gemini's authors put a fence around a command for its output, but to us a command in a fence is an example.
fn out_of_fences(body: &str) -> String {
    static FENCED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^```\w*\r?\n((?:\s*!`[^`\n]+`\s*?\n)+)```[ \t]*\r?$"));
    FENCED.replace_all(body, |found: &Captures| found[1].trim().to_owned()).into_owned()
}

struct Recipe {
    title: String,
    description: String,
    text: String,
    /// Each one's key and default.
    parameters: Vec<(String, Option<String>)>,
    /// The parts that only goose can use.
    left_out: Vec<&'static str>,
}

fn field<'a>(value: &'a Value, key: &str) -> Option<&'a Value> {
    let Value::Map(pairs) = value else { return None };
    pairs.iter().find(|(name, _)| name == key).map(|(_, value)| value)
}

/// JSON is YAML too.
fn recipe(text: &str) -> Result<Recipe, String> {
    let pairs = read_yaml(text).map_err(|error| error.to_string())?;
    let pairs = pairs.map_err(|fault| format!("line {}: {}", fault.line + 1, fault.reason))?;
    let whole = Value::Map(pairs.into_iter().map(|pair| (pair.key, pair.node.value())).collect());
    // goose's desktop app wraps it.
    let recipe = field(&whole, "recipe").unwrap_or(&whole);
    let text_of = |value, key| match field(value, key) {
        Some(Value::Text(text)) if !matches!(text.trim(), "" | "null") => Some(text.trim().to_owned()),
        _ => None,
    };
    let texts: Vec<_> = ["instructions", "prompt"].into_iter().filter_map(|key| text_of(recipe, key)).collect();
    let Some(title) = text_of(recipe, "title").filter(|_| !texts.is_empty()) else {
        return Err("it needs a title, and instructions or a prompt".into());
    };
    let listed = if let Some(Value::List(items)) = field(recipe, "parameters") { &items[..] } else { &[] };
    // What must be given is typed first.
    let mut listed: Vec<_> = listed.iter().collect();
    listed.sort_by_key(|item| text_of(item, "default").is_some());
    let parameters = listed.into_iter().filter_map(|item| Some((text_of(item, "key")?, text_of(item, "default"))));
    let has = |key: &&str| field(recipe, key).is_some_and(|value| !matches!(&*value.flatten(), "" | "null"));
    Ok(Recipe {
        title,
        description: text_of(recipe, "description").unwrap_or_default(),
        text: texts.join("\n\n"),
        parameters: parameters.take(MOST_NAMES).collect(),
        left_out: ["extensions", "sub_recipes", "settings", "response", "retry"].into_iter().filter(has).collect(),
    })
}

fn from_goose(Recipe { title, description, text, parameters, left_out }: Recipe, warnings: &mut Vec<String>) -> String {
    // A lone parameter takes all that is typed.
    let placeholder = |key: &str| format!("${{{}}}", if parameters.len() == 1 { "ARGUMENTS" } else { key });
    let mut body = VARIABLE
        .replace_all(&text, |found: &Captures| match &found[1] {
            key if parameters.iter().any(|(known, _)| known == key) => placeholder(key),
            _ => found[0].to_owned(),
        })
        .into_owned();
    let defaults = parameters.iter().filter_map(|(key, default)| Some(format!("\n- {key}: {}", default.as_ref()?)));
    let defaults: String = defaults.collect();
    if !defaults.is_empty() {
        body += &format!("\n\nWhere no value was given above, use these:\n{defaults}");
    }
    if body.contains("{%") || body.contains("{{") {
        warnings.push("Some parts in braces work only in the goose app, so here they stay as plain text.".into());
    }
    if !left_out.is_empty() {
        warnings.push(format!("Only goose can use its {}, so they were left out.", left_out.join(", ")));
    }
    let names: Vec<&str> = parameters.iter().map(|(key, _)| key.as_str()).collect();
    let hint = names.iter().map(|name| format!("[{name}]")).collect::<Vec<_>>().join(" ");
    let declared = if names.len() > 1 { names.join(" ") } else { String::new() };
    let head =
        [("title", title), (keys::DESCRIPTION, description), (keys::ARGUMENT_HINT, hint), (keys::ARGUMENTS, declared)];
    compose(&head, &body)
}

/// `None` if it needs no change. Without `{{input}}`, what is typed goes after it, as in Fabric.
pub(super) fn from_fabric(text: &str) -> Option<String> {
    text.contains("{{input}}").then(|| text.replace("{{input}}", "${ARGUMENTS}"))
}

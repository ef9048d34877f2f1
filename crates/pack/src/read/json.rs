//! Archi's JSON backups and Open WebUI's prompt lists. Each entry becomes a SKILL.md.

use std::{fmt, ops::ControlFlow};

use serde::{
    Deserialize, Deserializer,
    de::{Error as _, SeqAccess, Visitor},
};
use serde_json::{Map, Value, value::RawValue};

use super::{
    Found, Reader,
    found::{LANDS_PRIVATE, asks_for_public},
};
use crate::{
    Error, Name, Pack, Result,
    arguments::{MOST_NAMES, continues_name},
    frontmatter::{BOM, entry_line, keys},
    limits,
};

/// Markdown may also start with a bracket, as in `[link](…)` or `{{name}}`.
pub(super) fn is_json(text: &str, path: &str) -> bool {
    let mut marks = text.trim_start_matches(BOM).chars().filter(|c| !c.is_whitespace());
    match (marks.next(), marks.next()) {
        (Some('{'), Some('"' | '}')) | (Some('['), Some('{')) => true,
        (Some('{' | '['), _) => {
            path.to_lowercase().ends_with(".json")
                || serde_json::from_str::<serde::de::IgnoredAny>(text.trim_start_matches(BOM)).is_ok()
        }
        _ => false,
    }
}

pub(super) fn holds_playbook(text: &str) -> bool {
    let entries = entries(text.trim_start_matches(BOM).trim()).unwrap_or_default();
    entries.iter().any(|entry| convert(entry, Vec::new()).is_ok())
}

impl Reader<'_> {
    pub(super) fn json(&mut self, source: &str, decoded: &super::loose::Text) -> ControlFlow<()> {
        let entries = match entries(decoded.text.trim_start_matches(BOM).trim()) {
            Ok(entries) if entries.is_empty() => Err(Error::Json("holds no playbooks".into())),
            Ok(entries) => Ok(entries),
            Err(error) => Err(Error::Json(format!("cannot be read ({error})"))),
        };
        match entries {
            Ok(entries) => entries.iter().zip(1..).try_for_each(|(entry, number)| {
                self.emit(format!("{source}#{number}"), convert(entry, decoded.warnings.clone()))
            }),
            Err(error) => self.emit(source.to_owned(), Err(error)),
        }
    }
}

/// The entries stay unparsed, so that only one at a time is in memory as a tree.
fn entries(text: &str) -> serde_json::Result<Vec<&RawValue>> {
    #[derive(Deserialize)]
    struct Backup<'a> {
        #[serde(borrow, alias = "Playbooks", alias = "prompts", alias = "skills")]
        playbooks: Option<List<'a>>,
    }
    if text.starts_with('[') {
        return Ok(serde_json::from_str::<List>(text)?.0);
    }
    match serde_json::from_str::<Backup>(text)?.playbooks {
        Some(list) => Ok(list.0),
        None => Ok(vec![serde_json::from_str(text)?]),
    }
}

struct List<'a>(Vec<&'a RawValue>);

impl<'de: 'a, 'a> Deserialize<'de> for List<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(List(Vec::new()))
    }
}

impl<'de: 'a, 'a> Visitor<'de> for List<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of playbooks")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            self.0.push(item);
            if self.0.len() > limits::IMPORT_PACKS {
                return Err(A::Error::custom(format!("more than the limit of {} entries", limits::IMPORT_PACKS)));
            }
        }
        Ok(self)
    }
}

fn convert(entry: &RawValue, mut warnings: Vec<String>) -> Result<Found> {
    // Escapes can make an entry three times as long as the text that it holds.
    if entry.get().len() as u64 > 3 * limits::SKILL_BYTES {
        return Err(Error::too_large("The entry", limits::SKILL_BYTES));
    }
    let fields: Map<String, Value> =
        serde_json::from_str(entry.get()).map_err(|_| Error::Json("has an entry that is not an object".into()))?;
    let field = |wanted: &str| match fields.iter().find(|(key, _)| keys::same(key, wanted))?.1 {
        Value::String(text) if !text.trim().is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let command = field("command");
    let body = field("body").or_else(|| field("content"));
    let body = body.ok_or_else(|| Error::Json("has an entry without a body".into()))?;
    let title = field("title").or_else(|| field("name"));
    let written = command.as_deref().map(|command| command.trim_start_matches('/').to_owned());
    let written = written.or_else(|| field("name")).or_else(|| title.clone());
    let written = written.ok_or_else(|| Error::Json("has an entry without a name".into()))?;
    let name = Name::slug(&written).map_or_else(|| Name::parse(&written), Ok)?;
    if name.as_str() != written {
        warnings.push(format!("The name {:?} became \"{name}\".", crate::lines::first_chars(&written, 200)));
    }
    if field("visibility").is_some_and(|visibility| asks_for_public(&visibility)) {
        warnings.push(LANDS_PRIVATE.into());
    }

    let mut head = vec![entry_line(keys::NAME, name.as_str())];
    let description = field("description").or(title.filter(|_| command.is_some()));
    head.extend(description.map(|description| entry_line(keys::DESCRIPTION, description.trim())));
    let body = if command.is_some() { with_placeholders(&body, &mut head, &mut warnings) } else { body };
    Found::new(Pack::from_skill(&format!("---\n{}\n---\n\n{body}", head.join("\n")))?, "", warnings)
}

/// Turns Open WebUI's `{{x}}` and `{{x | select:…}}` into arguments, and declares them in `head`.
fn with_placeholders(content: &str, head: &mut Vec<String>, warnings: &mut Vec<String>) -> String {
    let mut pieces = content.split("{{");
    let mut body = pieces.next().unwrap_or_default().to_owned();
    let pieces: Vec<_> = pieces.map(|piece| (piece, variable(piece))).collect();
    let mut names: Vec<&str> = Vec::new();
    for (name, _) in pieces.iter().filter_map(|(_, variable)| *variable) {
        if names.len() < MOST_NAMES && !is_built_in(name) && !names.contains(&name) {
            names.push(name);
        }
    }
    let mut unfilled = None;
    for (piece, variable) in &pieces {
        match variable {
            // A lone variable takes the whole text, as it would in Open WebUI.
            Some((name, rest)) if names.contains(name) => {
                let name = if names.len() == 1 { "ARGUMENTS" } else { name };
                let braced = rest.starts_with(continues_name) || rest.starts_with(['-', '[']);
                body.push_str(&if braced { format!("${{{name}}}{rest}") } else { format!("${name}{rest}") });
            }
            _ => {
                unfilled = unfilled.or(variable.map(|(name, _)| name));
                body.extend(["{{", piece]);
            }
        }
    }
    warnings.extend(unfilled.map(|name| format!("{{{{{name}}}}} is filled in by Open WebUI only, and stays as text.")));
    if !names.is_empty() {
        head.push(entry_line(keys::ARGUMENT_HINT, &format!("[{}]", names.join("] ["))));
    }
    if names.len() > 1 {
        head.push(entry_line(keys::ARGUMENTS, &names.join(" ")));
    }
    body
}

/// The name in `name | options}}rest`, and the rest.
fn variable(piece: &str) -> Option<(&str, &str)> {
    let (inside, rest) = piece.split_once("}}")?;
    let name = inside.split('|').next()?.trim();
    let is_name =
        name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    is_name.then_some((name, rest))
}

fn is_built_in(name: &str) -> bool {
    name == "CLIPBOARD" || name.starts_with("CURRENT_") || name.starts_with("USER_")
}

//! Rewrites frontmatter to the Agent Skills specification, for tools that accept nothing else.

use std::collections::{HashMap, HashSet};

use unicode_normalization::char::is_combining_mark;

use crate::{
    CODEX_FILE, File, Name, Pack, PackPath, Result, agreeing_on_invocation,
    frontmatter::{Entry, Frontmatter, Value, entry_line, keys},
    limits::PORTABLE_DESCRIPTION_CHARS,
    lines::{first_chars, usual_ending},
    path::is_device,
};

const COMPATIBILITY_CHARS: usize = 500;
/// YAML readers look only so far for the colon after a key, and an escape takes six characters.
const KEY_CHARS: usize = 128;
const LICENSE: &str = "license";
const COMPATIBILITY: &str = "compatibility";
const ALLOWED_TOOLS: &str = "allowed-tools";
const STANDARD: [&str; 6] = [keys::NAME, keys::DESCRIPTION, LICENSE, COMPATIBILITY, ALLOWED_TOOLS, keys::METADATA];

/// A pack that the reference validator accepts.
#[derive(Debug)]
pub struct Portable {
    pub pack: Pack,
    /// What was cut, and what other tools will no longer honour.
    pub notes: Vec<String>,
}

/// The nearest name that the reference validator and every file system accept.
pub fn portable_name(name: &Name) -> Name {
    let plain: String = name.as_str().chars().filter(|c| !is_combining_mark(*c)).collect();
    let plain = if is_device(&plain) { format!("{plain}-playbook") } else { plain };
    Name::slug(&plain).unwrap_or_else(|| name.clone())
}

/// Writes `name` and the specification's keys, and moves all others under `metadata`. The body and
/// the other files stay as they are, but for Codex's "manual only".
pub fn portable(pack: &Pack, name: &Name) -> Result<Portable> {
    let (codex_path, skill) = (PackPath::parse(CODEX_FILE)?, pack.skill());
    let (text, codex) = &agreeing_on_invocation(pack.skill_text(), pack.file(&codex_path))?;
    let frontmatter = Frontmatter::read(text)?;
    let mut notes = Vec::new();
    let mut metadata: Vec<(String, String)> = match frontmatter.get(keys::METADATA).map(|entry| &entry.value) {
        Some(Value::Map(pairs)) => pairs.iter().map(|(key, value)| (key.clone(), value.flatten())).collect(),
        Some(other) => {
            Some((keys::METADATA.into(), other.flatten())).filter(|(_, text)| !text.is_empty()).into_iter().collect()
        }
        None => Vec::new(),
    };

    let mut head = vec![entry_line(keys::NAME, name.as_str())];
    let mut bounded = |key: &str, value: &str, limit: usize| {
        let cut = first_chars(value, limit);
        if cut.len() < value.len() {
            notes.push(format!("The {key} was cut to {limit} characters. All of it is in metadata.full-{key}."));
            metadata.push((format!("full-{key}"), value.to_owned()));
        }
        head.push(entry_line(key, cut.trim_end()));
    };
    let is_blank = skill.description.chars().all(|c| c.is_whitespace() || c.is_control());
    bounded(keys::DESCRIPTION, if is_blank { name.as_str() } else { &skill.description }, PORTABLE_DESCRIPTION_CHARS);
    for (key, limit) in [(LICENSE, usize::MAX), (COMPATIBILITY, COMPATIBILITY_CHARS), (ALLOWED_TOOLS, usize::MAX)] {
        let value = frontmatter.get(key).map(|entry| if key == ALLOWED_TOOLS { tools(entry) } else { flat(entry) });
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            bounded(key, &value, limit);
        }
    }

    let others: Vec<&Entry> = frontmatter.entries.iter().filter(|entry| !keys::among(&entry.key, &STANDARD)).collect();
    // A moved key goes last, where it wins over a key of the same name when the pack is read again.
    metadata.extend(others.iter().map(|entry| match &entry.key {
        key if keys::same(key, keys::MANUAL_ONLY) => (key.clone(), (!skill.invocation.by_model()).to_string()),
        key if keys::same(key, keys::USER_INVOCABLE) => (key.clone(), skill.invocation.by_user().to_string()),
        key if keys::same(key, keys::ARGUMENTS) => (key.clone(), skill.arguments.join(" ")),
        key => (key.clone(), flat(entry)),
    }));
    if !metadata.is_empty() {
        head.push(format!("{}:", keys::METADATA));
        head.extend(with_unique_keys(metadata).iter().map(|(key, value)| format!("  {}", entry_line(key, value))));
    }
    if !others.is_empty() {
        let moved: Vec<&str> = others.iter().map(|entry| entry.key.as_str()).collect();
        notes.push(format!(
            "These settings were moved under metadata, where other tools ignore them: {}.",
            moved.join(", ")
        ));
    }
    if !skill.invocation.by_model() {
        notes.push("Here and in Codex only you can start it, but other tools will let their model start it.".into());
    }
    if pack.files().any(|(path, _)| crate::is_outside(path.as_str())) {
        notes.push("The files from outside its folder are in .outside/files, where other tools do not look.".into());
    }

    // Other tools do not take a lone carriage return for the end of a line.
    let ending = if usual_ending(text) == "\r\n" { "\r\n" } else { "\n" };
    let text = format!("---{ending}{}{ending}---{ending}{ending}{}", head.join(ending), skill.body);
    let codex = codex.clone().map(|settings| (codex_path, File::new(settings.into_bytes(), false)));
    Ok(Portable { pack: pack.with_skill_text(&text)?.with_files(codex)?, notes })
}

fn flat(entry: &Entry) -> String {
    if keys::among(&entry.key, &keys::FREE_TEXT) { entry.text.clone() } else { entry.value.flatten() }
}

/// The specification separates tools with spaces. A comma inside `Bash(a, b)` separates nothing.
fn tools(entry: &Entry) -> String {
    let listed = match &entry.value {
        Value::List(items) => items.iter().map(Value::flatten).collect::<Vec<_>>().join(","),
        other => other.flatten(),
    };
    let mut depth = 0_usize;
    let separates = |c: char| {
        depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        depth == 0 && (c == ',' || c.is_whitespace())
    };
    listed.split(separates).filter(|tool| !tool.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Of pairs with one key the last keeps it, and those before it are numbered.
fn with_unique_keys(mut pairs: Vec<(String, String)>) -> Vec<(String, String)> {
    let (mut taken, mut numbers) = (HashSet::new(), HashMap::new());
    for (key, _) in pairs.iter_mut().rev() {
        let stem = first_chars(key, KEY_CHARS).to_owned();
        key.truncate(stem.len());
        let number = numbers.entry(stem.clone()).or_insert(1_u32);
        while !taken.insert(key.clone()) {
            *number += 1;
            *key = format!("{stem}-{number}");
        }
    }
    pairs
}

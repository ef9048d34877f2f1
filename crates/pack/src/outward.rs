//! A SKILL.md as other agents get it. They read YAML strictly, and know a playbook by its `name` alone.

use serde_json::{Map, Value};

use crate::edit::{set, set_text};
use crate::frontmatter::{BOM, Entry, Frontmatter, keys, scalar};
use crate::risks::TOOL_KEYS;
use crate::{Error, Name, Pack, Result, Risks, Skill, portable};

/// YAML's key that brings in another mapping's keys.
const MERGE_KEY: &str = "<<";
/// What opens and closes a command that Claude Code runs as it loads a playbook.
const INLINE_COMMANDS: [(&str, &str); 2] = [("!`", "`"), ("```!", "```")];

/// A SKILL.md that any YAML reader takes, with the given name, a description, and its flags.
#[derive(Debug, Clone)]
pub struct Outward {
    pub text: String,
    /// What a strict reader makes of it.
    pub frontmatter: Map<String, Value>,
}

impl Outward {
    /// Changes as little as will do: nothing, then single lines, and last the whole frontmatter.
    pub fn of(text: &str, name: &Name) -> Result<Self> {
        let skill = Skill::read(text)?;
        let accept = |text: String| {
            let frontmatter = read_strictly(&text)?;
            let is_named = frontmatter.get(keys::NAME)?.as_str()? == name.as_str();
            let is_described =
                !frontmatter.get(keys::DESCRIPTION)?.as_str()?.trim().is_empty() && !is_cut_by_comment(&text);
            let has_flags = flags(&skill).all(|(key, value)| frontmatter.get(key) == Some(&Value::Bool(value)));
            (is_named && is_described && has_flags).then_some(Self { text, frontmatter })
        };
        let flagged = |text: String| flags(&skill).fold(text, |text, (key, on)| set(&text, key, Some(&on.to_string())));
        let rewritten = || Some(portable(&Pack::from_skill(text).ok()?, name).ok()?.pack.skill_text().to_owned());
        accept(text.to_owned())
            .or_else(|| accept(flagged(set_text(text, keys::NAME, name.as_str()))))
            .or_else(|| accept(flagged(with_text_quoted(text, name, &skill))))
            .or_else(|| accept(flagged(rewritten()?)))
            .ok_or(Error::WrongKind("a file with settings at its top that no other agent could read"))
    }
}

/// What another agent may do unasked with a pack: its inline commands, `hooks` and `allowed-tools`, and if
/// it has any of those, all its other files, since they could start any of them.
pub fn powers(pack: &Pack, name: &Name) -> Result<Risks> {
    let Outward { text, frontmatter } = Outward::of(pack.skill_text(), name)?;
    let asked = frontmatter.iter().filter(|(key, _)| keys::among(key, &TOOL_KEYS) || *key == MERGE_KEY);
    let tools: Vec<_> = asked
        .map(|(key, value)| format!("{key}: {}", value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
        .collect();
    // Agents differ on where a command may stand, so every opening counts, even inside another.
    let between = |(open, close): (&'static str, &'static str)| {
        let rests = text.match_indices(open).map(|(at, _)| &text[at + open.len()..]);
        rests.filter_map(|rest| Some(rest.split_once(close)?.0.trim().to_owned())).collect::<Vec<_>>()
    };
    let commands: Vec<_> = INLINE_COMMANDS.into_iter().flat_map(between).filter(|text| !text.is_empty()).collect();
    let has_any = !tools.is_empty() || !commands.is_empty();
    let scripts = pack.files().filter(|(path, _)| has_any && !path.is_skill());
    Ok(Risks { scripts: scripts.map(|(path, _)| path.to_string()).collect(), commands, hosts: Vec::new(), tools })
}

/// Whether two packs have the same [`powers`], down to those files' bytes.
pub fn same_powers(old: &Pack, new: &Pack, name: &Name) -> Result<bool> {
    let now = powers(new, name)?;
    let mut changed = new.files().filter(|(path, file)| !path.is_skill() && old.file(path) != Some(file));
    Ok(now == powers(old, name)? && (now.scripts.is_empty() || changed.next().is_none()))
}

/// The flags that are not at their default. We also take `yes`, other spellings and `metadata`; others do not.
fn flags(skill: &Skill) -> impl Iterator<Item = (&'static str, bool)> {
    let manual = (!skill.invocation.by_model()).then_some((keys::MANUAL_ONLY, true));
    manual.into_iter().chain((!skill.invocation.by_user()).then_some((keys::USER_INVOCABLE, false)))
}

/// We keep a `#` in free text, where others end the text.
fn is_cut_by_comment(text: &str) -> bool {
    let is_cut = |entry: &Entry| entry.cut_by_comment && keys::among(&entry.key, &keys::FREE_TEXT);
    Frontmatter::read(text).is_ok_and(|read| read.entries.iter().any(is_cut))
}

/// Most invalid frontmatter is free text with a colon or a bracket in it.
fn with_text_quoted(text: &str, name: &Name, skill: &Skill) -> String {
    let description = if skill.description.trim().is_empty() { name.as_str() } else { &skill.description };
    let fields = [
        (keys::NAME, Some(name.as_str())),
        (keys::DESCRIPTION, Some(description)),
        (keys::WHEN_TO_USE, skill.when_to_use.as_deref()),
        (keys::ARGUMENT_HINT, skill.argument_hint.as_deref()),
    ];
    let fields = fields.into_iter().filter_map(|(key, value)| Some((key, value?)));
    let text = text.trim_start_matches(BOM).trim_start_matches(['\r', '\n']).to_owned();
    fields.fold(text, |text, (key, value)| set(&text, key, Some(&scalar(value))))
}

fn read_strictly(text: &str) -> Option<Map<String, Value>> {
    // Our own reader goes first, since it bounds what aliases expand to.
    let yaml = Frontmatter::read(text).ok().filter(|read| read.fault.is_none())?.block?.yaml;
    let is_mark = |line: &str| line.trim_end() == "---";
    let on_own_lines = [yaml.start, yaml.end].iter().all(|at| text[..*at].ends_with('\n'));
    if !(on_own_lines && is_mark(&text[..yaml.start]) && is_mark(text[yaml.end..].lines().next()?)) {
        return None;
    }
    // By way of YAML's own value, which refuses a repeated key.
    match serde_json::to_value(serde_yaml::from_str::<serde_yaml::Value>(&text[yaml]).ok()?).ok()? {
        Value::Object(frontmatter) => Some(frontmatter),
        _ => None,
    }
}

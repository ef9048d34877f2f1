//! Changes one field by splicing its lines. A YAML serialiser would lose comments, order and quoting.

use std::ops::Range;

use crate::{
    Invocation, Name,
    frontmatter::{Block, Entry, Frontmatter, Value, entry_line, is_comment, keys, scalar, split},
    lines::{Line, lines_in, usual_ending},
};

#[derive(Clone, Copy, Debug)]
pub enum Edit<'a> {
    Name(&'a Name),
    Description(&'a str),
    /// An empty hint removes the key.
    ArgumentHint(&'a str),
    Invocation(Invocation),
}

/// A new SKILL.md.
pub fn compose(name: &Name, description: &str, body: &str) -> String {
    let name = entry_line(keys::NAME, name.as_str());
    format!("---\n{name}\n{}\n---\n\n{body}", entry_line(keys::DESCRIPTION, description.trim()))
}

/// Sets one field and leaves every other line as it was. Adds frontmatter if there is none.
///
/// Frontmatter that is over a limit is returned as it is, for [`Skill::read`](crate::Skill::read) to refuse.
pub fn edit(text: &str, edit: Edit) -> String {
    match edit {
        Edit::Name(name) => set_text(text, keys::NAME, name.as_str()),
        Edit::Description(description) => set_text(text, keys::DESCRIPTION, description.trim()),
        Edit::ArgumentHint(hint) if hint.trim().is_empty() => reset(text, keys::ARGUMENT_HINT, "\"\""),
        Edit::ArgumentHint(hint) => set_text(text, keys::ARGUMENT_HINT, hint.trim()),
        Edit::Invocation(wanted) => {
            let now = Frontmatter::read(text).map_or(wanted, |frontmatter| Invocation::read(&frontmatter));
            let text = match (now.by_model(), wanted.by_model()) {
                (true, false) => set(text, keys::MANUAL_ONLY, Some("true")),
                (false, true) => reset(text, keys::MANUAL_ONLY, "false"),
                _ => text.to_owned(),
            };
            match (now.by_user(), wanted.by_user()) {
                (true, false) => set(&text, keys::USER_INVOCABLE, Some("false")),
                (false, true) => reset(&text, keys::USER_INVOCABLE, "true"),
                _ => text,
            }
        }
    }
}

pub(crate) fn set_text(text: &str, key: &str, value: &str) -> String {
    let already = Frontmatter::read(text).is_ok_and(|read| read.get(key).is_some_and(|entry| entry.text == value));
    if already { text.to_owned() } else { set(text, key, Some(&scalar(value))) }
}

/// Removes a key, or writes its default where a copy under `metadata` would otherwise take over.
fn reset(text: &str, key: &str, default: &str) -> String {
    let shadowed = Frontmatter::read(text).is_ok_and(|frontmatter| frontmatter.metadata(key).is_some());
    set(text, key, shadowed.then_some(default))
}

/// Sets a key to a piece of YAML, or removes it.
pub(crate) fn set(text: &str, key: &str, yaml: Option<&str>) -> String {
    let result = splice(text, key, yaml);
    // Replacing a bad line can make the YAML valid, and a line that was passed over then repeats the key.
    let is_repeated = Frontmatter::read(&result).is_ok_and(|read| read.all(key).count() > usize::from(yaml.is_some()));
    if is_repeated { splice(&result, key, yaml) } else { result }
}

fn splice(text: &str, key: &str, yaml: Option<&str>) -> String {
    let Ok(frontmatter) = Frontmatter::read(text) else { return text.to_owned() };
    let ending = usual_ending(text);
    let Some(block) = &frontmatter.block else {
        let Some(yaml) = yaml else { return text.to_owned() };
        let (bom, body) = split(text);
        return format!("{bom}---{ending}{key}: {yaml}{ending}---{ending}{ending}{body}");
    };
    if frontmatter.flow {
        return splice(&with_block_style(text, block, &frontmatter, ending), key, yaml);
    }

    // The new line is indented like `neighbour`, or it could swallow the lines below, or be swallowed.
    let line = |neighbour: Option<Line>, ending: &str| {
        let margin = neighbour.map_or("", |line| &line.text[..line.text.len() - line.text.trim_start().len()]);
        yaml.map(|yaml| format!("{margin}{key}: {yaml}{ending}")).unwrap_or_default()
    };
    let own_lines = |entry: &Entry| lines_in(text, entry.span.clone());
    let mut result = text.to_owned();
    let existing: Vec<&Entry> = frontmatter.all(key).collect();
    if let Some((first, repeats)) = existing.split_first() {
        repeats.iter().rev().for_each(|entry| replace_lines(&mut result, entry.span.clone(), ""));
        let own_ending = own_lines(first).last().map_or(ending, |line| line.ending);
        replace_lines(&mut result, first.span.clone(), &line(own_lines(first).next(), own_ending));
    } else if yaml.is_some() {
        let content = lines_in(text, block.yaml.clone()).filter(|line| !line.is_blank() && !is_comment(line));
        let outermost = content.min_by_key(Line::indent);
        // A name goes on top, and all else last.
        let top = outermost.filter(|line| {
            key == keys::NAME && frontmatter.entries.first().is_some_and(|first| first.span.start == line.start)
        });
        let at = top.map_or(block.yaml.end, |line| line.start);
        let separator = if text[..at].ends_with(['\n', '\r']) { "" } else { ending };
        replace_lines(&mut result, at..at, &format!("{separator}{}", line(outermost, ending)));
    }
    result
}

/// Keeps an empty line below, where unclosed frontmatter ends: after a CR, its LF would read as part of that ending.
fn replace_lines(text: &mut String, lines: Range<usize>, new: &str) {
    let is_above_empty = text[lines.end..].starts_with('\n') && !text[..lines.end].ends_with('\r');
    let end = lines.start + new.len();
    text.replace_range(lines, new);
    if is_above_empty && text[..end].ends_with('\r') {
        text.insert(end, '\n');
    }
}

/// `{name: x, description: y}` has no lines to splice, so it first gets one line an entry.
fn with_block_style(text: &str, block: &Block, frontmatter: &Frontmatter, ending: &str) -> String {
    let mut result = text[..block.yaml.start].to_owned();
    for entry in &frontmatter.entries {
        let line = match &entry.value {
            Value::Text(value) if keys::among(&entry.key, &keys::FLAGS) && value.chars().all(char::is_alphanumeric) => {
                format!("{}: {value}", entry.key)
            }
            Value::Text(value) => entry_line(&entry.key, value),
            nested => format!("{}: {}", scalar(&entry.key), nested.json()),
        };
        result.extend([&line, ending]);
    }
    result + &text[block.yaml.end..]
}

//! Changes one field by splicing its lines. A YAML serialiser would lose comments, order and quoting.

use crate::{
    Invocation, Name,
    frontmatter::{Block, Entry, Frontmatter, entry_line, is_comment, keys, rewrite, scalar, split},
    lines::{Line, lines_in, usual_ending},
};

#[derive(Clone, Copy, Debug)]
pub enum Edit<'a> {
    Name(&'a Name),
    /// An empty text removes the key, as it does for the next two.
    Title(&'a str),
    Description(&'a str),
    ArgumentHint(&'a str),
    Invocation(Invocation),
}

/// A new SKILL.md.
pub fn compose(name: &Name, description: &str, body: &str) -> String {
    let name = entry_line(keys::NAME, name.as_str());
    format!("---\n{name}\n{}\n---\n\n{body}", entry_line(keys::DESCRIPTION, description.trim()))
}

/// Sets one field and leaves every other line as it was, unless another field would then read differently.
/// Adds frontmatter if there is none.
///
/// Frontmatter that is over a limit is returned as it is, for [`Skill::read`](crate::Skill::read) to refuse.
pub fn edit(text: &str, edit: Edit) -> String {
    match edit {
        Edit::Name(name) => set_text(text, keys::NAME, name.as_str()),
        Edit::Title(title) => set_or_remove(text, keys::TITLE, title),
        Edit::Description(description) => set_or_remove(text, keys::DESCRIPTION, description),
        Edit::ArgumentHint(hint) => set_or_remove(text, keys::ARGUMENT_HINT, hint),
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

fn set_or_remove(text: &str, key: &str, value: &str) -> String {
    if value.trim().is_empty() { reset(text, key, "\"\"") } else { set_text(text, key, value.trim()) }
}

pub(crate) fn set_text(text: &str, key: &str, value: &str) -> String {
    let already = Frontmatter::read(text).is_ok_and(|read| read.get(key).is_some_and(|entry| entry.text == value));
    if already { text.to_owned() } else { set(text, key, Some(&scalar(value))) }
}

/// Removes a key. Writes its default instead where a copy under `metadata` would take over, or where
/// the frontmatter would pass for prose without it.
fn reset(text: &str, key: &str, default: &str) -> String {
    let shadowed = Frontmatter::read(text).is_ok_and(|frontmatter| frontmatter.metadata(key).is_some());
    let removed = set(text, key, None);
    if shadowed || split(&removed).1 != split(text).1 { set(text, key, Some(default)) } else { removed }
}

/// Sets a key to one line of YAML, or removes it.
pub(crate) fn set(text: &str, key: &str, yaml: Option<&str>) -> String {
    let Ok(frontmatter) = Frontmatter::read(text) else { return text.to_owned() };
    if yaml.is_none() && frontmatter.get(key).is_none() {
        return text.to_owned();
    }
    let Some(block) = &frontmatter.block else {
        let ((bom, body), ending) = (split(text), usual_ending(text));
        return format!("{bom}---{ending}{key}: {}{ending}---{ending}{ending}{body}", yaml.unwrap_or_default());
    };
    // `{name: x}` has no lines to splice. Elsewhere a line can lean on the one that goes: an alias on
    // its anchor, or a stray line on the key above it.
    let spliced = (!frontmatter.flow).then(|| splice(text, block, &frontmatter, key, yaml));
    let spliced = spliced.filter(|new| changes_only(text, &frontmatter, new, key, yaml));
    spliced.unwrap_or_else(|| rewrite(text, block, &frontmatter, key, yaml))
}

/// Whether `new` has the key as asked, and reads as `old` does in all else that means something to us.
fn changes_only(old: &str, before: &Frontmatter, new: &str, key: &str, yaml: Option<&str>) -> bool {
    let alone = yaml.map(|yaml| format!("---\n{key}: {yaml}\n---")).unwrap_or_default();
    // What is over a limit stays so, and is refused when it is read.
    let (Ok(asked), Ok(after)) = (Frontmatter::read(&alone), Frontmatter::read(new)) else { return true };
    let meaning = |entry: &Entry| (entry.text.clone(), entry.value.flatten());
    let is_right = |each: &str| {
        let wanted = if keys::same(each, key) { &asked } else { before };
        after.all(each).map(meaning).eq(wanted.all(each).map(meaning))
    };
    keys::ALL.into_iter().all(is_right)
        && split(old).1 == split(new).1
        && (before.fault.is_some() || after.fault.is_none())
}

fn splice(text: &str, block: &Block, frontmatter: &Frontmatter, key: &str, yaml: Option<&str>) -> String {
    let ending = usual_ending(text);
    // The new line is indented like `neighbour`, or it could swallow the lines below, or be swallowed.
    let line = |neighbour: Option<Line>, ending: &str| {
        let margin = neighbour.map_or("", |line| &line.text[..line.text.len() - line.text.trim_start().len()]);
        yaml.map(|yaml| format!("{margin}{key}: {yaml}{ending}")).unwrap_or_default()
    };
    let own_lines = |entry: &Entry| lines_in(text, entry.span.clone());
    let mut result = text.to_owned();
    let existing: Vec<&Entry> = frontmatter.all(key).collect();
    if let Some((first, repeats)) = existing.split_first() {
        repeats.iter().rev().for_each(|entry| result.replace_range(entry.span.clone(), ""));
        let own_ending = own_lines(first).last().map_or(ending, |line| line.ending);
        result.replace_range(first.span.clone(), &line(own_lines(first).next(), own_ending));
    } else if yaml.is_some() {
        let content = lines_in(text, block.yaml.clone()).filter(|line| !line.is_blank() && !is_comment(line));
        let outermost = content.min_by_key(Line::indent);
        // A name goes on top, and all else last.
        let top = outermost.filter(|line| {
            key == keys::NAME && frontmatter.entries.first().is_some_and(|first| first.span.start == line.start)
        });
        let at = top.map_or(block.yaml.end, |line| line.start);
        let separator = if text[..at].ends_with(['\n', '\r']) { "" } else { ending };
        result.replace_range(at..at, &format!("{separator}{}", line(outermost, ending)));
    }
    result
}

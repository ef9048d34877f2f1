//! Writes YAML that means the same to every reader: YAML 1.1, YAML 1.2 and the reference validator.

use std::borrow::Cow;

use super::{Block, Entry, Frontmatter, Value, is_comment, keys};
use crate::{
    lines::{lines_in, usual_ending},
    skill::Flag,
};

/// What YAML 1.1 reads as something other than text.
const NOT_TEXT: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];

/// `key: value`, without a line ending.
pub(crate) fn entry_line(key: &str, value: &str) -> String {
    format!("{}: {}", scalar(key), scalar(value))
}

/// The text on one line: bare if that is safe, else in double quotes.
pub(crate) fn scalar(text: &str) -> Cow<'_, str> {
    let bare = text.starts_with(char::is_alphabetic)
        && !text.ends_with(|c: char| c == ':' || c.is_whitespace())
        && !text.contains(needs_escape)
        && ![": ", " #", "---"].iter().any(|mark| text.contains(mark))
        && !NOT_TEXT.iter().any(|word| word.eq_ignore_ascii_case(text));
    if bare { text.into() } else { quoted(text).into() }
}

fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            // The reference validator ends the frontmatter at the first three hyphens, even inside quotes.
            '-' if quoted.ends_with("--") => quoted.push_str("\\x2D"),
            _ if needs_escape(c) => quoted.push_str(&format!("\\u{:04X}", u32::from(c))),
            _ => quoted.push(c),
        }
    }
    quoted.push('"');
    quoted
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Sets or removes a key by writing the frontmatter anew: valid, closed, and with one line an entry.
/// Comments between entries stay, and a line that could not be read becomes one.
pub(crate) fn rewrite(text: &str, block: &Block, frontmatter: &Frontmatter, key: &str, yaml: Option<&str>) -> String {
    let comments = |range| {
        let kept = lines_in(text, range).filter(|line| is_comment(line) || !line.is_blank() && !frontmatter.flow);
        kept.map(|line| comment(line.text.trim()))
    };
    let mut changed = yaml.map(|yaml| format!("{key}: {yaml}"));
    let (mut lines, mut at) = (Vec::new(), block.yaml.start);
    for entry in &frontmatter.entries {
        lines.extend(comments(at..entry.span.start));
        if keys::same(&entry.key, key) {
            lines.extend(changed.take());
        } else {
            lines.push(format!("{}: {}", scalar(&entry.key), value_of(entry)));
        }
        at = at.max(entry.span.end);
    }
    lines.extend(comments(at..block.yaml.end));
    lines.splice(if key == keys::NAME { 0..0 } else { lines.len()..lines.len() }, changed);
    lines.extend((!block.closed).then(|| "---".to_owned()));
    let ending = usual_ending(text);
    format!("{}{}{ending}{}", &text[..block.yaml.start], lines.join(ending), &text[block.yaml.end..])
}

/// YAML refuses control characters and a byte order mark even here.
fn comment(text: &str) -> String {
    match text {
        _ if text.contains(|c| c != '\t' && needs_escape(c)) => format!("# {}", quoted(text)),
        _ if text.starts_with('#') => text.to_owned(),
        _ => format!("# {text}"),
    }
}

fn value_of(entry: &Entry) -> Cow<'_, str> {
    match (keys::among(&entry.key, &keys::FLAGS).then(|| Flag::read(&entry.text)), &entry.value) {
        (Some(Flag::On), _) => "true".into(),
        (Some(Flag::Off), _) => "false".into(),
        (Some(_), _) => scalar(&entry.text),
        _ if keys::among(&entry.key, &keys::FREE_TEXT) => scalar(&entry.text),
        (None, Value::Text(text)) => scalar(text),
        (None, nested) => in_brackets(nested).into(),
    }
}

fn in_brackets(value: &Value) -> String {
    match value {
        Value::Text(text) => quoted(text),
        Value::List(items) => format!("[{}]", items.iter().map(in_brackets).collect::<Vec<_>>().join(", ")),
        Value::Map(pairs) => {
            let pairs = pairs.iter().map(|(key, value)| format!("{}: {}", quoted(key), in_brackets(value)));
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
        }
    }
}

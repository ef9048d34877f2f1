//! Fills a body's placeholders in one pass, so that an argument is never expanded itself.

use std::collections::HashMap;

use crate::markdown::{Part, classified_lines};
use crate::{Error, Result, limits};

pub(crate) const FOLDER: &str = "${CLAUDE_SKILL_DIR}";
/// Each `$` is tried against every name, so a pack must not declare thousands.
pub(crate) const MOST_NAMES: usize = 64;
const COPILOT_INPUT: &str = "${input:";

enum Placeholder<'a> {
    All,
    Word(usize),
    Folder,
    /// Copilot's `${input:x}`.
    Input(&'a str),
}

pub(crate) fn render(body: &str, declared: &[String], arguments: &str, folder: Option<&str>) -> Result<String> {
    let arguments = arguments.trim();
    let words = shell_words(arguments);
    let found = placeholders(body, declared);
    let mut inputs = HashMap::new();
    for (_, _, placeholder) in &found {
        if let Placeholder::Input(name) = placeholder {
            let position = inputs.len();
            inputs.entry(*name).or_insert(position);
        }
    }

    let mut taken = vec![false; words.len()];
    let mut text = String::with_capacity(body.len() + arguments.len());
    let mut copied = 0;
    for (start, written, placeholder) in found {
        let mut take = |position: usize| {
            *taken.get_mut(position)? = true;
            Some(words[position].as_str())
        };
        let value = match placeholder {
            Placeholder::Folder => folder.unwrap_or(written),
            Placeholder::Word(position) => take(position).unwrap_or_default(),
            // An input without a value stays as written, which tells the model what to ask for.
            Placeholder::Input(name) if inputs.len() > 1 || words.len() < 2 => take(inputs[name]).unwrap_or(written),
            Placeholder::All | Placeholder::Input(_) => {
                taken.fill(true);
                arguments
            }
        };
        require_room(text.len() + value.len())?;
        text.push_str(&body[copied..start]);
        text.push_str(value);
        copied = start + written.len();
    }
    text.push_str(&body[copied..]);

    let left: Vec<&str> = words.iter().zip(&taken).filter(|(_, taken)| !**taken).map(|(word, _)| &**word).collect();
    Ok(match left.len() {
        0 => text,
        count if count == words.len() => format!("{}\n\nARGUMENTS: {arguments}", text.trim_end()),
        _ => format!("{}\n\nARGUMENTS: {}", text.trim_end(), left.join(" ")),
    })
}

/// A long value in many places would otherwise fill the memory.
pub(crate) fn require_room(bytes: usize) -> Result<()> {
    let too_large = || Error::too_large("The playbook's text, with what you gave it filled in,", limits::FILLED_BYTES);
    if bytes as u64 > limits::FILLED_BYTES { Err(too_large()) } else { Ok(()) }
}

/// Each placeholder with its offset and its text.
fn placeholders<'a>(body: &'a str, declared: &[String]) -> Vec<(usize, &'a str, Placeholder<'a>)> {
    let mut found = Vec::new();
    if !body.contains('$') {
        return found;
    }
    for (line, part) in classified_lines(body) {
        let prose = matches!(part, Part::Prose | Part::Comment);
        let mut free_from = 0;
        for (at, _) in line.text.match_indices('$') {
            let rest = &line.text[at..];
            if let Some((length, placeholder)) = (at >= free_from).then(|| parse(rest, declared, prose)).flatten() {
                found.push((line.start + at, &rest[..length], placeholder));
                free_from = at + length;
            }
        }
    }
    found
}

fn parse<'a>(text: &'a str, declared: &[String], prose: bool) -> Option<(usize, Placeholder<'a>)> {
    if text.starts_with(FOLDER) {
        return Some((FOLDER.len(), Placeholder::Folder));
    }
    if let Some(rest) = text.strip_prefix(COPILOT_INPUT) {
        // In a code block this is far more often an example of VS Code's settings.
        let inner = &rest[..rest.find(['}', '$']).filter(|&end| prose && rest[end..].starts_with('}'))?];
        return Some((COPILOT_INPUT.len() + inner.len() + 1, Placeholder::Input(inner.split(':').next()?)));
    }
    if let Some(rest) = text.strip_prefix("$ARGUMENTS[") {
        let digits = &rest[..rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())];
        if !digits.is_empty() && rest[digits.len()..].starts_with(']') {
            let length = text.len() - rest.len() + digits.len() + 1;
            return Some((length, Placeholder::Word(digits.parse().unwrap_or(usize::MAX))));
        }
    }
    if let Some(length) = reference(text, "ARGUMENTS") {
        return Some((length, Placeholder::All));
    }
    // A name never starts with a digit, since `$1` is a price, awk or SQL.
    let usable = declared
        .iter()
        .take(MOST_NAMES)
        .enumerate()
        .filter(|(_, name)| name.starts_with(|c: char| !c.is_ascii_digit()));
    let (length, position) = usable.filter_map(|(position, name)| Some((reference(text, name)?, position))).max()?;
    Some((length, Placeholder::Word(position)))
}

/// The length of `$name` or `${name}` at the start of `text`.
pub(crate) fn reference(text: &str, name: &str) -> Option<usize> {
    let rest = match text.strip_prefix("${") {
        Some(rest) => rest.strip_prefix(name)?.strip_prefix('}')?,
        None => text[1..].strip_prefix(name).filter(|rest| !rest.starts_with(continues_name))?,
    };
    Some(text.len() - rest.len())
}

/// ASCII only, since Chinese and Japanese put no space after a placeholder.
pub(crate) fn continues_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Splits as a shell would, but for text that people type into a chat: `#12` is no comment, and the
/// apostrophe of `don't` opens no quotation. Libraries drop the first and refuse the second.
pub(crate) fn shell_words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        let apostrophe = c == '\'' && word.as_ref().is_some_and(|word| word.ends_with(char::is_alphanumeric));
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (Some('"'), '\\') if rest.starts_with(['"', '\\', '$', '`']) => {
                word.get_or_insert_default().extend(chars.next())
            }
            (None, '\\') if rest.starts_with(|c: char| !c.is_alphanumeric()) => {
                word.get_or_insert_default().extend(chars.next());
            }
            (None, '"' | '\'') if !apostrophe && rest.contains(c) => {
                word.get_or_insert_default();
                quote = Some(c);
            }
            (None, _) if c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    words
}

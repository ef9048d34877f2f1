//! Reads entries the way their author meant them, where YAML would refuse or see something else.

use super::{
    Entry, Value, keys,
    yaml::{Form, Node, Reader, Shape},
};
use crate::{Result, lines::Line};

pub(crate) fn is_comment(line: &Line) -> bool {
    line.text.trim_start().starts_with('#')
}

/// Splits `key: value`. Only a key that we know may lack the space or have a full-width colon.
pub(super) fn key_of(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_once([':', '：'])?;
    let spaced = line[key.len()..].starts_with(':') && (rest.is_empty() || rest.starts_with(char::is_whitespace));
    // YAML sees through an anchor or a tag, so we must, or mending one line would bring a second `name` to light.
    let mut bare = key.trim();
    while let Some((_, after)) = bare.strip_prefix(['&', '!']).and_then(|rest| rest.split_once([' ', '\t'])) {
        bare = after.trim_start();
    }
    let bare = bare.trim_matches(['"', '\'']);
    let key = if is_known_key(bare) { bare } else { key.trim().trim_matches(['"', '\'']) };
    let is_word = key.starts_with(|c: char| c.is_alphanumeric() || "_$".contains(c))
        && key.chars().all(|c| c.is_alphanumeric() || "-_.$ ".contains(c));
    (is_word && (spaced || is_known_key(key))).then(|| (key, rest.trim()))
}

/// Where the keys end, if a blank line and prose follow them, and no key that we know.
pub(super) fn prose_start<'a>(lines: impl Iterator<Item = Line<'a>> + Clone) -> Option<usize> {
    let is_prose = |line: &Line| line.text.starts_with(char::is_alphanumeric) && !line.text.contains(':');
    let is_known =
        |line: &Line| key_of(line.text).is_some_and(|(key, _)| is_known_key(key) || keys::same(key, keys::METADATA));
    let mut pairs = lines.clone().zip(lines.clone().skip(1));
    let (blank, _) = pairs.find(|(line, next)| line.is_blank() && (next.text.starts_with('#') || is_prose(next)))?;
    let mut after = lines.skip_while(|line| line.start <= blank.start);
    (after.clone().any(|line| is_prose(&line)) && !after.any(|line| is_known(&line))).then_some(blank.start)
}

fn is_known_key(key: &str) -> bool {
    keys::among(key, &keys::FREE_TEXT) || keys::among(key, &keys::FLAGS)
}

/// Reads invalid YAML an entry at a time, so that one bad value does not spoil the others.
///
/// Also says whether its only faults deserve no warning: `argument-hint: [a] [b]` is how Claude Code's own manual
/// writes it, `globs: **/*.ts` is how Cursor does, and nobody can see a no-break space.
pub(super) fn read(lines: &[Line], reader: &mut Reader) -> Result<(Vec<Entry>, bool)> {
    let mut entries = Vec::new();
    let (mut is_excused, mut other_fault) = (false, false);
    let margin = lines.iter().find(|line| key_of(line.text).is_some()).map(Line::indent);
    let mut at = 0;
    while let Some(line) = lines.get(at) {
        let Some((key, first)) = key_of(line.text) else {
            // What is indented under a line that we cannot read is not a top-level key.
            let is_stray = !line.is_blank() && !is_comment(line);
            other_fault |= is_stray;
            at += 1 + if is_stray { continuation("", "", &lines[at..]) } else { 0 };
            continue;
        };
        let own = &lines[at..at + 1 + continuation(key, first, &lines[at..])];
        let mut alone = format!("key: {first}\n");
        for line in &own[1..] {
            let text = line.text.trim_start();
            let indent = line.text[..line.text.len() - text.len()].replace('\t', "  ").chars().count();
            alone.push_str(&format!("  {:indent$}{text}\n", "", indent = indent.min(256)));
        }
        let node = reader.mapping(&alone)?.ok().and_then(|mut pairs| pairs.pop()).map(|pair| pair.node);
        let is_usual = keys::among(key, &[keys::ARGUMENT_HINT, "globs"]);
        is_excused |= node.is_none() && is_usual || line.text.contains(":\u{a0}");
        other_fault |= node.is_none() && !is_usual || Some(line.indent()) != margin;
        entries.push(entry(key.to_owned(), node, at, own));
        at += own.len();
    }
    Ok((entries, is_excused && !other_fault))
}

/// How many lines after the first belong to its value.
fn continuation(key: &str, first: &str, lines: &[Line]) -> usize {
    let margin = lines[0].indent();
    let closer = match first.chars().next() {
        Some(quote @ ('"' | '\'')) if !first[1..].contains(quote) => Some(quote),
        Some('[') if !first.contains(']') => Some(']'),
        _ => None,
    };
    let mut open = closer.is_some();
    let belongs = |line: &&Line| {
        let text = line.text.trim();
        let continues = match key_of(text) {
            // A flag counts however it is indented: a manual-only playbook must never turn automatic.
            Some((inner, _)) if keys::among(inner, &keys::FLAGS) => {
                keys::same(key, keys::METADATA) && line.indent() > margin
            }
            Some((inner, _)) if keys::same(key, keys::NAME) && keys::among(inner, &keys::FREE_TEXT) => false,
            Some(_) => line.indent() > margin,
            None => {
                let is_item = first.is_empty() && text.starts_with("- ");
                line.indent() > margin || text.is_empty() || is_comment(line) || is_item || open
            }
        };
        open &= !closer.is_some_and(|closer| text.ends_with(closer));
        continues
    };
    lines[1..].iter().take_while(belongs).count()
}

/// Builds an entry from the lines between its key and the next. `node` is what YAML made of them.
pub(super) fn entry(key: String, node: Option<Node>, line: usize, own: &[Line]) -> Entry {
    let form = node.as_ref().map_or(Form::Plain, |node| node.form);
    let margin = own.first().map_or(0, Line::indent);
    let is_content = |line: &Line| {
        let inside_value = match form {
            Form::Block => line.indent() > margin,
            Form::Explicit => line.indent() > margin && line.text.trim_end().ends_with(['"', '\'']),
            Form::Plain => false,
        };
        !line.is_blank() && (inside_value || !is_comment(line))
    };
    let own = &own[..own.iter().rposition(is_content).map_or(0, |last| last + 1)];
    let span = own.first().zip(own.last()).map_or(0..0, |(first, last)| first.start..last.end());

    let (text, cut_by_comment) = match &node {
        Some(node) if form != Form::Plain || own.is_empty() => (node.value().flatten(), false),
        Some(Node { shape: Shape::Text(parsed), .. }) => {
            let written = as_written(own);
            let cut = written.strip_prefix(parsed.as_str()).is_some_and(|rest| rest.trim_start().starts_with('#'));
            (written, cut)
        }
        Some(_) => (as_written(own), false),
        None => (unquote(&as_written(own)).to_owned(), false),
    };
    let value = node.map_or_else(|| Value::Text(text.clone()), |node| node.value());
    Entry { key, value, text, cut_by_comment, line, span }
}

/// Everything after the key, folded as YAML folds bare text.
fn as_written(own: &[Line]) -> String {
    let Some((head, rest)) = own.split_first() else { return String::new() };
    let first = key_of(head.text).or_else(|| head.text.split_once(": ")).map_or("", |(_, value)| value.trim());
    let is_indicator = matches!(first, "|" | "|-" | "|+" | ">" | ">-" | ">+");
    let only_introduces = !rest.is_empty() && (is_indicator || first.starts_with("# "));
    let mut text = if only_introduces { String::new() } else { first.to_owned() };
    for line in rest.iter().filter(|line| !is_comment(line) || line.indent() > head.indent()) {
        if line.is_blank() {
            text.push('\n');
        } else {
            text.push_str(if text.ends_with('\n') { "" } else { " " });
            text.push_str(line.text.trim());
        }
    }
    text.trim().to_owned()
}

/// Takes the quotes off `'it's hot'`, but not off `"green" or "black"`.
fn unquote(text: &str) -> &str {
    let inner =
        |quote| text.strip_prefix(quote)?.strip_suffix(quote).filter(|inner: &&str| !closes_early(inner, quote));
    inner('"').or_else(|| inner('\'')).unwrap_or(text).trim()
}

fn closes_early(inner: &str, quote: char) -> bool {
    inner.split_once(quote).is_some_and(|(before, after)| !before.ends_with(' ') && after.starts_with([' ', ',']))
}

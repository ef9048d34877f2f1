//! Fills a body's placeholders in one pass, so that an argument is never expanded itself.

use std::collections::HashMap;
use std::ops::Range;

use crate::markdown::{Part, classified_lines, inline_commands};
use crate::words::shell_words;
use crate::{Error, Result, limits};

/// What tools call the pack's folder, and its plugin's. True for the latter.
const FOLDERS: [(&str, bool); 3] =
    [("${CLAUDE_SKILL_DIR}", false), ("{baseDir}", false), ("${CLAUDE_PLUGIN_ROOT}", true)];
/// Each `$` is tried against every name, so a pack must not declare thousands.
pub(crate) const MOST_NAMES: usize = 64;
const COPILOT_INPUT: &str = "${input:";

/// Where a pack has been written out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub folder: String,
    /// The folder that also holds its [outside files](crate::Layout).
    pub root: String,
}

/// A body with its placeholders filled in.
#[derive(Debug)]
pub struct Filled {
    pub text: String,
    /// Those that the author wrote. What was typed never adds one.
    pub commands: Vec<InlineCommand>,
}

/// A command whose output is to take its place.
#[derive(Debug, PartialEq, Eq)]
pub struct InlineCommand {
    /// In the filled text, with the marks around it.
    pub span: Range<usize>,
    pub pieces: Vec<Piece>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Piece {
    /// The author's.
    Code(String),
    /// What was filled in, which must reach the command as data: whole, and word by word.
    Value(String, Vec<String>),
}

enum Placeholder<'a> {
    All,
    Word(usize),
    Folder {
        of_plugin: bool,
    },
    /// Copilot's `${input:x}`.
    Input(&'a str),
}

/// A placeholder's place in the body, and what stands for it.
struct Fill<'a> {
    span: Range<usize>,
    value: &'a str,
    is_all: bool,
}

pub(crate) fn mentions_folder(text: &str) -> bool {
    FOLDERS.iter().any(|(name, _)| text.contains(name))
}

pub(crate) fn names(body: &str, declared: &[String]) -> Vec<String> {
    let mut names: Vec<String> = declared.iter().take(MOST_NAMES).cloned().collect();
    if names.is_empty() {
        for (_, _, placeholder) in placeholders(body, declared) {
            if let Placeholder::Input(name) = placeholder
                && names.len() < MOST_NAMES
                && names.iter().all(|known| known != name)
            {
                names.push(name.to_owned());
            }
        }
    }
    names
}

pub(crate) fn fill(body: &str, declared: &[String], arguments: &str, site: Option<&Site>) -> Result<Filled> {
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

    let (mut taken, mut fills, mut bytes) = (vec![false; words.len()], Vec::new(), 0);
    for (start, written, placeholder) in found {
        let mut take = |position: usize| {
            *taken.get_mut(position)? = true;
            Some(words[position].as_str()).filter(|word| !word.is_empty())
        };
        let (value, is_all) = match placeholder {
            Placeholder::Folder { of_plugin } => {
                (site.map_or(written, |site| if of_plugin { &site.root } else { &site.folder }), false)
            }
            Placeholder::Word(position) => (take(position).unwrap_or_default(), false),
            // An input without a value stays as written, which tells the model what to ask for.
            Placeholder::Input(name) if inputs.len() > 1 || words.len() < 2 => {
                (take(inputs[name]).unwrap_or(written), false)
            }
            Placeholder::All | Placeholder::Input(_) => {
                taken.fill(true);
                (arguments, true)
            }
        };
        bytes += value.len();
        require_room(start + bytes)?;
        fills.push(Fill { span: start..start + written.len(), value, is_all });
    }

    let mut filled = assemble(body, &fills, &words);
    let left: Vec<&str> = words.iter().zip(&taken).filter(|(_, taken)| !**taken).map(|(word, _)| &**word).collect();
    if !left.is_empty() {
        let rest = if left.len() == words.len() { arguments.to_owned() } else { left.join(" ") };
        filled.text = format!("{}\n\nARGUMENTS: {rest}", filled.text.trim_end());
    }
    Ok(filled)
}

fn assemble(body: &str, fills: &[Fill], words: &[String]) -> Filled {
    let (mut text, mut fills, mut copied) = (String::with_capacity(body.len()), fills.iter().peekable(), 0);
    // Copies the body up to `end`, and says how long the text then is.
    let mut copy = |end: usize, mut pieces: Option<&mut Vec<Piece>>| {
        loop {
            let fill = fills.next_if(|fill| fill.span.start < end);
            let code = body.get(copied..fill.map_or(end, |fill| fill.span.start)).unwrap_or_default();
            text.push_str(code);
            pieces.iter_mut().for_each(|pieces| pieces.push(Piece::Code(code.to_owned())));
            let Some(Fill { span, value, is_all }) = fill else {
                copied = copied.max(end);
                return text.len();
            };
            text.push_str(value);
            if let Some(pieces) = &mut pieces {
                let alone = || Vec::from_iter((!value.is_empty()).then(|| (*value).to_owned()));
                pieces.push(Piece::Value((*value).to_owned(), if *is_all { words.to_vec() } else { alone() }));
            }
            copied = span.end;
        }
    };
    let mut commands = Vec::new();
    for (whole, inside) in inline_commands(body) {
        let (start, mut pieces) = (copy(whole.start, None), Vec::new());
        copy(inside.start, None);
        copy(inside.end, Some(&mut pieces));
        commands.push(InlineCommand { span: start..copy(whole.end, None), pieces });
    }
    copy(body.len(), None);
    Filled { text, commands }
}

/// A long value in many places would otherwise fill the memory.
pub(crate) fn require_room(bytes: usize) -> Result<()> {
    let too_large = || Error::too_large("The playbook's text, with what you gave it filled in,", limits::FILLED_BYTES);
    if bytes as u64 > limits::FILLED_BYTES { Err(too_large()) } else { Ok(()) }
}

/// Each placeholder with its offset and its text.
fn placeholders<'a>(body: &'a str, declared: &[String]) -> Vec<(usize, &'a str, Placeholder<'a>)> {
    let mut found = Vec::new();
    if !body.contains('$') && !mentions_folder(body) {
        return found;
    }
    for (line, part) in classified_lines(body) {
        let prose = matches!(part, Part::Prose | Part::Comment);
        let mut free_from = 0;
        for (at, _) in line.text.match_indices(['$', '{']) {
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
    if let Some((name, of_plugin)) = FOLDERS.into_iter().find(|(name, _)| text.starts_with(name)) {
        return Some((name.len(), Placeholder::Folder { of_plugin }));
    }
    if !text.starts_with('$') {
        return None;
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

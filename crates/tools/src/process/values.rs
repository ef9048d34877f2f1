//! How the values of a run's step reach its command: as variables, which the shell expands after it has parsed the
//! line, so that a value is never code.

use std::io::{self, Seek, Write};
use std::process::Stdio;

/// Of a command's values together. Linux starts no program that has a variable of 128 KiB, and cmd.exe ignores one of 8.
const MOST_EXPORTED_BYTES: usize = if cfg!(windows) { 8_000 } else { 127 * 1024 };
const SHELLS: [&str; 5] = ["sh", "bash", "dash", "ksh", "zsh"];

/// A command line as the shell is to get it.
pub(super) struct Supplied<'a> {
    pub line: String,
    pub exported: Vec<(String, &'a String)>,
    pub input: Stdio,
}

/// Values that the environment has no room for are read by the shell first, from a file without a name.
pub(super) fn supply<'a>(line: &str, values: &'a [String]) -> io::Result<Supplied<'a>> {
    let mut room = MOST_EXPORTED_BYTES;
    let (exported, long): (Vec<_>, Vec<_>) =
        variables(values).partition(|(_, value)| room.checked_sub(value.len()).map(|left| room = left).is_some());
    if long.is_empty() {
        return Ok(Supplied { line: line.to_owned(), exported, input: Stdio::null() });
    }
    if cfg!(windows) {
        return Err(io::Error::other("its values are longer than the 8,000 characters that cmd.exe takes"));
    }
    let mut file = tempfile::tempfile()?;
    for (name, value) in long {
        if line.match_indices(&format!("${{{name}}}")).any(|(at, _)| place(&line[..at]) == Place::InnerShell) {
            return Err(io::Error::other("a value past 127 KiB cannot reach a second shell, so pipe it in instead"));
        }
        writeln!(file, "unset {name}; {name}='{}'", value.replace('\'', r"'\''"))?;
    }
    file.rewind()?;
    let line = format!("eval \"$(command -p cat)\"; exec </dev/null; {line}");
    Ok(Supplied { line, exported, input: file.into() })
}

pub(super) fn variables(values: &[String]) -> impl Iterator<Item = (String, &String)> {
    (1..).zip(values).map(|(number, value)| (variable(number), value))
}

fn variable(number: usize) -> String {
    format!("VALUE_{number}")
}

/// What stands for a call's `number`th value, from 1, in a command line that so far reads `before`. It gets quotes
/// that keep it one word, where it is sure to have none.
pub fn refer_to_value(before: &str, number: usize, names_shell: bool) -> String {
    let name = variable(number);
    if cfg!(windows) && !names_shell {
        return format!("!{name}!");
    }
    if place(before) == Place::Bare { format!("\"${{{name}}}\"") } else { format!("${{{name}}}") }
}

/// A value as a person would type it into a command line that so far reads `before`, for them to read and copy.
pub fn quote_value(before: &str, value: &str) -> String {
    if value.chars().all(|c| c.is_alphanumeric() || "-_./:,@%+=".contains(c)) {
        return value.to_owned();
    }
    let in_single_quotes = || value.replace('\'', r"'\''");
    match place(before) {
        Place::Bare => format!("'{}'", in_single_quotes()),
        Place::Other => value.replace('\\', r"\\").replace('"', "\\\"").replace('$', r"\$").replace('`', r"\`"),
        Place::Literal | Place::InnerShell => in_single_quotes(),
    }
}

/// Whether the variable's own name would reach the program there. Ending the quotes for it could make the value part
/// of an awk or Python program.
pub fn hides_value(before: &str, names_shell: bool) -> bool {
    (names_shell || !cfg!(windows)) && place(before) == Place::Literal
}

#[derive(PartialEq, Eq)]
enum Place {
    Bare,
    /// In double quotes, a comment or a plain here-document, or where the line is not plain enough to tell.
    Other,
    /// In single quotes, or a here-document whose end word is quoted.
    Literal,
    /// The same, but given to another shell as its script.
    InnerShell,
}

/// Where the end of `line` is.
fn place(line: &str) -> Place {
    let (mut at, mut document) = (0, None);
    while let Some(c) = line[at..].chars().next() {
        let (before, rest) = (&line[..at], &line[at + c.len_utf8()..]);
        let skipped = match c {
            '\\' => rest.chars().next().map_or(0, char::len_utf8),
            '\'' => match rest.find('\'') {
                Some(end) => end + 1,
                None => {
                    return literal(
                        before,
                        |words| matches!(words, [.., it, flag] if is_shell(it) && flag.ends_with('c')),
                    );
                }
            },
            '"' => match double_quoted(rest) {
                Some(length) => length,
                None => return Place::Other,
            },
            '#' if before.is_empty() || before.ends_with([' ', '\t', '\n', ';']) => match rest.find('\n') {
                Some(end) => end,
                None => return Place::Other,
            },
            '<' if rest.starts_with("<<") => 2,
            '<' if rest.starts_with('<') => {
                let word = rest[1..].trim_start_matches(['-', ' ']).split([' ', '\n', '|', ';', '>', '&']).next();
                document = word.map(|word| (before, word));
                1
            }
            '\n' => match document.take().map(|(command, word)| (command, word, document_length(rest, word))) {
                None => 0,
                Some((.., Some(length))) => length,
                Some((command, word, None)) if word.contains(['\'', '"', '\\']) => {
                    return literal(command, |words| {
                        words.iter().rfind(|it| !it.starts_with('-')).is_some_and(|it| is_shell(it))
                    });
                }
                Some(_) => return Place::Other,
            },
            _ => 0,
        };
        at += c.len_utf8() + skipped;
    }
    if line.contains("$((") || line.contains('`') { Place::Other } else { Place::Bare }
}

fn literal(command: &str, is_for_shell: impl Fn(&[&str]) -> bool) -> Place {
    if is_for_shell(&command.split_whitespace().collect::<Vec<_>>()) { Place::InnerShell } else { Place::Literal }
}

fn is_shell(word: &str) -> bool {
    word.rsplit(['/', '(', ';', '|', '&']).next().is_some_and(|program| SHELLS.contains(&program))
}

/// Up to and with the closing quote. `None` also if a command inside may have quotes of its own.
fn double_quoted(rest: &str) -> Option<usize> {
    let mut is_escaped = false;
    let end = rest.find(|c| {
        let ends = c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        ends
    })?;
    let inside = &rest[..end];
    let count = |c: char| inside.matches(c).count();
    let is_in_command = inside.contains("$(") && count('(') > count(')') || count('`') % 2 == 1;
    (!is_in_command).then_some(end + 1)
}

/// Of a here-document, up to and with the line that ends it.
fn document_length(rest: &str, word: &str) -> Option<usize> {
    let (word, mut length) = (word.replace(['\'', '"', '\\'], ""), 0);
    let mut lines = rest.split_inclusive('\n').inspect(|line| length += line.len());
    lines.any(|line| line.trim_start_matches('\t').strip_suffix('\n') == Some(&word)).then_some(length)
}

//! Writes YAML that means the same to every reader: YAML 1.1, YAML 1.2 and the reference validator.

use std::borrow::Cow;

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
    if bare {
        return text.into();
    }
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
    quoted.into()
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

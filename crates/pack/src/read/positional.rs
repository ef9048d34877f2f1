//! A command file's `$1`, which in a SKILL.md would be a price or a script's own. It becomes `$ARGUMENTS[0]`.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::frontmatter::{keys, split};
use crate::markdown::{Part, classified_lines};
use crate::pattern;

/// In a block of any other language, `$1` is that language's.
const PLAIN_LANGUAGES: [&str; 13] =
    ["", "!", "bash", "sh", "shell", "zsh", "console", "text", "txt", "markdown", "md", "json", "yaml"];

static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\\$]?\$(?:(\d)|\{(\d)\})"));
/// What follows the first digit of a price.
static PRICE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:[0-9A-Za-z]|[.,]\d|/(?:mo|month|year|yr|user|seat|hour)\b| (?:per|each|USD|million)\b)")
});
/// What goes before a price.
static COSTS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(?:costs?|pays?|paid|charges?|worth|spend|saves?) \$\d"));
static SQL: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:WHERE|VALUES|SET|LIMIT)\b[^`]*[=<>(, ]\$\d"));
/// A program whose script is in quotes.
static SCRIPTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:[gm]?awk|perl|sed|ruby|(?:ba|z)?sh -c)\b"));
/// A block with one of these is a script, with arguments of its own.
static SCRIPT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(?:#!/|function \w|[\w-]+ ?\(\) ?\{?)"));

/// `None` if it has no such argument. They count from 0 if there is a `$0`, and else from 1.
pub(super) fn rewritten(text: &str, warnings: &mut Vec<String>) -> Option<String> {
    let (head, body) = split(text);
    // Its hint promises arguments, and nothing else takes them.
    let needs_them = head.contains(keys::ARGUMENT_HINT) && !body.contains("$ARGUMENTS");
    let mut found = candidates(body, needs_them);
    let numbers: BTreeSet<usize> = found.iter().map(|(_, number)| *number).collect();
    let first = usize::from(!numbers.contains(&0));
    // A number that has none before it is a price.
    let end = (first..).find(|number| !numbers.contains(number))?;
    found.retain(|(_, number)| *number < end);
    if found.is_empty() {
        return None;
    }
    warnings.push(format!(
        "${first} stands for the first word that you type after its name. It is now written $ARGUMENTS[0]."
    ));
    let (mut rewritten, mut copied) = (head.to_owned(), 0);
    for (span, number) in found {
        rewritten += &format!("{}$ARGUMENTS[{}]", &body[copied..span.start], number - first);
        copied = span.end;
    }
    Some(rewritten + &body[copied..])
}

/// Without `needs_them`, those in a line about money or in a query are none.
fn candidates(body: &str, needs_them: bool) -> Vec<(Range<usize>, usize)> {
    let (mut found, mut is_script, mut is_quoted) = (Vec::new(), false, false);
    for (line, part) in classified_lines(body) {
        let is_code = matches!(part, Part::Code { .. });
        is_script = is_code && (is_script || SCRIPT.is_match(line.text));
        if is_script || matches!(part, Part::Code { language } if !PLAIN_LANGUAGES.contains(&language)) {
            continue;
        }
        if !needs_them && (COSTS.is_match(line.text) || SQL.is_match(line.text)) {
            continue;
        }
        // Quotes are counted from the program's name on, and in a block from line to line.
        is_quoted &= is_code;
        let mut counted = if is_quoted { Some(0) } else { SCRIPTED.find(line.text).map(|program| program.end()) };
        let mut count_to = |end: usize| {
            if let Some(from) = counted.filter(|from| *from <= end) {
                is_quoted ^= line.text[from..end].matches('\'').count() % 2 == 1;
                counted = Some(end);
            }
            is_quoted
        };
        for number in NUMBER.captures_iter(line.text) {
            let (whole, is_braced) = (number.get_match(), number.get(2).is_some());
            let is_escaped = whole.as_str().strip_prefix('$').is_none_or(|rest| rest.starts_with('$'));
            let is_price = !is_braced && PRICE.is_match(&line.text[whole.end()..]);
            let digit = number.get(1).or(number.get(2)).and_then(|digit| digit.as_str().parse().ok());
            if !count_to(whole.start()) && !is_escaped && !is_price {
                found.extend(digit.map(|digit| (line.start + whole.start()..line.start + whole.end(), digit)));
            }
        }
        count_to(line.text.len());
    }
    found
}

//! Rewrites the lines of a YAML file where two forms differ, and no others.
//!
//! Every text here is whole lines. `None` says that the text is not laid out as expected.

use super::snippet::{margin, value_of};
use super::yaml::{Item, Pairs, Yaml};
use crate::frontmatter::read_yaml;

/// One key of a mapping, or one item of a list.
struct Entry {
    /// The comments and blank lines before it.
    above: String,
    own: String,
}

/// `text` is a mapping with a line for each key, at any indentation.
pub(super) fn mapping(text: &str, old: &Pairs, new: &Pairs) -> Option<String> {
    let pairs = read_yaml(text).ok()?.ok()?;
    let indent = margin(first_content(text)?);
    let (entries, below) = cut(text, &pairs.iter().map(|pair| pair.line).collect::<Vec<_>>(), indent)?;
    let mut entries: Vec<_> = pairs.iter().map(|pair| pair.key.as_str()).zip(entries).collect();

    // A new key goes after the one that comes before it in a new file.
    let mut next = 0;
    for ((key, was), (_, wanted)) in old.iter().zip(new) {
        match entries.iter().position(|(other, _)| other == key) {
            Some(at) => {
                let own = &mut entries[at].1.own;
                *own = entry(own, key, indent, was, wanted)?;
                next = at + 1;
            }
            None if wanted.is_said() => {
                entries.insert(next, (key, Entry { above: String::new(), own: wanted.entry(key, indent, "") }));
                next += 1;
            }
            None => {}
        }
    }
    Some(joined(entries.into_iter().map(|(_, entry)| entry), indent) + &below)
}

fn entry(own: &str, key: &str, indent: usize, old: &Yaml, new: &Yaml) -> Option<String> {
    if old == new {
        return Some(own.to_owned());
    }
    let (head, body) = own.split_at(own.find('\n')? + 1);
    let after_key = head.split_once(':')?.1.trim_end();
    let on_its_own = is_gap(after_key, usize::MAX);
    let start = if on_its_own { first_content(body).unwrap_or_default() } else { after_key }.trim_start();
    let in_brackets = start.starts_with(['[', '{']);
    match (old, new) {
        (_, Yaml::Absent) => return Some(String::new()),
        // A `when` may be written as a bare name, which has no lines of keys to keep.
        (Yaml::Mapping(old), Yaml::Mapping(new)) if on_its_own && !in_brackets && value_of(body).is_some() => {
            return Some(head.to_owned() + &mapping(body, old, new)?);
        }
        (Yaml::List(old), Yaml::List(new)) if on_its_own && has_dash(start) => {
            return Some(head.to_owned() + &list(body, old, new)?);
        }
        // The comments inside a snippet are part of what was typed.
        (Yaml::Snippet(_), _) => return Some(new.entry(key, indent, if on_its_own { after_key } else { "" })),
        _ => {}
    }
    let (above, comment) = comments(own, "", indent);
    let keeps_brackets = in_brackets && old.is_said() && matches!(new, Yaml::List(_) | Yaml::Mapping(_));
    Some(match new.flow().filter(|_| keeps_brackets) {
        Some(flow) => format!("{above}{}{key}: {flow}{comment}\n", " ".repeat(indent)),
        None => above + &new.entry(key, indent, comment),
    })
}

/// `text` is a list with a dash for each item. An item takes the comments above it along.
fn list(text: &str, old: &[Item], new: &[Item]) -> Option<String> {
    let indent = margin(first_content(text)?);
    let dashes = text.lines().enumerate().filter(|(_, line)| margin(line) == indent && has_dash(&line[indent..]));
    let (entries, below) = cut(text, &dashes.map(|(at, _)| at).collect::<Vec<_>>(), indent)?;
    let mut spliced = Vec::new();
    for (wanted, origin) in new.iter().zip(origins(old, new)) {
        spliced.push(match origin.and_then(|origin| entries.get(origin).zip(old.get(origin))) {
            Some((Entry { above, own }, was)) => {
                Entry { above: above.clone(), own: item(own, indent, &was.value, &wanted.value)? }
            }
            None => Entry { above: String::new(), own: wanted.value.item(indent, "") },
        });
    }
    Some(joined(spliced, indent) + &below)
}

/// A word comes without its origin. It is the same word, or else the one whose place it has taken.
fn origins(old: &[Item], new: &[Item]) -> Vec<Option<usize>> {
    let mut origins: Vec<_> = new.iter().map(|item| item.origin).collect();
    let words = || new.iter().enumerate().filter(|(_, item)| !matches!(item.value, Yaml::Mapping(_)));
    for (at, word) in words() {
        origins[at] = (0..old.len()).find(|&origin| old[origin] == *word && !origins.contains(&Some(origin)));
    }
    for (at, _) in words() {
        if origins[at].is_none() && !origins.contains(&Some(at)) {
            origins[at] = Some(at);
        }
    }
    origins
}

fn item(own: &str, indent: usize, old: &Yaml, new: &Yaml) -> Option<String> {
    if old == new {
        return Some(own.to_owned());
    }
    // Without its dash, an item is a mapping like any other.
    let undashed = own.replacen('-', " ", 1);
    let in_braces = first_content(&undashed).is_some_and(|line| line.trim_start().starts_with('{'));
    if let (Yaml::Mapping(old), Yaml::Mapping(new), false) = (old, new, in_braces) {
        let mut spliced = mapping(&undashed, old, new)?;
        let dash_stands_alone = is_gap(undashed.lines().next()?, usize::MAX);
        let before = spliced.split_inclusive('\n').take_while(|line| !dash_stands_alone && is_gap(line, usize::MAX));
        let at = before.map(str::len).sum::<usize>() + indent;
        (spliced.get(at..=at)? == " ").then(|| spliced.replace_range(at..=at, "-"))?;
        return Some(spliced);
    }
    let (above, comment) = comments(own, "key:\n", indent);
    Some(match new.flow() {
        Some(flow) => format!("{above}{}- {flow}{comment}\n", " ".repeat(indent)),
        None => above + &new.item(indent, comment),
    })
}

/// The comments in lines that are about to be rewritten: the later ones as lines of their own, and the first line's.
/// Only the parser can tell a comment from a `#` in quotes: it is what can go without changing the meaning.
fn comments<'a>(own: &'a str, prefix: &str, indent: usize) -> (String, &'a str) {
    let meaning = value_of(&format!("{prefix}{own}"));
    let (mut above, mut first, mut start) = (String::new(), "", 0);
    for line in own.split_terminator('\n') {
        let end = start + line.len();
        let is_comment = |&at: &usize| value_of(&format!("{prefix}{}{}", &own[..start + at], &own[end..])) == meaning;
        match line.match_indices('#').map(|(at, _)| at).find(is_comment) {
            Some(at) if start == 0 => first = &line[line[..at].trim_end_matches([' ', '\t']).len()..],
            Some(at) => above.extend([" ".repeat(indent).as_str(), &line[at..], "\n"]),
            None => {}
        }
        start = end + 1;
    }
    (above, first)
}

/// The entries that start on these lines, and what follows the last.
fn cut(text: &str, starts: &[usize], indent: usize) -> Option<(Vec<Entry>, String)> {
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let (mut entries, mut end) = (Vec::new(), 0);
    for (&start, &next) in starts.iter().zip(starts.iter().skip(1).chain([&lines.len()])) {
        let above = lines.get(end..start)?.concat();
        end = start + lines.get(start..next)?.iter().rposition(|line| !is_gap(line, indent))? + 1;
        entries.push(Entry { above, own: lines[start..end].concat() });
    }
    Some((entries, lines[end..].concat()))
}

/// A comment that has come to stand under a `|` moves left, or it would be a part of that text.
fn joined(entries: impl IntoIterator<Item = Entry>, indent: usize) -> String {
    let mut text = String::new();
    for Entry { above, own } in entries {
        let first = text.is_empty();
        for line in above.split_inclusive('\n') {
            let is_deeper = !first && !line.trim().is_empty() && margin(line) > indent;
            text.push_str(if is_deeper { &line[margin(line) - indent..] } else { line });
        }
        text.push_str(&own);
    }
    text
}

/// Whether the line says nothing, and belongs to no entry that is indented by `indent`.
pub(super) fn is_gap(line: &str, indent: usize) -> bool {
    let text = line.trim_matches([' ', '\t', '\n']);
    text.is_empty() || text.starts_with('#') && margin(line) <= indent || matches!(line.trim_end(), "---" | "...")
}

fn first_content(text: &str) -> Option<&str> {
    text.lines().find(|line| !is_gap(line, usize::MAX))
}

fn has_dash(line: &str) -> bool {
    line.strip_prefix('-').is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
}

//! Finds the frontmatter and reads it into entries that remember their place in the text.

mod lenient;
mod write;
mod yaml;

use std::ops::Range;

pub(crate) use lenient::is_comment;
pub(crate) use write::{entry_line, rewrite, scalar};
pub(crate) use yaml::{Form, Node, Pair, Shape, Value};

use crate::{
    Error, Result, limits,
    lines::{Line, line_at, lines_in},
};

pub(crate) const BOM: &str = "\u{feff}";

/// The keys that mean something to us.
pub(crate) mod keys {
    pub const NAME: &str = "name";
    pub const TITLE: &str = "title";
    pub const DESCRIPTION: &str = "description";
    pub const WHEN_TO_USE: &str = "when_to_use";
    pub const ARGUMENT_HINT: &str = "argument-hint";
    pub const ARGUMENTS: &str = "arguments";
    pub const MANUAL_ONLY: &str = "disable-model-invocation";
    pub const USER_INVOCABLE: &str = "user-invocable";
    pub const METADATA: &str = "metadata";

    pub const FLAGS: [&str; 2] = [MANUAL_ONLY, USER_INVOCABLE];
    pub const FREE_TEXT: [&str; 4] = [NAME, DESCRIPTION, WHEN_TO_USE, ARGUMENT_HINT];
    pub const ALL: [&str; 9] =
        [NAME, TITLE, DESCRIPTION, WHEN_TO_USE, ARGUMENT_HINT, ARGUMENTS, MANUAL_ONLY, USER_INVOCABLE, METADATA];

    /// `Argument_Hint` and `argumentHint` both mean `argument-hint`.
    pub fn same(a: &str, b: &str) -> bool {
        fn letters(key: &str) -> impl Iterator<Item = u8> {
            key.bytes().filter(|b| !b"-_ ".contains(b)).map(|b| b.to_ascii_lowercase())
        }
        letters(a).eq(letters(b))
    }

    pub fn among(key: &str, known: &[&str]) -> bool {
        known.iter().any(|known| same(key, known))
    }
}

/// Splits SKILL.md into its head and its body. The head ends after the closing `---` and the blank
/// lines that follow it.
pub fn split(text: &str) -> (&str, &str) {
    text.split_at(Block::find(text).map_or_else(|| bom_length(text), |block| block.body_start))
}

fn bom_length(text: &str) -> usize {
    text.len() - text.trim_start_matches(BOM).len()
}

/// Where the frontmatter lies.
pub(crate) struct Block {
    /// The lines between the `---` marks.
    pub yaml: Range<usize>,
    pub closed: bool,
    body_start: usize,
}

impl Block {
    pub fn find(text: &str) -> Option<Self> {
        let mut rest = lines_in(text, bom_length(text)..text.len()).skip_while(Line::is_blank);
        let opening = rest.next().filter(|line| is_rule(line.text))?;
        let closes = |line: &Line| line.indent() <= opening.indent() && (is_rule(line.text) || line.text == "...");
        let closing = rest.clone().find(closes);
        // Without its closing mark the frontmatter ends at a blank line, and a later `---` is a rule.
        let early_end = closing.and_then(|line| lenient::prose_start(lines_in(text, opening.end()..line.start)));
        let closing = closing.filter(|_| early_end.is_none());
        let (end, after) = match (closing, early_end) {
            (Some(line), _) => (line.start, line.end()),
            (None, Some(end)) => (end, end),
            (None, None) => rest.take_while(|line| !line.is_blank()).last().map(|line| (line.end(), line.end()))?,
        };
        let yaml = opening.end()..end;
        // Without a key, the marks are horizontal rules around some prose.
        let content = lines_in(text, yaml.clone()).filter(|line| !line.is_blank() && !is_comment(line));
        let has_key = content.clone().any(|line| lenient::key_of(line.text.trim_start_matches('{')).is_some());
        if !has_key && (closing.is_none() || content.count() > 0) {
            return None;
        }
        let body_start = lines_in(text, after..text.len()).find(|line| !line.is_blank() || line.ending.is_empty());
        Some(Self { yaml, closed: closing.is_some(), body_start: body_start.map_or(text.len(), |line| line.start) })
    }
}

fn is_rule(line: &str) -> bool {
    let line = line.trim();
    line.len() >= 3 && line.bytes().all(|b| b == b'-')
}

/// A top-level key and its value.
#[derive(Debug)]
pub(crate) struct Entry {
    pub key: String,
    pub value: Value,
    /// The value as its author meant it, if it is free text: `#` and brackets are kept.
    pub text: String,
    /// Whether YAML would take the end of `text` for a comment.
    pub cut_by_comment: bool,
    /// The key's line in SKILL.md, from 1.
    pub line: usize,
    /// The bytes of the entry's whole lines.
    pub span: Range<usize>,
}

/// Why the frontmatter was read line by line.
pub(crate) struct Fault {
    pub line: usize,
    pub reason: String,
}

#[derive(Default)]
pub(crate) struct Frontmatter {
    pub block: Option<Block>,
    pub entries: Vec<Entry>,
    pub fault: Option<Fault>,
    /// Written as `{name: x, …}`, so that entries have no lines of their own.
    pub flow: bool,
}

impl Frontmatter {
    pub fn read(text: &str) -> Result<Self> {
        let Some(block) = Block::find(text) else { return Ok(Self::default()) };
        if block.yaml.len() as u64 > limits::FRONTMATTER_BYTES {
            return Err(Error::too_large("The settings block at the top of SKILL.md", limits::FRONTMATTER_BYTES));
        }
        let first_line = line_at(text, block.yaml.start);
        let lines: Vec<Line> = lines_in(text, block.yaml.clone()).collect();
        let source = &text[block.yaml.clone()];
        let first = lines.iter().find(|line| !line.is_blank() && !is_comment(line));
        let mut flow = first.is_some_and(|line| line.text.trim_start().starts_with('{'));

        let mut reader = yaml::Reader::default();
        let (mut entries, fault) = match reader.mapping(source)? {
            Ok(pairs) => (place(pairs, &lines, flow), None),
            Err(fault) => {
                flow = false;
                let (entries, excused) = lenient::read(&lines, &mut reader)?;
                let line = first_line + fault.line.min(lines.len().saturating_sub(1));
                (entries, (!excused).then_some(Fault { line, ..fault }))
            }
        };
        entries.iter_mut().for_each(|entry| entry.line += first_line);
        Ok(Self { block: Some(block), entries, fault, flow })
    }

    pub fn all(&self, key: &str) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| keys::same(&entry.key, key))
    }

    /// Of a repeated key the last counts, as in most YAML readers.
    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.all(key).last()
    }

    pub fn metadata(&self, key: &str) -> Option<&Value> {
        let Value::Map(pairs) = &self.get(keys::METADATA)?.value else { return None };
        pairs.iter().rfind(|(name, _)| keys::same(name, key)).map(|(_, value)| value)
    }

    /// A key's text, from the top level or else from `metadata`, where a portable export puts it.
    pub fn text_or_metadata(&self, key: &str) -> Option<String> {
        let text = self.get(key).map(|entry| entry.text.clone()).or_else(|| self.metadata(key).map(Value::flatten));
        text.filter(|text| !text.is_empty())
    }
}

/// The keys of a YAML file, under the frontmatter's limits. The inner error is invalid YAML.
pub(crate) fn read_yaml(text: &str) -> Result<Result<Vec<Pair>, Fault>> {
    yaml::Reader::default().mapping(text.strip_prefix(BOM).unwrap_or(text))
}

/// Gives each pair of valid YAML its lines: from its key to the next, less the comments between them.
fn place(pairs: Vec<Pair>, lines: &[Line], flow: bool) -> Vec<Entry> {
    let next_keys: Vec<usize> = pairs.iter().skip(1).map(|pair| pair.line).chain([lines.len()]).collect();
    let entries = pairs.into_iter().zip(next_keys).map(|(pair, next)| {
        let own = lines.get(pair.line..next).filter(|_| !flow).unwrap_or_default();
        lenient::entry(pair.key, Some(pair.node), pair.line, own)
    });
    entries.collect()
}

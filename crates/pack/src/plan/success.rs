//! Whether a run reached its goal. No model has a say in it.

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use super::fields::{Faults, Fields};
use crate::frontmatter::Node;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Check {
    Contains { text: String },
    Matches { pattern: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum RunOutcome {
    Solved,
    Partial,
    NotSolved,
    Unknown,
}

impl Check {
    /// Whether any one of the outputs satisfies it.
    pub fn holds_for(&self, outputs: &[&str]) -> bool {
        match self {
            Self::Contains { text } => outputs.iter().any(|output| output.contains(text)),
            // The pattern compiled when the file was read.
            Self::Matches { pattern } => {
                regex(pattern).is_ok_and(|regex| outputs.iter().any(|output| regex.is_match(output)))
            }
        }
    }
}

impl RunOutcome {
    /// From the result of each check.
    pub fn of(results: &[bool]) -> Self {
        match (results.contains(&true), results.contains(&false)) {
            (true, false) => Self::Solved,
            (true, true) => Self::Partial,
            (false, true) => Self::NotSolved,
            (false, false) => Self::Unknown,
        }
    }
}

/// `^` and `$` match at every line, as in grep.
fn regex(pattern: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(pattern).multi_line(true).crlf(true).size_limit(1 << 20).build()
}

pub(super) fn read(faults: &mut Faults, node: &Node) -> Option<Check> {
    let fields = faults.fields(node, "A success check", &["contains", "matches"])?;
    of(faults, node, fields)
}

pub(super) fn of(faults: &mut Faults, node: &Node, fields: Fields) -> Option<Check> {
    match (fields.has("contains"), fields.has("matches")) {
        (true, false) => Some(Check::Contains { text: as_written(faults, node, fields, "contains")? }),
        (false, true) => {
            let pattern = as_written(faults, node, fields, "matches")?;
            let Err(error) = regex(&pattern) else { return Some(Check::Matches { pattern }) };
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ").trim_end_matches('.');
            faults.add(node, format!("`matches` is not a regular expression: {cause}."))
        }
        _ => faults.add(node, "A success check needs exactly one of `contains` and `matches`."),
    }
}

/// Spaces count: " OK" is not in "NOTOK". The line break that ends a block does not.
fn as_written(faults: &mut Faults, node: &Node, fields: Fields, key: &str) -> Option<String> {
    faults.required(node, fields, key)?;
    Some(faults.scalar(fields.get(key)?, key)?.trim_end_matches('\n').to_owned())
}

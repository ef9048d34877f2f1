//! Reads instructions as a runbook: which of their lists are steps, and what belongs to each step.
//!
//! Every line ends up in one place: in a step, in the text before one, or in the text after the last.

mod commands;
mod marks;
mod outline;
mod words;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

pub use self::commands::{ShellBlock, shell_blocks};
use self::marks::{Mark, Marked};
use self::outline::{Item, List};
use super::fields::is_identifier;
use super::{Action, Input, Plan, Step};
use crate::lines::excerpt;
use crate::{Error, Result, Skill, limits, pattern};

static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$ARGUMENTS\[([0-9])\]"));
const LABEL_CHARS: usize = 80;

/// What a list of the instructions is to a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Steps,
    /// Offered after a failure.
    Rollback,
    /// Shown, and not walked.
    Text,
}

/// The user's corrections, by [`ReadList::key`].
pub type Reading = BTreeMap<String, Role>;

/// A list, a run of numbered headings or a rollback section, and how it was read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
pub struct ReadList {
    /// It comes from the words above the list, so it outlasts edits to the items.
    pub key: String,
    /// Those words, or else the first item's.
    pub label: String,
    pub items: u32,
    pub role: Role,
    /// What it would be without the user's correction.
    pub guess: Role,
}

impl Plan {
    /// This plan with the steps of the instructions, and their placeholders as further inputs.
    pub fn with_checklist(mut self, skill: &Skill, reading: &Reading) -> Result<Self> {
        // As pasted from a web page, a no-break space stands for a space.
        let body = skill.body.replace('\u{a0}', " ");
        let body = WORD.replace_all(&body, "$${ARGUMENT_$1}");
        let lines = marks::marked(&body);
        let lists = outline::lists(&lines, reading);
        self.take_steps(&lines, &lists);
        if self.steps.len() + self.rollback.len() > limits::STEPS {
            return Err(Error::TooMany { what: "The checklist", limit: limits::STEPS, unit: "steps" });
        }
        let describe = |list: List| ReadList {
            label: excerpt(&list.label, LABEL_CHARS),
            items: list.items.len() as u32,
            key: list.key,
            role: list.role,
            guess: list.guess,
        };
        self.lists = lists.into_iter().map(describe).collect();
        Ok(self.with_placeholders(skill))
    }

    /// This plan with the instructions' placeholders as further inputs.
    #[must_use]
    pub fn with_placeholders(mut self, skill: &Skill) -> Self {
        let body = WORD.replace_all(&skill.body, "$${ARGUMENT_$1}");
        let words = (0..10).map(|position| format!("ARGUMENT_{position}"));
        for name in skill.arguments.iter().cloned().chain(["ARGUMENTS".to_owned()]).chain(words) {
            let is_used = body.contains(&format!("${name}")) || body.contains(&format!("${{{name}}}"));
            if is_used && is_identifier(&name) && self.inputs.iter().all(|input| input.name != name) {
                let description = skill.argument_hint.clone().filter(|_| name == "ARGUMENTS").unwrap_or_default();
                self.inputs.push(Input { description, ..Input::text(name) });
            }
        }
        self
    }

    fn take_steps(&mut self, lines: &[Marked], lists: &[List]) {
        let walked = lists.iter().filter(|list| list.role != Role::Text);
        let mut items: Vec<_> = walked.flat_map(|list| list.items.iter().map(move |item| (list, item))).collect();
        items.sort_by_key(|(_, item)| item.line);
        let (mut unplaced, mut from) = (String::new(), 0);
        for (at, (list, item)) in items.iter().enumerate() {
            // The words that introduce a list go before its first step, and not under the step above.
            let next = items.get(at + 1).map_or(lines.len(), |(list, next)| list.opening_of(next));
            let end = item.end.min(next).max(item.line + 1);
            // What stands above a rollback section is no part of it, and stays in sight during the run.
            let own = if list.role == Role::Rollback { list.section.clamp(from, item.line) } else { from };
            unplaced.push_str(&joined(lines, from..own));
            let mut before = joined(lines, own..item.line);
            let steps = if list.role == Role::Rollback {
                &mut self.rollback
            } else {
                before.insert_str(0, &std::mem::take(&mut unplaced));
                &mut self.steps
            };
            let action = Action::Do { text: text_of(lines, item, end) };
            steps.push(Step { before: trimmed(&before), group: list.group.clone(), ..Step::new(action) });
            from = end;
        }
        self.closing = trimmed(&(unplaced + &joined(lines, from..lines.len())));
    }
}

fn joined(lines: &[Marked], range: Range<usize>) -> String {
    lines[range].iter().flat_map(|marked| [marked.line.text, "\n"]).collect()
}

/// The first line keeps its indentation, which Markdown reads.
fn trimmed(text: &str) -> String {
    let first =
        text.find(|c: char| !c.is_whitespace()).map_or(text.len(), |at| text[..at].rfind('\n').map_or(0, |n| n + 1));
    text[first..].trim_end().to_owned()
}

fn text_of(lines: &[Marked], item: &Item, end: usize) -> String {
    let first = &lines[item.line];
    let (mut text, margin) = match &first.mark {
        Mark::Item { text, column, .. } => ((*text).to_owned(), *column),
        Mark::Heading(heading) => (format!("{}\n", heading.title), 0),
        _ => (first.line.text.to_owned(), 0),
    };
    // Code that stands at the margin keeps the indentation of its own lines.
    let mut is_outside = false;
    for marked in &lines[item.line + 1..end] {
        let line = marked.line;
        if !marked.is_code && !line.is_blank() {
            is_outside = line.indent() == 0;
        }
        let spaces = line.text.bytes().take(if is_outside { 0 } else { margin }).take_while(|byte| *byte == b' ');
        let rest = &line.text[spaces.count()..];
        text.push('\n');
        text.push_str(if margin > 0 && !is_outside { rest.strip_prefix('\t').unwrap_or(rest) } else { rest });
    }
    let text = text.trim();
    if text.is_empty() { first.line.text.trim().to_owned() } else { text.to_owned() }
}

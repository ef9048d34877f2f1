//! The steps of a playbook that declares none: its numbered lists and numbered headings.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::fields::is_identifier;
use super::{Action, Input, Plan, Step};
use crate::lines::Line;
use crate::markdown::{Part, classified_lines};
use crate::{Error, Result, Skill, limits};

static ITEM: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[ \t>]*[0-9]{1,9}(?:[.)](?:[ \t]+|$)|[、．]\s*)"));
static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ {0,3}(#{1,6})[ \t]+(.*)"));
/// The number in a heading, after any emphasis that opens before it.
static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([*_]*)(?i:step [0-9]+[a-z]?\b[ .:–—-]*|[0-9]+[a-z]?[.):][ \t]+)"));
/// What starts a block of its own, and so cannot be a wrapped line of the item above.
static BLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[>|<]|```|~~~|---|\*\*\*)"));
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$ARGUMENTS\[([0-9])\]"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is constant")
}

impl Plan {
    /// This plan with the body's numbered items as its steps, and their placeholders as further inputs.
    pub fn with_checklist(mut self, skill: &Skill) -> Result<Self> {
        // As pasted from a web page, a no-break space stands for a space.
        let items = items(&skill.body.replace('\u{a0}', " "));
        if items.len() > limits::STEPS {
            return Err(Error::TooMany { what: "The checklist", limit: limits::STEPS, unit: "steps" });
        }
        let texts: Vec<_> = items.iter().map(|item| WORD.replace_all(item, "$${ARGUMENT_$1}").into_owned()).collect();
        let words = (0..10).map(|position| format!("ARGUMENT_{position}"));
        for name in skill.arguments.iter().cloned().chain(["ARGUMENTS".to_owned()]).chain(words) {
            let is_used = [format!("${name}"), format!("${{{name}}}")]
                .iter()
                .any(|placeholder| texts.iter().any(|text| text.contains(placeholder)));
            if is_used && is_identifier(&name) && self.inputs.iter().all(|input| input.name != name) {
                let description = skill.argument_hint.clone().filter(|_| name == "ARGUMENTS").unwrap_or_default();
                self.inputs.push(Input { name, description, required: false, default: None });
            }
        }
        self.steps =
            texts.into_iter().map(|text| Step { id: None, action: Action::Do { text }, optional: false }).collect();
        Ok(self)
    }
}

#[derive(Clone, Copy)]
enum Within {
    /// A list item, whose text starts at this column.
    Item(usize),
    /// The section of a numbered heading of this level.
    Section(usize),
}

/// Every list counts, since leaving one out would skip its steps in silence.
fn items(body: &str) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    let (mut within, mut after_blank) = (None, false);
    for (line, part) in with_swallowed_steps(classified_lines(body).collect()) {
        let prose = part == Part::Prose;
        let heading = HEADING.captures(line.text).filter(|_| prose);
        let level = heading.as_ref().map(|heading| heading[1].len());
        let numbered = heading.filter(|heading| NUMBERED.is_match(&heading[2]));
        let marker = ITEM.find(line.text).filter(|_| prose);
        let goes_on = match within {
            Some(Within::Section(open)) => numbered.is_none() && level.is_none_or(|level| level > open),
            Some(Within::Item(column)) if marker.is_some() => line.indent() >= column,
            Some(Within::Item(_)) => level.is_none() && continues(line, part, after_blank),
            None => false,
        };
        if let Some(item) = items.last_mut().filter(|_| goes_on) {
            let margin = if let Some(Within::Item(column)) = within { column } else { 0 };
            let spaces = line.text.bytes().take(margin).take_while(|byte| *byte == b' ').count();
            item.push('\n');
            item.push_str(&line.text[spaces..]);
        } else if let Some(marker) = marker {
            within = Some(Within::Item(marker.as_str().chars().count().max(line.indent() + 3)));
            items.push(line.text[marker.end()..].to_owned());
        } else if let Some(heading) = numbered {
            within = level.map(Within::Section);
            let title = NUMBERED.replace(&heading[2], "$1");
            // Its number may be all that it says, or all that is emphasised.
            let stands = title.contains(char::is_alphanumeric) && !title.starts_with("****");
            items.push(format!("{}\n", if stands { title.trim() } else { heading[2].trim() }));
        } else {
            within = None;
        }
        after_blank = line.is_blank();
    }
    items.iter().map(|item| item.trim().to_owned()).filter(|item| !item.is_empty()).collect()
}

/// Code is reached only if its block opened in the item.
fn continues(line: Line, part: Part, after_blank: bool) -> bool {
    let is_wrapped = part == Part::Prose && !after_blank && !BLOCK.is_match(line.text);
    line.is_blank() || line.text.starts_with([' ', '\t']) || is_wrapped || matches!(part, Part::Code { .. })
}

/// A fence that is misplaced or missing makes code of the steps after it. Such a step is known by its number: it is
/// the next one, no step after it has that, and its block has not started a list of its own.
fn with_swallowed_steps<'a>(mut lines: Vec<(Line<'a>, Part<'a>)>) -> Vec<(Line<'a>, Part<'a>)> {
    let (mut next, mut steps) = (HashMap::new(), Vec::new());
    for (line, part) in lines.iter().rev() {
        let step = numbering(*line);
        steps.push(step.map(|(list, number)| (list, number, next.get(&list) == Some(&number))));
        next.extend(step.filter(|_| *part == Part::Prose));
    }
    let (mut last, mut own) = (HashMap::new(), HashSet::new());
    for ((_, part), step) in lines.iter_mut().zip(steps.into_iter().rev()) {
        let is_code = matches!(part, Part::Code { .. });
        if !is_code {
            own.clear();
        }
        let Some((list, number, comes_later)) = step else { continue };
        if is_code && (own.contains(&list) || comes_later || last.get(&list).is_none_or(|last| last + 1 != number)) {
            own.insert(list);
        } else if is_code || *part == Part::Prose {
            *part = Part::Prose;
            last.insert(list, number);
        }
    }
    lines
}

/// What the steps of one list have in common: the level of their headings, if they have those, and their indentation.
type List = (Option<usize>, usize);

fn numbering(line: Line) -> Option<(List, u64)> {
    let (level, marker) = match HEADING.captures(line.text) {
        Some(heading) => (Some(heading[1].len()), NUMBERED.find(heading.get(2)?.as_str())?),
        None => (None, ITEM.find(line.text)?),
    };
    let number: u32 = marker.as_str().trim_matches(|c: char| !c.is_ascii_digit()).parse().ok()?;
    Some(((level, line.indent()), number.into()))
}

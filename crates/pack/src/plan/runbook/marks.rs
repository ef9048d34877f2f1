//! What each line of a runbook is. pulldown-cmark has said which are code; a list is read by its lines, because
//! CommonMark ends one at the first unindented block, and authors do not.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::{Role, words};
use crate::lines::Line;
use crate::markdown::{Part, classified_lines};
use crate::pattern;

/// Below every heading that has hashes.
const PARAGRAPH: usize = 7;
const LONGEST_LABEL: usize = 120;

static ITEM: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^[ \t>]*(?:(\d{1,9})(?:\\?[.)](?:[ \t]+|$)|[、．）]\s*)|[-*+][ \t]+\[[ xX]\](?:[ \t]+|$))(?:\[[ xX]\][ \t]+)?",
    )
});
static BULLET: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[-*+•][ \t]+"));
static HEADING: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ {0,3}(#{1,6})[ \t]+(.*?)[ \t]*(?:[ \t]#+)?$"));
static UNDERLINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:={3,}|-{3,})[ \t]*$"));
static BOLD: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:\*\*[^*]+\*\*|__[^_]+__)[:：]?$"));
/// Emphasis that opens before it, a word, a number, and what closes that: `**Étape 2 :`, `第二步：`, `3.1`, `2단계`.
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"^(?<open>[*_]*)(?:[\p{Extended_Pictographic}\x{FE0F}]+ *)?(?:",
        r"第 ?(?<ordinal>\d{1,3}|[一二三四五六七八九十]{1,3}) ?(?<unit>步骤|步驟|步|阶段|階段|ステップ)",
        r"|(?<before>\d{1,3}) ?(?<after>단계|\. ?(?i:Schritt|adım|krok|lépés|vaihe))",
        r"|(?<han>[一二三四五六七八九十]{1,3})[、．]",
        r"|(?<word>[\p{L}\p{M}]{1,20}) ?#?(?<number>\d{1,3}|[一二三四五六七八九十]{1,3})(?<sub>\.\d+|[a-z])?(?:\b|[:：、])",
        r"|(?<bare>\d{1,3})(?:(?<part>\.\d{1,2})+\.?[ \t]|[a-z]?(?:[.):][ \t]|[、．）]| [-–—] )|\x{FE0F}?\x{20E3})",
        r")[ \t.:：、)–—-]*"
    ))
});

pub(super) struct Marked<'a> {
    pub line: Line<'a>,
    /// Inside a code block, and not its fence.
    pub is_code: bool,
    pub mark: Mark<'a>,
}

pub(super) enum Mark<'a> {
    Heading(Heading<'a>),
    /// Of a numbered list, or with no number of a task list. Its text starts at `column`.
    Item {
        number: Option<u32>,
        column: usize,
        text: &'a str,
    },
    /// At the margin.
    Bullet,
    /// A line that is bold, or ends in a colon, and so introduces what follows.
    Label,
    Other,
}

pub(super) struct Heading<'a> {
    pub level: usize,
    pub text: &'a str,
    /// Without its number.
    pub title: String,
    /// The word that goes with the number, in lower case. It is empty for a bare number, and `.` for one such as 2.1.
    pub numbering: Option<(String, u32)>,
}

pub(super) fn marked(body: &str) -> Vec<Marked<'_>> {
    let lines = with_swallowed_steps(classified_lines(body).collect());
    let is_blank = |at: Option<usize>| at.and_then(|at| lines.get(at)).is_none_or(|(line, _)| line.is_blank());
    let mark = |at: usize, line: Line<'_>| {
        let underline =
            lines.get(at + 1).filter(|(next, _)| UNDERLINE.is_match(next.text) && is_blank(at.checked_sub(1)));
        underline
            .filter(|_| !line.is_blank() && line.indent() == 0)
            .map(|(next, _)| if next.text.starts_with('=') { 1 } else { 2 })
    };
    let mut marked: Vec<_> = (lines.iter().enumerate())
        .map(|(at, &(line, part))| Marked {
            line,
            is_code: matches!(part, Part::Code { .. }),
            mark: if part == Part::Prose { mark_of(line, mark(at, line)) } else { Mark::Other },
        })
        .collect();
    end_last_step(&mut marked);
    marked
}

/// Where bold lines stand for headings, a "**Rollback**" after the last step is one too, and so are those after it.
fn end_last_step(lines: &mut [Marked]) {
    let is_paragraph = |it: &Marked| matches!(&it.mark, Mark::Heading(heading) if heading.level == PARAGRAPH);
    let Some(last) = lines.iter().rposition(is_paragraph) else { return };
    let mut has_ended = false;
    for marked in lines[last + 1..].iter_mut().take_while(|it| !matches!(it.mark, Mark::Heading(_))) {
        let text = marked.line.text.trim_end();
        let ends = || words::role_of(text) == Some(Role::Rollback) || has_ended && BOLD.is_match(text);
        if matches!(marked.mark, Mark::Label) && ends() {
            (marked.mark, has_ended) = (Mark::Heading(heading(PARAGRAPH, text)), true);
        }
    }
}

fn mark_of(line: Line<'_>, underlined: Option<usize>) -> Mark<'_> {
    let text = line.text.trim_end();
    if let Some((_, [hashes, text])) = HEADING.captures(line.text).map(|found| found.extract()) {
        return Mark::Heading(heading(hashes.len(), text));
    }
    if let Some(found) = ITEM.captures(line.text) {
        let (marker, number) = (&found[0], found.get(1).map(|number| value(number.as_str())));
        let column = if number.is_some() { marker.chars().count().max(line.indent() + 3) } else { line.indent() + 2 };
        return Mark::Item { number, column, text: &line.text[marker.len()..] };
    }
    if BULLET.is_match(text) {
        return Mark::Bullet;
    }
    if line.indent() > 0 || text.is_empty() {
        return Mark::Other;
    }
    let (paragraph, is_bold) = (heading(underlined.unwrap_or(PARAGRAPH), text), BOLD.is_match(text));
    // "Step 2 needs root" is a sentence about a step.
    let is_set_off =
        || is_bold || NUMBERED.find(text).is_some_and(|found| found.as_str().contains([':', '：', '–', '—', '、']));
    let is_step = |(word, _): &(String, u32)| words::is_step_word(word) && is_set_off() || word.is_empty() && is_bold;
    if underlined.is_some() || paragraph.numbering.as_ref().is_some_and(is_step) {
        Mark::Heading(paragraph)
    } else if text.len() <= LONGEST_LABEL && (is_bold || text.trim_end_matches(['*', '_']).ends_with([':', '：'])) {
        Mark::Label
    } else {
        Mark::Other
    }
}

fn heading(level: usize, text: &str) -> Heading<'_> {
    let Some(found) = NUMBERED.captures(text) else {
        return Heading { level, text, title: text.to_owned(), numbering: None };
    };
    let any = |names: &[&str]| names.iter().find_map(|name| found.name(name)).map_or("", |part| part.as_str());
    let word =
        if any(&["part"]).is_empty() { any(&["word", "unit", "after"]).trim_start_matches(['.', ' ']) } else { "." };
    let numbering = Some((word.to_lowercase(), value(any(&["ordinal", "before", "han", "number", "bare"]))));
    let (open, rest) = (&found["open"], &text[found[0].len()..]);
    // Its number may be all that it says, or all that is emphasised.
    let title = match rest.strip_prefix(open).filter(|_| !open.is_empty()) {
        Some(plain) => plain.trim_start_matches([' ', ':', '：', '–', '—', '-']).to_owned(),
        None => format!("{open}{rest}"),
    };
    Heading {
        level,
        text,
        title: if title.contains(char::is_alphanumeric) { title } else { text.to_owned() },
        numbering,
    }
}

/// Of digits in any script, or a Chinese numeral.
fn value(number: &str) -> u32 {
    let han = |c| "一二三四五六七八九".chars().position(|digit| digit == c).map(|at| at as u32 + 1);
    // Unicode keeps each script's digits in a row, and nearly all rows start at one of these two places.
    let digit = |c: char| match c as u32 & 0xF {
        low if (0x966..0xDF0).contains(&(c as u32)) => low.saturating_sub(6),
        low => low,
    };
    number.chars().fold(0u32, |sum, c| match (c, han(c)) {
        ('十', _) => sum.max(1) * 10,
        (_, Some(digit)) => sum + digit,
        _ => sum.saturating_mul(10).saturating_add(digit(c)),
    })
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
type Kind = (Option<usize>, usize);

fn numbering(line: Line) -> Option<(Kind, u64)> {
    let (level, number) = match mark_of(line, None) {
        Mark::Heading(Heading { level, numbering: Some((_, number)), .. }) if level < PARAGRAPH => {
            (Some(level), number)
        }
        Mark::Item { number, .. } => (None, number?),
        _ => return None,
    };
    Some(((level, line.indent()), number.into()))
}

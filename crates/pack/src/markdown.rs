//! The little that this crate needs to know about Markdown.

use crate::{
    limits::PORTABLE_DESCRIPTION_CHARS,
    lines::{Line, first_chars, lines, one_line},
};

/// Each line, and whether it is prose rather than part of a fenced code block.
pub(crate) fn classified_lines(body: &str) -> impl Iterator<Item = (Line<'_>, bool)> {
    let mut open: Option<&str> = None;
    lines(body).map(move |line| {
        let text = line.text.trim();
        let was_open = open.is_some();
        open = match (open, fence(text)) {
            (None, found) => found,
            (Some(opening), Some(found)) if found == text && found.starts_with(opening) => None,
            (open, _) => open,
        };
        (line, !was_open && open.is_none())
    })
}

fn fence(text: &str) -> Option<&str> {
    let mark = text.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = text.trim_start_matches(mark);
    let run = &text[..text.len() - info.len()];
    (run.len() >= 3 && !info.contains('`')).then_some(run)
}

/// The first paragraph that is not a heading, or else the first heading, as one line.
pub(crate) fn first_paragraph(body: &str) -> String {
    let mut heading = None;
    let mut paragraph: Vec<&str> = Vec::new();
    let mut in_comment = false;
    for (line, prose) in classified_lines(body) {
        let text = line.text.trim();
        let comment = in_comment || text.starts_with("<!--");
        in_comment = comment && !text.contains("-->");
        let is_run_of = |mark| text.len() >= 3 && text.chars().all(|c| c == mark);
        let underline = is_run_of('=') || is_run_of('-');
        let title = text.starts_with('#').then(|| text.trim_start_matches('#'));
        let title = title.filter(|title| title.is_empty() || title.starts_with(char::is_whitespace));
        if prose && underline && paragraph.len() == 1 {
            heading = heading.or(paragraph.pop());
            paragraph.clear();
        } else if prose && !comment && !underline && !is_run_of('*') && !text.is_empty() && title.is_none() {
            paragraph.push(text.trim_start_matches("> "));
        } else if !paragraph.is_empty() {
            break;
        } else if prose && !comment {
            heading = heading.or(title);
        }
    }
    let text = if paragraph.is_empty() { heading.unwrap_or_default().to_owned() } else { paragraph.join(" ") };
    first_chars(&one_line(&text), PORTABLE_DESCRIPTION_CHARS).trim_end().to_owned()
}

pub(crate) fn first_heading(body: &str) -> Option<&str> {
    classified_lines(body).filter(|(_, prose)| *prose).find_map(|(line, _)| line.text.strip_prefix("# "))
}

/// The targets of the `[text](target)` links on a line, outside code spans.
pub(crate) fn link_targets(line: &str) -> impl Iterator<Item = &str> {
    let prose = line.split('`').step_by(2);
    prose.flat_map(|text| text.split("](").skip(1)).filter_map(|rest| rest.split_once(')')?.0.split(" \"").next())
}

//! What this crate needs to know about Markdown, as CommonMark reads it.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag};
use regex::Regex;

use crate::lines::{Line, lines, lines_in};

/// Each has the rest of the text parsed again.
const MOST_LOOSE_BLOCKS: usize = 32;

/// What a line belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part<'a> {
    /// Also a line on which a code block opens after a list's marker.
    Prose,
    Comment,
    Fence,
    Code {
        language: &'a str,
    },
}

pub(crate) fn classified_lines(body: &str) -> impl Iterator<Item = (Line<'_>, Part<'_>)> {
    let mut blocks = blocks(body).into_iter().peekable();
    lines(body).map(move |line| {
        while blocks.next_if(|(range, _)| range.end <= line.start).is_some() {}
        let part = match blocks.peek() {
            Some((range, _)) if range.start >= line.end() => Part::Prose,
            Some((range, _)) if range.start > line.start && !unquoted(&body[line.start..range.start]).is_empty() => {
                Part::Prose
            }
            Some((range, Part::Code { .. })) if range.start >= line.start => Part::Fence,
            Some((range, Part::Code { .. })) if range.end <= line.end() && closes(&body[range.start..], line) => {
                Part::Fence
            }
            Some((_, part)) => *part,
            None => Part::Prose,
        };
        (line, part)
    })
}

/// The text for the parser, with every byte in its place. A prompt's tags, such as `<steps>`, become words,
/// since CommonMark would take what follows one for HTML.
pub(crate) fn prepared(body: &str) -> String {
    let mut text = String::with_capacity(body.len());
    for line in lines(body) {
        let (margin, rest) = line.text.split_at(line.text.len() - line.text.trim_start().len());
        match rest.strip_prefix('<').filter(|rest| !rest.starts_with("!--")) {
            Some(rest) => text.extend([margin, "x", rest]),
            None => text.push_str(line.text),
        }
        text.push_str(if line.ending == "\r" { "\n" } else { line.ending });
    }
    text
}

/// The fenced code blocks and the comments, in order.
fn blocks(body: &str) -> Vec<(Range<usize>, Part<'_>)> {
    let (text, mut blocks, mut from) = (prepared(body), Vec::new(), 0);
    'parse: for loose in 0.. {
        for (event, range) in Parser::new(&text[from..]).into_offset_iter() {
            let range = from + range.start..from + range.end;
            match event {
                Event::Start(Tag::HtmlBlock) if text[range.clone()].trim_start().starts_with("<!--") => {
                    blocks.push((range, Part::Comment));
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                    let mut inside = lines_in(body, range.clone());
                    let info = inside.next().map_or("", |line| line.text.trim_start_matches(['`', '~', ' ']));
                    let code = Part::Code { language: info.split_whitespace().next().unwrap_or_default() };
                    let is_closed = inside.last().is_some_and(|last| closes(&body[range.start..], last));
                    if let Some(end) =
                        (!is_closed && loose < MOST_LOOSE_BLOCKS).then(|| meant_end(body, &range)).flatten()
                    {
                        blocks.push((range.start..end, code));
                        from = end;
                        continue 'parse;
                    }
                    blocks.push((range, code));
                }
                _ => {}
            }
        }
        break;
    }
    blocks
}

/// Code that was pasted into a list item without its indentation ends the item. The fence that was meant to close it
/// would then open a block, and take all later items into that.
fn meant_end(body: &str, block: &Range<usize>) -> Option<usize> {
    let is_item = |text: &str| {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        rest.len() < text.len() && (rest.starts_with(". ") || rest.starts_with(") "))
    };
    let stops = |text: &str| text.starts_with("```") || text.starts_with("~~~") || is_item(text);
    let next = lines_in(body, block.end..body.len()).find(|line| stops(unquoted(line.text)))?;
    closes(&body[block.start..], next).then(|| next.end())
}

/// Whether `line` is a fence like the one that `block` starts with.
fn closes(block: &str, line: Line) -> bool {
    let (block, text) = (block.trim_start(), unquoted(line.text).trim_end());
    let Some(mark) = block.chars().next() else { return false };
    text.trim_start_matches(mark).is_empty() && text.len() >= block.len() - block.trim_start_matches(mark).len()
}

fn unquoted(text: &str) -> &str {
    text.trim_start_matches([' ', '\t', '>'])
}

/// Claude Code's `` !`date` `` and its fenced form, each with and without its marks. Not the `` `vec!` `` of prose
/// about code, nor an example in a code block.
pub(crate) fn inline_commands(body: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let mut found = Vec::new();
    let may_have_one = |line: &str| line.contains("!`") && lines(line).flat_map(commands_in).next().is_some();
    let (mut marks, mut has_span) = (body.match_indices('!'), false);
    let has_block = marks.any(|(at, _)| {
        has_span |= body[at..].starts_with("!`");
        body[..at].ends_with("```")
    });
    if !(has_block || has_span && body.split('\n').any(may_have_one)) {
        return found;
    }
    let mut open = None;
    for (line, part) in classified_lines(body) {
        match (part, open) {
            (Part::Fence, Some((start, inside))) => {
                found.push((start..line.start + line.text.trim_end().len(), inside..line.start));
                open = None;
            }
            (Part::Fence, None) if line.text.trim() == "```!" => open = Some((line.start, line.end())),
            (Part::Prose, _) => {
                open = None;
                found.extend(commands_in(line));
            }
            _ => {}
        }
    }
    found.retain(|(_, inside)| !body[inside.clone()].trim().is_empty());
    found
}

fn commands_in(line: Line<'_>) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    // A span ends at a run of as many backticks as began it. One of several shows the marks, and runs nothing.
    static RUN: LazyLock<Regex> = LazyLock::new(|| Regex::new("`+").expect("the pattern is constant"));
    let mut runs = RUN.find_iter(line.text);
    let spans = std::iter::from_fn(move || {
        let open = runs.next()?;
        let close = runs.find(|run| run.len() == open.len())?;
        Some((open.len() == 1).then_some((open.start(), close.start())))
    });
    spans.flatten().filter_map(move |(open, close)| {
        let before = line.text[..open].strip_suffix('!')?;
        let is_command = !before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '\\');
        is_command.then_some((line.start + open - 1..line.start + close + 1, line.start + open + 1..line.start + close))
    })
}

pub(crate) fn first_heading(body: &str) -> Option<&str> {
    let is_title = |event: &Event| matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }));
    let (_, range) = Parser::new(&prepared(body)).into_offset_iter().find(|(event, _)| is_title(event))?;
    Some(lines_in(body, range).next()?.text.trim_start_matches('#').trim())
}

/// The target of each link and picture, with the offset at which it stands.
pub(crate) fn link_targets(body: &str) -> Vec<(usize, String)> {
    let target = |(event, range): (Event, Range<usize>)| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            Some((range.start, dest_url.into_string()))
        }
        _ => None,
    };
    Parser::new(&prepared(body)).into_offset_iter().filter_map(target).collect()
}

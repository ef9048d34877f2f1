//! What this crate needs to know about Markdown, as CommonMark reads it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag};

use crate::{
    limits::PORTABLE_DESCRIPTION_CHARS,
    lines::{Line, first_chars, lines, lines_in, one_line},
};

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
fn prepared(body: &str) -> String {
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

/// The first paragraph or list, or else the first heading, as one line.
pub(crate) fn first_paragraph(body: &str) -> String {
    let text = prepared(body);
    let is_prose = |event: &Event| matches!(event, Event::Start(Tag::Paragraph | Tag::List(_)));
    let first = Parser::new(&text).into_offset_iter().find(|(event, _)| is_prose(event));
    let paragraph = first.map(|(_, range)| {
        let lines = classified_lines(&body[range]).take_while(|(line, part)| *part == Part::Prose && !line.is_blank());
        lines.map(|(line, _)| unquoted(line.text)).collect::<Vec<_>>().join(" ")
    });
    let text = paragraph.as_deref().or_else(|| heading(body, HeadingLevel::H6)).unwrap_or_default();
    first_chars(&one_line(text), PORTABLE_DESCRIPTION_CHARS).trim_end().to_owned()
}

pub(crate) fn first_heading(body: &str) -> Option<&str> {
    heading(body, HeadingLevel::H1)
}

/// The text of the first heading that is no deeper than `deepest`.
fn heading(body: &str, deepest: HeadingLevel) -> Option<&str> {
    let is_wanted = |event: &Event| matches!(event, Event::Start(Tag::Heading { level, .. }) if *level <= deepest);
    let (_, range) = Parser::new(&prepared(body)).into_offset_iter().find(|(event, _)| is_wanted(event))?;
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

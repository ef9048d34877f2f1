//! The elements that Word, Confluence and Notion write in ways of their own.

use std::sync::LazyLock;

use htmd::element_handler::{Element, HandlerResult, Handlers};
use regex::Regex;

use super::text_of;
use crate::pictures::Pictures;

/// A list's marker that was typed, or that Word wrote out. The first group is its number.
static MARKER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:(\d{1,3})\\?[.)]|[•·▪◦§\u{f0b7}]|\\-)\s+").expect("the pattern is constant"));
static LANGUAGE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:language-|brush: ?|sourceCode )([\w+#-]+)").expect("the pattern is constant"));
static WORD_LEVEL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"mso-list:\s*l\d+ level([1-9])").expect("the pattern is constant"));

pub(super) fn picture(element: &Element, pictures: &mut Pictures) -> Option<HandlerResult> {
    let attribute = |name| element.node.attr(name).map(|value| value.to_string()).unwrap_or_default();
    let alt = attribute("alt").replace(['[', ']', '\\'], " ").split_whitespace().collect::<Vec<_>>().join(" ");
    if attribute("class").contains("emoticon") {
        return Some(alt.into());
    }
    let Some(place) = pictures.place(attribute("src").trim()) else { return Some(alt.into()) };
    Some(format!("![{alt}]({})", place.replace(' ', "%20").replace('(', "%28").replace(')', "%29")).into())
}

pub(super) fn code_block(_: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let code = text_of(element.node);
    let inner = element.node.first_child();
    let hints = [element.node.attr("data-syntaxhighlighter-params"), element.node.attr("class")];
    let mut hints = hints.into_iter().chain([inner.as_ref().and_then(|inner| inner.attr("class"))]).flatten();
    let language = hints.find_map(|hint| Some(LANGUAGE.captures(&hint)?[1].to_lowercase())).unwrap_or_default();
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    let code = code.trim_end().trim_start_matches('\n');
    (!code.is_empty()).then(|| format!("\n\n{fence}{language}\n{code}\n{fence}\n\n").into())
}

/// One that starts with a number or a bullet is an item of a list to its reader, so it becomes one.
pub(super) fn paragraph(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let written = handlers.fallback(element)?;
    let text = written.content.trim();
    let Some(marker) = MARKER.captures(text) else { return Some(written) };
    let level = element.node.attr("style").and_then(|style| WORD_LEVEL.captures(&style)?[1].parse::<usize>().ok());
    let indent = "   ".repeat(level.map_or(0, |level| level - 1));
    let start = marker.get(1).map_or_else(|| "-".to_owned(), |number| format!("{}.", number.as_str()));
    Some(format!("\n\n{indent}{start} {}\n\n", &text[marker[0].len()..]).into())
}

pub(super) fn checkbox(_: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let is_box = element.node.attr("type").is_some_and(|kind| kind.eq_ignore_ascii_case("checkbox"));
    is_box.then(|| if element.node.attr("checked").is_some() { "[x] " } else { "[ ] " }.into())
}

/// A step that was struck out must not read as one to follow.
pub(super) fn struck(handlers: &dyn Handlers, element: &Element) -> Option<HandlerResult> {
    let inside = handlers.walk_children_content(element.node, element.context);
    let text = inside.trim();
    Some(if text.is_empty() { inside.clone() } else { inside.replacen(text, &format!("~~{text}~~"), 1) }.into())
}

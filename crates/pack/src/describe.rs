//! What stands in for a description: the words in which a text says what it is for.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use crate::limits::PORTABLE_DESCRIPTION_CHARS;
use crate::lines::{first_chars, one_line};
use crate::pattern;

/// What a text is for stands near its start.
const LOOKED_AT_CHARS: usize = 16_000;

/// A heading or a label under which people say it.
static PURPOSE: LazyLock<Regex> = LazyLock::new(|| {
    let words = "when to use.*|use when|purpose|summary|overview|description|goal|objective|meaning|about|tl;dr|\
                 identity and purpose|zweck|objectif|objetivo|概要|目的";
    pattern(&format!(r"(?i)^[\d.\s]*(?:{words})\W*$"))
});
/// `Owner: Support`, but not a sentence that has a colon in it.
static FIELD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^((?:[\w./&'-]+ ){0,2}[\w./&'-]+)\s*(?::+\s|：|:$)\s*(.*)$"));
/// Who wrote it and when, a site's shortcode, a callout's mark, a tag, or a placeholder alone.
static CHAFF: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)^(?:(?:created|last (?:updated|modified|edited|reviewed)|updated|written|version|copyright)\b.*\d|",
        r"(?:created|written) by |©|\{\{[<%]|\[!|\[toc\]$|:::|!\[\[|(?:#\S+\s*)+$|\$\w+$|import .* from |<[^<>]*>$)"
    ))
});

/// A heading, a paragraph or an item, as plain text.
#[derive(Default)]
struct Block {
    text: String,
    is_heading: bool,
    is_item: bool,
    /// Outside links, pictures and tables.
    has_own_words: bool,
}

/// One line. `title` is the frontmatter's.
pub(crate) fn stand_in(body: &str, title: Option<&str>) -> String {
    let (mut title, mut is_under_purpose) = (title.map(str::to_owned), false);
    let (mut first, mut first_field) = (None, None);
    for block in blocks(first_chars(body, LOOKED_AT_CHARS)) {
        if block.is_heading {
            is_under_purpose = PURPOSE.is_match(&block.text);
            title.get_or_insert(block.text);
            continue;
        }
        let mut prose = Vec::new();
        for line in block.text.lines().map(str::trim).filter(|_| block.has_own_words) {
            match FIELD.captures(line).filter(|_| prose.is_empty()) {
                Some(field) if PURPOSE.is_match(&field[1]) && field[2].is_empty() => is_under_purpose = true,
                Some(field) if PURPOSE.is_match(&field[1]) => prose.push(field.get(2).map_or("", |it| it.as_str())),
                Some(field) if !is_sentence(&field[2]) => drop(first_field.get_or_insert_with(|| line.to_owned())),
                _ if CHAFF.is_match(line) || !line.contains(char::is_alphanumeric) => {}
                _ => prose.push(line),
            }
            is_under_purpose |= prose.len() == 1 && prose[0].len() < line.len() && line.ends_with(prose[0]);
        }
        if !prose.is_empty() && is_under_purpose {
            return finished(&prose.join(" "));
        } else if !prose.is_empty() {
            first.get_or_insert((prose.join(" "), block.is_item));
        }
    }
    finished(&match (title, first) {
        // A first step alone does not say what it is a step of.
        (Some(title), Some((step, true))) => format!("{title}: {step}"),
        (_, Some((text, _))) => text,
        (title, None) => title.or(first_field).unwrap_or_default(),
    })
}

fn is_sentence(value: &str) -> bool {
    value.split_whitespace().count() > 5 && !value.contains(": ")
}

fn finished(text: &str) -> String {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{ARGUMENTS\}|\$ARGUMENTS(?:\[\d+\])?"));
    first_chars(&one_line(&PLACEHOLDER.replace_all(text, "…")), PORTABLE_DESCRIPTION_CHARS).trim_end().to_owned()
}

fn blocks(body: &str) -> Vec<Block> {
    // A prompt's tags, such as `<steps>`, would hide what follows them as HTML.
    let lines = crate::lines::lines(body).map(|line| line.text);
    let text: String = lines.flat_map(|line| [if is_tag(line.trim()) { "" } else { line }, "\n"]).collect();
    let (mut blocks, mut now) = (Vec::new(), Block::default());
    let (mut items, mut links, mut hidden) = (0_usize, 0_usize, 0_usize);
    for event in Parser::new_ext(&text, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS) {
        let ends_block = matches!(
            event,
            Event::Start(Tag::List(_)) | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::Heading(_))
        );
        if ends_block && !now.text.trim().is_empty() {
            let is_heading = matches!(event, Event::End(TagEnd::Heading(_)));
            blocks.push(Block { is_heading, is_item: items > 0, ..std::mem::take(&mut now) });
        }
        match event {
            Event::Start(Tag::Item) => items += 1,
            Event::End(TagEnd::Item) => items -= 1,
            Event::Start(Tag::Link { .. }) => links += 1,
            Event::End(TagEnd::Link) => links -= 1,
            Event::Start(Tag::Image { .. } | Tag::Table(_) | Tag::CodeBlock(_)) => hidden += 1,
            Event::End(TagEnd::Image | TagEnd::Table | TagEnd::CodeBlock) => hidden -= 1,
            Event::Text(words) | Event::Code(words) | Event::InlineHtml(words) if hidden == 0 => {
                now.has_own_words |= links == 0 && words.contains(char::is_alphabetic);
                now.text += &words;
            }
            Event::SoftBreak | Event::HardBreak => now.text.push('\n'),
            _ => {}
        }
    }
    blocks
}

fn is_tag(line: &str) -> bool {
    line.starts_with('<') && line.ends_with('>') && !line.starts_with("<!--") && line.matches('<').count() == 1
}

/// Whether a page only lists others.
pub(crate) fn is_only_links(body: &str) -> bool {
    let blocks = blocks(first_chars(body, LOOKED_AT_CHARS));
    let own = blocks.iter().filter(|block| block.has_own_words && !block.is_heading && !CHAFF.is_match(&block.text));
    !body.contains("```") && !body.contains('|') && own.count() == 0
}

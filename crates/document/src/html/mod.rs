//! A page's own content, without the site around it.

mod elements;
mod table;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use htmd::HtmlToMarkdown;
use htmd::element_handler::{Element, Handlers};
use htmd::node::Node;
use htmd::options::{BulletListMarker, HrStyle, NestingDepthLimit, Options};
use regex::bytes::Regex;

use crate::pictures::{Part, Pictures};
use crate::{Document, Error, Result};

const NAME: &str = "web page";
/// Parsing takes time by the square of how deeply elements nest.
const MOST_DEPTH: usize = 25_000;
const UNSEEN: [&str; 12] =
    ["head", "script", "style", "noscript", "template", "nav", "svg", "iframe", "button", "select", "dialog", "xml"];

/// A tag, with its name unless it is of an element that is left open without nesting.
static NESTING_TAG: LazyLock<Regex> = LazyLock::new(|| {
    let flat = "p|li|dd|dt|td|th|tr|option|br|hr|img|input|meta|link|col|source|wbr|a|path|use|circle|rect|line";
    Regex::new(&format!(r"(?i-u)<(/?)(?:(?:{flat})[\s/>]|([a-z][a-z0-9-]*))")).expect("the pattern is constant")
});

pub(crate) fn read(html: &str, parts: Vec<Part>) -> Result<Document> {
    let too_deep = || Error::TooLarge(NAME, format!("its elements nest more than {MOST_DEPTH} deep"));
    if nests_too_deeply(html) {
        return Err(too_deep());
    }
    let pictures = Arc::new(Mutex::new(Pictures::among(parts)));
    let converter = converter(pictures.clone());
    // As pasted from a web page, a no-break space stands for a space, in commands too.
    let html = html.trim_start_matches('\u{feff}').replace("&nbsp;", " ").replace('\u{a0}', " ");
    let tree = converter.html_to_tree(&html).map_err(|error| Error::Damaged(NAME, error.to_string()))?;
    let root = tree.root();
    let with_id = |id: &str| root.find(|node| node.attr("id").is_some_and(|own| &*own == id));
    let named = |tag: &str| root.find(|node| node.tag_name() == Some(tag));

    // Confluence puts the name of the space before the page's.
    let heading = with_id("title-text").map(|node| line_of(&node));
    let heading = heading.map(|text| text.split_once(" : ").map_or(&*text, |(_, page)| page).to_owned());
    let content = with_id("main-content").or_else(|| named("main")).unwrap_or_else(|| root.clone());
    let mut markdown = without_needless_escapes(converter.convert(&content).map_err(|_| too_deep())?.trim());
    if let Some(heading) = heading.as_ref().filter(|_| !markdown.is_empty()) {
        markdown = format!("# {heading}\n\n{markdown}");
    }
    let title = heading.or_else(|| named("title").map(|node| line_of(&node))).filter(|title| !title.is_empty());
    let pictures = std::mem::take(&mut *pictures.lock().unwrap_or_else(PoisonError::into_inner));
    let (pictures, warnings) = pictures.finish();
    Ok(Document { markdown: markdown + "\n", title, pictures, warnings })
}

fn converter(pictures: Arc<Mutex<Pictures>>) -> HtmlToMarkdown {
    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        hr_style: HrStyle::Dashes,
        nesting_depth_limit: NestingDepthLimit::Error(MOST_DEPTH),
        ..Options::default()
    };
    let picture = move |_: &dyn Handlers, element: &Element| {
        elements::picture(element, &mut pictures.lock().unwrap_or_else(PoisonError::into_inner))
    };
    let builder = HtmlToMarkdown::builder().options(options).skip_tags(UNSEEN.into());
    builder
        .add_handler(vec!["img"], picture)
        .add_handler(vec!["pre"], elements::code_block)
        .add_handler(vec!["p"], elements::paragraph)
        .add_handler(vec!["input"], elements::checkbox)
        .add_handler(vec!["del", "s", "strike"], elements::struck)
        .add_handler(vec!["table"], table::table)
        .build()
}

/// A name such as `shop_till` is copied into commands, so it must read as it was written.
fn without_needless_escapes(markdown: &str) -> String {
    static ESCAPE: LazyLock<regex::Regex> = LazyLock::new(|| {
        let pattern = r"(?s)````.*?````|```.*?```|\\`|`[^`\n]*`|[\pL\d](?:\\_)+|\\&[#\w]+;|\\&";
        regex::Regex::new(pattern).expect("the pattern is constant")
    });
    let plain = |found: &regex::Captures| {
        let (whole, after) = (&found[0], &markdown[found.get_match().end()..]);
        let is_inside_word = whole.ends_with('_') && after.starts_with(char::is_alphanumeric);
        if is_inside_word || whole == r"\&" { whole.replace('\\', "") } else { whole.to_owned() }
    };
    ESCAPE.replace_all(markdown, plain).into_owned()
}

/// By the tags alone, before the parser is let at them.
fn nests_too_deeply(html: &str) -> bool {
    let (mut open, mut depth) = (HashMap::<Vec<u8>, usize>::new(), 0);
    NESTING_TAG.captures_iter(html.as_bytes()).any(|tag| {
        let Some(name) = tag.get(2) else { return false };
        let count = open.entry(name.as_bytes().to_ascii_lowercase()).or_default();
        if tag[1].is_empty() {
            (*count, depth) = (*count + 1, depth + 1);
        } else if *count > 0 {
            (*count, depth) = (*count - 1, depth - 1);
        }
        depth > MOST_DEPTH
    })
}

/// The text under `node` as it stands, with a line break for each `<br>`.
fn text_of(node: &Node) -> String {
    match node.text() {
        Some(text) => text.to_string(),
        None if node.tag_name() == Some("br") => "\n".into(),
        None => node.children().iter().map(|child| text_of(&child)).collect(),
    }
}

fn line_of(node: &Node) -> String {
    text_of(node).split_whitespace().collect::<Vec<_>>().join(" ")
}

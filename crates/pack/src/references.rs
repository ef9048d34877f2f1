//! The paths that a text mentions.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;

use crate::markdown::{Part, classified_lines, link_targets};
use crate::outside::below;
use crate::{Layout, Pack};

pub(crate) const PLUGIN_ROOT: &str = "CLAUDE_PLUGIN_ROOT";

/// A path that starts at a plugin's root, or by going up. The first group is a variable before it.
static MENTION: LazyLock<Regex> = LazyLock::new(|| {
    let variable = r#"(CLAUDE_PLUGIN_ROOT|CLAUDE_SKILL_DIR|baseDir)\}?"?/"#;
    Regex::new(&format!(r#"(?:{variable}|\.\./)[^\s"'`()\[\]<>,;|#?]*"#)).expect("the pattern is constant")
});
/// Obsidian's `![[picture.png|300]]`, and HTML's picture.
static SHOWN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"!\[\[([^\]|#]+)|<img\s[^<>]*?src=["']([^"']+)"#).expect("the pattern is constant"));

pub(crate) struct Reference {
    pub offset: usize,
    pub path: String,
    pub is_from_plugin_root: bool,
    /// It can only be meant as a file that is there, and not as an example.
    is_definite: bool,
}

/// Those that may lead out of the pack. Where they lead is for the caller to find.
pub(crate) fn leading_out(text: &str, is_markdown: bool) -> Vec<Reference> {
    if !text.contains("../") && !text.contains(PLUGIN_ROOT) {
        return Vec::new();
    }
    let mut found = if is_markdown { links(text) } else { Vec::new() };
    found.retain(|link| link.path.contains("../") && !link.path.contains('{'));
    for mention in MENTION.captures_iter(text) {
        let (whole, variable) = (mention.get_match(), mention.get(1).map(|variable| variable.as_str()));
        let path = variable.and_then(|_| whole.as_str().split_once('/')).map_or(whole.as_str(), |(_, path)| path);
        let (path, is_from_plugin_root) = (path.trim_end_matches(['.', ':', '*', '!']), variable == Some(PLUGIN_ROOT));
        if is_from_plugin_root || path.starts_with("../") {
            let is_definite = variable.is_some();
            found.push(Reference { offset: whole.start(), path: path.to_owned(), is_from_plugin_root, is_definite });
        }
    }
    found
}

/// The links and pictures that are relative paths.
pub(crate) fn links(markdown: &str) -> Vec<Reference> {
    let shown = SHOWN.captures_iter(markdown).filter_map(|found| found.get(1).or(found.get(2)));
    let targets = link_targets(markdown).into_iter().chain(shown.map(|it| (it.start(), it.as_str().to_owned())));
    let reference = |(offset, target): (usize, String)| {
        let path = percent_decode_str(target.split(['#', '?']).next()?).decode_utf8().ok()?.replace('\\', "/");
        let is_relative = !path.is_empty() && !path.starts_with('/') && !path.contains(':');
        is_relative.then_some(Reference { offset, path, is_from_plugin_root: false, is_definite: true })
    };
    targets.filter_map(reference).collect()
}

/// What to say of each file outside the pack that its instructions need and that it lacks, by offset in the body.
pub(crate) fn missing_outside(pack: &Pack) -> Vec<(usize, String)> {
    let (body, layout) = (&pack.skill().body, Layout::of(pack));
    let mut references = leading_out(body, true);
    references.sort_by_key(|reference| reference.offset);
    let mut lines = (!references.is_empty()).then(|| classified_lines(body)).into_iter().flatten().peekable();
    let mut missing: Vec<(usize, String)> = Vec::new();
    for Reference { offset, path, is_from_plugin_root, is_definite } in references {
        while lines.next_if(|(line, _)| line.end() <= offset).is_some() {}
        let is_named_in_prose = lines.peek().is_some_and(|(_, part)| *part == Part::Prose)
            && [".md", ".sh", ".py"].iter().any(|ending| path.ends_with(ending));
        if !(is_definite || is_named_in_prose) || path.contains(['$', '{', '*', '%']) {
            continue;
        }
        let stored = if is_from_plugin_root { layout.stored_at_root(&path) } else { layout.stored(&path) };
        let is_there = stored.is_some_and(|it| pack.files().any(|(path, _)| below(&it, path.as_str()).is_some()));
        let shown = if is_from_plugin_root { format!("${{{PLUGIN_ROOT}}}/{path}") } else { path };
        let message = format!(
            "It refers to {shown}, which did not come along. If you have it, import the folder that holds both."
        );
        if !is_there && missing.len() < crate::limits::STEPS && missing.iter().all(|(_, said)| *said != message) {
            missing.push((offset, message));
        }
    }
    missing
}

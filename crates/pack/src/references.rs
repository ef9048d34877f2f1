//! The paths that a text mentions.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;

use crate::markdown::{Part, classified_lines, link_targets};
use crate::outside::below;
use crate::{Layout, Pack};

pub(crate) const PLUGIN_ROOT: &str = "CLAUDE_PLUGIN_ROOT";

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

pub(crate) fn may_lead_out(text: &str) -> bool {
    text.contains("../") || text.contains('$') && text.contains(PLUGIN_ROOT)
}

/// Those that may lead out of the pack, in order. Where they lead is for the caller to find.
///
/// Most packs have none, and the rest are many, so the text is searched and not parsed.
pub(crate) fn leading_out(text: &str) -> Vec<Reference> {
    let (mut found, mut searched) = (Vec::new(), 0);
    let upwards = text.contains("../").then(|| text.match_indices("../"));
    for (offset, _) in upwards.into_iter().flatten() {
        if offset < searched {
            continue;
        }
        let before = text[..offset].strip_suffix("./").filter(|it| !it.ends_with('.')).unwrap_or(&text[..offset]);
        let is_link = ["](", "](<", "]: "].iter().any(|opening| before.ends_with(opening));
        let written = if before.ends_with("](<") { text[offset..].split(['>', '\n']).next() } else { None };
        let written = written.unwrap_or_else(|| path_at(&text[offset..]));
        let variable = before.trim_end_matches(['/', '"', '}']);
        let is_definite = is_link || variable.ends_with("CLAUDE_SKILL_DIR") || variable.ends_with("{baseDir");
        let path = if is_link { percent_decode_str(written).decode_utf8_lossy().into() } else { written.to_owned() };
        found.push(Reference { offset, path, is_from_plugin_root: false, is_definite });
        searched = offset + written.len();
    }
    for (offset, _) in text.contains(PLUGIN_ROOT).then(|| text.match_indices(PLUGIN_ROOT)).into_iter().flatten() {
        let rest = text[offset + PLUGIN_ROOT.len()..].trim_start_matches(['}', '"']).strip_prefix('/');
        let reference =
            |rest| Reference { offset, path: path_at(rest).into(), is_from_plugin_root: true, is_definite: true };
        found.extend(rest.map(reference));
    }
    found.sort_by_key(|reference| reference.offset);
    found
}

/// The path at the start of `text`, without what ends a sentence.
fn path_at(text: &str) -> &str {
    let path = text.split(|c: char| c.is_whitespace() || "\"'`()[]<>,;|#?".contains(c)).next().unwrap_or_default();
    path.trim_end_matches(['.', ':', '*', '!'])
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
    let (mut lines, mut missing) = (None, Vec::<(usize, String)>::new());
    for Reference { offset, path, is_from_plugin_root, is_definite } in leading_out(body) {
        let stored = if is_from_plugin_root { layout.stored_at_root(&path) } else { layout.stored(&path) };
        let is_there = stored.is_some_and(|it| pack.files().any(|(path, _)| below(&it, path.as_str()).is_some()));
        let mut is_named_in_prose = || {
            let lines = lines.get_or_insert_with(|| classified_lines(body).peekable());
            while lines.next_if(|(line, _)| line.end() <= offset).is_some() {}
            lines.peek().is_some_and(|(_, part)| *part == Part::Prose)
        };
        let is_file = [".md", ".sh", ".py"].iter().any(|ending| path.ends_with(ending));
        if is_there || path.contains(['$', '{', '*', '%']) || !(is_definite || is_file && is_named_in_prose()) {
            continue;
        }
        let shown = if is_from_plugin_root { format!("${{{PLUGIN_ROOT}}}/{path}") } else { path };
        let message = format!(
            "It refers to {shown}, which was not imported with it. If you have it, import the folder that holds both."
        );
        if missing.len() < crate::limits::STEPS && missing.iter().all(|(_, said)| *said != message) {
            missing.push((offset, message));
        }
    }
    // Claude Code reads such a file from its user's home folder. No import reaches there.
    let mut said = std::collections::HashSet::new();
    let at_home = body.match_indices("@~/").map(|(offset, _)| (offset, path_at(&body[offset + "@~/".len()..])));
    for (offset, path) in at_home.filter(|(_, path)| said.insert(*path)).take(crate::limits::STEPS) {
        let message =
            format!("It refers to ~/{path}, which was not imported with it. Add that file, or paste in its text.");
        missing.push((offset, message));
    }
    missing.sort_by_key(|(offset, _)| *offset);
    missing
}

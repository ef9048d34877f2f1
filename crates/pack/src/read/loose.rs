//! Playbooks that are one file and no pack: notes, and other tools' commands, prompts and rules.

use std::path::Path;

use playbook_disk::Decoded;

use super::{Found, json};
use crate::{
    Error, Pack, Result,
    frontmatter::{BOM, Frontmatter, keys},
    lines::lines,
    path::is_skill_file,
    read_text,
};

const TOOL_ENDINGS: [&str; 3] = [".prompt.md", ".skill.md", ".mdc"];
const TEXT_ENDINGS: [&str; 4] = [".instructions.md", ".md", ".markdown", ".txt"];
/// In capitals only: `changelog.md` may well say how to write one.
const PROJECT_PAPERS: [&str; 9] =
    ["LICENSE", "LICENCE", "NOTICE", "CHANGELOG", "CONTRIBUTING", "SECURITY", "CODE_OF_CONDUCT", "AUTHORS", "SUPPORT"];

/// What the name and place of a file outside any pack say about it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Claim {
    /// Another tool's command, prompt or rule.
    Tool,
    /// A `.skill`.
    Upload,
    Markdown {
        at_top: bool,
    },
    Zip,
    /// At the top. Deeper down, JSON is nearly always some program's settings.
    Json,
}

/// How much a chosen file must show for itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trust {
    /// It is an item, even if it then fails.
    Full,
    /// It is passed over unless it [`is_evident`].
    IfEvident,
}

/// Only names are looked at here, since opening every file of a repository would take too long.
pub(super) fn claim(path: &str, at_top: bool) -> Option<Claim> {
    let path = format!("/{}", path.replace('\\', "/"));
    let name = path.rsplit('/').next()?;
    let (stem, lower) = (name.split('.').next()?, name.to_lowercase());
    let ends = |endings: &[&str]| endings.iter().any(|ending| lower.ends_with(ending));
    if stem.eq_ignore_ascii_case("readme") {
        None
    } else if ends(&TOOL_ENDINGS) || ends(&[".md"]) && path.contains("/.claude/commands/") {
        Some(Claim::Tool)
    } else if ends(&[".md", ".markdown"]) {
        (!PROJECT_PAPERS.contains(&stem)).then_some(Claim::Markdown { at_top })
    } else if ends(&[".skill"]) {
        Some(Claim::Upload)
    } else if ends(&[".zip"]) {
        Some(Claim::Zip)
    } else {
        (at_top && ends(&[".json"])).then_some(Claim::Json)
    }
}

/// A tree with packs or tools' files in it is a project, whose other Markdown is its documentation.
/// In any other tree, every Markdown file and zip is wanted.
pub(super) fn chosen<T>(candidates: Vec<(Claim, T)>, has_packs: bool) -> Vec<(Trust, T)> {
    let is_project = has_packs || candidates.iter().any(|(claim, _)| *claim == Claim::Tool);
    let trust = |claim| match claim {
        Claim::Json => Some(Trust::IfEvident),
        Claim::Markdown { at_top } if is_project => at_top.then_some(Trust::IfEvident),
        Claim::Zip if is_project => None,
        _ => Some(Trust::Full),
    };
    candidates.into_iter().filter_map(|(claim, file)| Some((trust(claim)?, file))).collect()
}

/// Whether this is a backup with a playbook in it, or Markdown with a name and a description.
pub(super) fn is_evident(bytes: &[u8]) -> bool {
    read_text(bytes.to_owned()).is_ok_and(|Decoded { text, .. }| {
        let described = |read: Frontmatter| read.get(keys::NAME).and(read.get(keys::DESCRIPTION)).is_some();
        Frontmatter::read(&text).is_ok_and(described) || json::holds_playbook(&text)
    })
}

/// A file's text, and what the user should be told about how it was read.
pub(super) struct Document {
    pub text: String,
    pub warnings: Vec<String>,
}

impl Document {
    /// A SKILL.md or a backup that was copied from a chat comes inside a code fence, or under a comment.
    pub fn unwrapped(decoded: Decoded) -> Self {
        let mut warnings = Vec::from_iter(decoded.warning("The file"));
        let text = decoded.text.trim_start_matches(BOM).trim();
        let fenced = text.strip_prefix("```").and_then(|rest| rest.split_once('\n')?.1.strip_suffix("```"));
        let commented = || lines(text).find(|line| !line.text.starts_with("//")).map(|line| &text[line.start..]);
        match fenced.map(|inner| inner.trim_end_matches('`')).or_else(commented) {
            Some(inner) if inner.len() < text.len() && is_evident(inner.as_bytes()) => {
                warnings.push("The code fence or comment around it was left out.".into());
                Self { text: inner.to_owned(), warnings }
            }
            _ => Self { text: decoded.text, warnings },
        }
    }
}

pub(super) fn markdown(path: &Path, decoded: Document) -> Result<Found> {
    let start: String = decoded.text.trim_start_matches(BOM).trim_start().chars().take(14).collect();
    if ["<!doctype html", "<html"].iter().any(|tag| start.to_lowercase().starts_with(tag)) {
        return Err(Error::WrongKind("a web page"));
    }
    Found::new(Pack::from_skill(&decoded.text)?, &stem(path), decoded.warnings)
}

/// The name that a file lends to a playbook without one: its own, or for SKILL.md its folder's.
pub(super) fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if is_skill_file(&name) {
        return path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned();
    }
    let mut endings = TOOL_ENDINGS.iter().chain(&TEXT_ENDINGS).chain(&[".zip", ".skill"]);
    let cut = endings.find_map(|ending| {
        let (stem, rest) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        rest.eq_ignore_ascii_case(ending).then_some(stem)
    });
    cut.unwrap_or(&name).to_owned()
}

//! Playbooks that are one file and no pack: notes, and other tools' commands, prompts and rules.

use std::path::Path;

use super::Found;
use crate::{Decoded, Error, Pack, Result, frontmatter::BOM, path::is_skill_file};

const TOOL_ENDINGS: [&str; 3] = [".prompt.md", ".skill.md", ".mdc"];
const TEXT_ENDINGS: [&str; 4] = [".instructions.md", ".md", ".markdown", ".txt"];
const PROJECT_PAPERS: [&str; 9] =
    ["readme", "license", "licence", "notice", "changelog", "contributing", "security", "code_of_conduct", "authors"];

/// How likely a file outside any pack is to be a playbook.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Claim {
    /// Its name or place says so.
    Certain,
    /// It counts only in a folder or an archive that holds nothing certain.
    Possible,
}

/// Only names are looked at here, since opening every file of a repository would take too long.
pub(super) fn claim(path: &str) -> Option<Claim> {
    let path = format!("/{}", path.replace('\\', "/").to_lowercase());
    let name = path.rsplit('/').next()?;
    let ends = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    if PROJECT_PAPERS.contains(&name.split('.').next()?) {
        None
    } else if ends(&TOOL_ENDINGS) || ends(&[".skill"]) || ends(&[".md"]) && path.contains("/.claude/commands/") {
        Some(Claim::Certain)
    } else {
        ends(&[".md", ".markdown", ".zip"]).then_some(Claim::Possible)
    }
}

/// Keeps the candidates that count, given whether packs were found beside them.
pub(super) fn chosen<T>(candidates: Vec<(Claim, T)>, has_packs: bool) -> Vec<T> {
    let picky = has_packs || candidates.iter().any(|(claim, _)| *claim == Claim::Certain);
    candidates.into_iter().filter(|(claim, _)| !picky || *claim == Claim::Certain).map(|(_, file)| file).collect()
}

pub(super) fn markdown(path: &Path, decoded: Decoded) -> Result<Found> {
    let start: String = decoded.text.trim_start_matches(BOM).trim_start().chars().take(14).collect();
    if ["<!doctype html", "<html"].iter().any(|tag| start.to_lowercase().starts_with(tag)) {
        return Err(Error::WrongKind("a web page"));
    }
    Found::new(Pack::from_skill(&decoded.text)?, &stem(path), decoded.warning.into_iter().collect())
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

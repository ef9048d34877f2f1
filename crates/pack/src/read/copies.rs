//! Tells old copies by their paths.

use std::sync::LazyLock;

use regex::Regex;

use crate::Name;
use crate::pattern;

/// Other agents keep live playbooks in these.
pub(super) const TOOL_FOLDERS: &str = ".agent .agents .amazonq .augment .claude .cline .clinerules .codex .continue \
    .copilot .cursor .factory .gemini .github .goose .kilocode .kiro .opencode .qwen .roo .trae .windsurf";

/// What editors, sync services and trash cans call theirs.
static CERTAIN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)^\.[^.]*(?:trash|archive|backup|history|versions|deleted|obsidian|bak\b|old\b)|^\$recycle\.bin$|^~\$|",
        r"\.(?:bak|old|orig|backup)(?:\b|\d|_)|~$|conflicted copy|\.sync-conflict-"
    ))
});
/// What people call theirs, and may also call a playbook.
static LIKELY: LazyLock<Regex> = LazyLock::new(|| {
    let words = "old|bak|backups?|archived?|archives|copy|trash|deprecated|legacy|obsolete|previous|kopie|copie";
    pattern(&format!(r"(?i)(?:^|[\W_])(?:{words})(?:$|[\W_\d])| \(?\d+\)?(?:\.\w+)?$"))
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Age {
    Live,
    /// It is an old copy if another has its name.
    Doubtful,
    Old,
}

/// `path` is from the folder that the user chose, whose own name counts for nothing.
pub(super) fn age(path: &str) -> Age {
    let of_part = |part: &str| match part {
        _ if CERTAIN.is_match(part) => Age::Old,
        _ if LIKELY.is_match(part) || part.starts_with('.') && !is_tool_folder(part) => Age::Doubtful,
        _ => Age::Live,
    };
    path.split('/').map(of_part).max().unwrap_or(Age::Live)
}

/// Whether a doubtful one is a copy of the playbook that has its `name`. Two that are both called `backup` are not.
pub(super) fn is_copy_of(path: &str, name: &Name) -> bool {
    let is_own_name = |part: &&str| Name::slug(super::names::stem(part)).as_ref() == Some(name);
    path.split('/').filter(|part| !is_own_name(part)).any(|part| age(part) != Age::Live)
}

pub(super) fn is_tool_folder(name: &str) -> bool {
    name.starts_with('.') && TOOL_FOLDERS.split(' ').any(|folder| folder == name)
}

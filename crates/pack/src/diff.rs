use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{File, Pack, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum LineChange {
    Same,
    Added,
    Removed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct DiffLine {
    pub change: LineChange,
    /// Without its line ending.
    pub text: String,
    pub old_line: Option<u32>,
    pub new_line: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum FileChange {
    Added,
    Removed,
    Changed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct FileDiff {
    pub path: String,
    pub change: FileChange,
    /// Not text, or too large to compare by line. It then has no hunks.
    pub binary: bool,
    /// The new executable bit, if it changed.
    pub executable: Option<bool>,
    pub hunks: Vec<Vec<DiffLine>>,
}

/// The files that differ, SKILL.md first. Without `old`, every file is added.
pub fn diff(old: Option<&Pack>, new: &Pack) -> Vec<FileDiff> {
    let files = old.into_iter().chain([new]).flat_map(Pack::files);
    let paths: BTreeSet<_> = files.map(|(path, _)| (!path.is_skill(), path)).collect();
    let compare = |(_, path)| {
        let (before, after) = (old.and_then(|old| old.file(path)), new.file(path));
        let change = match (before, after) {
            _ if before == after => return None,
            (None, _) => FileChange::Added,
            (_, None) => FileChange::Removed,
            _ => FileChange::Changed,
        };
        let texts = before.map_or(Some(""), comparable).zip(after.map_or(Some(""), comparable));
        Some(FileDiff {
            path: path.to_string(),
            change,
            binary: texts.is_none(),
            executable: after.map(File::executable).filter(|&bit| bit != before.is_some_and(File::executable)),
            hunks: texts.map(|(before, after)| hunks(before, after)).unwrap_or_default(),
        })
    };
    paths.into_iter().filter_map(compare).collect()
}

/// The text of a file that is small enough to compare by line.
pub(crate) fn comparable(file: &File) -> Option<&str> {
    (file.size() <= limits::SKILL_BYTES).then(|| file.text()).flatten()
}

fn hunks(old: &str, new: &str) -> Vec<Vec<DiffLine>> {
    let patch = diffy::create_patch(old, new);
    let convert = |hunk: &diffy::Hunk<str>| {
        let numbers = |range: diffy::HunkRange| (range.start()..).map_while(|number| u32::try_from(number).ok());
        let (mut old_lines, mut new_lines) = (numbers(hunk.old_range()), numbers(hunk.new_range()));
        let lines = hunk.lines().iter().map(|line| {
            let (change, text, old_line, new_line) = match line {
                diffy::Line::Context(text) => (LineChange::Same, text, old_lines.next(), new_lines.next()),
                diffy::Line::Delete(text) => (LineChange::Removed, text, old_lines.next(), None),
                diffy::Line::Insert(text) => (LineChange::Added, text, None, new_lines.next()),
            };
            DiffLine { change, text: text.trim_end_matches(['\r', '\n']).to_owned(), old_line, new_line }
        });
        lines.collect()
    };
    patch.hunks().iter().map(convert).collect()
}

//! Keeps a program from changing what git would run for the user later.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::view::Access;
use crate::real_path;

/// In `.git`: what git runs, or reads to know what to run.
const RUNS: [&str; 5] = ["hooks", "config", "config.worktree", "modules", "worktrees"];
const DEPTH: usize = 3;
const MOST_LOOKED_AT: usize = 2000;

/// For the repositories in `folder` or a little below it.
pub(super) fn guards(folder: &Path) -> impl Iterator<Item = (PathBuf, Access)> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false).max_depth(Some(DEPTH - 1)).filter_entry(|entry| {
        entry.file_type().is_some_and(|kind| kind.is_dir())
            && !matches!(entry.file_name().to_str(), Some(".git" | "node_modules"))
    });
    let gits = walk.build().filter_map(Result::ok).take(MOST_LOOKED_AT).map(|entry| entry.path().join(".git"));
    // A link that a program has made must not open what it points at.
    let is_inside = move |(path, _): &(PathBuf, Access)| path.starts_with(folder);
    gits.filter(|git| git.symlink_metadata().is_ok_and(|it| !it.is_symlink())).flat_map(guarded).filter(is_inside)
}

/// `.git` has a rule of its own so that it cannot be renamed, and another put in its place.
fn guarded(git: PathBuf) -> Vec<(PathBuf, Access)> {
    // Only what exists can be guarded, and a folder for hooks could otherwise be made.
    if !git.join("config").is_file() || fs::create_dir_all(git.join("hooks")).is_err() {
        return vec![(git, Access::Read)];
    }
    let run = RUNS.iter().map(|name| git.join(name)).chain(other_hooks(&git)).filter(|path| path.exists());
    let run: Vec<_> = run.filter_map(|path| real_path(&path).ok()).map(|path| (path, Access::Read)).collect();
    run.into_iter().chain([(git, Access::Write)]).collect()
}

/// Where `core.hooksPath` points. Of a dot folder it is all, since Husky's `.husky/_` runs the scripts above it.
fn other_hooks(git: &Path) -> Option<PathBuf> {
    let (config, root) = (fs::read_to_string(git.join("config")).ok()?, git.parent()?);
    let mut pairs = config.lines().filter_map(|line| line.split_once('='));
    let path =
        Path::new(pairs.rfind(|(key, _)| key.trim().eq_ignore_ascii_case("hooksPath"))?.1.trim().trim_matches('"'));
    let mut parts = path.strip_prefix(root).unwrap_or(path).components().filter(|part| *part != Component::CurDir);
    let first = root.join(parts.next().filter(|part| matches!(part, Component::Normal(_)))?);
    Some(if first.file_name()?.to_str()?.starts_with('.') && first != git { first } else { root.join(path) })
}

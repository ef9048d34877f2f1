//! The walk that listing and searching share.

use std::fs;
use std::path::Path;

use ignore::{DirEntry, WalkBuilder};
use playbook_agent::ToolError;

use super::Places;
use crate::support::io_failure;

/// A walk in the order of names. It follows no link, and so stays under `root`.
pub(super) fn walk(places: &Places, root: &Path) -> Result<WalkBuilder, ToolError> {
    fs::metadata(root).map_err(io_failure("read", root))?;
    let library = places.library.clone();
    let mut walk = WalkBuilder::new(root);
    walk.follow_links(false).hidden(false).git_global(false).sort_by_file_name(Ord::cmp);
    walk.filter_entry(move |entry| entry.file_name() != ".git" && entry.path() != library);
    Ok(walk)
}

/// An entry's path from `root`, or its name if it is `root` itself.
pub(super) fn relative(entry: &DirEntry, root: &Path) -> String {
    let path = entry.path().strip_prefix(root).ok().filter(|_| entry.depth() > 0);
    path.unwrap_or(Path::new(entry.file_name())).display().to_string()
}

//! Tells from a program's output that the sandbox stood in its way. A program only ever sees an ordinary error.

use std::path::Path;

use super::view::{Access, View};
use crate::real_path;

const READ_ONLY: [&str; 2] = ["read-only file system", "device or resource busy"];
const NO_NETWORK: [&str; 15] = [
    "network is unreachable",
    "could not resolve",
    "name resolution",
    "name or service not known",
    "connection refused",
    "failed to connect",
    "couldn't connect",
    "could not connect",
    "unable to connect",
    "enotfound",
    "eai_again",
    "econnrefused",
    "enetunreach",
    "no such host",
    "error connecting to",
];
const NOT_THERE: [&str; 7] =
    ["no such file", "not found", "can't cd", "cannot open", "enoent", "does not exist", "permission denied"];
const MOST_LINES: usize = 200;

/// What it was kept from, to follow "The sandbox kept it from". Of a program that went well, only a refused write counts,
/// since it may have printed a log.
pub(crate) fn cause(output: &str, has_failed: bool, view: &View) -> Option<String> {
    let lines = || output.lines().rev().take(MOST_LINES).map(|line| (line, line.to_lowercase()));
    let saying = |signs: &'static [&str]| lines().filter(|(_, lower)| signs.iter().any(|sign| lower.contains(sign)));
    if saying(if has_failed { &READ_ONLY } else { &READ_ONLY[..1] }).next().is_some() {
        return Some("writing outside its folders".to_owned());
    }
    if !has_failed {
        return None;
    }
    if !view.network && saying(&NO_NETWORK).next().is_some() {
        return Some("using the network".to_owned());
    }
    let words = saying(&NOT_THERE).flat_map(|(line, _)| line.split([' ', '\'', '"', '‘', '’', ':', ',']));
    let mut paths = words.filter(|word| !word.is_empty()).filter_map(|word| real_path(&view.folder.join(word)).ok());
    let is_closed = |path: &Path| matches!(view.access(path), None | Some(Access::Hidden)) && !path.starts_with("/dev");
    match paths.find(|path| is_closed(path) && path.exists()) {
        Some(path) => Some(format!("reading {}", path.display())),
        None => saying(&["operation not permitted"]).next().map(|_| "something that needs more rights".to_owned()),
    }
}

//! Tells from a program's output that the sandbox stood in its way. A program only ever sees an ordinary error.

use std::path::{Path, PathBuf};

use super::view::{Access, View, check_folder, is_its_own};
use crate::{Places, real_path};

const READ_ONLY: [&str; 2] = ["read-only file system", "device or resource busy"];
const NO_NETWORK: [&str; 16] = [
    "network is unreachable",
    "could not resolve",
    "unable to resolve",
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
/// How the usual clients begin their own errors.
const CLIENTS: [&str; 6] = ["curl: ", "wget: ", "ssh: ", "nc: ", "ping: ", "fatal: unable to access"];
const NOT_THERE: [&str; 9] = [
    "no such file",
    "not found",
    "can't cd",
    "cannot open",
    "enoent",
    "does not exist",
    "permission denied",
    "directory nonexistent",
    "not a git repository",
];
const MOST_LINES: usize = 200;

pub(crate) struct Cause {
    /// To follow "The sandbox kept it from".
    pub deed: String,
    /// To follow "It needs".
    pub need: &'static str,
}

/// A command that went well may have printed a log, so a lost connection counts only in a client's own words, as in
/// `curl … | head`.
pub(crate) fn cause(output: &str, has_failed: bool, view: &View, places: &Places) -> Option<Cause> {
    let lines = || output.lines().rev().take(MOST_LINES).map(|line| (line, line.to_lowercase()));
    let saying = |signs: &'static [&str]| lines().filter(|(_, lower)| signs.iter().any(|sign| lower.contains(sign)));
    let paths = |line: &str| -> Vec<(bool, PathBuf)> {
        let words = line.split([' ', '\'', '"', '‘', '’', ':', ',']).filter(|word| !word.is_empty());
        words.filter_map(|word| Some((word.contains('/'), real_path(&view.folder.join(word)).ok()?))).collect()
    };
    let at = |verb: &str, path: PathBuf| {
        let folder = path.ancestors().find(|it| it.is_dir()).filter(|_| !path.ends_with(".git"));
        let is_guarded = |it| check_folder(places, it).is_err() || verb == "writing" && is_inside_written(view, it);
        let need = if folder.is_none_or(is_guarded) { "to run with no sandbox" } else { "that folder to be allowed" };
        Cause { deed: format!("{verb} {}", path.display()), need }
    };
    if let Some((line, _)) = saying(if has_failed { &READ_ONLY } else { &READ_ONLY[..1] }).next() {
        let unnamed =
            || Cause { deed: "writing outside its folders".to_owned(), need: "another folder, or no sandbox" };
        let named = paths(line).into_iter().rfind(|(is_path, _)| *is_path);
        return Some(named.map_or_else(unnamed, |(_, path)| at("writing", path)));
    }
    let counts = |line: &str| has_failed || CLIENTS.iter().any(|client| line.starts_with(client));
    if !view.network && saying(&NO_NETWORK).any(|(line, _)| counts(line)) {
        return Some(Cause { deed: "using the network".to_owned(), need: "the network to be allowed" });
    }
    for (is_path, path) in saying(&NOT_THERE).flat_map(|(line, _)| paths(line)) {
        if view.is_open(&path) || is_its_own(&path) || path.parent().is_none() {
            continue;
        }
        if path.exists() {
            return Some(at("reading", path));
        }
        // The sandbox has its own of these folders, so a file that is missing there is simply missing.
        let is_stand_in = |it: &Path| it.parent().is_none() || it.ends_with("tmp") || view.home.as_deref() == Some(it);
        if has_failed && is_path && path.parent().is_some_and(|it| it.is_dir() && !is_stand_in(it)) {
            return Some(at("reaching", path));
        }
    }
    let refused = saying(&["operation not permitted"]).next().filter(|_| has_failed);
    refused.map(|_| Cause { deed: "something that needs more rights".to_owned(), need: "to run with no sandbox" })
}

/// What is read-only there is guarded on purpose.
fn is_inside_written(view: &View, folder: &Path) -> bool {
    view.rules.iter().any(|(holder, access)| *access == Access::Write && folder.starts_with(holder))
}

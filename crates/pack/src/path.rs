use std::{collections::HashMap, fmt};

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use crate::{Error, Result, limits};

pub const SKILL_FILE: &str = "SKILL.md";

const CLUTTER: [&str; 7] = ["__MACOSX", ".DS_Store", "Thumbs.db", ".git", "node_modules", ".venv", "__pycache__"];

/// A file's place in its pack: relative, NFC, with `/`, and safe to write on Linux, macOS and Windows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, specta::Type)]
#[serde(transparent)]
pub struct PackPath(String);

impl PackPath {
    pub fn parse(text: &str) -> Result<Self> {
        let invalid = |reason| Error::InvalidPath { path: text.to_owned(), reason };
        let normal: String = text.nfc().map(|c| if c == '\\' { '/' } else { c }).collect();
        if normal.starts_with('/') {
            return Err(invalid("leads out of the playbook's folder"));
        }
        let parts: Vec<&str> = normal.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        if let Some(reason) = parts.iter().find_map(|part| fault(part)) {
            return Err(invalid(reason));
        }
        match parts[..] {
            [] => Err(invalid("names no file")),
            [only] if is_skill_file(only) => Ok(Self::skill()),
            [.., last] if is_skill_file(last) => Err(invalid("would start another playbook inside this one")),
            _ if parts.len() > limits::DEPTH => Err(invalid("is more than 32 levels deep")),
            _ => Ok(Self(parts.join("/"))),
        }
    }

    pub fn skill() -> Self {
        Self(SKILL_FILE.to_owned())
    }

    pub fn is_skill(&self) -> bool {
        self.0 == SKILL_FILE
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for PackPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

fn fault(part: &str) -> Option<&'static str> {
    if part == ".." {
        Some("leads out of the playbook's folder")
    } else if part.contains(|c: char| c.is_control() || "<>:\"|?*".contains(c)) {
        Some("holds a control character or one of < > : \" | ? *, which Windows does not allow")
    } else if part.ends_with(['.', ' ']) {
        Some("has a name that ends in a dot or a space, which Windows does not allow")
    } else if is_device(part) {
        Some("has a name that is reserved on Windows")
    } else if part.len() > 255 {
        Some("has a name of more than 255 bytes")
    } else if is_clutter(part) {
        Some("has a name that belongs to another program and is never part of a playbook")
    } else {
        None
    }
}

pub(crate) fn is_skill_file(name: &str) -> bool {
    name.eq_ignore_ascii_case(SKILL_FILE)
}

/// Whether a file or folder of this name is left by an operating system or a tool.
pub(crate) fn is_clutter(name: &str) -> bool {
    name.starts_with("._") || CLUTTER.iter().any(|clutter| clutter.eq_ignore_ascii_case(name))
}

/// Windows reserves these names with any ending.
pub(crate) fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or_else(|| stem.strip_prefix("lpt"));
    matches!(&*stem, "con" | "prn" | "aux" | "nul" | "conin$" | "conout$")
        || port.is_some_and(|n| n.chars().count() == 1 && "123456789¹²³".contains(n))
}

/// The paths taken so far, as a file system that ignores case sees them.
#[derive(Default)]
pub(crate) struct Occupied {
    files: HashMap<String, PackPath>,
    folders: HashMap<String, PackPath>,
}

impl Occupied {
    pub fn claim(&mut self, path: &PackPath) -> Result<()> {
        let folded = path.0.to_uppercase().to_lowercase();
        let parents = || folded.match_indices('/').map(|(at, _)| &folded[..at]);
        let rival = (self.files.get(&folded).or_else(|| self.folders.get(&folded)))
            .or_else(|| parents().find_map(|parent| self.files.get(parent)));
        if let Some(rival) = rival {
            return Err(Error::Collision(rival.0.clone(), path.0.clone()));
        }
        for parent in parents() {
            self.folders.entry(parent.to_owned()).or_insert_with(|| path.clone());
        }
        self.files.insert(folded, path.clone());
        Ok(())
    }
}

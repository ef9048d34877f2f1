//! Looks for credentials in a pack before it leaves the device.
//!
//! A match only holds a playbook until its owner has looked, so the patterns lean towards finding
//! too much. They know the shapes of common keys; a bare password in prose is beyond them.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};
use serde::Serialize;

use crate::{File, FileHash, Pack, PackPath, private::is_named_for_secrets};

/// Bytes of a line that are shown on either side of the match's start.
const CONTEXT: usize = 120;

/// What it is called, and its pattern. A group marks a value that may turn out to be a placeholder.
const SHAPES: &[(&str, &str)] = &[
    ("a private key", r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----|PuTTY-User-Key-File-\d|AGE-SECRET-KEY-1"),
    ("a token for a Playbooks server", r"\bpbk_[0-9a-f]{64}"),
    ("an AWS access key", r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    ("a GitHub token", r"\b(?:gh[pousr]_|github_pat_)(\w{30,})"),
    ("a GitLab token", r"\bglpat-([\w-]{20,})"),
    ("a Slack token", r"\b(?:xox[abeprs]|xapp)-(\d[\w-]{9,})|hooks\.slack\.com/services/T\w+/B\w+/(\w{16,})"),
    ("a Stripe key", r"\b[rs]k_(?:live|test)_(\w{16,})"),
    ("a model provider's API key", r"\b(?:sk-|gsk_|hf_)((?:[a-z0-9]+-){0,2}[\w-]*[A-Z0-9][\w-]{19,})"),
    ("a Google API key", r"\bAIza([\w-]{35})"),
    ("a package registry's token", r"\b(?:npm_|pypi-AgE)([A-Za-z0-9][\w-]{35,})"),
    ("a signed web token", r"\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.([\w-]{16,})"),
    ("a password in an address", r#"://[^\s:/@"'`]*:([^\s/@"'`]{3,})@[\w\[]"#),
    ("an Authorization header", r"(?i)\b(?:bearer|authorization\W{1,4}(?:basic|token)) +([\w.~+/=-]{16,})"),
];

/// `NAME=value` and `name: value`. Its value must also look made up by a machine or a person, unlike code.
const ASSIGNMENT: &str = r#"(?i)(?:password|passwd|_pass|_pwd?|passphrase|secret|token|(?:api|access|private|account|secret)[_ -]?key)["'*]{0,2}[ \t]*[:=][* \t]*["'`]?([^\s"'`,;()]{6,})(\(?)"#;

const PLACEHOLDERS: [&str; 12] =
    ["your", "xxxx", "...", "***", "changeme", "placeholder", "redacted", "example", "_here", "-here", "${", "{{"];
pub(crate) const KEY_STORES: [&str; 5] = [".p12", ".pfx", ".jks", ".keystore", ".kdbx"];

static PATTERNS: LazyLock<(Vec<(&str, Regex)>, Regex)> = LazyLock::new(|| {
    let compile = |pattern| RegexBuilder::new(pattern).unicode(false).build().expect("the patterns are constant");
    (SHAPES.iter().map(|(kind, pattern)| (*kind, compile(pattern))).collect(), compile(ASSIGNMENT))
});

/// A line that looks as if it held a credential.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct Secret {
    pub path: String,
    /// From 1.
    pub line: u32,
    pub text: String,
    /// Such as "an AWS access key".
    pub kind: String,
    /// Stays the same while the line does, wherever in its file it moves.
    #[serde(skip)]
    pub fingerprint: String,
}

/// One for each suspect line, by path and line.
pub fn secrets(pack: &Pack) -> Vec<Secret> {
    pack.files().flat_map(|(path, file)| in_file(path, file)).collect()
}

fn in_file(path: &PackPath, file: &File) -> Vec<Secret> {
    let secret = |kind: &str, line, text: &[u8], identity: &[u8]| Secret {
        path: path.to_string(),
        line,
        text: String::from_utf8_lossy(text).trim().replace(char::is_control, " "),
        kind: kind.to_owned(),
        fingerprint: FileHash::of(&[path.as_str().as_bytes(), b"\0", identity].concat()).to_string(),
    };
    if KEY_STORES.iter().any(|ending| path.as_str().to_lowercase().ends_with(ending)) {
        return vec![secret("a file of keys", 1, b"", file.hash().as_bytes())];
    }
    // Without its NULs, UTF-16 reads as ASCII.
    let bytes: Vec<u8> = file.bytes().iter().copied().filter(|byte| *byte != 0).collect();
    let mut matches = suspects(&bytes);
    matches.sort_by_key(|(at, _)| *at);

    let mut matches = matches.into_iter().peekable();
    let (mut found, mut start) = (Vec::new(), 0);
    for (line, number) in bytes.split_inclusive(|byte| *byte == b'\n').zip(1..) {
        let end = start + line.len();
        let on_line = std::iter::from_fn(|| matches.next_if(|(at, _)| *at < end));
        // A known shape says more than an assignment.
        if let Some((at, kind)) = on_line.min_by_key(|(_, kind)| kind.is_none()) {
            let shown = &line[(at - start).saturating_sub(CONTEXT)..line.len().min(at - start + CONTEXT)];
            // Every private key starts with the same line, so leave for one must not cover the next.
            let identity = if kind == Some(SHAPES[0].0) { &bytes[at..] } else { line.trim_ascii() };
            let identity = &identity[..identity.len().min(line.len() + 4096)];
            found.push(secret(kind.unwrap_or("a password or key"), number, shown, identity));
        }
        start = end;
    }
    if found.is_empty() && !bytes.trim_ascii().is_empty() && is_named_for_secrets(path.as_str()) {
        found.push(secret("a file of passwords or keys", 1, b"", file.hash().as_bytes()));
    }
    found
}

/// Where each starts, and its kind unless it is a plain assignment.
fn suspects(bytes: &[u8]) -> Vec<(usize, Option<&'static str>)> {
    let (shapes, assignment) = &*PATTERNS;
    let mut found = Vec::new();
    for (kind, shape) in shapes {
        for groups in shape.captures_iter(bytes) {
            if !groups.iter().skip(1).flatten().any(|value| is_placeholder(value.as_bytes())) {
                found.push((groups.get_match().start(), Some(*kind)));
            }
        }
    }
    for groups in assignment.captures_iter(bytes) {
        let (_, [value, call]) = groups.extract();
        let at = groups.get_match().start();
        // .NET names every assembly with a PublicKeyToken.
        if call.is_empty() && !is_placeholder(value) && is_made_up(value) && !bytes[..at].ends_with(b"PublicKey") {
            found.push((at, None));
        }
    }
    found
}

fn is_placeholder(value: &[u8]) -> bool {
    let value = String::from_utf8_lossy(value).to_lowercase();
    value.starts_with(['$', '<', '{', '[', '%'])
        || matches!(value.as_str(), "pass" | "password" | "secret" | "token" | "test" | "postgres")
        || PLACEHOLDERS.iter().any(|word| value.contains(word))
}

/// Letters with digits, or a long run of mixed case. That leaves out words, numbers and most names in code.
fn is_made_up(value: &[u8]) -> bool {
    let has = |class: fn(&u8) -> bool| value.iter().any(class);
    let case_changes = value.windows(2).filter(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let is_reference = value.contains(&b'[') || value.windows(3).any(|part| part == b"://");
    !is_reference && (has(u8::is_ascii_alphabetic) && has(u8::is_ascii_digit) || case_changes.count() >= 5)
}

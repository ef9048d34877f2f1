//! The files beside a SKILL.md that are not meant to go wherever the playbook goes.

use std::{fmt, sync::LazyLock};

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use crate::secrets::KEY_STORES;

const NAMES: [&str; 9] =
    [".envrc", ".dev.vars", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials", ".htpasswd"];
const FOLDERS: [&str; 4] = [".ssh", ".aws", ".gnupg", ".kube"];
const SSH_KEYS: [&str; 4] = ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];
/// `.env.example` shows which variables to set, and is meant to be passed on.
const SAMPLES: [&str; 6] = ["example", "sample", "template", "dist", "defaults", "schema"];
/// Of files that may hold a key after other things, as a certificate's or a service account's does.
const KEY_ENDINGS: [&str; 3] = [".pem", ".key", ".json"];
const LARGEST_KEY_BYTES: usize = 64 << 10;

static KEY: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?s-u)-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----.{0,200}?[A-Za-z0-9+/]{40}|PuTTY-User-Key-File-\d";
    Regex::new(pattern).expect("the pattern is constant")
});

/// A file that stays out of its pack until the user adds it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct LeftOut {
    /// A folder's ends in a slash.
    pub path: String,
    pub why: Privacy,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Privacy {
    IgnoredByGit,
    HoldsSecrets,
}

impl LeftOut {
    pub fn covers(&self, path: &str) -> bool {
        path == self.path || self.path.ends_with('/') && path.starts_with(&self.path)
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = match self.why {
            Privacy::IgnoredByGit => "git ignores it",
            Privacy::HoldsSecrets => "such a file holds passwords or keys",
        };
        write!(f, "Left out {:?}: {why}.", self.path)
    }
}

/// Whether this is a file such as `.env`, or a private key.
pub fn holds_secrets(path: &str, bytes: &[u8]) -> bool {
    let may_follow = || KEY_ENDINGS.iter().any(|ending| path.to_lowercase().ends_with(ending));
    let is_key = || {
        let is_plain = |text: &str| !text.contains('\0') && !text.contains("PRIVATE KEY") && !text.contains("PuTTY-");
        if str::from_utf8(bytes).is_ok_and(is_plain) {
            return false;
        }
        // Without its byte order mark and its NULs, a key in UTF-16 reads like any other.
        let ascii: Vec<u8> = bytes.iter().copied().filter(|byte| (1..0x80).contains(byte)).collect();
        KEY.find(&ascii).is_some_and(|key| ascii[..key.start()].trim_ascii().is_empty() || may_follow())
    };
    is_named_for_secrets(path) || bytes.len() <= LARGEST_KEY_BYTES && is_key()
}

pub(crate) fn is_named_for_secrets(path: &str) -> bool {
    let path = path.to_lowercase();
    let name = path.rsplit('/').next().unwrap_or_default().trim_end_matches('~');
    let is_sample = name.split(['.', '-', '_']).any(|word| SAMPLES.contains(&word));
    let is_env = name.ends_with(".env") || [".env.", ".env-", ".env_"].iter().any(|start| name.starts_with(start));
    is_env && !is_sample
        || NAMES.contains(&name)
        || SSH_KEYS.contains(&name.trim_end_matches("_sk"))
        || KEY_STORES.iter().any(|ending| name.ends_with(ending))
        || path.ends_with(".docker/config.json")
        || path.split('/').any(|part| FOLDERS.contains(&part))
}

use std::{collections::BTreeMap, fmt, path::Path, sync::Arc};

use sha2::{Digest as _, Sha256};

use crate::{CODEX_FILE, Error, File, PackPath, Result, Skill, limits, path::Occupied};

const SCRIPT_ENDINGS: [&str; 16] =
    ["sh", "bash", "zsh", "fish", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "php", "ps1", "bat", "cmd", "exe"];

/// Identifies a pack's content: its paths, each file's hash and its executable bit.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(String);

impl Digest {
    fn of(files: &BTreeMap<PackPath, File>) -> Self {
        let mut hasher = Sha256::new();
        for (path, file) in files {
            // A path holds no NUL and the rest has a fixed width, so no two packs feed the same bytes.
            hasher.update(path.as_str());
            hasher.update([0, u8::from(file.executable())]);
            hasher.update(file.hash().as_bytes());
        }
        Self(format!("v1-{}", hex::encode(hasher.finalize())))
    }

    /// Takes back what [`Digest::as_str`] gave.
    pub fn from_stored(text: String) -> Self {
        Self(text)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// A playbook's files. It always has a readable SKILL.md, is within the limits, and can be written
/// out on any operating system. Clones share the files.
#[derive(Clone, Debug)]
pub struct Pack(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    files: BTreeMap<PackPath, File>,
    skill_text: String,
    skill: Skill,
    digest: Digest,
}

impl Pack {
    pub fn new(files: impl IntoIterator<Item = (PackPath, File)>) -> Result<Self> {
        let mut sorted = BTreeMap::new();
        let mut occupied = Occupied::default();
        let mut tally = Tally::default();
        for (path, file) in files {
            occupied.claim(&path)?;
            tally.add(&path, file.size())?;
            sorted.insert(path, file);
        }
        let bytes = sorted.get(&PackPath::skill()).ok_or(Error::NoSkill)?.bytes();
        let skill_text = std::str::from_utf8(bytes).map_err(|_| Error::WrongKind("a file that is not UTF-8 text"))?;
        let skill = Skill::read(skill_text)?.beside(sorted.get(&PackPath::parse(CODEX_FILE)?));
        let skill_text = skill_text.to_owned();
        Ok(Self(Arc::new(Contents { digest: Digest::of(&sorted), files: sorted, skill_text, skill })))
    }

    /// A pack of SKILL.md alone.
    pub fn from_skill(text: &str) -> Result<Self> {
        Self::new([(PackPath::skill(), File::new(text.into(), false))])
    }

    /// The same files with another SKILL.md.
    pub fn with_skill_text(&self, text: &str) -> Result<Self> {
        Self::new(self.files().map(|(path, file)| {
            let file = if path.is_skill() { File::new(text.into(), file.executable()) } else { file.clone() };
            (path.clone(), file)
        }))
    }

    /// The same files, and these in addition or in their place.
    pub fn with_files(&self, files: impl IntoIterator<Item = (PackPath, File)>) -> Result<Self> {
        let mut all = self.0.files.clone();
        all.extend(files);
        Self::new(all)
    }

    /// Every file, SKILL.md included, sorted by path.
    pub fn files(&self) -> impl Iterator<Item = (&PackPath, &File)> {
        self.0.files.iter()
    }

    pub fn file(&self, path: &PackPath) -> Option<&File> {
        self.0.files.get(path)
    }

    pub fn skill_text(&self) -> &str {
        &self.0.skill_text
    }

    pub fn skill(&self) -> &Skill {
        &self.0.skill
    }

    pub fn digest(&self) -> &Digest {
        &self.0.digest
    }

    /// Whether any file could be run.
    pub fn has_scripts(&self) -> bool {
        self.files().any(|(path, file)| is_script(path, file))
    }
}

/// Zips made on Windows carry no executable bit, so the ending counts too.
pub(crate) fn is_script(path: &PackPath, file: &File) -> bool {
    !path.is_skill() && could_run(path.as_str(), file)
}

pub(crate) fn could_run(path: &str, file: &File) -> bool {
    let ending = Path::new(path).extension().unwrap_or_default();
    let is_named_so = SCRIPT_ENDINGS.iter().any(|script| ending.eq_ignore_ascii_case(script));
    file.executable() || file.bytes().starts_with(b"#!") || is_named_so
}

impl PartialEq for Pack {
    fn eq(&self, other: &Self) -> bool {
        self.digest() == other.digest()
    }
}

impl Eq for Pack {}

/// Holds a growing pack to the limits.
#[derive(Default)]
pub(crate) struct Tally {
    files: usize,
    bytes: u64,
}

impl Tally {
    pub fn add(&mut self, path: &PackPath, size: u64) -> Result<()> {
        if size > limits::FILE_BYTES {
            let limit = if path.is_skill() { limits::SKILL_BYTES } else { limits::FILE_BYTES };
            return Err(Error::too_large(path.as_str(), limit));
        }
        self.files += 1;
        self.bytes += size;
        if self.files > limits::PACK_FILES {
            Err(Error::too_many_files())
        } else if self.bytes > limits::PACK_BYTES {
            Err(Error::too_large("The playbook", limits::PACK_BYTES))
        } else {
            Ok(())
        }
    }
}

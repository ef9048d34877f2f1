//! From a list of files to a named pack, the same way for folders and archives.

use super::{Budget, limit_for};
use crate::{
    Error, File, LeftOut, Name, Pack, PackPath, Privacy, Result, SKILL_FILE, check, conflict,
    frontmatter::Frontmatter,
    holds_secrets, limits,
    lines::first_chars,
    markdown::{first_heading, inline_commands},
    pack::Tally,
    path::{Occupied, is_device},
    read_text,
    references::missing_outside,
};

/// An import keeps every pack's warnings in memory, so they are bounded too.
const MOST_WARNINGS: usize = 20;
const WARNING_CHARS: usize = 400;

/// A pack that was read, and the name that it asks for.
#[derive(Clone, Debug)]
pub struct Found {
    pub name: Name,
    pub pack: Pack,
    /// What the user should be told about how it was read.
    pub warnings: Vec<String>,
    /// The private files beside it. The warnings name them too.
    pub left_out: Vec<LeftOut>,
    /// The warning that SKILL.md's encoding was guessed, if it was.
    pub guess: Option<String>,
    /// Its SKILL.md is not the text of the file that it came from, so an edit cannot be written back.
    pub is_converted: bool,
}

impl Found {
    /// `fallback` is the folder's name or the file's stem.
    pub(super) fn new(pack: Pack, fallback: &str, mut warnings: Vec<String>) -> Result<Self> {
        let skill = pack.skill();
        let given = [skill.name.as_deref(), Some(fallback)].into_iter().flatten().find_map(Name::slug);
        let name = given.or_else(|| Name::slug(first_heading(&skill.body)?)).or_else(|| Name::slug("playbook"));
        let name = name.ok_or(Error::Empty)?;
        match &skill.name {
            Some(written) if written.chars().count() > limits::NAME_CHARS => {
                warnings.push(format!("The name is longer than {} characters and was cut.", limits::NAME_CHARS));
            }
            Some(written) if Name::parse(written).is_err() => {
                warnings.push(format!("The name {written:?} became \"{name}\"."));
            }
            None if fallback.chars().count() > limits::NAME_CHARS => {
                warnings.push(format!("The file's name is longer than {} characters and was cut.", limits::NAME_CHARS));
            }
            _ => {}
        }
        Self::named(pack, name, warnings)
    }

    pub(super) fn named(pack: Pack, name: Name, mut warnings: Vec<String>) -> Result<Self> {
        let skill = pack.skill();
        if skill.description.is_empty() && skill.body.trim().is_empty() {
            return Err(Error::Empty);
        }
        conflict::find(&pack, |_| false).map_or(Ok(()), Err)?;
        if is_device(name.as_str()) {
            warnings.push(check::reserved_name(&name));
        }

        let frontmatter = Frontmatter::read(pack.skill_text())?;
        warnings.extend(check::frontmatter_problems(&frontmatter).into_iter().map(|problem| problem.message));
        let faults = crate::plan::problems(&pack).into_iter().filter_map(|fault| Some((fault.line?, fault.message)));
        warnings.extend(faults.take(3).map(|(line, message)| format!("playbook.yaml, line {line}: {message}")));
        if frontmatter.text_or_metadata("visibility").is_some_and(|text| asks_for_public(&text)) {
            warnings.insert(0, LANDS_PRIVATE.into());
        }
        if frontmatter.get("globs").or(frontmatter.get("alwaysApply")).or(frontmatter.get("applyTo")).is_some() {
            warnings.push("File patterns and alwaysApply do nothing here. It is chosen by its description.".into());
        }
        if !inline_commands(&skill.body).is_empty() {
            warnings.push("It has commands that run when it is used. You are asked before each.".into());
        }
        let more = warnings.len().saturating_sub(MOST_WARNINGS);
        let listed = warnings.iter().take(MOST_WARNINGS).map(|warning| first_chars(warning, WARNING_CHARS).to_owned());
        let warnings = listed.chain((more > 0).then(|| format!("There are {more} more warnings."))).collect();
        Ok(Self { name, pack, warnings, left_out: Vec::new(), guess: None, is_converted: false })
    }

    pub(super) fn converted(self) -> Self {
        Self { is_converted: true, ..self }
    }

    /// Adds the files that it refers to, and says which are missing.
    pub(super) fn with_referred(mut self, files: Vec<(PackPath, File)>) -> Self {
        match (!files.is_empty()).then(|| self.pack.with_files(files)) {
            Some(Ok(pack)) => self.pack = pack,
            Some(Err(error)) => {
                self.warnings.push(format!("The files that it refers to could not be imported with it. {error}"))
            }
            None => {}
        }
        let missing = missing_outside(&self.pack).into_iter().take(MOST_WARNINGS);
        self.warnings.extend(missing.map(|(_, message)| first_chars(&message, WARNING_CHARS).to_owned()));
        self
    }
}

pub(super) const LANDS_PRIVATE: &str =
    "The file asks to be shared, but an import never shares anything. It stays private.";

pub(super) fn asks_for_public(visibility: &str) -> bool {
    visibility.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("public"))
}

/// A file that has not been read yet. `handle` is how its folder or archive finds it again.
#[derive(Clone)]
pub(super) struct Member<H> {
    /// From the pack's root, as it was named.
    pub path: String,
    pub size: u64,
    pub executable: bool,
    pub handle: H,
}

/// A pack's files, and why others were left out.
pub(super) struct Members<H> {
    pub files: Vec<Member<H>>,
    pub dropped: Vec<String>,
    private: Vec<LeftOut>,
    /// Paths that the user has put in the playbook, private or not.
    added: Vec<String>,
}

impl<H> Default for Members<H> {
    fn default() -> Self {
        Self::with_added(&[])
    }
}

/// Where members' bytes come from.
pub(super) trait Container {
    type Handle;

    /// Reads a member through the budget, which stops it at `limit`.
    fn bytes(&mut self, member: &Member<Self::Handle>, limit: u64, budget: &mut Budget) -> Result<Vec<u8>>;
}

impl<H> Members<H> {
    pub fn with_added(added: &[String]) -> Self {
        Self { files: Vec::new(), dropped: Vec::new(), private: Vec::new(), added: added.to_vec() }
    }

    /// Leaves a private file or folder out, unless the user has added it. Says whether it did.
    pub fn withholds(&mut self, private: LeftOut) -> bool {
        let is_withheld = !self.added.iter().any(|path| private.covers(path));
        self.private.extend(is_withheld.then_some(private));
        is_withheld
    }

    pub fn leave_out(&mut self, path: &str, reason: &str) {
        self.dropped.push(format!("Left out {:?}: it {reason}.", first_chars(path, 200)));
    }

    /// Checks every path and declared size before it reads a byte, so that a refusal is quick.
    pub fn read(mut self, from: &mut impl Container<Handle = H>, fallback: &str, budget: &mut Budget) -> Result<Found> {
        let mut members = std::mem::take(&mut self.files);
        members.sort_by(|a, b| (a.path != SKILL_FILE, &a.path).cmp(&(b.path != SKILL_FILE, &b.path)));
        let (mut occupied, mut declared) = (Occupied::default(), Tally::default());
        let mut wanted = Vec::new();
        for member in members {
            match PackPath::parse(&member.path).and_then(|path| occupied.claim(&path).map(|()| path)) {
                Ok(path) if path.is_skill() && member.size > limit_for(&path) => {
                    return Err(Error::too_large(SKILL_FILE, limits::SKILL_BYTES));
                }
                Ok(path) => {
                    declared.add(&path, member.size)?;
                    wanted.push((path, member));
                }
                Err(Error::InvalidPath { reason, .. }) => self.leave_out(&member.path, reason),
                Err(Error::Collision(rival, _)) => {
                    self.leave_out(&member.path, &format!("would collide with {rival:?} on Windows or macOS"));
                }
                Err(error) => return Err(error),
            }
        }

        let mut guess = None;
        let mut actual = Tally::default();
        let mut files = Vec::new();
        for (path, member) in wanted {
            let mut bytes = from.bytes(&member, limit_for(&path), budget)?;
            actual.add(&path, bytes.len() as u64)?;
            if path.is_skill() {
                let decoded = read_text(bytes)?;
                guess = decoded.warning(SKILL_FILE);
                bytes = decoded.text.into_bytes();
            } else if holds_secrets(path.as_str(), &bytes)
                && self.withholds(LeftOut { path: path.to_string(), why: Privacy::HoldsSecrets })
            {
                continue;
            }
            files.push((path, File::new(bytes, member.executable)));
        }
        let warnings = guess.iter().cloned().chain(self.private.iter().map(LeftOut::to_string)).chain(self.dropped);
        let found = Found::new(Pack::new(files)?, fallback, warnings.collect())?;
        Ok(Found { left_out: self.private, guess, ..found })
    }
}

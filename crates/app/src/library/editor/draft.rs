//! A playbook as the editor holds it, and the way from there to a pack.

use std::path::PathBuf;

use playbook_pack::limits::TITLE_CHARS;
use playbook_pack::{CODEX_FILE, Edit, Field, File, Invocation, Name, Pack, PackPath, Skill, codex_settings, one_line};
use playbook_store::{Db, Playbook, PlaybookId, RevisionId};
use serde::{Deserialize, Serialize};

use super::parse_hash;
use crate::base::{Code, Error, Result};

/// Stored as JSON while it is unsaved, so a new field needs a default.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Draft {
    /// The playbook's id, or the one that it will get.
    pub id: PlaybookId,
    /// The revision that the editor loaded; `None` before the first save.
    pub base: Option<RevisionId>,
    /// If empty, it follows from the title.
    pub name: String,
    /// `None` leaves SKILL.md's as it is.
    #[serde(default)]
    pub title: Option<String>,
    /// If empty, words from the body stand in.
    pub description: String,
    pub argument_hint: String,
    pub invocation: Invocation,
    /// All of SKILL.md before the body. The fields above are spliced into it where they differ.
    pub frontmatter: String,
    pub body: String,
    /// Without SKILL.md.
    pub files: Vec<DraftFile>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct DraftFile {
    pub path: String,
    pub executable: bool,
    pub content: Content,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Content {
    /// Unchanged, and so not sent to the editor.
    Stored {
        hash: String,
        size: u32,
    },
    Text {
        text: String,
    },
    /// A file that the user picked, read when the draft is saved.
    Disk {
        source: PathBuf,
    },
}

impl Draft {
    pub(super) fn blank() -> Self {
        Self {
            id: PlaybookId::generate(),
            base: None,
            name: String::new(),
            title: Some(String::new()),
            description: String::new(),
            argument_hint: String::new(),
            invocation: Invocation::Both,
            frontmatter: String::new(),
            body: String::new(),
            files: Vec::new(),
        }
    }

    pub(super) fn of(db: &Db, playbook: &Playbook) -> Result<Self> {
        let text = db.skill_text(&playbook.revision)?;
        let (frontmatter, body) = playbook_pack::split(&text);
        let files = db.files(&playbook.revision)?.into_iter().map(|file| DraftFile {
            path: file.path,
            executable: file.executable,
            content: Content::Stored { hash: file.hash, size: file.size },
        });
        let draft = Self {
            id: playbook.id.clone(),
            base: Some(playbook.revision.clone()),
            name: playbook.name.to_string(),
            frontmatter: frontmatter.to_owned(),
            body: body.to_owned(),
            files: files.collect(),
            ..Self::blank()
        };
        // The title and the description are not the playbook's own, which an override may have replaced.
        Ok(Self { invocation: playbook.invocation, ..draft.with_fields(&Skill::read(&text)?) })
    }

    /// The draft with all that `skill` says of itself but its name.
    pub(super) fn with_fields(self, skill: &Skill) -> Self {
        Self {
            title: Some(skill.title.clone().unwrap_or_default()),
            description: own_description(skill).to_owned(),
            argument_hint: skill.argument_hint.clone().unwrap_or_default(),
            invocation: skill.invocation,
            ..self
        }
    }

    /// The name and pack that saving would store.
    pub(crate) fn build(&self, db: &Db) -> Result<(Name, Pack)> {
        let name = self.valid_name()?;
        if let Some((_, error)) = self.faults().into_iter().next() {
            return Err(error);
        }
        let mut files = vec![(PackPath::skill(), File::new(self.skill_text(db)?.into_bytes(), self.skill_mode(db)?))];
        for file in &self.files {
            files.push(self.file(db, file)?);
        }
        // Codex's own file would overrule the switch.
        for (_, file) in files.iter_mut().filter(|(path, _)| path.as_str() == CODEX_FILE) {
            let was_manual = self.base(db)?.map(|base| db.skill(base)).transpose()?;
            let is_switched = was_manual.is_some_and(|was| !was.invocation.by_model()) && self.invocation.by_model();
            if let Some(settings) = codex_settings(Some(file), true).filter(|_| is_switched) {
                *file = File::new(settings.into_bytes(), false);
            }
        }
        Ok((name, Pack::new(files)?))
    }

    pub(crate) fn valid_name(&self) -> Result<Name> {
        Ok(match self.name.trim() {
            "" => Name::from_title(self.title.as_deref().unwrap_or_default())?,
            name => Name::parse(name)?,
        })
    }

    /// What is wrong with the fields other than the name.
    pub(super) fn faults(&self) -> Vec<(Field, Error)> {
        let mut faults: Vec<_> = check_title(self.title.as_deref().unwrap_or_default())
            .err()
            .map(|error| (Field::Name, error))
            .into_iter()
            .collect();
        if self.description.contains('\0') {
            let message = "The description holds an invisible NUL character. Type it again.";
            faults.push((Field::Description, Error::new(Code::NotText, message)));
        }
        if self.description.trim().is_empty() && self.body.trim().is_empty() {
            let message = "The playbook is empty. Write what should be done, in your own words.";
            faults.push((Field::Body, Error::new(Code::MissingDescription, message)));
        }
        faults
    }

    /// SKILL.md with only the lines of changed fields rewritten.
    pub(crate) fn skill_text(&self, db: &Db) -> Result<String> {
        let mut text = self.as_loaded(db)?;
        // A name that the library gave (`tea-2`) stays out of the pack until the user renames it.
        let base_name = self.base(db)?.map(|base| db.revision(base)).transpose()?.map(|base| base.name);
        let given = db.find_playbook(&self.id)?.map(|playbook| playbook.name).filter(|_| base_name.is_some());
        let rename =
            self.valid_name().ok().filter(|name| ![&base_name, &given].iter().any(|it| it.as_ref() == Some(name)));
        // Unreadable text is left for `Pack::new` to refuse, with the cause.
        let was = Skill::read(&text).ok();
        let differs = |field: fn(&Skill) -> &str, value: &str| was.as_ref().map_or("", field).trim() != value.trim();
        // A title that is the name says nothing more.
        let title = self.title.as_deref().map(one_line);
        let is_name = |title: &str| self.base.is_none() && rename.as_ref().is_some_and(|name| name.as_str() == title);
        let title =
            title.filter(|title| !is_name(title) && differs(|skill| skill.title.as_deref().unwrap_or(""), title));
        let edits = [
            rename.as_ref().map(Edit::Name),
            title.as_deref().map(Edit::Title),
            differs(own_description, &self.description).then(|| Edit::Description(&self.description)),
            differs(|skill| skill.argument_hint.as_deref().unwrap_or(""), &self.argument_hint)
                .then(|| Edit::ArgumentHint(self.argument_hint.trim())),
            (was.as_ref().map_or(Invocation::Both, |skill| skill.invocation) != self.invocation)
                .then_some(Edit::Invocation(self.invocation)),
        ];
        for edit in edits.into_iter().flatten() {
            text = playbook_pack::edit(&text, edit);
        }
        Ok(text)
    }

    /// Frontmatter and body joined, with the line endings that the editor dropped.
    fn as_loaded(&self, db: &Db) -> Result<String> {
        let Some(base) = self.base(db)? else {
            // Without one, a body that starts with `---` would be taken for the frontmatter.
            let frontmatter = if self.frontmatter.is_empty() { "---\n---\n\n" } else { &self.frontmatter };
            return Ok(join(frontmatter, &self.body));
        };
        Ok(restore_line_endings(&db.skill_text(base)?, &join(&self.frontmatter, &self.body)))
    }

    pub(crate) fn file(&self, db: &Db, file: &DraftFile) -> Result<(PackPath, File)> {
        let path = PackPath::parse(&file.path)?;
        let bytes = match &file.content {
            Content::Stored { hash, .. } => db.bytes(parse_hash(hash)?)?,
            Content::Text { text } => {
                let old = self.base(db)?.map(|base| db.file(base, path.as_str())).transpose()?.flatten();
                restore_line_endings(old.as_ref().and_then(File::text).unwrap_or(""), text).into_bytes()
            }
            Content::Disk { source } => read_picked(source)?,
        };
        Ok((path, File::new(bytes, file.executable)))
    }

    fn skill_mode(&self, db: &Db) -> Result<bool> {
        let old = self.base(db)?.map(|base| db.file(base, playbook_pack::SKILL_FILE)).transpose()?;
        Ok(old.flatten().is_some_and(|file| file.executable()))
    }

    /// `None` also if the playbook was purged while the editor was open: the draft then makes a new one.
    pub(super) fn base(&self, db: &Db) -> Result<Option<&RevisionId>> {
        Ok(db.find_playbook(&self.id)?.and(self.base.as_ref()))
    }
}

pub(super) fn check_title(title: &str) -> Result<()> {
    let message = match title.trim().chars().count() {
        _ if title.contains('\0') => "The title holds an invisible NUL character. Type it again.".to_owned(),
        length if length > TITLE_CHARS => format!("The title has {length} characters. Use {TITLE_CHARS} at most."),
        _ => return Ok(()),
    };
    Err(Error::new(Code::InvalidTitle, message))
}

/// Words that stand in for a description go on following the text, and are not written into it.
fn own_description(skill: &Skill) -> &str {
    if skill.has_own_description { &skill.description } else { "" }
}

/// A file that ended at its closing `---` has no line break for a new body to follow.
fn join(frontmatter: &str, body: &str) -> String {
    let gap = if frontmatter.trim_end_matches([' ', '\t']).ends_with("---") && !body.is_empty() { "\n" } else { "" };
    format!("{frontmatter}{gap}{body}")
}

fn restore_line_endings(old: &str, new: &str) -> String {
    if old == new { new.to_owned() } else { playbook_pack::keep_line_endings(old, &new.replace("\r\n", "\n")) }
}

fn read_picked(source: &std::path::Path) -> Result<Vec<u8>> {
    use std::io::Read;
    // Opening a pipe could wait for ever.
    if source.exists() && !source.is_file() {
        return Err(Error::new(
            Code::Io,
            format!("{} is a folder, a pipe or a device. Choose a file.", source.display()),
        ));
    }
    // One byte over the limit is enough for `Pack::new` to refuse it.
    let mut bytes = Vec::new();
    std::fs::File::open(source)
        .and_then(|file| file.take(playbook_pack::limits::FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(Error::io("read", source))?;
    Ok(bytes)
}

//! Playbooks that are one file and no pack: notes, documents, and other tools' commands, prompts and rules.

use playbook_disk::Decoded;
use playbook_document::is_web_page;

use super::names::words;
use super::sort::{Kind, Loose};
use super::{Found, archive, commands, json, positional};
use crate::frontmatter::{BOM, Frontmatter, keys};
use crate::lines::lines;
use crate::markdown::first_heading;
use crate::{File, Name, Pack, PackPath, Result, SKILL_FILE, limits, read_text};

/// A file's text, and what the user should be told about how it was read.
pub(super) struct Text {
    pub text: String,
    pub warnings: Vec<String>,
}

pub(super) enum Read {
    One(Box<Found>),
    /// It may hold any number of playbooks.
    Json(Text),
}

/// A Word file is a zip too.
pub(super) fn is_archive(bytes: &[u8]) -> bool {
    archive::is_zip(bytes) && !archive::is_document(std::io::Cursor::new(bytes))
}

/// A file is known by what it holds. Its path lends a name, and says whether it is a command.
pub(super) fn read(file: &Loose, bytes: Vec<u8>) -> Result<Read> {
    let one = |found: Result<Found>| found.map(|found| Read::One(Box::new(found)));
    if let Some(kind) = playbook_document::Kind::of(&bytes) {
        return one(document(file, bytes, kind, Vec::new()));
    }
    if archive::is_zip(&bytes) {
        return Err(crate::Error::WrongKind("a spreadsheet or a presentation"));
    }
    let decoded = read_text(bytes)?;
    let guess = decoded.warning("The file");
    let Text { text, mut warnings } = unwrapped(decoded);
    let is_json = json::is_json(&text, &file.path);
    if is_web_page(&text) || file.kind == Kind::Page && !is_json {
        return one(document(file, text.into_bytes(), playbook_document::Kind::Html, warnings));
    }
    if let Some(skill) = commands::as_skill(&text, &file.path, &mut warnings)? {
        return one(named(file, Pack::from_skill(&skill)?, warnings).map(Found::converted));
    }
    if is_json {
        return Ok(Read::Json(Text { text, warnings }));
    }
    let rewritten = match file.kind {
        Kind::Pattern => commands::from_fabric(&text),
        _ if file.kind == Kind::Command || declares_command(&text) => positional::rewritten(&text, &mut warnings),
        _ => None,
    };
    let found = named(file, Pack::from_skill(rewritten.as_ref().unwrap_or(&text))?, warnings)?;
    one(Ok(Found { guess, is_converted: rewritten.is_some(), ..found }))
}

/// A command that has been taken out of its folder still has a command's frontmatter.
fn declares_command(text: &str) -> bool {
    Frontmatter::read(text).is_ok_and(|read| read.get(keys::ARGUMENT_HINT).is_some() && read.get(keys::NAME).is_none())
}

fn named(file: &Loose, pack: Pack, warnings: Vec<String>) -> Result<Found> {
    let title = Frontmatter::read(pack.skill_text())?.get("title").map(|title| words(&title.text));
    let title = title.filter(|title| !file.keeps_name && fits(title));
    // A command is called by its path, whatever its frontmatter says.
    match Name::slug(&file.name).filter(|_| file.kind == Kind::Command && !file.path.ends_with(".prompt.md")) {
        Some(name) => Found::named(pack, name, warnings),
        None => Found::new(pack, title.as_ref().unwrap_or(&file.name), warnings),
    }
}

fn fits(title: &str) -> bool {
    title.chars().count() <= limits::NAME_CHARS && Name::slug(title).is_some()
}

fn document(file: &Loose, bytes: Vec<u8>, kind: playbook_document::Kind, mut warnings: Vec<String>) -> Result<Found> {
    let document = playbook_document::read(bytes, kind)?;
    warnings.extend(document.warnings);
    let mut files = Vec::new();
    for picture in document.pictures {
        files.push((PackPath::parse(&picture.path)?, File::new(picture.bytes, false)));
    }
    // Confluence names a page by its number alone, if its title is not plain.
    let is_unnamed = !file.name.contains(char::is_alphabetic) || file.name.to_lowercase().starts_with("untitled");
    let title = first_heading(&document.markdown).or(document.title.as_deref()).filter(|it| is_unnamed && fits(it));
    let name = title.unwrap_or(&file.name).to_owned();
    // A rule at its start would be taken for frontmatter.
    let text = document.markdown.trim_start().trim_start_matches("---").trim_start().to_owned();
    files.push((PackPath::parse(SKILL_FILE)?, File::new(text.into_bytes(), false)));
    Found::new(Pack::new(files)?, &name, warnings).map(Found::converted)
}

/// Whether this is a backup with a playbook in it, another tool's command, or Markdown with a name and a description.
pub(super) fn is_evident(bytes: &[u8]) -> bool {
    read_text(bytes.to_owned()).is_ok_and(|Decoded { text, .. }| {
        let described = |read: Frontmatter| read.get(keys::NAME).and(read.get(keys::DESCRIPTION)).is_some();
        Frontmatter::read(&text).is_ok_and(described) || json::holds_playbook(&text) || commands::is_one(&text)
    })
}

/// A SKILL.md or a backup that was copied from a chat comes inside a code fence, or under a comment.
fn unwrapped(decoded: Decoded) -> Text {
    let mut warnings = Vec::from_iter(decoded.warning("The file"));
    let text = decoded.text.trim_start_matches(BOM).trim();
    let fenced = text.strip_prefix("```").and_then(|rest| rest.split_once('\n')?.1.strip_suffix("```"));
    let commented = || lines(text).find(|line| !line.text.starts_with("//")).map(|line| &text[line.start..]);
    match fenced.map(|inner| inner.trim_end_matches('`')).or_else(commented) {
        Some(inner) if inner.len() < text.len() && is_evident(inner.as_bytes()) => {
            warnings.push("The code fence or comment around it was left out.".into());
            Text { text: inner.to_owned(), warnings }
        }
        _ => Text { text: decoded.text, warnings },
    }
}

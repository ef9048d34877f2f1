//! A playbook's files as resources, `skill://NAME/PATH`, and the Skills extension, which lists the same files.
//!
//! Clients let their model list both, so a manual-only playbook is in neither list.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use playbook_app::{Code, Error, FileInfo, McpSession, Name, Offered, OfferedPack, Reader, Result, SKILL_FILE};
use rmcp::model::{
    DIRECTORY_MIME_TYPE, GetSkillResult, ListResourceTemplatesResult, ListResourcesResult, ListSkillsResult,
    ReadResourceResult, Resource, ResourceContents, ResourceTemplate, Skill, SkillResource, SkillResources,
};
use serde_json::Value;

use super::page;

const SCHEME: &str = "skill://";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');
/// In Base64 this is well within the 16 MiB that clients take in one message.
const MOST_BYTES: usize = 10 << 20;

pub fn uri(name: &Name, path: &str) -> String {
    format!("{SCHEME}{}", utf8_percent_encode(&format!("{name}/{path}"), ESCAPED))
}

pub fn templates() -> ListResourceTemplatesResult {
    let template = ResourceTemplate::new(format!("{SCHEME}{{name}}/{{+path}}"), "playbook-file");
    ListResourceTemplatesResult::with_all_items(vec![
        template.with_description("A file of a playbook, such as SKILL.md"),
    ])
}

pub fn list(session: &McpSession, cursor: Option<&str>) -> Result<ListResourcesResult> {
    let start = page::start(cursor)?;
    let (name, path) = start.split_once('/').unwrap_or((start, ""));
    let mut resources = Vec::new();
    for (offered, pack) in packs(session, name)? {
        let rest = pack.files.iter().filter(|file| offered.name.as_str() != name || file.path.as_str() >= path);
        resources.extend(rest.map(|file| describe(&offered, file, format!("{}/{}", offered.name, file.path))));
        if resources.len() > page::SIZE {
            break;
        }
    }
    let next_cursor = page::cut(&mut resources, |first| first.name.clone());
    Ok(ListResourcesResult { next_cursor, ..ListResourcesResult::with_all_items(resources) })
}

pub fn read(session: &McpSession, uri: &str) -> Result<ReadResourceResult> {
    let (offered, path) = locate(session, Reader::ModelFollowing, uri)?;
    let contents = if path == SKILL_FILE {
        ResourceContents::text(session.pack(&offered)?.skill.text, uri).with_mime_type("text/markdown")
    } else {
        let file = session.file(&offered, &path)?;
        if file.bytes().len() > MOST_BYTES {
            let message = format!("{path} is over {} MiB, which is too much for one message.", MOST_BYTES >> 20);
            return Err(Error::new(Code::TooLarge, message));
        }
        let (contents, usual) = match file.text() {
            Some(text) => (ResourceContents::text(text, uri), "text/plain"),
            None => (ResourceContents::blob(BASE64_STANDARD.encode(file.bytes()), uri), "application/octet-stream"),
        };
        contents.with_mime_type(mime_type(&path).unwrap_or(usual))
    };
    Ok(ReadResourceResult::new(vec![contents]))
}

pub fn read_directory(session: &McpSession, folder: &str, cursor: Option<&str>) -> Result<ListResourcesResult> {
    let (offered, path) = locate(session, Reader::ModelFollowing, folder.trim_end_matches('/'))?;
    let prefix = if path.is_empty() { path } else { format!("{path}/") };
    let mut children = BTreeMap::new();
    for file in session.pack(&offered)?.files {
        let Some(inside) = file.path.strip_prefix(&prefix) else { continue };
        let child = match inside.split_once('/') {
            Some((name, _)) => {
                Resource::new(uri(&offered.name, &format!("{prefix}{name}")), name).with_mime_type(DIRECTORY_MIME_TYPE)
            }
            None => describe(&offered, &file, inside.to_owned()),
        };
        children.insert(child.name.clone(), child);
    }
    if children.is_empty() {
        return Err(Error::new(Code::NotFound, format!("{folder} is not a folder of a playbook.")));
    }
    let mut resources: Vec<_> = children.split_off(page::start(cursor)?).into_values().collect();
    let next_cursor = page::cut(&mut resources, |first| first.name.clone());
    Ok(ListResourcesResult { next_cursor, ..ListResourcesResult::with_all_items(resources) })
}

pub fn list_skills(session: &McpSession, cursor: Option<&str>) -> Result<ListSkillsResult> {
    let mut offered = session.list(Reader::Model, page::start(cursor)?, page::SIZE + 1)?;
    let next_cursor = page::cut(&mut offered, |first| first.name.to_string());
    let skills = offered.iter().filter_map(|offered| or_skip(offered, skill(session, offered))).collect();
    Ok(ListSkillsResult { next_cursor, ..ListSkillsResult::with_all_items(skills) })
}

pub fn get_skill(session: &McpSession, uri: &str) -> Result<GetSkillResult> {
    let skill = skill(session, &locate(session, Reader::Model, uri)?.0)?;
    if skill.uri != uri {
        return Err(Error::new(Code::NotFound, format!("There is no skill {uri}. Did you mean {}?", skill.uri)));
    }
    Ok(GetSkillResult::new(skill))
}

fn skill(session: &McpSession, offered: &Offered) -> Result<Skill> {
    let OfferedPack { skill, files, .. } = session.pack(offered)?;
    let invalid =
        |cause: String| Error::new(Code::InvalidSkill, format!("\"{}\" is no valid skill: {cause}.", offered.name));
    let frontmatter =
        serde_json::from_value(Value::Object(skill.frontmatter)).map_err(|error| invalid(error.to_string()))?;
    let manifest = files.iter().map(|file| {
        SkillResource::new(uri(&offered.name, &file.path), format!("sha256:{}", file.hash), file.size.into())
    });
    let skill = Skill::new(uri(&offered.name, SKILL_FILE), frontmatter, SkillResources::Files(manifest.collect()));
    skill.validate().map_err(|error| invalid(error.to_string()))?;
    Ok(skill)
}

/// Enough playbooks from `name` on to fill a page, each read only when it is reached.
fn packs(session: &McpSession, name: &str) -> Result<impl Iterator<Item = (Offered, OfferedPack)>> {
    let offered = session.list(Reader::Model, name, usize::MAX)?.into_iter();
    Ok(offered.filter_map(|offered| or_skip(&offered, session.pack(&offered)).map(|pack| (offered, pack))))
}

/// One bad playbook does not sink a list. Asking for it by name gives the error.
fn or_skip<T>(offered: &Offered, item: Result<T>) -> Option<T> {
    item.inspect_err(|error| tracing::warn!(%error, name = %offered.name, "left out of a list")).ok()
}

fn describe(offered: &Offered, file: &FileInfo, name: String) -> Resource {
    let mut resource = Resource::new(uri(&offered.name, &file.path), name).with_size(file.size.into());
    resource.mime_type = mime_type(&file.path).map(str::to_owned);
    resource.description = (file.path == SKILL_FILE).then(|| offered.description().to_owned());
    resource
}

/// The playbook that a URI names, and the path inside it.
fn locate(session: &McpSession, reader: Reader, uri: &str) -> Result<(Offered, String)> {
    let place = uri.strip_prefix(SCHEME).and_then(|place| percent_decode_str(place).decode_utf8().ok());
    let place =
        place.ok_or_else(|| Error::new(Code::NotFound, format!("{uri} is not of the form {SCHEME}NAME/PATH.")))?;
    let (name, path) = place.split_once('/').unwrap_or((&place, ""));
    Ok((session.named(reader, name)?, path.to_owned()))
}

/// Only the types that a client treats in a way of their own.
fn mime_type(path: &str) -> Option<&'static str> {
    Some(match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "md" => "text/markdown",
        "json" => "application/json",
        "pdf" => "application/pdf",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        _ => return None,
    })
}

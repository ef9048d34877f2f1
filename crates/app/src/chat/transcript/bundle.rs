//! The bundle: `conversation.json`, and each attachment under its digest.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use playbook_store::{ConversationId, Topic, Turn};
use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::base::archive::{Damage, Header, Reader, Writer};
use crate::base::{Code, Error, Result};
use crate::chat::attachments::{self, Loaded};
use crate::chat::{Chat, title};

const MANIFEST: &str = "conversation.json";
const FORMAT: &str = "playbooks-conversation";
const VERSION: u32 = 1;
/// Of the manifest and the attachments together, all of which an import holds in memory.
const MOST_BYTES: usize = 256 << 20;

#[derive(Serialize, Deserialize)]
struct Manifest {
    #[serde(flatten)]
    header: Header,
    title: String,
    turns: Vec<Record>,
}

/// `path` is for messages.
pub(super) fn write(chat: &Chat, title: String, turns: Vec<Turn>, file: &File, path: &Path) -> Result<()> {
    let turns = chat.home.read(|db| turns.into_iter().map(|turn| Record::of(db, turn)).collect::<Result<_>>())?;
    let manifest = Manifest { header: Header { format: FORMAT.to_owned(), version: VERSION }, title, turns };
    let json = serde_json::to_vec_pretty(&manifest).map_err(playbook_store::Error::from)?;
    let mut attachments: Vec<_> = manifest.turns.iter().flat_map(Record::files).collect();
    attachments.sort_by_key(|attachment| &attachment.digest);
    attachments.dedup_by_key(|attachment| &attachment.digest);
    if json.len() + attachments.iter().map(|attachment| attachment.size as usize).sum::<usize>() > MOST_BYTES {
        let message = format!(
            "A conversation's zip may hold {} MiB, and this has more. Export it as Markdown.",
            MOST_BYTES >> 20
        );
        return Err(Error::new(Code::TooLarge, message));
    }

    let mut zip = Writer::new(file);
    zip.add(MANIFEST, &json).map_err(Error::io("write", path))?;
    for attachment in attachments {
        let loaded = chat.load_attachment(&attachment.name, &attachment.digest)?;
        zip.add(&place(&attachment.digest), &loaded.bytes).map_err(Error::io("write", path))?;
    }
    zip.finish().map_err(Error::io("write", path))
}

/// Everything is read and checked before anything is stored.
pub(super) fn import(chat: &Chat, path: &Path) -> Result<ConversationId> {
    let damaged = |damage: Damage| {
        let message = format!(
            "{} is damaged or is not an exported conversation: {damage}. Nothing was imported. Export it again.",
            path.display()
        );
        Error::new(Code::DamagedBundle, message)
    };
    let mut zip = Reader::open(path, damaged)?;
    let json = zip.read(MANIFEST, MOST_BYTES).map_err(damaged)?;
    let unreadable = |error| damaged(format!("{MANIFEST} cannot be read ({error})"));
    let header: Header = serde_json::from_slice(&json).map_err(unreadable)?;
    if header.format == FORMAT && header.version > VERSION {
        let message = format!("{} is from a newer version of Playbooks. Update the app to import it.", path.display());
        return Err(Error::new(Code::NewerBundle, message));
    }
    let manifest: Manifest = serde_json::from_slice(&json).map_err(unreadable)?;
    if manifest.header.format != FORMAT || manifest.turns.is_empty() {
        return Err(damaged(format!("{MANIFEST} holds no conversation")));
    }
    let files = read_attachments(&mut zip, &manifest.turns, MOST_BYTES - json.len()).map_err(damaged)?;

    let id = ConversationId::generate();
    let title = Some(title(&manifest.title)).filter(|title| !title.is_empty());
    chat.home.write(Topic::Conversations, |db| {
        db.create_conversation(&id)?;
        db.rename_conversation(&id, title.as_deref().unwrap_or("Imported conversation"))?;
        manifest.turns.into_iter().zip(files).try_for_each(|(turn, files)| turn.store(db, &id, &files))
    })?;
    Ok(id)
}

/// Those of each turn, checked as if the user had attached them. `room` is in bytes.
fn read_attachments(zip: &mut Reader, turns: &[Record], mut room: usize) -> Result<Vec<Vec<Loaded>>, Damage> {
    let mut known: HashMap<&str, Loaded> = HashMap::new();
    let mut all = Vec::new();
    for turn in turns {
        if turn.attachments.len() > attachments::MOST_IN_A_MESSAGE {
            return Err("a message has too many attachments".to_owned());
        }
        let mut files = Vec::new();
        for listed in turn.files() {
            let loaded = match known.get(listed.digest.as_str()) {
                Some(loaded) => loaded.named(&listed.name),
                None => {
                    let bytes: Arc<[u8]> = zip.read(&place(&listed.digest), room.min(attachments::MOST_BYTES))?.into();
                    room -= bytes.len();
                    Loaded::new(&listed.name, bytes).map_err(|_| "an attachment is not text or an image that fits")?
                }
            };
            if loaded.attachment.digest != listed.digest {
                return Err(format!("{} is not the file that was attached", loaded.attachment.name));
            }
            known.insert(&listed.digest, loaded.clone());
            files.push(loaded);
        }
        all.push(files);
    }
    Ok(all)
}

fn place(digest: &str) -> String {
    format!("attachments/{digest}")
}

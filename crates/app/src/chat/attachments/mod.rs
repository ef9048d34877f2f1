//! Text files and images that go with a request.

mod content;

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base64::prelude::{BASE64_STANDARD, Engine};
use playbook_store::Attachment;

use self::content::too_large;
pub(crate) use self::content::{Loaded, MOST_BYTES};
use crate::base::{Caller, Code, Error, Result};
use crate::chat::Chat;

pub(crate) const MOST_IN_A_MESSAGE: usize = 10;
const MOST_UNSENT_BYTES: usize = 2 * MOST_IN_A_MESSAGE * MOST_BYTES;

/// Attachments that wait for their message, oldest first. They are held in memory, so one that is
/// never sent never reaches the disk.
#[derive(Clone, Default)]
pub(crate) struct Unsent(Arc<Mutex<VecDeque<Loaded>>>);

impl Unsent {
    fn hold(&self, loaded: Loaded) -> Attachment {
        let attachment = loaded.attachment.clone();
        self.release(std::slice::from_ref(&attachment));
        let mut held = self.lock();
        held.push_back(loaded);
        while held.iter().map(|loaded| loaded.bytes.len()).sum::<usize>() > MOST_UNSENT_BYTES {
            held.pop_front();
        }
        attachment
    }

    /// For when they have been stored with their turn.
    pub(crate) fn release(&self, attachments: &[Attachment]) {
        self.lock().retain(|held| attachments.iter().all(|sent| sent.digest != held.attachment.digest));
    }

    fn bytes(&self, digest: &str) -> Option<Arc<[u8]>> {
        self.lock().iter().find(|held| held.attachment.digest == digest).map(|held| held.bytes.clone())
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<Loaded>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Chat {
    /// Reads the file now. It is stored when a message is sent with it.
    pub fn attach_path(&self, caller: Caller, path: &Path) -> Result<Attachment> {
        caller.require_user("attach a file")?;
        Ok(self.unsent.hold(load_path(path)?))
    }

    pub fn attach_bytes(&self, caller: Caller, name: &str, base64: &str) -> Result<Attachment> {
        caller.require_user("attach a file")?;
        if base64.len() > playbook_document::MOST_BYTES.div_ceil(3) * 4 {
            return Err(too_large(name));
        }
        let bytes = BASE64_STANDARD.decode(base64).map_err(|error| {
            Error::new(Code::UnsupportedAttachment, format!("{name} did not arrive whole ({error}). Attach it again."))
        })?;
        Ok(self.unsent.hold(Loaded::of_file(name, bytes)?))
    }

    /// An image as a clipboard gives it: rows of 8-bit RGBA.
    pub fn attach_pixels(&self, caller: Caller, width: u32, height: u32, rgba: &[u8]) -> Result<Attachment> {
        caller.require_user("attach an image")?;
        let bytes = crate::base::png_of(width, height, rgba)?;
        Ok(self.unsent.hold(Loaded::new("Pasted image.png", bytes.into())?))
    }

    /// The text, or a `data:` URL of the image.
    pub fn attachment_data(&self, caller: Caller, digest: &str) -> Result<String> {
        caller.require_user("read an attachment")?;
        self.load_attachment("That attachment", digest)?.data()
    }

    /// The files of one message. Of each, only the name and the digest are believed.
    pub(crate) fn load_attachments(&self, attachments: &[Attachment]) -> Result<Vec<Loaded>> {
        if attachments.len() > MOST_IN_A_MESSAGE {
            let message = format!("A message may have {MOST_IN_A_MESSAGE} attachments. Send the rest in another.");
            return Err(Error::new(Code::TooManyAttachments, message));
        }
        attachments.iter().map(|attachment| self.load_attachment(&attachment.name, &attachment.digest)).collect()
    }

    pub(crate) fn load_attachment(&self, name: &str, digest: &str) -> Result<Loaded> {
        let bytes = match self.unsent.bytes(digest) {
            Some(bytes) => Some(bytes),
            None => self.home.read(|db| Ok(db.attachment_bytes(digest)?))?.map(Arc::from),
        };
        let gone = || Error::new(Code::NotFound, format!("{name} is no longer here. Attach it again."));
        Loaded::new(name, bytes.ok_or_else(gone)?)
    }
}

pub(crate) fn load_path(path: &Path) -> Result<Loaded> {
    // Opening a pipe would wait for ever.
    if !fs::metadata(path).map_err(Error::io("read", path))?.is_file() {
        let message = format!("{} is a folder or a device. Attach a file.", path.display());
        return Err(Error::new(Code::UnsupportedAttachment, message));
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(playbook_document::MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(Error::io("read", path))?;
    Loaded::of_file(&path.to_string_lossy(), bytes)
}

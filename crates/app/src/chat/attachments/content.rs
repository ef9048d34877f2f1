//! Tells what a file is by its bytes. Its name counts for nothing.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use playbook_agent::{Attached, AttachedContent};
use playbook_pack::FileHash;
use playbook_store::{Attachment, AttachmentKind};
use playbook_tools::image_type;

use crate::base::{Code, Error, Result};

const MIB: usize = 1 << 20;
const MOST_TEXT_BYTES: usize = 2 * MIB;
/// No attachment is larger than this, the limit for an image.
pub(crate) const MOST_BYTES: usize = 10 * MIB;
const NAME_CHARS: usize = 200;

/// A file that may be attached, with what it was found to be.
#[derive(Clone)]
pub(crate) struct Loaded {
    pub attachment: Attachment,
    pub bytes: Arc<[u8]>,
}

impl Loaded {
    pub(crate) fn new(name: &str, bytes: Arc<[u8]>) -> Result<Self> {
        let name = label(name);
        if bytes.is_empty() {
            return Err(Error::new(Code::EmptyAttachment, format!("{name} is empty, so there is nothing to attach.")));
        }
        let (kind, media_type, most) = match image_type(&bytes) {
            Some(media_type) => (AttachmentKind::Image, media_type, MOST_BYTES),
            None => (AttachmentKind::Text, "text/plain", MOST_TEXT_BYTES),
        };
        // Before the size, since a smaller one would be refused too.
        if kind == AttachmentKind::Text {
            decode(&name, &bytes)?;
        }
        let size = u32::try_from(bytes.len()).ok().filter(|_| bytes.len() <= most).ok_or_else(|| too_large(&name))?;
        let digest = FileHash::of(&bytes).to_string();
        Ok(Self { attachment: Attachment { name, digest, kind, media_type: media_type.to_owned(), size }, bytes })
    }

    /// A file as the user gave it. Of a PDF, a Word file or the like, the text is what is attached.
    pub(crate) fn of_file(name: &str, bytes: Vec<u8>) -> Result<Self> {
        let Some(kind) = playbook_document::Kind::of(&bytes) else { return Self::new(name, bytes.into()) };
        let document = playbook_document::read(bytes, kind).map_err(|error| {
            Error::new(Code::UnsupportedAttachment, format!("{} cannot be attached. {error}", label(name)))
        })?;
        Self::new(name, document.into_text().into_bytes().into())
    }

    pub(crate) fn named(&self, name: &str) -> Self {
        Self { attachment: Attachment { name: label(name), ..self.attachment.clone() }, bytes: self.bytes.clone() }
    }

    /// The text, or a `data:` URL of the image.
    pub(super) fn data(&self) -> Result<String> {
        let Attachment { name, kind, media_type, .. } = &self.attachment;
        match kind {
            AttachmentKind::Text => decode(name, &self.bytes),
            AttachmentKind::Image => Ok(crate::base::pixels::data_url(media_type, &self.bytes)),
        }
    }

    /// Says so if its encoding is a guess.
    pub(crate) fn warning(&self) -> Option<String> {
        let is_text = self.attachment.kind == AttachmentKind::Text;
        is_text.then(|| playbook_disk::decode(self.bytes.to_vec()).ok())??.warning(&self.attachment.name)
    }

    pub(crate) fn for_model(&self) -> Result<Attached> {
        let Attachment { name, kind, media_type, .. } = &self.attachment;
        let content = match kind {
            AttachmentKind::Text => AttachedContent::Text(decode(name, &self.bytes)?),
            AttachmentKind::Image => AttachedContent::Image {
                media_type: media_type.clone(),
                base64: BASE64_STANDARD.encode(&self.bytes).into(),
            },
        };
        Ok(Attached { name: name.clone(), content })
    }
}

pub(super) fn too_large(name: &str) -> Error {
    let (text, image) = (MOST_TEXT_BYTES / MIB, MOST_BYTES / MIB);
    let message = format!(
        "{name} is too large. Text may have {text} MiB and an image {image} MiB. Attach the part that matters."
    );
    Error::new(Code::TooLarge, message)
}

fn decode(name: &str, bytes: &[u8]) -> Result<String> {
    let decoded = playbook_pack::read_text(bytes.to_vec()).map_err(|_| {
        let message = format!(
            "{name} is not text, a PDF, a Word file, or a PNG, JPEG, GIF or WebP image. Convert it to one of those."
        );
        Error::new(Code::UnsupportedAttachment, message)
    })?;
    Ok(decoded.text)
}

/// The last part of a path, on one line.
fn label(name: &str) -> String {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let label: String = last.trim().chars().filter(|c| !c.is_control()).take(NAME_CHARS).collect();
    if label.is_empty() { "attachment".to_owned() } else { label }
}

//! Word files, web pages and PDFs as Markdown, for imports, attachments and tools alike.
//!
//! Libraries read the formats. Every format but PDF goes by way of HTML, so that one writer makes the Markdown.

mod html;
mod mhtml;
mod office;
mod pdf;
mod pdf_code;
mod pictures;
mod word_code;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anydoc::Format;
pub use pictures::Picture;

/// Bytes of a document.
pub const MOST_BYTES: usize = 64 << 20;
/// How much of a file [`may_be_document`] needs.
pub const START_BYTES: usize = 1024;
const MOST_TIME: Duration = Duration::from_secs(120);
/// The readers recurse, and the document chooses how deeply.
const STACK_BYTES: usize = 256 << 20;
/// The container of Word 97 files, and of newer ones that have a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

#[derive(Debug, Default)]
pub struct Document {
    pub markdown: String,
    /// What it calls itself outside its text.
    pub title: Option<String>,
    /// Those that lay inside it. The Markdown shows each by its path.
    pub pictures: Vec<Picture>,
    /// What was lost or guessed.
    pub warnings: Vec<String>,
}

impl Document {
    /// For a model that gets no pictures: the Markdown, and after it the warnings.
    pub fn into_text(self) -> String {
        self.warnings.iter().fold(self.markdown, |text, warning| format!("{text}\n[{warning}]"))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The {0} is cut short or damaged ({1}). Save or download it again.")]
    Damaged(&'static str, String),
    #[error("The PDF is a scan: its pages are pictures, with no text. Put it through text recognition (OCR) first.")]
    Scanned,
    #[error("The {0} is protected by a password. Save a copy without one.")]
    Protected(&'static str),
    #[error("The {0} has no text that can be read. If it shows text where you open it, save it again from there.")]
    Empty(&'static str),
    #[error("The {0} is too large to read ({1}). Split it, or save the part that matters.")]
    TooLarge(&'static str, String),
    #[error(transparent)]
    NotText(#[from] playbook_disk::NotText),
}

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Html,
    /// A page and its pictures as one MIME message. Confluence's "Export to Word" is one.
    Mhtml,
    Pdf,
    Office(Format),
}

impl Kind {
    /// By what a file holds. Its name is not to be trusted: a `.doc` may be any of these.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let start = &bytes[..bytes.len().min(START_BYTES)];
        if !may_be_document(start) {
            None
        } else if start.starts_with(b"%PDF-") {
            Some(Self::Pdf)
        } else if mhtml::is_one(start) {
            Some(Self::Mhtml)
        } else {
            match Format::from_bytes(bytes) {
                Some(format @ (Format::Doc | Format::Docx | Format::Odt | Format::Rtf)) => Some(Self::Office(format)),
                None if start.starts_with(COMPOUND_FILE) => Some(Self::Office(Format::Docx)),
                _ => None,
            }
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Html | Self::Mhtml => "web page",
            Self::Pdf => "PDF",
            Self::Office(_) => "document",
        }
    }
}

/// Whether a file that starts so is worth reading whole for [`Kind::of`]. HTML is text, and is never one of these.
pub fn may_be_document(start: &[u8]) -> bool {
    let signatures: [&[u8]; 4] = [b"%PDF-", b"{\\rtf", b"PK\x03\x04", COMPOUND_FILE];
    signatures.iter().any(|signature| start.starts_with(signature)) || mhtml::is_one(start)
}

/// Whether this text is a whole web page, and not Markdown with some HTML in it.
pub fn is_web_page(text: &str) -> bool {
    let mut rest = text.trim_start_matches('\u{feff}').trim_start();
    for (open, close) in [("<?xml", "?>"), ("<!--", "-->")] {
        while let Some((_, after)) = rest.strip_prefix(open).and_then(|inside| inside.split_once(close)) {
            rest = after.trim_start();
        }
    }
    ["<!doctype html", "<html"].iter().any(|tag| rest.get(..tag.len()).is_some_and(|it| it.eq_ignore_ascii_case(tag)))
}

/// Blocks while a thread of its own reads, so that a reader that panics or stalls fails this document alone.
pub fn read(bytes: Vec<u8>, kind: Kind) -> Result<Document> {
    let name = kind.name();
    if bytes.len() > MOST_BYTES {
        return Err(Error::TooLarge(name, format!("the limit is {} MiB", MOST_BYTES >> 20)));
    }
    let (sender, receiver) = mpsc::channel();
    let reader = thread::Builder::new().name("document".into()).stack_size(STACK_BYTES);
    // Nobody listens once the time is up.
    let work = move || drop(sender.send(convert(bytes, kind)));
    reader.spawn(work).map_err(|error| Error::TooLarge(name, error.to_string()))?;
    let document = receiver.recv_timeout(MOST_TIME).map_err(|error| match error {
        RecvTimeoutError::Timeout => Error::TooLarge(name, format!("it took over {} seconds", MOST_TIME.as_secs())),
        RecvTimeoutError::Disconnected => Error::Damaged(name, "its reader gave up".into()),
    })??;
    if document.markdown.trim().is_empty() { Err(Error::Empty(name)) } else { Ok(document) }
}

fn convert(bytes: Vec<u8>, kind: Kind) -> Result<Document> {
    match kind {
        Kind::Html => {
            let decoded = playbook_disk::decode(bytes)?;
            let mut document = html::read(&decoded.text, Vec::new())?;
            document.warnings.extend(decoded.warning("The page"));
            Ok(document)
        }
        Kind::Mhtml => mhtml::read(&bytes),
        Kind::Pdf => pdf::read(&bytes),
        Kind::Office(format) => office::read(&bytes, format),
    }
}

//! What can be the text of a playbook, an attachment or a request.

use playbook_disk::Decoded;

use crate::{Error, Result, lines::line_at};

/// Files that people drop by mistake, by their first bytes.
const SIGNATURES: [(&[u8], &str); 11] = [
    (b"%PDF-", "a PDF"),
    (b"\x7fELF", "a binary program"),
    (b"\x89PNG", "an image"),
    (b"\xff\xd8\xff", "an image"),
    (b"GIF89a", "an image"),
    (b"{\\rtf", "a rich text document"),
    (b"\xd0\xcf\x11\xe0", "a spreadsheet or a presentation"),
    (b"PK\x03\x04", "a zip archive"),
    (b"\x1f\x8b", "a gzip archive (unpack it first)"),
    (b"7z\xbc\xaf", "a 7z archive (unpack it first)"),
    (b"Rar!\x1a", "a RAR archive (unpack it first)"),
];

/// Refuses other kinds of files, and text with a NUL.
pub fn read_text(bytes: Vec<u8>) -> Result<Decoded> {
    refuse_known_kinds(&bytes)?;
    let decoded = playbook_disk::decode(bytes)?;
    decoded.text.find('\0').map_or(Ok(()), |at| Err(Error::Nul { line: line_at(&decoded.text, at) }))?;
    Ok(decoded)
}

pub(crate) fn refuse_known_kinds(start: &[u8]) -> Result<()> {
    match SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature)) {
        Some((_, kind)) => Err(Error::WrongKind(kind)),
        None => Ok(()),
    }
}

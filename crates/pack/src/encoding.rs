//! Turns bytes into text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{Error, Result, lines::line_at};

/// Files that people drop by mistake, by their first bytes.
const SIGNATURES: [(&[u8], &str); 9] = [
    (b"%PDF-", "a PDF"),
    (b"\x89PNG", "an image"),
    (b"\xff\xd8\xff", "an image"),
    (b"GIF89a", "an image"),
    (b"{\\rtf", "a rich text document"),
    (b"PK\x03\x04", "a zip archive"),
    (b"\x1f\x8b", "a gzip archive (unpack it first)"),
    (b"7z\xbc\xaf", "a 7z archive (unpack it first)"),
    (b"Rar!\x1a", "a RAR archive (unpack it first)"),
];

#[derive(Debug)]
pub struct Decoded {
    pub text: String,
    /// Set when the encoding was a guess.
    pub warning: Option<String>,
}

/// UTF-8 stays as it came, byte order mark included. UTF-16 and legacy encodings become UTF-8.
pub fn decode(bytes: Vec<u8>) -> Result<Decoded> {
    refuse_known_kinds(&bytes)?;
    let decoded = match utf16(&bytes) {
        Some(encoding) => match encoding.decode_with_bom_removal(&bytes) {
            (text, false) => Decoded { text: text.into_owned(), warning: None },
            (_, true) => return Err(Error::WrongKind("damaged UTF-16 text or a binary file")),
        },
        None => match String::from_utf8(bytes) {
            Ok(text) => Decoded { text, warning: None },
            Err(error) => legacy(error.as_bytes()),
        },
    };
    let text = &decoded.text;
    let controls = text.bytes().filter(|b| *b < 0x20 && !b"\t\n\r\x0c\x1b".contains(b)).count();
    if controls > 2 && controls * 50 > text.len() {
        return Err(Error::WrongKind("a binary file"));
    }
    match text.find('\0') {
        Some(at) => Err(Error::Nul { line: line_at(text, at) }),
        None => Ok(decoded),
    }
}

pub(crate) fn refuse_known_kinds(start: &[u8]) -> Result<()> {
    match SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature)) {
        Some((_, kind)) => Err(Error::WrongKind(kind)),
        None => Ok(()),
    }
}

fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => (encoding != UTF_8).then_some(encoding),
        (None, [1..=127, 0, 1..=127, 0, ..]) => Some(UTF_16LE),
        (None, [0, 1..=127, 0, 1..=127, ..]) => Some(UTF_16BE),
        _ => None,
    }
}

fn legacy(bytes: &[u8]) -> Decoded {
    let good: usize = bytes.utf8_chunks().map(|chunk| chunk.valid().chars().filter(|c| !c.is_ascii()).count()).sum();
    let bad = bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count();
    let (text, encoding) = if good >= 2 * bad {
        // UTF-8 into which someone pasted a few legacy bytes.
        let mend = |chunk: std::str::Utf8Chunk| {
            chunk.valid().to_owned() + &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0
        };
        (bytes.utf8_chunks().map(mend).collect(), "UTF-8 mixed with windows-1252")
    } else {
        // Western text has single accented letters, too few for detection to tell it from its neighbours.
        let high = bytes.iter().filter(|b| !b.is_ascii()).count();
        let in_runs = bytes.windows(3).filter(|run| run.iter().all(|b| !b.is_ascii())).count();
        let encoding = if in_runs * 5 > high { detect([bytes]) } else { WINDOWS_1252 };
        (encoding.decode_without_bom_handling(bytes).0.into_owned(), encoding.name())
    };
    Decoded {
        text,
        warning: Some(format!("The file is not UTF-8. It was read as {encoding}: check its special characters.")),
    }
}

pub(crate) fn detect<'a>(samples: impl IntoIterator<Item = &'a [u8]>) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for sample in samples {
        detector.feed(sample, false);
        detector.feed(b"\n", false);
    }
    detector.feed(b"", true);
    detector.guess(None, Utf8Detection::Deny)
}

//! People mark a command in Word by its font, which anydoc does not pass on. So such text gets marks of its own first.

use std::io::{Cursor, Read, Write};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::MOST_BYTES;

/// Unicode keeps these two for a program's own use.
pub(crate) const OPEN: char = '\u{fdd0}';
pub(crate) const CLOSE: char = '\u{fdd1}';
const TEXT_PART: &str = "word/document.xml";

static RUN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)<w:r[ >].*?</w:r>"));
static TEXT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(<w:t(?: [^>/]*)?>)([^<]*)"));
static AS_CODE: LazyLock<Regex> = LazyLock::new(|| {
    let fonts = r#"w:ascii="[^"]*(?:Consolas|Courier|Menlo|Monaco|Mono\b|Lucida Console|Cascadia|Source Code)"#;
    pattern(&format!(r#"{fonts}|<w:rStyle w:val="(?:VerbatimChar|HTMLCode|SourceText|\w*Code\w*)""#))
});
/// A paragraph of code that is indented as a list's item, which would make it one.
static LISTED: LazyLock<Regex> = LazyLock::new(|| {
    let style = r#"<w:pStyle w:val="(?:SourceCode|HTMLPreformatted|PreformattedText)"\s*/>"#;
    pattern(&format!(r"({style})\s*<w:numPr>(?:\s*<w:(?:ilvl|numId) [^>]*/>)*\s*</w:numPr>"))
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is constant")
}

/// The file with each piece of code between [`OPEN`] and [`CLOSE`]. `None` leaves it as it is, faults included.
pub(crate) fn marked(docx: &[u8]) -> Option<Vec<u8>> {
    let (mut old, mut xml) = (ZipArchive::new(Cursor::new(docx)).ok()?, String::new());
    old.by_name(TEXT_PART).ok()?.take(MOST_BYTES as u64).read_to_string(&mut xml).ok()?;
    let (mut code, mut all) = (0, 0);
    let marked = RUN.replace_all(&xml, |run: &Captures| {
        let length: usize = TEXT.captures_iter(&run[0]).map(|text| text[2].len()).sum();
        all += length;
        if !AS_CODE.is_match(&run[0]) {
            return run[0].to_owned();
        }
        code += length;
        TEXT.replace_all(&run[0], format!("${{1}}{OPEN}${{2}}{CLOSE}")).into_owned()
    });
    // Some documents are typed in Courier from top to bottom.
    let marked = LISTED.replace_all(if code * 10 > all * 9 { &xml } else { &marked }, "$1");
    if marked == xml || xml.len() == MOST_BYTES {
        return None;
    }
    let mut new = ZipWriter::new(Cursor::new(Vec::new()));
    let text_index = old.index_for_name(TEXT_PART)?;
    for index in (0..old.len()).filter(|index| *index != text_index) {
        new.raw_copy_file(old.by_index_raw(index).ok()?).ok()?;
    }
    new.start_file(TEXT_PART, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).ok()?;
    new.write_all(marked.as_bytes()).ok()?;
    Some(new.finish().ok()?.into_inner())
}

/// The text without its marks, if all of it is code.
pub(crate) fn wholly_code(text: &str) -> Option<String> {
    let is_blank_outside = |piece: &str| piece.split(OPEN).next().is_some_and(|outside| outside.trim().is_empty());
    (text.contains(OPEN) && text.split(CLOSE).all(is_blank_outside)).then(|| text.replace([OPEN, CLOSE], ""))
}

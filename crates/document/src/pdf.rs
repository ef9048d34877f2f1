//! A PDF's text, with the headings, lists, tables and code that its layout shows, and its pictures.

use std::sync::LazyLock;

use lopdf::{LoadOptions, Object, ObjectId, Stream};
use pdf_inspector::{MarkdownOptions, PdfError, PdfOptions};
use regex::Regex;

use crate::pictures::Pictures;
use crate::{Document, Error, MOST_BYTES, Result};

const NAME: &str = "PDF";
/// Of all pictures together, unpacked.
const PICTURE_BYTES: usize = 4 * MOST_BYTES;

/// The marks that pdf-inspector leaves for the start of a page and for a picture.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<!-- Page (\d+) -->\s*|!\[Image: ([^\]]*)\]\(image\)").expect("the pattern is constant")
});

pub(crate) fn read(bytes: &[u8]) -> Result<Document> {
    let options = MarkdownOptions { include_images: true, include_page_numbers: true, ..MarkdownOptions::default() };
    let read = pdf_inspector::process_pdf_mem_with_options(bytes, PdfOptions::new().markdown(options));
    let read = read.map_err(failure)?;
    let text = crate::pdf_code::with_spacing(read.markdown.unwrap_or_default(), bytes);
    let text = text.replace("<u>", "").replace("</u>", "").replace("<s>", "~~").replace("</s>", "~~");
    if MARK.replace_all(&text, "").trim().is_empty() {
        return Err(Error::Scanned);
    }
    let mut pictures = Pictures::default();
    let markdown = with_pictures(&text, bytes, &mut pictures);
    let (pictures, mut warnings) = pictures.finish();
    let has_text = |page: &&u32| {
        let from_there = text.split_once(&format!("<!-- Page {page} -->")).map_or("", |(_, rest)| rest);
        MARK.replace_all(from_there.split("<!-- Page ").next().unwrap_or_default(), "").contains(char::is_alphabetic)
    };
    let scans: Vec<_> = read.pages_needing_ocr.iter().filter(|page| !has_text(page)).map(u32::to_string).collect();
    if !scans.is_empty() {
        warnings.push(format!("These pages are scans or blank, so no text came from them: {}.", scans.join(", ")));
    }
    if read.has_encoding_issues {
        warnings.push("Some of its letters may have come out wrong. Compare the text with the PDF.".into());
    }
    Ok(Document { markdown, title: read.title, pictures, warnings })
}

fn failure(error: PdfError) -> Error {
    match error {
        PdfError::Encrypted => Error::Protected(NAME),
        other => Error::Damaged(NAME, other.to_string()),
    }
}

fn with_pictures(markdown: &str, bytes: &[u8], pictures: &mut Pictures) -> String {
    let options = LoadOptions { max_decompressed_size: Some(8 << 20), ..LoadOptions::default() };
    let pdf = markdown.contains("![Image: ").then(|| lopdf::Document::load_mem_with_options(bytes, options).ok());
    let pdf = pdf.flatten().unwrap_or_default();
    let (pages, mut page, mut room) = (pdf.get_pages(), 1, PICTURE_BYTES);
    let replaced = MARK.replace_all(markdown, |found: &regex::Captures| {
        let Some(name) = found.get(2) else {
            page = found[1].parse().unwrap_or(page);
            return String::new();
        };
        let picture = pages.get(&page).and_then(|page| picture(&pdf, *page, name.as_str()));
        let address = format!("cid:{:?}", picture.map(|(id, _)| id));
        let path = pictures.place_with(&address, || as_file(picture?.1, &mut room));
        path.map(|path| format!("![]({path})")).unwrap_or_default()
    });
    replaced.into_owned()
}

fn picture<'a>(pdf: &'a lopdf::Document, page: ObjectId, name: &str) -> Option<(ObjectId, &'a Stream)> {
    let (own, inherited) = pdf.get_page_resources(page).ok()?;
    let mut resources = own.into_iter().chain(inherited.into_iter().filter_map(|id| pdf.get_dictionary(id).ok()));
    let id = resources.find_map(|it| pdf.get_dict_in_dict(it, b"XObject").ok()?.get(name.as_bytes()).ok())?;
    let id = id.as_reference().ok()?;
    Some((id, pdf.get_object(id).and_then(Object::as_stream).ok()?))
}

/// A JPEG as it is, and plain grey or colour pixels as a PNG.
fn as_file(picture: &Stream, room: &mut usize) -> Option<Vec<u8>> {
    if picture.filters().is_ok_and(|filters| filters == [b"DCTDecode"]) {
        return Some(picture.content.clone());
    }
    let number = |key: &[u8]| u32::try_from(picture.dict.get(key).and_then(Object::as_i64).ok()?).ok();
    let (width, height) = (number(b"Width")?, number(b"Height")?);
    let space = picture.dict.get(b"ColorSpace").ok()?;
    let is_grey = space.as_name().is_ok_and(|name| name == b"DeviceGray");
    let pixels = picture.get_plain_content_with_limit(MOST_BYTES.min(*room)).ok()?;
    *room = room.saturating_sub(pixels.len());
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(if is_grey { png::ColorType::Grayscale } else { png::ColorType::Rgb });
    encoder.set_compression(png::Compression::Fast);
    // Any other form of pixels has another length, and is refused here.
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(&pixels).ok()?;
    writer.finish().ok()?;
    Some(file)
}

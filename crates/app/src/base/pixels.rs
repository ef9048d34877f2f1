//! Pictures from the clipboard, and pictures for the page.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Code, Error, Result};

/// Of an image as a clipboard gives it: rows of 8-bit RGBA.
pub fn png_of(width: u32, height: u32, rgba: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(rgba)?;
        writer.finish()
    });
    written.map_err(|error| {
        Error::new(Code::UnsupportedAttachment, format!("The pasted image cannot be read ({error}). Copy it again."))
    })?;
    Ok(bytes)
}

pub(crate) fn data_url(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

//! The pictures that lie inside a document.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;

const ENDINGS: [(&[u8], &str); 8] = [
    (b"\x89PNG", "png"),
    (b"\xff\xd8\xff", "jpg"),
    (b"GIF8", "gif"),
    (b"RIFF", "webp"),
    (b"BM", "bmp"),
    (b"<svg", "svg"),
    (b"<?xml", "svg"),
    (b"\x01\0\0\0", "emf"),
];

#[derive(Debug)]
pub struct Picture {
    /// Such as `assets/picture-1.png`.
    pub path: String,
    pub bytes: Vec<u8>,
}

/// A file that came with a page, and the address by which the page knows it.
pub(crate) type Part = (String, Vec<u8>);

/// Takes the pictures that the text shows, in its order.
#[derive(Default)]
pub(crate) struct Pictures {
    parts: HashMap<String, Vec<u8>>,
    /// By address. `None` for one that could not be read.
    paths: HashMap<String, Option<String>>,
    taken: Vec<Picture>,
}

impl Pictures {
    pub fn among(parts: Vec<Part>) -> Self {
        Self {
            parts: parts.into_iter().map(|(address, bytes)| (last_part(&address), bytes)).collect(),
            ..Self::default()
        }
    }

    /// Where the picture at `address` is to be found from the Markdown, or `None` if it is lost.
    pub fn place(&mut self, address: &str) -> Option<String> {
        let data = address.strip_prefix("data:").and_then(|rest| rest.split_once(','));
        let part = self.parts.remove(&last_part(address));
        let is_inside = data.is_some() || part.is_some() || self.paths.contains_key(address);
        if !is_inside && !address.is_empty() && !address.starts_with("cid:") {
            return Some(address.to_owned());
        }
        self.place_with(address, || match data {
            Some((kind, data)) if kind.ends_with(";base64") => {
                BASE64_STANDARD.decode(data.split_whitespace().collect::<String>()).ok()
            }
            Some((_, data)) => Some(percent_decode_str(data).collect()),
            None => part,
        })
    }

    /// The same for a picture that `bytes` reads, the first time that it is shown.
    pub fn place_with(&mut self, address: &str, bytes: impl FnOnce() -> Option<Vec<u8>>) -> Option<String> {
        if let Some(path) = self.paths.get(address) {
            return path.clone();
        }
        let path = bytes().and_then(|bytes| self.take(bytes));
        self.paths.insert(address.to_owned(), path.clone());
        path
    }

    fn take(&mut self, bytes: Vec<u8>) -> Option<String> {
        let (_, ending) = ENDINGS.iter().find(|(start, _)| bytes.starts_with(start))?;
        let path = format!("assets/picture-{}.{ending}", self.taken.len() + 1);
        self.taken.push(Picture { path: path.clone(), bytes });
        Some(path)
    }

    /// With a warning, if any was lost.
    pub fn finish(self) -> (Vec<Picture>, Vec<String>) {
        let is_any_lost = self.paths.values().any(Option::is_none);
        let warning = "A picture in it is in a form that cannot be read here, and was left out.";
        (self.taken, Vec::from_iter(is_any_lost.then(|| warning.to_owned())))
    }
}

/// A page refers to a part by a relative address, while the part has a whole one.
fn last_part(address: &str) -> String {
    percent_decode_str(address.rsplit('/').next().unwrap_or(address)).decode_utf8_lossy().into_owned()
}

//! Turns bytes into text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

#[derive(Debug)]
pub struct Decoded {
    pub text: String,
    /// The name of the encoding, if that had to be guessed.
    pub guess: Option<&'static str>,
}

#[derive(Debug, thiserror::Error)]
#[error("It cannot be read as {0} text. If it is text, save it as UTF-8.")]
pub struct NotText(&'static str);

/// UTF-8 stays as it came, byte order mark included. Other text is read as its mark says, or else by a guess.
pub fn decode(bytes: Vec<u8>) -> Result<Decoded, NotText> {
    let bytes = match String::from_utf8(bytes) {
        Ok(text) => return Ok(Decoded { text, guess: None }),
        Err(error) => error.into_bytes(),
    };
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    let (text, encoding, is_malformed) = detector.guess(None, Utf8Detection::Deny).decode(&bytes);
    if is_malformed {
        return Err(NotText(encoding.name()));
    }
    Ok(Decoded { text: text.into_owned(), guess: Encoding::for_bom(&bytes).is_none().then(|| encoding.name()) })
}

impl Decoded {
    /// What the user is told of a guess. `what` starts the sentence, as "The file" does.
    pub fn warning(&self, what: &str) -> Option<String> {
        let guess = self.guess?;
        Some(format!(
            "{what} is not UTF-8, so its encoding was guessed: {guess}. If letters look wrong, save it as UTF-8."
        ))
    }
}

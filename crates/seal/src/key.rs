use bip39::{Language, Mnemonic};
use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use hkdf::Hkdf;
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use crate::{Error, NONCE_BYTES, Result, random};

const WORDS: usize = 12;

/// A library's key, which its recovery words spell out. Serialise it only into something that is sealed.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Key(#[serde(with = "hex")] pub(crate) [u8; 16]);

impl Key {
    pub fn generate() -> Result<Self> {
        random().map(Self)
    }

    /// Takes no notice of capitals, or of the marks that people write between the words. Numbers give their order.
    pub fn from_words(typed: &str) -> Result<Self> {
        let typed = typed.to_lowercase();
        let mut words: Vec<_> = typed.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        let numbers: Vec<u8> =
            typed.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok()).collect();
        if numbers.len() == words.len() {
            let mut numbered: Vec<_> = numbers.into_iter().zip(words).collect();
            numbered.sort_by_key(|(number, _)| *number);
            words = numbered.into_iter().map(|(_, word)| word).collect();
        }
        if words.len() != WORDS {
            return Err(Error::WordCount(words.len()));
        }
        match Mnemonic::parse_in_normalized(Language::English, &words.join(" ")) {
            Ok(read) => read.to_entropy().try_into().map(Self).map_err(|_| Error::WrongWords),
            Err(bip39::Error::UnknownWord(at)) => Err(Error::UnknownWord(at + 1)),
            Err(_) => Err(Error::WrongWords),
        }
    }

    pub fn words(&self) -> String {
        Mnemonic::from_entropy_in(Language::English, &self.0).expect("16 bytes make twelve words").to_string()
    }

    /// Tells keys apart, and gives nothing of them away.
    pub fn id(&self) -> String {
        hex::encode(self.derive::<8>(&[b"id"]))
    }

    /// A name for `content` that only holders of the key can work out.
    pub fn name_for(&self, content: &[u8]) -> String {
        hex::encode(self.derive::<16>(&[b"name ", content]))
    }

    /// What comes out opens only for the same `place`, so it cannot be passed off as anything else.
    pub fn seal(&self, place: &str, plain: &[u8]) -> Result<Vec<u8>> {
        let nonce = random::<NONCE_BYTES>()?;
        let sealed = self.cipher().encrypt(&nonce.into(), Payload { msg: plain, aad: place.as_bytes() });
        Ok([&nonce[..], &sealed.map_err(|_| Error::TooLarge)?].concat())
    }

    /// `None` if it was changed, cut short, moved, or sealed with another key.
    pub fn open(&self, place: &str, sealed: &[u8]) -> Option<Vec<u8>> {
        let (nonce, sealed) = sealed.split_first_chunk::<NONCE_BYTES>()?;
        self.cipher().decrypt(&(*nonce).into(), Payload { msg: sealed, aad: place.as_bytes() }).ok()
    }

    fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new(&self.derive::<32>(&[b"seal"]).into())
    }

    fn derive<const N: usize>(&self, purpose: &[&[u8]]) -> [u8; N] {
        let (source, mut derived) = (Hkdf::<Sha256>::new(Some(b"playbooks devices 1"), &self.0), [0; N]);
        source.expand_multi_info(purpose, &mut derived).expect("HKDF gives thousands of bytes");
        derived
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WRITTEN: &str = "legal winner thank year wave sausage worth useful legal winner thank yellow";

    #[test]
    fn words_are_read_as_people_write_them_down() {
        let key = Key([0x7f; 16]);
        assert_eq!(key.words(), WRITTEN);
        let numbered: String = (1..).zip(WRITTEN.split(' ')).map(|(at, word)| format!("{at}. {word}\r\n")).collect();
        let lines: Vec<_> = numbered.lines().collect();
        let columns: String = (0..6).map(|row| format!("{}\t{}\n", lines[row], lines[row + 6])).collect();
        for typed in
            [columns, numbered, WRITTEN.to_uppercase(), format!("\u{feff}“{}”\n", WRITTEN.replace(' ', ",\u{a0}"))]
        {
            assert!(Key::from_words(&typed) == Ok(key.clone()), "{typed}");
        }
        let refusal = |typed: &str| Key::from_words(typed).err();
        assert_eq!(refusal(""), Some(Error::WordCount(0)));
        assert_eq!(refusal(&WRITTEN.replace("wave", "wavy")), Some(Error::UnknownWord(5)));
        assert_eq!(refusal(&WRITTEN.replace("yellow", "year")), Some(Error::WrongWords));
    }

    #[test]
    fn a_sealed_text_opens_only_whole_in_its_place_and_with_its_key() {
        let (key, other) = (Key::generate().unwrap(), Key::generate().unwrap());
        let sealed = key.seal("here", b"text").unwrap();
        assert_eq!(key.open("here", &sealed).unwrap(), b"text");
        assert_eq!((key.open("there", &sealed), other.open("here", &sealed)), (None, None));
        assert_ne!(key.name_for(b"text"), other.name_for(b"text"));
        for at in 0..sealed.len() {
            let mut changed = sealed.clone();
            changed[at] ^= 1;
            assert_eq!((key.open("here", &changed), key.open("here", &sealed[..at])), (None, None));
        }
    }
}

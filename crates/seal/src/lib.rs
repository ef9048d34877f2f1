//! The keys with which a user's devices keep their library from whoever carries it. All of the cryptography is here,
//! and all of it is a library's: XChaCha20-Poly1305, HKDF-SHA-256, NaCl's box and the BIP 39 word list.

mod identity;
mod key;

pub use identity::{Identity, Public};
pub use key::Key;

const NONCE_BYTES: usize = 24;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("There are twelve recovery words, but {0} were given.")]
    WordCount(usize),
    /// Counted from 1. The word itself is left out, since it is nearly a secret.
    #[error("Word {0} is not one of the recovery words. Check how it is spelt.")]
    UnknownWord(usize),
    #[error("One of the recovery words is wrong, or two are in the wrong order. Check them against your copy.")]
    WrongWords,
    #[error("The system gave no random numbers: {0}.")]
    Random(getrandom::Error),
    #[error("It is too large to encrypt.")]
    TooLarge,
}

/// 32 hexadecimal digits that nobody else has.
pub fn random_name() -> Result<String> {
    random::<16>().map(hex::encode)
}

fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map(|()| bytes).map_err(Error::Random)
}

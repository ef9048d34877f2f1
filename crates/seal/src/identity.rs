use crypto_box::aead::Aead;
use crypto_box::{ChaChaBox, PublicKey, SecretKey};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Error, Key, NONCE_BYTES, Result, random};

/// The secret half of one device's key pair. Serialise it only into something that is sealed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Identity(#[serde(with = "hex")] [u8; 32]);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Public(#[serde(with = "hex")] [u8; 32]);

impl Public {
    pub fn fingerprint(&self) -> [u8; 32] {
        Sha256::digest(self.0).into()
    }
}

impl Identity {
    pub fn generate() -> Result<Self> {
        random().map(Self)
    }

    pub fn public(&self) -> Public {
        Public(SecretKey::from_bytes(self.0).public_key().to_bytes())
    }

    /// Only the device `to` can take it, and it knows who gave it.
    pub fn give(&self, key: &Key, to: &Public) -> Result<String> {
        let nonce = random::<NONCE_BYTES>()?;
        let sealed = self.shared_with(to).encrypt(&nonce.into(), &key.0[..]).map_err(|_| Error::TooLarge)?;
        Ok(hex::encode([&nonce[..], &sealed].concat()))
    }

    pub fn take(&self, given: &str, from: &Public) -> Option<Key> {
        let given = hex::decode(given).ok()?;
        let (nonce, sealed) = given.split_first_chunk::<NONCE_BYTES>()?;
        self.shared_with(from).decrypt(&(*nonce).into(), sealed).ok()?.try_into().ok().map(Key)
    }

    fn shared_with(&self, other: &Public) -> ChaChaBox {
        ChaChaBox::new(&PublicKey::from_bytes(other.0), &SecretKey::from_bytes(self.0))
    }
}

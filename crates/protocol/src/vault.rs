//! `/vault`: a folder for each of a user's devices, with files that the server cannot read.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{DeviceId, FileName};

pub const FILE_BYTES: usize = (1 << 20) + 1024;
pub const CARD_BYTES: usize = 64 << 10;
/// Of the files in one request or reply together.
pub const BATCH_BYTES: usize = 4 << 20;
/// In one request.
pub const MOST_NAMES: usize = 1000;
pub const MOST_DEVICES: usize = 50;

/// Bytes, in standard Base64 with padding.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String", into = "String")]
#[schema(value_type = String)]
pub struct Bytes(pub Vec<u8>);

impl TryFrom<String> for Bytes {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        BASE64_STANDARD.decode(text).map(Self)
    }
}

impl From<Bytes> for String {
    fn from(bytes: Bytes) -> Self {
        BASE64_STANDARD.encode(bytes.0)
    }
}

/// `GET /vault`
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Cards {
    pub cards: Vec<Card>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Card {
    pub device: DeviceId,
    pub content: Bytes,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Names {
    pub names: Vec<FileName>,
}

/// The SHA-256 of each file that was asked for, in hexadecimal, or null if it is not there.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Hashes {
    pub hashes: Vec<Option<String>>,
}

/// The first of the files that were asked for, as many as fit in a reply. Null for one that is not there.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Contents {
    pub contents: Vec<Option<Bytes>>,
}

/// All of it happens, or none.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Write {
    pub put: Vec<VaultFile>,
    pub delete: Vec<FileName>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct VaultFile {
    pub name: FileName,
    pub content: Bytes,
}

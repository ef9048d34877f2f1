use std::fmt;

use playbook_code::Code;
use playbook_pack::Name;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Why a value was refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Invalid {
    pub code: Code,
    pub message: String,
}

impl From<playbook_pack::Error> for Invalid {
    fn from(error: playbook_pack::Error) -> Self {
        Self { code: error.code(), message: error.to_string() }
    }
}

impl From<playbook_pack::Refusal> for Invalid {
    fn from(refusal: playbook_pack::Refusal) -> Self {
        playbook_pack::Error::from(refusal).into()
    }
}

macro_rules! checked {
    ($(#[$doc:meta])* $name:ident, $is_valid:expr, $code:expr, $rule:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            pub fn parse(text: &str) -> Result<Self, Invalid> {
                text.to_owned().try_into()
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = Invalid;

            fn try_from(text: String) -> Result<Self, Invalid> {
                if $is_valid(&text) { Ok(Self(text)) } else { Err(Invalid { code: $code, message: $rule.into() }) }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

checked! {
    /// A playbook's id, which its owner's device chose and a rename keeps.
    PublicId, is_id, Code::InvalidId, "A playbook's id has 1 to 64 lower-case ASCII letters, digits and hyphens."
}

checked! {
    /// Unique within one playbook's chain. To the server it is opaque.
    ReleaseId, is_id, Code::InvalidId, "A release's id has 1 to 64 lower-case ASCII letters, digits and hyphens."
}

checked! {
    /// What others see of a user. It never changes and is never given to anyone else.
    Handle, is_handle, Code::InvalidHandle, "A handle has 1 to 40 lower-case ASCII letters, digits and single inner hyphens."
}

checked! {
    /// Chosen by its author's device, so that sending it twice makes one.
    SuggestionId, is_id, Code::InvalidId, "A suggestion's id has 1 to 64 lower-case ASCII letters, digits and hyphens."
}

checked! {
    /// Follows from the device's public key.
    DeviceId, |text| is_hex(text, 16), Code::InvalidId, "A device's id has 16 lower-case hexadecimal digits."
}

checked! {
    /// Of a file in a device's folder.
    FileName, |text| text == CARD || is_hex(text, 32), Code::InvalidId, "A file's name is `card`, or 32 lower-case hexadecimal digits."
}

const CARD: &str = "card";

impl FileName {
    /// The one file of a device that changes.
    pub fn card() -> Self {
        Self(CARD.into())
    }
}

impl DeviceId {
    pub fn from_bytes(bytes: &[u8; 32]) -> Self {
        Self(hex::encode(&bytes[..8]))
    }
}

fn is_hex(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|byte| matches!(byte, b'a'..=b'f' | b'0'..=b'9'))
}

impl ReleaseId {
    pub fn from_bytes(bytes: &[u8; 32]) -> Self {
        Self(hex::encode(&bytes[..16]))
    }
}

fn is_id(text: &str) -> bool {
    (1..=64).contains(&text.len()) && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

/// ASCII alone, so that no handle can pass for another by a look-alike letter.
fn is_handle(text: &str) -> bool {
    text.len() <= 40 && is_id(text) && Name::parse(text).is_ok()
}

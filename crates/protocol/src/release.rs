//! A playbook's public chain, and the pack at its head.

use base64::prelude::{BASE64_STANDARD, Engine};
use playbook_code::Code;
use playbook_pack::{Digest, File, Name, Pack, PackPath};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};
use utoipa::ToSchema;

use crate::{Handle, Invalid, PublicId, ReleaseId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LinkKind {
    Published,
    Withdrawn,
    /// Withdrawn, and the names and files of all earlier releases erased.
    Purged,
}

/// A release without its content. Its parent is the link before it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Link {
    pub id: ReleaseId,
    pub kind: LinkKind,
}

/// `POST /playbooks/{id}/releases`: compare-and-set on `parent`. A release that is in the chain
/// already succeeds and changes nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct NewRelease {
    /// The head that the client expects; null if the server should not know the playbook.
    pub parent: Option<ReleaseId>,
    /// The releases between `parent` and this one, which a restored server has forgotten. Oldest first.
    #[serde(default)]
    pub missed: Vec<Link>,
    pub id: ReleaseId,
    pub content: Content,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Content {
    Published(Packed),
    Withdrawn,
    Purged,
}

impl Content {
    pub fn kind(&self) -> LinkKind {
        match self {
            Self::Published(_) => LinkKind::Published,
            Self::Withdrawn => LinkKind::Withdrawn,
            Self::Purged => LinkKind::Purged,
        }
    }
}

/// `GET /playbooks/{id}`. Once withdrawn or taken down, it is shown only to its owner and to those who added it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Current {
    pub owner: Handle,
    /// Oldest first, and never empty.
    pub chain: Vec<Link>,
    /// The head's files. Null if it is withdrawn, or taken down and the caller is not its owner.
    pub pack: Option<Packed>,
    /// Oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub credits: Vec<Credit>,
}

/// Whose suggestion a release has taken in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Credit {
    pub release: ReleaseId,
    pub author: Handle,
}

/// A named pack as it travels. Nothing in it is checked before [`Packed::unpack`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Packed {
    pub name: String,
    pub digest: String,
    pub files: Vec<PackedFile>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct PackedFile {
    pub path: String,
    pub executable: bool,
    /// The bytes, in standard Base64 with padding.
    pub content: String,
}

impl Packed {
    pub fn new(name: &Name, pack: &Pack) -> Self {
        let file = |(path, file): (&PackPath, &File)| PackedFile {
            path: path.to_string(),
            executable: file.executable(),
            content: BASE64_STANDARD.encode(file.bytes()),
        };
        Self { name: name.to_string(), digest: pack.digest().to_string(), files: pack.files().map(file).collect() }
    }

    /// Holds the name, paths, sizes and SKILL.md to the rules of an import, and the files to the digest.
    pub fn unpack(&self) -> Result<(Name, Pack), Invalid> {
        let name = Name::parse(&self.name)?;
        let pack = Pack::new(self.files.iter().map(PackedFile::unpack).collect::<Result<Vec<_>, _>>()?)?;
        if pack.digest().as_str() != self.digest {
            let message = format!("The files of \"{name}\" were damaged or changed on the way.");
            return Err(Invalid { code: Code::WrongDigest, message });
        }
        Ok((name, pack))
    }
}

impl PackedFile {
    fn unpack(&self) -> Result<(PackPath, File), Invalid> {
        let path = PackPath::parse(&self.path)?;
        let bytes = BASE64_STANDARD.decode(&self.content).map_err(|error| Invalid {
            code: Code::InvalidBase64,
            message: format!("The content of {path} is not Base64: {error}"),
        })?;
        Ok((path, File::new(bytes, self.executable)))
    }
}

impl ReleaseId {
    /// The id that our client gives a published release. It follows from the content, so a device can
    /// tell its own release when the reply was lost, without having noted that it sent one.
    pub fn derive(playbook: &PublicId, parent: Option<&Self>, name: &Name, digest: &Digest) -> Self {
        let parts = [playbook.as_str(), parent.map_or("", Self::as_str), name.as_str(), digest.as_str()];
        Self::from_bytes(&Sha256::digest(parts.join("\n")).into())
    }
}

use crate::{Error, Result};

fn bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(Error::internal)?;
    Ok(bytes)
}

/// `N` random bytes as text.
pub(crate) fn hex<const N: usize>() -> Result<String> {
    bytes::<N>().map(hex::encode)
}

/// Marks one version of something that replicas cache. A counter would not do: after a restore
/// from backup it would give an old number to a new version.
pub(crate) fn stamp() -> Result<i64> {
    bytes().map(i64::from_le_bytes)
}

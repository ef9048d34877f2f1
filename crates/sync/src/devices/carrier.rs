//! Whatever takes files from one device to another. Nothing that it gives back is trusted.

use playbook_code::Code;
use playbook_protocol::vault::{BATCH_BYTES, Bytes, Cards, Contents, Hashes, MOST_NAMES, Names, VaultFile, Write};
use playbook_protocol::{DeviceId, FileName, code};
use reqwest::Method;

use crate::remote::json;
use crate::{Error, Remote, Result};

/// Has a folder for each device. A list that comes back is as long as the one asked for, and in its order.
pub trait Carrier {
    fn cards(&self) -> Result<Vec<(DeviceId, Vec<u8>)>>;
    fn names(&self, device: &DeviceId) -> Result<Vec<FileName>>;
    /// The SHA-256 of each, in hexadecimal.
    fn hashes(&self, device: &DeviceId, names: &[FileName]) -> Result<Vec<Option<String>>>;
    fn get(&self, device: &DeviceId, names: &[FileName]) -> Result<Vec<Option<Vec<u8>>>>;
    fn put(&self, device: &DeviceId, files: Vec<(FileName, Vec<u8>)>) -> Result<()>;
    fn delete(&self, device: &DeviceId, names: &[FileName]) -> Result<()>;
}

impl Carrier for Remote<'_> {
    fn cards(&self) -> Result<Vec<(DeviceId, Vec<u8>)>> {
        match self.call::<Cards>(Method::GET, "/vault", Vec::new()) {
            Ok(found) => Ok(found.cards.into_iter().map(|card| (card.device, card.content.0)).collect()),
            Err(error) if error.is(code::NOT_FOUND) => Err(Error::declined(
                Code::Refused,
                "Your team's server is too old to sync your devices. Ask its admin to update it, or use a folder.",
            )),
            Err(error) => Err(error),
        }
    }

    fn names(&self, device: &DeviceId) -> Result<Vec<FileName>> {
        Ok(self.call::<Names>(Method::GET, &format!("/vault/{device}"), Vec::new())?.names)
    }

    fn hashes(&self, device: &DeviceId, names: &[FileName]) -> Result<Vec<Option<String>>> {
        in_turns(names, |asked| {
            Ok(self.call::<Hashes>(Method::POST, &format!("/vault/{device}/hashes"), asked)?.hashes)
        })
    }

    fn get(&self, device: &DeviceId, names: &[FileName]) -> Result<Vec<Option<Vec<u8>>>> {
        let read = |asked| Ok(self.call::<Contents>(Method::POST, &format!("/vault/{device}/read"), asked)?.contents);
        Ok(in_turns(names, read)?.into_iter().map(|content| content.map(|bytes| bytes.0)).collect())
    }

    fn put(&self, device: &DeviceId, files: Vec<(FileName, Vec<u8>)>) -> Result<()> {
        let mut files = files.into_iter().peekable();
        while files.peek().is_some() {
            let (mut put, mut bytes) = (Vec::new(), 0);
            while let Some((name, content)) =
                files.next_if(|file| put.len() < MOST_NAMES && bytes + file.1.len() <= BATCH_BYTES)
            {
                bytes += content.len();
                put.push(VaultFile { name, content: Bytes(content) });
            }
            self.write_vault(device, &Write { put, delete: Vec::new() })?;
        }
        Ok(())
    }

    fn delete(&self, device: &DeviceId, names: &[FileName]) -> Result<()> {
        names
            .chunks(MOST_NAMES)
            .try_for_each(|some| self.write_vault(device, &Write { put: Vec::new(), delete: some.to_vec() }))
    }
}

impl Remote<'_> {
    fn write_vault(self, device: &DeviceId, write: &Write) -> Result<()> {
        self.send(Method::POST, &format!("/vault/{device}"), json(write)?).map(drop)
    }
}

/// The server may answer for only the first of the names.
fn in_turns<T>(names: &[FileName], ask: impl Fn(Vec<u8>) -> Result<Vec<T>>) -> Result<Vec<T>> {
    let mut found = Vec::new();
    while found.len() < names.len() {
        let names: Vec<_> = names[found.len()..].iter().take(MOST_NAMES).cloned().collect();
        let (asked, some) = (names.len(), ask(json(&Names { names })?)?);
        if !(1..=asked).contains(&some.len()) {
            return Err(Error::Malformed("it does not have the files that were asked for".into()));
        }
        found.extend(some);
    }
    Ok(found)
}

//! A zip whose every file is listed, with its digest, in `SHA256SUMS`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::Path;

use playbook_pack::FileHash;
use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{Error, Result};

/// In the format that `sha256sum --check` reads.
const SUMS: &str = "SHA256SUMS";
const MOST_SUMS_BYTES: usize = 4 << 20;

/// What is wrong with a bundle, as a clause.
pub(crate) type Damage = String;

/// What every manifest starts with. It is read first, since the rest of a newer one may not be readable.
#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    pub format: String,
    pub version: u32,
}

pub(crate) struct Writer<W: Write + Seek> {
    zip: ZipWriter<W>,
    sums: BTreeMap<String, FileHash>,
}

impl<W: Write + Seek> Writer<W> {
    pub(crate) fn new(file: W) -> Self {
        Self { zip: ZipWriter::new(file), sums: BTreeMap::new() }
    }

    pub(crate) fn add(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.sums.insert(path.to_owned(), FileHash::of(bytes));
        self.zip.start_file(path, SimpleFileOptions::default())?;
        self.zip.write_all(bytes)
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        let sums: String = self.sums.iter().map(|(path, hash)| format!("{hash}  {path}\n")).collect();
        self.add(SUMS, sums.as_bytes())?;
        Ok(self.zip.finish().map(drop)?)
    }
}

/// Reads files by name into memory. Nothing is unpacked, so no path in the zip can reach the disk.
pub(crate) struct Reader {
    zip: ZipArchive<BufReader<File>>,
    sums: BTreeMap<String, String>,
}

impl Reader {
    pub(crate) fn open(path: &Path, damaged: impl Fn(Damage) -> Error) -> Result<Self> {
        if !fs::metadata(path).map_err(Error::io("read", path))?.is_file() {
            return Err(damaged("it is a folder or a device".to_owned()));
        }
        Self::new(BufReader::new(File::open(path).map_err(Error::io("read", path))?)).map_err(damaged)
    }

    fn new(file: BufReader<File>) -> Result<Self, Damage> {
        let mut zip = ZipArchive::new(file).map_err(|_| "it is not a whole zip file")?;
        if zip.has_duplicate_names() {
            return Err("it holds two files of one name".to_owned());
        }
        let sums = read(&mut zip, SUMS, MOST_SUMS_BYTES)?;
        let sums = (String::from_utf8_lossy(&sums).lines())
            .map(|line| line.split_once("  ").map(|(hash, path)| (path.to_owned(), hash.to_owned())))
            .collect::<Option<_>>()
            .ok_or_else(|| format!("{SUMS} cannot be read"))?;
        Ok(Self { zip, sums })
    }

    pub(crate) fn read(&mut self, path: &str, most: usize) -> Result<Vec<u8>, Damage> {
        let bytes = read(&mut self.zip, path, most)?;
        if self.sums.get(path) != Some(&FileHash::of(&bytes).to_string()) {
            return Err(format!("{path} was changed after the export"));
        }
        Ok(bytes)
    }
}

/// The size that a zip declares is not believed.
fn read(zip: &mut ZipArchive<impl Read + Seek>, path: &str, most: usize) -> Result<Vec<u8>, Damage> {
    let file = zip.by_name(path).map_err(|_| format!("{path} is missing"))?;
    let mut bytes = Vec::new();
    file.take(most as u64 + 1).read_to_end(&mut bytes).map_err(|error| format!("{path} cannot be read: {error}"))?;
    if bytes.len() > most { Err(format!("{path} is too large")) } else { Ok(bytes) }
}

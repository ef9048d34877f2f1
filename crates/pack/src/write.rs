//! Writes packs to a zip.

use std::io::{self, Seek, Write};

use zip::{CompressionMethod, DateTime, System, ZipWriter, write::SimpleFileOptions};

use crate::{Name, Pack};

/// A zip of `<name>/SKILL.md` and the files beside it. The same packs in the same order give the same
/// bytes, on any day and any operating system.
pub struct ZipOfPacks<W: Write + Seek>(ZipWriter<W>);

impl<W: Write + Seek> ZipOfPacks<W> {
    pub fn new(writer: W) -> Self {
        Self(ZipWriter::new(writer))
    }

    pub fn add(&mut self, name: &Name, pack: &Pack) -> io::Result<()> {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::default())
            .system(System::Unix);
        for (path, file) in pack.files() {
            let mode = if file.executable() { 0o755 } else { 0o644 };
            self.0.start_file(format!("{name}/{path}"), options.unix_permissions(mode))?;
            self.0.write_all(file.bytes())?;
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<W> {
        Ok(self.0.finish()?)
    }
}

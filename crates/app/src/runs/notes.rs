//! Notes and files that a person adds to a step, and the pictures that a step shows.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use playbook_pack::{FileHash, PackPath, excerpt};
use playbook_store::{Happening, RevisionId, RunFile, RunId, Topic};
use playbook_tools::image_type;

use super::Runs;
use crate::base::account::entry;
use crate::base::pixels::data_url;
use crate::base::{Caller, Code, Error, Result};
use crate::engine::check_message;

pub(super) const MOST_FILE_BYTES: usize = 25 << 20;
const MOST_FILES: usize = 20;
const NAME_CHARS: usize = 200;

pub enum NoteFile {
    Path(PathBuf),
    Bytes { name: String, bytes: Vec<u8> },
}

impl NoteFile {
    fn read(self) -> Result<(String, Vec<u8>)> {
        let (name, bytes) = match self {
            Self::Bytes { name, bytes } => (name, bytes),
            // Opening a pipe would wait for ever.
            Self::Path(path) if !fs::metadata(&path).map_err(Error::io("read", &path))?.is_file() => {
                let message = format!("{} is a folder or a device. Attach a file.", path.display());
                return Err(Error::new(Code::UnsupportedAttachment, message));
            }
            Self::Path(path) => {
                let mut bytes = Vec::new();
                let read =
                    File::open(&path).and_then(|file| file.take(MOST_FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
                read.map_err(Error::io("read", &path))?;
                (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), bytes)
            }
        };
        if bytes.len() > MOST_FILE_BYTES {
            let message = format!("{name} is larger than {} MiB. Attach the part that matters.", MOST_FILE_BYTES >> 20);
            return Err(Error::new(Code::TooLarge, message));
        }
        Ok((excerpt(&name, NAME_CHARS), bytes))
    }
}

impl Runs {
    /// To any step, at any time: also while the run is running, and after its end.
    pub fn add_note(&self, caller: Caller, id: &RunId, position: u32, text: &str, files: Vec<NoteFile>) -> Result<()> {
        caller.require_user("add a note to a run")?;
        if text.trim().is_empty() && files.is_empty() {
            return Err(Error::new(Code::EmptyMessage, "The note is empty. Type something, or attach a file."));
        }
        if files.len() > MOST_FILES {
            let message = format!("A note may have {MOST_FILES} files. Add the rest to another.");
            return Err(Error::new(Code::TooManyAttachments, message));
        }
        check_message(text, true)?;
        let run = self.home.read(|db| Ok(db.run(id)?))?;
        run.steps.get(position as usize).ok_or(playbook_store::Error::NotFound("step"))?;
        let (secrets, mut kept) = (self.vault.to_blank(&run)?, Vec::new());
        if run.summary.status.is_over() {
            self.vault.forget(id);
        }
        for file in files {
            let (name, bytes) = file.read()?;
            let bytes =
                String::from_utf8(bytes).map_or_else(|it| it.into_bytes(), |text| secrets.blank(text).into_bytes());
            let (digest, media_type) = (FileHash::of(&bytes).to_string(), image_type(&bytes).map(str::to_owned));
            kept.push((RunFile { name, digest, media_type, size: bytes.len() as u32 }, bytes));
        }
        self.home.write(Topic::Runs, |db| {
            kept.iter().try_for_each(|(file, bytes)| db.put_run_file(id, &file.digest, bytes))?;
            let (text, files) =
                (secrets.blank(text.trim().to_owned()), kept.into_iter().map(|(file, _)| file).collect());
            Ok(db.add_run_entry(id, position, &entry(Happening::Note { text, files }))?)
        })
    }

    /// A `data:` URL of an attached picture, or the text of another file. `None` if it is neither.
    pub fn show_run_file(&self, caller: Caller, id: &RunId, digest: &str) -> Result<Option<String>> {
        caller.require_user("read runs")?;
        let bytes = self.home.read(|db| Ok(db.run_file(id, digest)?))?;
        Ok(match image_type(&bytes) {
            Some(media_type) => Some(data_url(media_type, &bytes)),
            None => playbook_pack::read_text(bytes).ok().map(|read| read.text),
        })
    }

    pub fn save_run_file(&self, caller: Caller, id: &RunId, digest: &str, path: &Path) -> Result<()> {
        caller.require_user("read runs")?;
        let bytes = self.home.read(|db| Ok(db.run_file(id, digest)?))?;
        self.home.write_output(path, |mut file| file.write_all(&bytes).map_err(Error::io("write", path)))
    }

    /// A `data:` URL of the playbook's own picture that its Markdown links to as `target`.
    pub fn playbook_picture(&self, caller: Caller, revision: &RevisionId, target: &str) -> Result<Option<String>> {
        caller.require_user("read runs")?;
        let target = percent_encoding::percent_decode_str(target).decode_utf8_lossy();
        let Ok(path) = PackPath::parse(target.trim_start_matches("./")) else { return Ok(None) };
        let file = self.home.read(|db| Ok(db.file(revision, path.as_str())?))?;
        // In an <img>, an SVG runs no script and loads nothing.
        let svg = path.as_str().to_lowercase().ends_with(".svg").then_some("image/svg+xml");
        Ok(file.and_then(|file| Some(data_url(image_type(file.bytes()).or(svg)?, file.bytes()))))
    }
}

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use encoding_rs::{Encoding, UTF_8};
use playbook_agent::{Call, Effect, Tool, ToolError, ToolOutput, ToolSpec};
use playbook_document::{Kind, may_be_document};
use serde::Deserialize;
use serde_json::json;

use super::Places;
use crate::support::{blocking, cut_text, io_failure, markdown_of, spec, text_of};

const PAGE_BYTES: usize = 1024 * 1024;

pub(crate) struct ReadFile(pub Arc<Places>);

#[async_trait]
impl Tool for ReadFile {
    fn spec(&self) -> ToolSpec {
        let description = format!("{} {}", include_str!("../../prompts/read_file.txt").trim_end(), self.0.describe());
        let properties = json!({
            "path": {"type": "string"},
            "offset": {"type": "integer", "minimum": 0, "description": "Bytes to skip"},
        });
        spec("read_file", &description, properties, &["path"])
    }

    fn effect(&self) -> Effect {
        Effect::Read
    }

    async fn run(&self, call: &Call<'_>) -> Result<ToolOutput, ToolError> {
        #[derive(Deserialize)]
        struct Arguments {
            path: String,
            offset: Option<u64>,
        }
        let Arguments { path, offset } = call.parse()?;
        let path = self.0.for_reading(call, &path).await?;
        let sources = vec![path.display().to_string()];
        Ok(ToolOutput { sources, ..blocking(move || page(&path, offset.unwrap_or(0))).await? })
    }
}

fn page(path: &Path, offset: u64) -> Result<ToolOutput, ToolError> {
    let refuse = |why: &str| Err(ToolError(format!("{} {why}", path.display())));
    // Before opening it, as opening a pipe waits for a writer.
    let metadata = fs::metadata(path).map_err(io_failure("read", path))?;
    let size = metadata.len();
    if metadata.is_dir() {
        return refuse("is a folder. Use list_files.");
    } else if !metadata.is_file() {
        return refuse("is a device, a pipe or a socket, not a file.");
    }

    let document = document_in(path)?;
    let size = document.as_ref().map_or(size, |text| text.len() as u64);
    if offset > size {
        return refuse(&format!("has {size} bytes, so the offset is past its end."));
    }
    let (mut bytes, encoding) = match document {
        Some(text) => (text.into_bytes().split_off(offset as usize), Some(UTF_8)),
        None => read_from(path, offset).map_err(io_failure("read", path))?,
    };
    let more = bytes.len() > PAGE_BYTES;
    if more && encoding.is_none_or(|encoding| encoding == UTF_8) {
        cut_text(&mut bytes, PAGE_BYTES);
    }
    bytes.truncate(PAGE_BYTES);
    let next = offset + bytes.len() as u64;
    let Some(mut text) = text_of(bytes, encoding) else { return refuse("is not a text file.") };
    if more {
        text.push_str(&format!("\n[The file has {size} bytes. To read on, give the offset {next}.]"));
    }
    Ok(ToolOutput { partial: more, ..ToolOutput::text(text) })
}

/// The text of a PDF, a Word file or the like. HTML is read as it is, since it may be about to be edited.
fn document_in(path: &Path) -> Result<Option<String>, ToolError> {
    let read = |most: usize| {
        let mut bytes = Vec::new();
        File::open(path).and_then(|file| file.take(most as u64).read_to_end(&mut bytes)).map(|_| bytes)
    };
    if !may_be_document(&read(playbook_document::START_BYTES).map_err(io_failure("read", path))?) {
        return Ok(None);
    }
    let bytes = read(playbook_document::MOST_BYTES + 1).map_err(io_failure("read", path))?;
    Kind::of(&bytes).map(|kind| markdown_of(bytes, kind)).transpose()
}

/// A page and one byte more, and the encoding that the file's first bytes declare.
fn read_from(path: &Path, offset: u64) -> std::io::Result<(Vec<u8>, Option<&'static Encoding>)> {
    let mut file = File::open(path)?;
    let (mut mark, mut bytes) = (Vec::new(), Vec::new());
    (&file).take(3).read_to_end(&mut mark)?;
    file.seek(SeekFrom::Start(offset))?;
    file.take(PAGE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes, Encoding::for_bom(&mark).map(|(encoding, _)| encoding)))
}

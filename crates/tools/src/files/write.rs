use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use playbook_agent::{Call, Effect, Tool, ToolError, ToolOutput, ToolSpec};
use playbook_disk::{NewFile, Replaces};
use serde::Deserialize;
use serde_json::json;

use super::Places;
use crate::support::{blocking, io_failure, spec};

pub(crate) struct WriteFile(pub Arc<Places>);

#[async_trait]
impl Tool for WriteFile {
    fn spec(&self) -> ToolSpec {
        let properties = json!({"path": {"type": "string", "minLength": 1}, "content": {"type": "string"}});
        spec("write_file", include_str!("../../prompts/write_file.txt"), properties, &["path", "content"])
    }

    fn effect(&self) -> Effect {
        Effect::Write
    }

    async fn run(&self, call: &Call<'_>) -> Result<ToolOutput, ToolError> {
        #[derive(Deserialize)]
        struct Arguments {
            path: String,
            content: String,
        }
        let Arguments { path, content } = call.parse()?;
        let path = self.0.for_writing(call, &path).await?;
        let library = self.0.library.clone();
        blocking(move || {
            replace(&path, content.as_bytes(), &library).map_err(io_failure("write", &path))?;
            Ok(ToolOutput::text(format!("Wrote {} bytes to {}.", content.len(), path.display())))
        })
        .await
    }
}

fn replace(path: &Path, content: &[u8], library: &Path) -> io::Result<()> {
    fs::create_dir_all(path.parent().ok_or(ErrorKind::InvalidInput)?)?;
    NewFile::new(path, Replaces::Named, library)?.write(content)
}

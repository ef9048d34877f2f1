use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use async_trait::async_trait;
use ignore::overrides::{Override, OverrideBuilder};
use playbook_agent::{Call, Effect, Tool, ToolError, ToolOutput, ToolSpec};
use regex::{Regex, RegexBuilder};
use serde::Deserialize;
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::Places;
use super::walk::{relative, walk};
use crate::support::{blocking, shorten, spec, stopped};

const MOST_MATCHES: usize = 200;
const MOST_FILE_BYTES: u64 = 16 * 1024 * 1024;
const LINE_CHARS: usize = 300;

pub(crate) struct SearchFiles(pub Arc<Places>);

#[async_trait]
impl Tool for SearchFiles {
    fn spec(&self) -> ToolSpec {
        let properties = json!({
            "pattern": {"type": "string", "minLength": 1},
            "path": {"type": "string"},
            "glob": {"type": "string", "description": "Only these files, such as *.md"},
        });
        spec("search_files", include_str!("../../prompts/search_files.txt"), properties, &["pattern"])
    }

    fn effect(&self) -> Effect {
        Effect::Read
    }

    async fn run(&self, call: &Call<'_>) -> Result<ToolOutput, ToolError> {
        #[derive(Deserialize)]
        struct Arguments {
            pattern: String,
            path: Option<String>,
            glob: Option<String>,
        }
        let Arguments { pattern, path, glob } = call.parse()?;
        let pattern = RegexBuilder::new(&pattern).case_insensitive(true).build();
        let pattern = pattern.map_err(|error| ToolError(format!("The pattern is no regular expression: {error}")))?;
        let root = self.0.for_reading(call, path.as_deref().unwrap_or(".")).await?;
        let glob = parse_glob(&root, glob).map_err(|error| ToolError(format!("The glob is malformed: {error}.")))?;

        let (places, stop) = (self.0.clone(), call.cancel().child_token());
        let _stop_if_dropped = stop.clone().drop_guard();
        blocking(move || search(&places, &root, &pattern, &glob, &stop)).await
    }
}

fn parse_glob(root: &Path, glob: Option<String>) -> Result<Override, ignore::Error> {
    glob.map_or(Ok(Override::empty()), |glob| OverrideBuilder::new(root).add(&glob)?.build())
}

fn search(
    places: &Places,
    root: &Path,
    pattern: &Regex,
    glob: &Override,
    stop: &CancellationToken,
) -> Result<ToolOutput, ToolError> {
    let (mut lines, mut sources, mut unread) = (Vec::new(), Vec::new(), 0);
    for entry in walk(places, root)?.build() {
        if stop.is_cancelled() {
            return Err(stopped());
        }
        let Ok(entry) = entry.inspect_err(|_| unread += 1) else { continue };
        if !entry.file_type().is_some_and(|kind| kind.is_file()) || glob.matched(entry.path(), false).is_ignore() {
            continue;
        }
        let Some(bytes) = read_whole(entry.path()) else {
            unread += 1;
            continue;
        };
        let (text, name, before) = (searchable(bytes), relative(&entry, root), lines.len());
        let matches = text.lines().zip(1..).filter_map(|(line, number): (_, u32)| {
            Some(format!("{name}:{number}: {}", around(line, pattern.find(line)?.start())))
        });
        lines.extend(matches.take(MOST_MATCHES + 1 - before));
        if lines.len().min(MOST_MATCHES) > before {
            sources.push(entry.path().display().to_string());
        }
        if let Some(extra) = lines.get_mut(MOST_MATCHES) {
            *extra = format!("[The search stops at {MOST_MATCHES} lines. Narrow the pattern, the path or the glob.]");
            break;
        }
    }
    let (root, partial) = (root.display(), lines.len() > MOST_MATCHES);
    lines.insert(0, if lines.is_empty() { format!("No line matches in {root}.") } else { format!("In {root}:") });
    if unread > 0 {
        lines.push(format!("[Not searched, being unreadable or over 16 MiB: {unread}.]"));
    }
    Ok(ToolOutput { text: lines.join("\n"), sources, partial, ..ToolOutput::default() })
}

fn read_whole(path: &Path) -> Option<Vec<u8>> {
    let file = File::open(path).ok().filter(|file| file.metadata().is_ok_and(|it| it.len() <= MOST_FILE_BYTES))?;
    let mut bytes = Vec::new();
    file.take(MOST_FILE_BYTES).read_to_end(&mut bytes).ok().map(|_| bytes)
}

/// The part of a long line that holds the match.
fn around(line: &str, start: usize) -> String {
    match line[..start].char_indices().nth_back(LINE_CHARS / 2) {
        Some((from, _)) => format!("…{}", shorten(&line[from..], LINE_CHARS)),
        None => shorten(line, LINE_CHARS),
    }
}

/// Empty for a binary file, which is told before its encoding is guessed, since that is slow.
fn searchable(bytes: Vec<u8>) -> String {
    let is_binary = bytes.contains(&0) && encoding_rs::Encoding::for_bom(&bytes).is_none();
    let decoded = (!is_binary).then(|| playbook_disk::decode(bytes).ok()).flatten();
    decoded.map(|decoded| decoded.text).unwrap_or_default()
}

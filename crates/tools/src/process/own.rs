//! A pack's own tool: a program that gets its input as JSON on standard input, and never through a shell.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Component, Path};
use std::sync::Arc;

use async_trait::async_trait;
use playbook_agent::{Call, Tool, ToolError, ToolOutput, ToolSpec};
use serde_json::Value;

use super::confined::{Approved, Wanted};
use super::program::{self, Packs, Setting};
use super::{Capture, Environment, Tree};
use crate::{Confiner, Places};

const SECONDS: u64 = 600;
/// Systems refuse to start a program whose environment is large.
const MOST_VARIABLE_BYTES: usize = 8 * 1024;

pub struct PackTool {
    pub spec: ToolSpec,
    /// A program and its arguments. Those that name one of the pack's files are given as its path.
    pub run: Vec<String>,
    /// The name by which `packs` knows its playbook.
    pub playbook: String,
    pub packs: Arc<dyn Packs>,
    pub places: Arc<Places>,
    pub environment: Environment,
    /// For a playbook that has come from elsewhere.
    pub confiner: Option<Confiner>,
}

#[async_trait]
impl Tool for PackTool {
    fn spec(&self) -> ToolSpec {
        self.spec.clone()
    }

    async fn run(&self, call: &Call<'_>) -> Result<ToolOutput, ToolError> {
        let folder = self.places.resolve(".")?;
        let setting = Setting::new(&self.environment, folder, &self.packs, Some(self.playbook.clone())).await?;
        let confined = (self.confiner.as_ref(), &self.places);
        let approved = Approved::ask(call, confined, &setting, &self.run.join(" "), Wanted::default()).await?;

        let (tree, output, errors) = self.start(&approved, &setting, call.arguments()).map_err(|error| {
            ToolError(format!("Could not start {}: {error}.", self.run.first().map_or("the tool", String::as_str)))
        })?;
        let ending = program::wait(tree, &output, SECONDS, call).await?;
        let (output, partial) = (output.text().await, output.is_partial());
        if ending.as_ref().is_ok_and(|status| status.success()) {
            return Ok(ToolOutput { partial, ..ToolOutput::text(output) });
        }
        let said: Vec<_> = [output, errors.text().await].into_iter().filter(|text| !text.trim().is_empty()).collect();
        Ok(approved
            .explain(program::report(said.iter().map(|text| text.trim_end()).collect::<Vec<_>>().join("\n"), ending)))
    }
}

impl PackTool {
    /// Standard error is kept apart, so that a warning does not spoil an output that a later step parses.
    fn start(&self, approved: &Approved, setting: &Setting, input: &Value) -> io::Result<(Tree, Capture, Capture)> {
        let words = words(&self.run, setting.pack.as_deref())?;
        let (program, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let program = setting.environment.find(program, &setting.folder).unwrap_or_else(|| program.into());
        let mut command = approved.command(setting, program);
        command.args(arguments);
        // A file, since a program that reads none of a long input would leave a pipe's writer waiting.
        let mut stdin = tempfile::tempfile()?;
        writeln!(stdin, "{input}")?;
        stdin.rewind()?;
        let ((output, stdout), (errors, stderr)) = (program::capture()?, program::capture()?);
        command.envs(variables(input)).stdin(stdin).stdout(stdout).stderr(stderr);
        Ok((Tree::spawn(command)?, output, errors))
    }
}

fn words(run: &[String], pack: Option<&Path>) -> io::Result<Vec<OsString>> {
    let in_pack = |word: &str| {
        let stays = Path::new(word).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        pack.filter(|_| stays).map(|pack| pack.join(word)).filter(|path| path.is_file())
    };
    let mut words = match run.first().and_then(|program| in_pack(program)) {
        Some(script) => interpreter(&script)?,
        None => Vec::new(),
    };
    words.extend(run.iter().map(|word| in_pack(word).map_or_else(|| word.into(), Into::into)));
    Ok(words)
}

/// What the `#!` line names. A zip from Windows has lost the executable bit, and Windows reads no such line.
fn interpreter(script: &Path) -> io::Result<Vec<OsString>> {
    let mut line = Vec::new();
    BufReader::new(File::open(script)?.take(256)).read_until(b'\n', &mut line)?;
    let line = String::from_utf8_lossy(&line);
    let words = line.strip_prefix("#!").unwrap_or_default().split_whitespace();
    if cfg!(windows) {
        let names = words.filter_map(|word| word.rsplit('/').next());
        return Ok(names.skip_while(|name| matches!(*name, "env" | "-S")).map(Into::into).collect());
    }
    Ok(words.map(Into::into).collect())
}

/// Short values are also given as `INPUT_NAME`, since a shell script has no parser for JSON.
fn variables(input: &Value) -> impl Iterator<Item = (String, String)> {
    input.as_object().into_iter().flatten().filter_map(|(key, value)| {
        let name = key.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_uppercase();
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let fits = !value.is_null() && text.len() <= MOST_VARIABLE_BYTES && !text.contains('\0');
        fits.then(|| (format!("INPUT_{name}"), text))
    })
}

/// `schema`, refusing every property that it does not name. The error says why it is no valid schema.
pub fn strict_schema(schema: &Value) -> Result<Value, String> {
    let mut strict = schema.clone();
    if let Value::Object(root) = &mut strict {
        root.insert("type".into(), "object".into());
        root.entry("properties").or_insert_with(|| Value::Object(Default::default()));
        root.insert("additionalProperties".into(), false.into());
    }
    close(&mut strict);
    jsonschema::validator_for(&strict).map(|_| strict.clone()).map_err(|error| error.to_string())
}

/// A nested object that names no properties, or says what others may be, is a map on purpose.
fn close(schema: &mut Value) {
    let Value::Object(schema) = schema else { return };
    if schema.contains_key("properties") {
        schema.entry("additionalProperties").or_insert(false.into());
    }
    for (keyword, value) in schema {
        match (keyword.as_str(), value) {
            ("properties" | "$defs" | "definitions", Value::Object(named)) => named.values_mut().for_each(close),
            ("items" | "additionalProperties", inner) => close(inner),
            _ => {}
        }
    }
}

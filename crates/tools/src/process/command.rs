use std::io::{self, Seek, Write};
use std::process::Stdio;
use std::sync::Arc;

use async_trait::async_trait;
use playbook_agent::{Ask, Call, Effect, Tool, ToolError, ToolOutput, ToolSpec};
use serde::Deserialize;
use serde_json::json;
use tokio::process::Command;

use super::program::{self, Packs, Setting};
use super::{Capture, Environment, Tree};
use crate::Places;
use crate::support::spec;

pub const RUN_COMMAND: &str = "run_command";
const DEFAULT_SECONDS: u64 = 120;
const MOST_SECONDS: u64 = 3600;
/// Of a command's values together. Linux starts no program that has a variable of 128 KiB, and cmd.exe ignores one of 8.
const MOST_EXPORTED_BYTES: usize = if cfg!(windows) { 8_000 } else { 127 * 1024 };

pub(crate) struct RunCommand {
    pub places: Arc<Places>,
    pub environment: Environment,
    pub packs: Arc<dyn Packs>,
}

#[derive(Deserialize)]
struct Arguments {
    command: String,
    folder: Option<String>,
    playbook: Option<String>,
    timeout_seconds: Option<u64>,
    /// What a run's step has for its placeholders. See [`refer_to_value`].
    #[serde(default)]
    values: Vec<String>,
}

#[async_trait]
impl Tool for RunCommand {
    fn spec(&self) -> ToolSpec {
        let properties = json!({
            "command": {"type": "string", "minLength": 1, "description": format!("For {SHELL}")},
            "folder": {"type": "string", "description": "Where to run it"},
            "playbook": {"type": "string", "description": "The name of the playbook whose script it runs"},
            "timeout_seconds": {
                "type": "integer", "minimum": 1, "maximum": MOST_SECONDS,
                "description": format!("{DEFAULT_SECONDS} by default"),
            },
        });
        spec(RUN_COMMAND, include_str!("../../prompts/run_command.txt"), properties, &["command"])
    }

    async fn run(&self, call: &Call<'_>) -> Result<ToolOutput, ToolError> {
        let Arguments { command, folder, playbook, timeout_seconds, values } = call.parse()?;
        let given_folder = folder.as_deref().unwrap_or(".");
        let (folder, playbook) = (self.places.resolve(given_folder)?, playbook.filter(|name| !name.is_empty()));
        let setting = Setting::new(&self.environment, folder, &self.packs, playbook).await?;
        let assigned: String = variables(&values).map(|(name, value)| format!("{name}={value:?} ")).collect();
        let scope = setting.scope(&format!("{assigned}{command}"));
        call.approve(Ask { effect: Effect::Destructive, scope: Some(scope) }).await?;
        self.places.require_unmoved(given_folder, &setting.folder)?;

        let (tree, capture) = start(&setting, &command, &values).map_err(|error| {
            ToolError(format!("Could not start the command in {}: {error}.", setting.folder.display()))
        })?;
        let ending = program::wait(tree, timeout_seconds.unwrap_or(DEFAULT_SECONDS), call).await?;
        let output = program::report(capture.text().await, ending);
        Ok(ToolOutput { partial: capture.is_partial(), ..output })
    }
}

/// Both streams go to one pipe, which keeps their lines in order.
fn start(setting: &Setting, line: &str, values: &[String]) -> io::Result<(Tree, Capture)> {
    let (capture, output) = program::capture()?;
    let mut room = MOST_EXPORTED_BYTES;
    let (exported, long): (Vec<_>, Vec<_>) =
        variables(values).partition(|(_, value)| room.checked_sub(value.len()).map(|left| room = left).is_some());
    let (line, input) = if long.is_empty() { (line.to_owned(), Stdio::null()) } else { reading(line, &long)? };
    let mut command = shell(&line, !values.is_empty());
    setting.apply(&mut command);
    command.envs(exported).stdin(input).stdout(output.try_clone()?).stderr(output);
    Ok((Tree::spawn(command)?, capture))
}

/// `line` for a shell that first reads variables of its own from a file without a name, and that file.
fn reading(line: &str, variables: &[(String, &String)]) -> io::Result<(String, Stdio)> {
    if cfg!(windows) {
        return Err(io::Error::other("its values are longer than the 8,000 characters that cmd.exe takes"));
    }
    let mut file = tempfile::tempfile()?;
    for (name, value) in variables {
        writeln!(file, "unset {name}; {name}='{}'", value.replace('\'', r"'\''"))?;
    }
    file.rewind()?;
    Ok((format!("eval \"$(command -p cat)\"; exec </dev/null; {line}"), file.into()))
}

/// What a command that succeeded has printed, without the line that says so.
pub fn printed(output: &str) -> &str {
    output.strip_suffix("[Exit code 0.]").unwrap_or(output)
}

fn variables(values: &[String]) -> impl Iterator<Item = (String, &String)> {
    (1..).zip(values).map(|(number, value)| (variable(number), value))
}

fn variable(number: usize) -> String {
    format!("VALUE_{number}")
}

/// What stands for a call's `number`th value, from 1, in a command line that so far reads `before`.
///
/// It is a variable, which the shell expands after it has parsed the line, so the value is not code. It behaves as
/// any variable would there, but gets quotes to keep it one word where the line is plain enough to be sure of them.
pub fn refer_to_value(before: &str, number: usize) -> String {
    let name = variable(number);
    if cfg!(windows) {
        return format!("!{name}!");
    }
    if open_quote(before) == Some(None) { format!("\"${{{name}}}\"") } else { format!("${{{name}}}") }
}

/// Whether the variable's own name would reach the program there, as it does in single quotes unless they hold a
/// script for `sh -c`. Ending the quotes for it could make the value part of an awk or Python program.
pub fn hides_value(before: &str) -> bool {
    let is_for_shell = |at: usize| {
        let words: Vec<_> = before[..at].split_whitespace().collect();
        matches!(words[..], [.., program, flag] if program.ends_with("sh") && flag.ends_with('c'))
    };
    !cfg!(windows) && matches!(open_quote(before), Some(Some((at, '\''))) if !is_for_shell(at))
}

/// The quotation that is open at the end of `line`, and where it starts. `None` if the line is not plain enough to tell.
fn open_quote(line: &str) -> Option<Option<(usize, char)>> {
    let (mut quote, mut chars) = (None, line.char_indices());
    while let Some((at, c)) = chars.next() {
        match (quote, c) {
            (None | Some((_, '"')), '\\') => drop(chars.next()),
            (None, '"' | '\'') => quote = Some((at, c)),
            (Some((_, open)), _) if open == c => quote = None,
            _ => {}
        }
    }
    ["#", "<<", "$(", "`"].iter().all(|opening| !line.contains(opening)).then_some(quote)
}

const SHELL: &str = if cfg!(windows) { "cmd.exe" } else { "/bin/sh" };

#[cfg(unix)]
fn shell(line: &str, _has_values: bool) -> Command {
    let mut command = Command::new(SHELL);
    command.args(["-c", "--", line]);
    command
}

/// Only delayed expansion, with `!`, comes after parsing.
#[cfg(windows)]
fn shell(line: &str, has_values: bool) -> Command {
    let mut command = Command::new(SHELL);
    command.raw_arg(format!("/d /v:{} /s /c \"{line}\"", if has_values { "on" } else { "off" }));
    command
}

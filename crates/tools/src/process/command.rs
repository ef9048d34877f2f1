use std::io;
use std::sync::Arc;

use async_trait::async_trait;
use playbook_agent::{Call, Tool, ToolError, ToolOutput, ToolSpec};
use serde::Deserialize;
use serde_json::json;
use tokio::process::Command;

use super::confined::{Approved, Wanted};
use super::program::{self, Packs, Setting};
use super::values::{Supplied, supply, variables};
use super::{Capture, Environment, Tree};
use crate::support::spec;
use crate::{Confiner, Places};

pub const RUN_COMMAND: &str = "run_command";
const DEFAULT_SECONDS: u64 = 120;
const MOST_SECONDS: u64 = 3600;

pub(crate) struct RunCommand {
    pub places: Arc<Places>,
    pub environment: Environment,
    pub packs: Arc<dyn Packs>,
    pub confiner: Option<Confiner>,
}

#[derive(Deserialize)]
struct Arguments {
    command: String,
    folder: Option<String>,
    playbook: Option<String>,
    timeout_seconds: Option<u64>,
    /// What a run's step has for its placeholders. See [`super::refer_to_value`].
    #[serde(default)]
    values: Vec<String>,
    /// For a runbook's block: the shell that it is written for, which then stops at the first command that fails.
    shell: Option<Shell>,
    #[serde(flatten)]
    wanted: Wanted,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Shell {
    Sh,
    Bash,
    Zsh,
}

impl Shell {
    /// A failure anywhere in a pipeline ends the block, as that of `pg_dump | gzip` must. Status 141 does not: it is
    /// what `| head` leaves the program before it with. Only a system without bash gets plain `sh`, which has neither.
    fn command(self, approved: &Approved, setting: &Setting, line: &str) -> io::Result<Command> {
        let find = |name: &str| setting.environment.find(name, &setting.folder);
        let name = if matches!(self, Self::Zsh) { "zsh" } else { "bash" };
        let (program, line) = match (find(name), self) {
            (Some(program), _) => {
                let start = "set -o pipefail; trap 'case $? in 141) set +e;; *) exit;; esac' ERR";
                (Some(program), format!("{start}; {line}\n\nexit $(($? == 141 ? 0 : $?))"))
            }
            (None, Self::Sh) => (find("sh"), line.to_owned()),
            (None, _) => (None, String::new()),
        };
        let mut command =
            approved.command(setting, program.ok_or_else(|| io::Error::other(format!("{name} is not installed")))?);
        command.args(["-e", "-c", "--", &line]);
        Ok(command)
    }
}

#[async_trait]
impl Tool for RunCommand {
    fn spec(&self) -> ToolSpec {
        let mut properties = json!({
            "command": {"type": "string", "minLength": 1, "description": format!("For {SHELL}")},
            "folder": {"type": "string", "description": "Where to run it"},
            "playbook": {"type": "string", "description": "The name of the playbook whose script it runs"},
            "timeout_seconds": {
                "type": "integer", "minimum": 1, "maximum": MOST_SECONDS,
                "description": format!("{DEFAULT_SECONDS} by default"),
            },
        });
        let mut description = include_str!("../../prompts/run_command.txt").trim_end().to_owned();
        if self.confiner.is_some() {
            properties["network"] = json!({"type": "boolean"});
            properties["folders"] =
                json!({"type": "array", "items": {"type": "string"}, "description": "Others to read and write"});
            description = format!("{description} {}", include_str!("../../prompts/sandboxed.txt"));
        }
        spec(RUN_COMMAND, &description, properties, &["command"])
    }

    async fn run(&self, call: &Call<'_>) -> Result<ToolOutput, ToolError> {
        let Arguments { command, folder, playbook, timeout_seconds, values, shell, wanted } = call.parse()?;
        let given_folder = folder.as_deref().unwrap_or(".");
        let (folder, playbook) = (self.places.resolve(given_folder)?, playbook.filter(|name| !name.is_empty()));
        let setting = Setting::new(&self.environment, folder, &self.packs, playbook).await?;
        let assigned: String = variables(&values).map(|(name, value)| format!("{name}={value:?} ")).collect();
        let (words, confined) = (format!("{assigned}{command}"), (self.confiner.as_ref(), &self.places));
        let approved = Approved::ask(call, confined, &setting, &words, wanted).await?;
        self.places.require_unmoved(given_folder, &setting.folder)?;

        let (tree, capture) = start(&approved, &setting, shell, &command, &values).map_err(|error| {
            ToolError(format!("Could not start the command in {}: {error}.", setting.folder.display()))
        })?;
        let ending = program::wait(tree, &capture, timeout_seconds.unwrap_or(DEFAULT_SECONDS), call).await?;
        let output = program::report(capture.text().await, ending);
        Ok(approved.explain(ToolOutput { partial: capture.is_partial(), ..output }))
    }
}

/// Both streams go to one pipe, which keeps their lines in order.
fn start(
    approved: &Approved,
    setting: &Setting,
    named: Option<Shell>,
    line: &str,
    values: &[String],
) -> io::Result<(Tree, Capture)> {
    let (capture, output) = program::capture()?;
    let Supplied { line, exported, input } = supply(line, values)?;
    let mut command = match named {
        Some(named) => named.command(approved, setting, &line)?,
        None => {
            let mut shell = approved.command(setting, SHELL);
            give_line(&mut shell, &line, !values.is_empty());
            shell
        }
    };
    command.envs(exported).stdin(input).stdout(output.try_clone()?).stderr(output);
    Ok((Tree::spawn(command)?, capture))
}

/// What a command printed, out of a copy that a model has made of its whole result.
pub(crate) fn printed(output: &str) -> &str {
    output.strip_suffix("[Exit code 0.]").unwrap_or(output)
}

const SHELL: &str = if cfg!(windows) { "cmd.exe" } else { "/bin/sh" };

#[cfg(unix)]
fn give_line(shell: &mut Command, line: &str, _has_values: bool) {
    shell.args(["-c", "--", line]);
}

/// Only delayed expansion, with `!`, comes after parsing.
#[cfg(windows)]
fn give_line(shell: &mut Command, line: &str, has_values: bool) {
    shell.raw_arg(format!("/d /v:{} /s /c \"{line}\"", if has_values { "on" } else { "off" }));
}

use std::io;
use std::sync::Arc;

use async_trait::async_trait;
use playbook_agent::{Ask, Call, Effect, Tool, ToolError, ToolOutput, ToolSpec};
use serde::Deserialize;
use serde_json::json;
use tokio::process::Command;

use super::program::{self, Packs, Setting};
use super::values::{Supplied, supply, variables};
use super::{Capture, Environment, Tree};
use crate::Places;
use crate::support::spec;

pub const RUN_COMMAND: &str = "run_command";
const DEFAULT_SECONDS: u64 = 120;
const MOST_SECONDS: u64 = 3600;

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
    /// What a run's step has for its placeholders. See [`super::refer_to_value`].
    #[serde(default)]
    values: Vec<String>,
    /// For a runbook's block: the shell that it is written for, which then stops at the first command that fails.
    shell: Option<Shell>,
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
    fn command(self, setting: &Setting, line: &str) -> io::Result<Command> {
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
        let mut command = Command::new(program.ok_or_else(|| io::Error::other(format!("{name} is not installed")))?);
        command.args(["-e", "-c", "--", &line]);
        Ok(command)
    }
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
        let Arguments { command, folder, playbook, timeout_seconds, values, shell } = call.parse()?;
        let given_folder = folder.as_deref().unwrap_or(".");
        let (folder, playbook) = (self.places.resolve(given_folder)?, playbook.filter(|name| !name.is_empty()));
        let setting = Setting::new(&self.environment, folder, &self.packs, playbook).await?;
        let assigned: String = variables(&values).map(|(name, value)| format!("{name}={value:?} ")).collect();
        let scope = setting.scope(&format!("{assigned}{command}"));
        call.approve(Ask { effect: Effect::Destructive, scope: Some(scope) }).await?;
        self.places.require_unmoved(given_folder, &setting.folder)?;

        let (tree, capture) = start(&setting, shell, &command, &values).map_err(|error| {
            ToolError(format!("Could not start the command in {}: {error}.", setting.folder.display()))
        })?;
        let ending = program::wait(tree, &capture, timeout_seconds.unwrap_or(DEFAULT_SECONDS), call).await?;
        let output = program::report(capture.text().await, ending);
        Ok(ToolOutput { partial: capture.is_partial(), ..output })
    }
}

/// Both streams go to one pipe, which keeps their lines in order.
fn start(setting: &Setting, named: Option<Shell>, line: &str, values: &[String]) -> io::Result<(Tree, Capture)> {
    let (capture, output) = program::capture()?;
    let Supplied { line, exported, input } = supply(line, values)?;
    let mut command = match named {
        Some(named) => named.command(setting, &line)?,
        None => shell(&line, !values.is_empty()),
    };
    setting.apply(&mut command);
    command.envs(exported).stdin(input).stdout(output.try_clone()?).stderr(output);
    Ok((Tree::spawn(command)?, capture))
}

/// What a command printed, out of a copy that a model has made of its whole result.
pub(crate) fn printed(output: &str) -> &str {
    output.strip_suffix("[Exit code 0.]").unwrap_or(output)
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

//! What a command and a pack's own tool share: where a program runs, what it is given, and how it ends.

use std::io::{self, PipeWriter};
use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use playbook_agent::{Call, ToolError, ToolOutput};
use tokio::process::Command;

use super::{Capture, Environment, Tree, Wanted};
use crate::support::blocking;

const KEPT_BYTES_AT_EACH_END: usize = 2 * 1024 * 1024;
const SHOW_EVERY: Duration = Duration::from_millis(250);
const PACK_VARIABLE: &str = "CLAUDE_SKILL_DIR";
const ROOT_VARIABLE: &str = "CLAUDE_PLUGIN_ROOT";
/// Nobody is there to page through output or to type a password.
const UNATTENDED: [(&str, &str); 4] =
    [("NO_COLOR", "1"), ("TERM", "dumb"), ("PAGER", "cat"), ("GIT_TERMINAL_PROMPT", "0")];

/// The playbooks whose scripts a turn may run.
pub trait Packs: Send + Sync {
    /// Where exactly the playbook's files lie, read-only. That changes when they do. May block.
    fn folder(&self, playbook: &str) -> Result<PackFolder, ToolError>;

    /// The environment variables that the playbook declares that it needs. May block.
    fn variables(&self, playbook: &str) -> Result<Vec<String>, ToolError>;

    /// What it asks of the sandbox. May block.
    fn wanted(&self, playbook: &str) -> Result<Wanted, ToolError>;
}

pub struct PackFolder {
    pub own: PathBuf,
    /// It also holds the files from outside the pack, as its plugin's folder did.
    pub root: PathBuf,
}

pub(super) struct Setting {
    pub folder: PathBuf,
    pub pack: Option<PathBuf>,
    pub root: Option<PathBuf>,
    pub wanted: Wanted,
    pub environment: Environment,
    /// The names of the user's secrets that the program gets.
    secrets: Vec<String>,
}

impl Setting {
    pub(super) async fn new(
        environment: &Environment,
        folder: PathBuf,
        packs: &Arc<dyn Packs>,
        playbook: Option<String>,
    ) -> Result<Self, ToolError> {
        let packs = packs.clone();
        let (pack, declared, wanted) = match playbook {
            Some(name) => {
                blocking(move || Ok((Some(packs.folder(&name)?), packs.variables(&name)?, packs.wanted(&name)?)))
                    .await?
            }
            None => (None, Vec::new(), Wanted::default()),
        };
        let mut environment = environment.clone();
        let (pack, root) = pack.map(|PackFolder { own, root }| (own, root)).unzip();
        Ok(Self { folder, pack, root, wanted, secrets: environment.release(&declared), environment })
    }

    /// The same words do something else in another folder, or with another script behind them.
    pub(super) fn scope(&self, words: &str) -> String {
        let pack = self.pack.as_ref().map(|pack| format!(", with {PACK_VARIABLE}={pack:?}")).unwrap_or_default();
        let secrets: String = self.secrets.iter().map(|name| format!(", given your {name}")).collect();
        format!("{words} (in {:?}{pack}{secrets})", self.folder)
    }

    pub(super) fn apply(&self, command: &mut Command) {
        self.environment.apply(command);
        command.envs(UNATTENDED).envs(self.pack.iter().map(|pack| (PACK_VARIABLE, pack))).current_dir(&self.folder);
        command.envs(self.root.iter().map(|root| (ROOT_VARIABLE, root)));
    }
}

pub(super) fn capture() -> io::Result<(Capture, PipeWriter)> {
    Capture::start(KEPT_BYTES_AT_EACH_END)
}

/// How the program ended, or why we ended it.
pub(super) type Ending = Result<ExitStatus, String>;

/// All that the program started has ended too when this returns.
pub(super) async fn wait(mut tree: Tree, output: &Capture, seconds: u64, call: &Call<'_>) -> Result<Ending, ToolError> {
    let show = async {
        let mut shown = 0;
        loop {
            tokio::time::sleep(SHOW_EVERY).await;
            if std::mem::replace(&mut shown, output.written()) != shown {
                call.printed(output.so_far()).await;
            }
        }
    };
    let ending = tokio::select! {
        // The program itself, and not what it has left in the background.
        status = tree.child.inner_mut().wait() => status.map_err(|error| format!("Lost track of it: {error}.")),
        never = show => never,
        () = tokio::time::sleep(Duration::from_secs(seconds)) => {
            Err(format!("Timed out after {seconds} s. The command and all that it started were ended."))
        }
        () = call.cancel().cancelled() => Err("Stopped. The command and all that it started were ended.".into()),
    };
    blocking(move || {
        drop(tree);
        Ok(ending)
    })
    .await
}

/// `text`, with a last line that says how the program ended.
pub(super) fn report(mut text: String, ending: Ending) -> ToolOutput {
    let failed = !ending.as_ref().is_ok_and(ExitStatus::success);
    let ending = ending.map(|status| match status.code() {
        Some(code) => format!("Exit code {code}."),
        None => format!("Ended by {status}."),
    });
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    let remark = format!("[{}]", ending.unwrap_or_else(|why| why));
    ToolOutput { failed, remark_bytes: remark.len(), ..ToolOutput::text(text + &remark) }
}

//! An app that is started from a menu lacks what the user's shell sets up, such as the folders that hold `npx` and `uvx`.

use std::env;
use std::ffi::OsString;
use std::io::{self, Read, Seek};
use std::process::Stdio;
use std::time::Duration;

use tokio::process::Command;

use super::Tree;

type Variables = Vec<(OsString, OsString)>;

const PATIENCE: Duration = Duration::from_secs(8);
/// The shell's own files may print anything before this.
const MARK: &str = "PLAYBOOKS-ENVIRONMENT";
/// These are about that one shell.
const PASSING: [&str; 4] = ["_", "PWD", "OLDPWD", "SHLVL"];

/// `variables`, and those that only the user's login shell has. On the `PATH`, folders keep the shell's order,
/// after those that only we have, such as an environment that was activated in a terminal.
///
/// On Windows every program is started with the user's variables already.
pub async fn login_environment(mut variables: Variables) -> Variables {
    if cfg!(windows) {
        return variables;
    }
    let asked = tokio::time::timeout(PATIENCE, ask_shell(&variables)).await.unwrap_or_else(|late| Err(late.into()));
    let said =
        asked.inspect_err(|error| tracing::warn!(%error, "the login shell did not give its PATH")).unwrap_or_default();
    let said = said.rsplit_once(MARK).map_or("", |(_, said)| said);
    for (name, value) in said.split('\0').filter_map(|variable| variable.split_once('=')) {
        match variables.iter_mut().find(|(known, _)| known == name) {
            Some((_, ours)) if name == "PATH" => {
                let shells: Vec<_> = env::split_paths(value).collect();
                let only_ours: Vec<_> = env::split_paths(ours).filter(|folder| !shells.contains(folder)).collect();
                let folders = only_ours.into_iter().chain(shells);
                *ours = env::join_paths(folders).unwrap_or_else(|_| value.into());
            }
            None if !PASSING.contains(&name) => variables.push((name.into(), value.into())),
            _ => {}
        }
    }
    variables
}

async fn ask_shell(variables: &Variables) -> io::Result<String> {
    let shell =
        variables.iter().find(|(name, _)| name == "SHELL").map_or("/bin/sh".as_ref(), |(_, shell)| shell.as_os_str());
    // The C shells take `-l` only by itself.
    let flags = if shell.as_encoded_bytes().ends_with(b"csh") { &["-i", "-c"][..] } else { &["-i", "-l", "-c"] };
    // A file, since what the shell starts in the background would keep a pipe open.
    let mut output = tempfile::tempfile()?;
    let mut command = Command::new(shell);
    command
        .args(flags)
        .arg(format!("/usr/bin/printf {MARK}; /usr/bin/env -0"))
        .env_clear()
        .envs(variables.iter().cloned());
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(Stdio::null());
    Tree::spawn(command)?.child.inner_mut().wait().await?;
    let mut bytes = Vec::new();
    output.rewind().and_then(|()| output.read_to_end(&mut bytes))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

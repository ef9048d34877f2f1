use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use tokio::process::Command;

const SECRET_ENDINGS: &[&str] =
    &["KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIALS", "AUTHORIZATION"];
/// A shorter value, such as the `x` given to a server that wants no key, is in every other variable by chance.
const LEAST_SECRET_BYTES: usize = 8;

/// The variables that a command or an MCP server starts with.
#[derive(Clone)]
pub struct Environment {
    given: Vec<(OsString, OsString)>,
    /// The user's own secrets, for a playbook that declares that it needs one.
    withheld: Vec<(OsString, OsString)>,
}

impl Environment {
    /// `variables` without our settings, without those named like secrets, and without copies of our secrets.
    pub fn without_secrets(variables: &[(OsString, OsString)]) -> Self {
        let text = |(name, value): &(OsString, OsString)| {
            (name.to_string_lossy().to_uppercase(), value.to_string_lossy().trim().to_owned())
        };
        let ours: Vec<_> = variables
            .iter()
            .map(text)
            .filter(|(name, _)| (name.starts_with("PLAYBOOK_") || name.starts_with("HF_")) && looks_secret(name))
            .filter_map(|(_, value)| (value.len() >= LEAST_SECRET_BYTES).then_some(value))
            .collect();
        let is_not_ours = |variable: &&(OsString, OsString)| {
            let (name, value) = text(variable);
            let setting = name.starts_with("PLAYBOOK_") && name != "PLAYBOOK_HOME";
            let hub_secret = name.starts_with("HF_") && looks_secret(&name);
            !setting && !hub_secret && !ours.iter().any(|secret| value.contains(secret))
        };
        let (withheld, given) =
            variables.iter().filter(is_not_ours).cloned().partition(|variable| looks_secret(&text(variable).0));
        Self { given, withheld }
    }

    /// Adds the withheld variables among `declared`, and returns their names.
    pub(crate) fn release(&mut self, declared: &[String]) -> Vec<String> {
        let released: Vec<_> =
            self.withheld.extract_if(.., |(name, _)| declared.iter().any(|wanted| name == wanted.as_str())).collect();
        let names = released.iter().map(|(name, _)| name.to_string_lossy().into_owned()).collect();
        self.given.extend(released);
        names
    }

    pub(crate) fn with(mut self, variables: Vec<(String, String)>) -> Self {
        self.given.extend(variables.into_iter().map(|(name, value)| (name.into(), value.into())));
        self
    }

    pub fn is_set(&self, variable: &str) -> bool {
        self.given.iter().chain(&self.withheld).any(|(name, value)| is_named(name, variable) && !value.is_empty())
    }

    /// The folders on the `PATH`.
    pub(crate) fn path(&self) -> Vec<PathBuf> {
        let path = self.given.iter().rfind(|(name, _)| is_named(name, "PATH"));
        path.into_iter().flat_map(|(_, path)| std::env::split_paths(path)).collect()
    }

    /// The program that a shell in `folder` would run, such as `npx.cmd` for `npx` on Windows.
    pub fn find(&self, program: impl AsRef<OsStr>, folder: &Path) -> Option<PathBuf> {
        let path = self.given.iter().rfind(|(name, _)| is_named(name, "PATH")).map(|(_, path)| path);
        let on_path = |program: &OsStr| which::which_in(program, path, folder).ok();
        // Windows has no shell for scripts, but Git brings one. It keeps that off the PATH, where `bash` starts Linux.
        let gits = || {
            let (git, shell) =
                (on_path("git".as_ref())?, Path::new("bin").join(program.as_ref()).with_extension("exe"));
            git.ancestors().skip(2).take(2).map(|root| root.join(&shell)).find(|shell| shell.is_file())
        };
        let is_shell = program.as_ref() == "sh" || program.as_ref() == "bash";
        (cfg!(windows) && is_shell).then(gits).flatten().or_else(|| on_path(program.as_ref()))
    }

    pub(crate) fn apply(&self, command: &mut Command) {
        command.env_clear().envs(self.given.iter().cloned());
    }
}

pub fn is_named(name: &OsStr, variable: &str) -> bool {
    if cfg!(windows) { name.eq_ignore_ascii_case(variable) } else { name == variable }
}

/// Whether a variable, header or flag has a name such as `GH_TOKEN`, `PGPASSWORD` or `--api-key`.
pub fn looks_secret(name: &str) -> bool {
    let name = name.to_uppercase();
    name == "PLAYBOOK_SYNC_WORDS"
        || name.split(['_', '-', '.']).any(|word| SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending)))
}

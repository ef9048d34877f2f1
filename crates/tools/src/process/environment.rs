use std::ffi::OsString;

use tokio::process::Command;

const SECRET_ENDINGS: &[&str] =
    &["KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIALS", "AUTHORIZATION"];
/// A shorter value, such as the `x` given to a server that wants no key, is in every other variable by chance.
const LEAST_SECRET_BYTES: usize = 8;

/// The variables that a command or an MCP server starts with.
#[derive(Clone)]
pub struct Environment(Vec<(OsString, OsString)>);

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
        let harmless = |variable: &&(OsString, OsString)| {
            let (name, value) = text(variable);
            let setting = name.starts_with("PLAYBOOK_") && name != "PLAYBOOK_HOME";
            !setting && !looks_secret(&name) && !ours.iter().any(|secret| value.contains(secret))
        };
        Self(variables.iter().filter(harmless).cloned().collect())
    }

    pub(crate) fn apply(&self, command: &mut Command) {
        command.env_clear().envs(self.0.iter().cloned());
    }
}

/// Whether a variable, header or flag has a name such as `GH_TOKEN`, `PGPASSWORD` or `--api-key`.
pub fn looks_secret(name: &str) -> bool {
    let name = name.to_uppercase();
    name.split(['_', '-', '.']).any(|word| SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending)))
}

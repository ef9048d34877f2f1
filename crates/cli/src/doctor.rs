//! `playbook doctor` and `playbook recover`, which also work when the library does not open.

use std::path::PathBuf;

use playbook_app::{App, Caller, Code, Finding, Health, Options, Replacement, Result};
use serde_json::json;

use crate::output::{Outcome, Output, word};

#[derive(clap::Args)]
pub struct RecoverArgs {
    /// Take this backup instead of the automatic one
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Start with an empty library
    #[arg(long, conflicts_with = "from")]
    empty: bool,
}

pub fn doctor(options: &Options, output: Output) -> Result<Outcome> {
    let findings = crate::runtime()?.block_on(options.diagnose(Caller::User, App::open(options.clone())))?;
    let version = env!("CARGO_PKG_VERSION");
    output.result(&json!({"version": version, "findings": findings}), || {
        let line = |it: &Finding| format!("{:12}{:8}{}\n", word(it.subject), word(it.health), it.message);
        format!("Playbooks {version}\n{}", findings.iter().map(line).collect::<String>())
    })?;
    if findings.iter().any(|finding| finding.code == Some(Code::DamagedLibrary)) {
        output.note(match options.backed_up_at() {
            Some(_) => "To go back to the automatic backup, run `playbook recover`. The damaged file is kept.",
            None => "To replace it, run `playbook recover --from FILE` or `--empty`. The damaged file is kept.",
        });
    }
    Ok(if findings.iter().any(|finding| finding.health == Health::Failed) { Outcome::Failed } else { Outcome::Done })
}

pub fn recover(options: &Options, output: Output, RecoverArgs { from, empty }: RecoverArgs) -> Result<Outcome> {
    let replacement = match from {
        Some(path) => Replacement::Backup { path },
        None if empty => Replacement::Empty,
        None => Replacement::AutomaticBackup,
    };
    let kept = options.recover(Caller::User, &replacement)?;
    output.note(crate::backup::AFTERWARDS);
    output.note(
        "Another agent's folder (a mirror) may have newer text than the backup: see `playbook mirror-review`. If \
         `playbook mirror` no longer lists the folder, import it to get that text, and then mirror to it again.",
    );
    output.result(&json!({"kept": kept.to_string_lossy()}), || {
        format!("The library works again. The damaged file is kept as {}.", kept.display())
    })
}

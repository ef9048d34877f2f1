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
            Some(_) => "`playbook recover` keeps the damaged file aside, and goes back to the automatic backup.",
            None => "`playbook recover --from FILE` or `--empty` keeps the damaged file aside, and replaces it.",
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
        "A mirrored folder keeps what is newer than the backup: see `playbook mirror-review`. If `playbook mirror` no \
         longer lists the folder, it was switched off: import it for the newer text, and then mirror to it again.",
    );
    output.result(&json!({"kept": kept.to_string_lossy()}), || {
        format!("The library works again. The damaged file is kept as {}.", kept.display())
    })
}

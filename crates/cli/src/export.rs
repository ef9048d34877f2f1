//! `playbook export`.

use std::path::PathBuf;

use playbook_app::{App, Caller, Result};

use crate::output::{Outcome, Output};

#[derive(clap::Args)]
pub struct Args {
    /// The playbooks to export; all of them if none is named
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// The zip to write
    #[arg(short, long, value_name = "FILE.zip")]
    output: PathBuf,
    /// Rewrite the settings at the top of each SKILL.md, so that strict tools accept them
    #[arg(long)]
    portable: bool,
}

pub fn run(app: &App, output: Output, args: &Args) -> Result<Outcome> {
    let ids = args
        .names
        .iter()
        .map(|name| Ok(app.library().playbook_named(Caller::User, name)?.id))
        .collect::<Result<Vec<_>>>()?;
    let ids = (!ids.is_empty()).then_some(ids.as_slice());
    let report = crate::block_on(async |cancel| {
        app.folders().export_playbooks(Caller::User, ids, &args.output, args.portable, |_| {}, &cancel)
    })?;
    if !output.json {
        report.notes.iter().for_each(|note| output.note(&format!("warning: {}: {}", note.name, note.message)));
    }
    let plural = if report.count == 1 { "" } else { "s" };
    output.result(&report, || format!("Exported {} playbook{plural} to {}.", report.count, args.output.display()))?;
    Ok(if report.complete { Outcome::Done } else { Outcome::Failed })
}

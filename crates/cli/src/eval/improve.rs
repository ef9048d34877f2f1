//! `playbook improve`.

use std::path::PathBuf;

use playbook_app::{App, Caller, Code, Error, Improvement, Result, ScoreRow, ToImprove, Visibility, one_line};
use serde_json::json;

use super::{Models, progress, require_folder_for};
use crate::output::{Outcome, Output, hunk_lines};

#[derive(clap::Args)]
pub struct Args {
    /// The playbook's name
    name: String,
    /// Improve its description, by its test requests, instead of its instructions
    #[arg(long)]
    description: bool,
    /// Write the better SKILL.md to this file, for `playbook edit NAME --file`
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    models: Models,
}

pub fn run(app: &App, output: Output, args: &Args) -> Result<Outcome> {
    require_folder_for(args.output.as_deref())?;
    let playbook = app.library().playbook_named(Caller::User, &args.name)?;
    let draft = app.library().open_playbook(Caller::User, &playbook.id)?.saved;
    let draft = draft.ok_or_else(|| Error::new(Code::NotFound, "The playbook is no longer in the library."))?;
    let part = if args.description { ToImprove::Description } else { ToImprove::Instructions };
    let options = args.models.options(app)?;
    let cost = app.quality().cost_of_improving(Caller::User, &draft, part, options.clone())?;
    if args.models.dry_run {
        return output.result(&json!({ "cost": cost }), || cost.clone());
    }
    output.note(&cost);
    let Improvement { better, message, edit, usage } = crate::block_on(|cancel| {
        app.quality().improve(Caller::User, (draft, part), options, progress(output), cancel)
    })?;

    let mut value = json!({"better": better, "message": message, "usage": usage});
    let mut lines = vec![message];
    if let Some(edit) = &edit {
        let row = |ScoreRow { label, before, after, judged, .. }: &ScoreRow| {
            let unit = if args.description { "requests" } else { "checks" };
            let judged = if *judged { " (some judged by a model)" } else { "" };
            format!(
                "{label}: {} of {} {unit} passed before, and {} after{judged}",
                before.passed, before.of, after.passed
            )
        };
        lines.extend((!edit.why.is_empty()).then(|| format!("The model says: {}", one_line(&edit.why))));
        lines.extend(edit.diff.iter().flat_map(hunk_lines).map(|line| format!("  {line}")));
        lines.extend(edit.scores.iter().map(row));
        value["edit"] = json!({"text": edit.text, "diff": edit.diff, "why": edit.why, "scores": edit.scores});
    }
    let file = args.output.as_ref().map(|path| path.display().to_string());
    lines.extend(better.then(|| match &file {
        Some(file) => format!(
            "The playbook is unchanged. To save the edit: playbook edit {} --file {}",
            playbook.name,
            shlex::try_quote(file).unwrap_or_default()
        ),
        None => format!(
            "The playbook is unchanged. Make the edit with `playbook edit {}`, or add --output FILE next time.",
            playbook.name
        ),
    }));
    if better && playbook.visibility == Visibility::Public {
        lines
            .push("It is shared, so your team gets what you save. See that the edit holds nothing private.".to_owned());
    }
    output.result(&value, || lines.join("\n"))?;
    if let Some((path, edit)) = args.output.as_ref().zip(edit.filter(|_| better)) {
        app.quality().write_improved(Caller::User, path, &edit)?;
    }
    Ok(Outcome::Done)
}

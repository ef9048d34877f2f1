//! `playbook mirror-review`: outside edits, and other people's playbooks that wait for consent.

use playbook_app::{
    App, Caller, Code, ConsentState, Error, FileDiff, Keep, MirrorId, PlaybookId, Result, RevisionId, Risks,
    TroubleKind,
};
use serde::Serialize;

use crate::output::{Outcome, Output, hunk_lines};

const CODE_CHARS: usize = 12;

#[derive(clap::Subcommand, Default)]
pub enum Command {
    /// Show everything that needs your review, each with its code
    #[default]
    List,
    /// Save an edit to your library, or let a teammate's playbook be copied, exactly as it was shown
    Accept {
        /// The code that `playbook mirror-review` shows beside it
        code: String,
    },
    /// Discard an edit, and put the library's version back
    Discard {
        /// The code that `playbook mirror-review` shows beside it
        code: String,
    },
    /// Stop copying a teammate's playbook to your other agents
    Withdraw {
        /// The playbook, as OWNER/NAME
        name: String,
    },
}

#[derive(Serialize)]
struct Waiting {
    /// Names one exact content.
    code: String,
    #[serde(flatten)]
    subject: Subject,
    /// The folder's path, or `owner/name`.
    name: String,
    notes: Vec<String>,
    diff: Vec<FileDiff>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Subject {
    Edit { mirror: MirrorId, folder: String, shown: String },
    Consent { playbook: PlaybookId, revision: RevisionId, powers: Risks },
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    let (code, keep) = match command {
        Command::List => {
            let all = waiting(app, output)?;
            output.note_if_empty(&all, "There is nothing to review.");
            return output.result(&all, || all.iter().map(in_full).collect::<Vec<_>>().join("\n"));
        }
        Command::Withdraw { name } => {
            let playbook = app.library().playbook_named(Caller::User, &name)?;
            if playbook.owner.is_none() {
                let message = format!("\"{name}\" is your own. Name a teammate's playbook, as OWNER/NAME.");
                return Err(Error::new(Code::NotAdded, message));
            }
            app.folders().withdraw_mirror_consent(Caller::User, &playbook.id)?;
            return output.result(&serde_json::json!({"name": name}), || {
                format!("{name} is no longer copied to your other agents.")
            });
        }
        Command::Accept { code } => (code, Keep::Folder),
        Command::Discard { code } => (code, Keep::Library),
    };
    let item = waiting(app, output)?.into_iter().find(|item| item.code == code).ok_or_else(|| {
        let advice = "The code changes when the playbook or the edit does. See `playbook mirror-review`.";
        Error::new(Code::NotFound, format!("Nothing to review has the code \"{code}\". {advice}"))
    })?;
    let done = match (&item.subject, keep) {
        (Subject::Edit { mirror, folder, shown }, _) => {
            app.folders().settle_outside_edit(Caller::User, mirror, folder, shown, keep)?;
            if keep == Keep::Folder { "Saved the edit in" } else { "Discarded the edit in" }
        }
        (Subject::Consent { playbook, revision, .. }, Keep::Folder) => {
            app.folders().give_mirror_consent(Caller::User, playbook, revision)?;
            "Your other agents now get"
        }
        (Subject::Consent { .. }, Keep::Library) => {
            return Err(Error::new(
                Code::BadInput,
                "Only an edit can be discarded. This playbook is not copied unless you accept it.",
            ));
        }
    };
    output.result(&item, || format!("{done} {}.", item.name))
}

fn waiting(app: &App, output: Output) -> Result<Vec<Waiting>> {
    app.folders().refresh_mirrors()?;
    let mut all = Vec::new();
    for mirror in app.folders().list_mirrors(Caller::User)? {
        for folder in mirror.issues.into_iter().filter(|it| it.kind == TroubleKind::Edited).map(|it| it.folder) {
            match app.folders().review_outside_edit(Caller::User, &mirror.id, &folder) {
                Ok(edit) => all.push(Waiting {
                    code: code_of(&edit.shown),
                    name: mirror.path.join(&folder).display().to_string(),
                    subject: Subject::Edit { mirror: mirror.id.clone(), folder, shown: edit.shown },
                    notes: edit.notes,
                    diff: edit.diff,
                }),
                Err(error) => output.note(&format!("warning: {error}")),
            }
        }
    }
    for consent in
        app.folders().list_mirror_consents(Caller::User)?.into_iter().filter(|it| it.state != ConsentState::Given)
    {
        match app.folders().review_mirror_consent(Caller::User, &consent.playbook) {
            Ok(review) => {
                let Risks { scripts, commands, tools, .. } = &review.powers;
                let powers = [("Runs", commands), ("Asks for", tools), ("Script", scripts)].into_iter();
                all.push(Waiting {
                    code: code_of(review.revision.as_str()),
                    name: consent.name,
                    notes: powers.flat_map(|(kind, all)| all.iter().map(move |one| format!("{kind}: {one}"))).collect(),
                    subject: Subject::Consent {
                        playbook: consent.playbook,
                        revision: review.revision,
                        powers: review.powers,
                    },
                    diff: review.diff,
                });
            }
            Err(error) => output.note(&format!("warning: {}: {error}", consent.name)),
        }
    }
    Ok(all)
}

/// The end, which is the random part of a revision's id.
fn code_of(id: &str) -> String {
    id[id.len().saturating_sub(CODE_CHARS)..].to_owned()
}

/// Other people's text is indented, so that it cannot pass for a heading.
fn in_full(item: &Waiting) -> String {
    let files = item.diff.iter().flat_map(|file| std::iter::once(file.path.clone()).chain(hunk_lines(file)));
    let lines: Vec<_> = item.notes.iter().cloned().chain(files).collect();
    let text: String = lines.join("\n").lines().map(|line| format!("    {line}\n")).collect();
    let verb = if matches!(item.subject, Subject::Edit { .. }) { "edited" } else { "mirror" };
    format!("{}  {verb} {}\n{text}", item.code, item.name)
}

//! `playbook suggest` and `playbook suggestions`: a change offered to a shared playbook's owner.

use std::path::PathBuf;

use playbook_app::Caller::User;
use playbook_app::{
    App, Code, Error, FileDiff, Result, SKILL_FILE, Suggested, SuggestionAnswer, SuggestionReview, one_line,
};
use serde_json::{Value, json};

use super::review::{diff_text, risks_text};
use super::{catalog, wait};
use crate::output::{Outcome, Output, hunk_lines};

const ID: &str = "An id from `playbook suggestions`";
const MOST_BYTES: usize = 2 << 20;

#[derive(clap::Args)]
pub struct SuggestArgs {
    /// A name from `playbook catalog`
    #[arg(value_name = "OWNER/NAME")]
    name: String,
    /// Its SKILL.md as it should be, or - for standard input. `playbook preview` prints it as it is
    #[arg(long, value_name = "PATH")]
    file: PathBuf,
    /// Why, for its owner
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    note: String,
    /// Send it even though some lines look like passwords or keys
    #[arg(long)]
    allow_secrets: bool,
}

#[derive(clap::Subcommand, Default)]
pub enum Command {
    /// List those that wait for you, with what each changes
    #[default]
    List,
    /// List your own, and what became of each
    Sent,
    /// Save the change and share it. Its author is credited
    Accept {
        #[arg(help = ID)]
        id: String,
        /// Use this SKILL.md instead, with your own edits to the change
        #[arg(long, value_name = "PATH")]
        file: Option<PathBuf>,
        /// A reply for its author
        #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
        note: String,
    },
    /// Turn it down
    Decline {
        #[arg(help = ID)]
        id: String,
        /// A reply for its author
        #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
        note: String,
    },
}

pub fn suggest(
    app: &App,
    output: Output,
    SuggestArgs { name, file, note, allow_secrets }: SuggestArgs,
) -> Result<Outcome> {
    let file = if file.is_dir() { file.join(SKILL_FILE) } else { file };
    let text = crate::input::read(output, &file, MOST_BYTES)?;
    let sent = wait(async {
        app.sharing()
            .suggest(User, catalog::find(app, &name).await?.id.as_str(), None, (text, note), allow_secrets)
            .await
    });
    let (suggestion, check) = sent.map_err(|error| match error.code {
        Code::Held => Error::new(error.code, format!("{error} Take it out, or add --allow-secrets.")),
        _ => error,
    })?;
    output.result(&as_json(&suggestion, &check.diff), || {
        format!("{}Sent to {}. `playbook sync` tells you their answer.", diff_text(&check.diff), suggestion.owner)
    })
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    let sharing = app.sharing();
    match command {
        Command::List => {
            let mut reviews = Vec::new();
            for Suggested { id, name, .. } in wait(sharing.fetch_team_news(User))?.incoming {
                match wait(sharing.review_suggestion(User, id.clone())) {
                    Ok(review) => reviews.push(review),
                    Err(error) => {
                        output.note(&format!("warning: the suggestion {id} for {name} cannot be shown. {error}"))
                    }
                }
            }
            output.note_if_empty(
                &reviews,
                "No suggestion is waiting for you. `playbook suggestions sent` lists your own.",
            );
            let all: Vec<_> = reviews.iter().map(|review| as_json(&review.suggestion, &review.diff)).collect();
            output.result(&all, || reviews.iter().map(describe).collect())
        }
        Command::Sent => {
            let sent = wait(sharing.fetch_team_news(User))?.sent;
            output.note_if_empty(&sent, "You have not suggested anything.");
            sent.iter().filter(|one| one.unseen).try_for_each(|one| sharing.mark_answer_seen(User, &one.id))?;
            let line =
                |one: &Suggested| one_line(&format!("{}  {}/{}  {}", one.id, one.owner, one.name, one.verdict)) + "\n";
            let all: Vec<_> = sent
                .iter()
                .map(|one| json!({"id": one.id, "playbook": one.name, "outcome": one.outcome, "message": one.verdict}))
                .collect();
            output.result(&all, || sent.iter().map(line).collect())
        }
        Command::Accept { id, file, note } => {
            let text = file.map(|file| crate::input::read(output, &file, MOST_BYTES)).transpose()?;
            let SuggestionReview { suggestion, revision, .. } = wait(sharing.review_suggestion(User, id.clone()))?;
            wait(sharing.answer_suggestion(User, id, SuggestionAnswer::Accept { shown: revision, text }, note))?;
            let shared = sharing.list_shared(User)?.into_iter().find(|shared| shared.playbook == suggestion.playbook);
            shared
                .and_then(|shared| shared.reason)
                .iter()
                .for_each(|why| output.note(&format!("It is not shared yet. {}", one_line(why))));
            let Suggested { id, name, from, .. } = suggestion;
            output.result(&json!({"id": id, "playbook": name, "from": from}), || {
                format!("Saved {from}'s change to {name}.")
            })
        }
        Command::Decline { id, note } => {
            wait(sharing.answer_suggestion(User, id.clone(), SuggestionAnswer::Decline, note))?;
            output.result(&json!({ "id": id }), || "Declined. Its author is told.".into())
        }
    }
}

fn as_json(Suggested { id, name, from, note, .. }: &Suggested, diff: &[FileDiff]) -> Value {
    let head = |file: &FileDiff| [format!("--- {}", file.path), format!("+++ {}", file.path)];
    let diff: String =
        diff.iter().flat_map(|file| head(file).into_iter().chain(hunk_lines(file))).map(|line| line + "\n").collect();
    json!({"id": id, "playbook": name, "from": from, "note": note, "diff": diff})
}

fn describe(
    SuggestionReview { suggestion: Suggested { id, name, from, note, .. }, diff, risks, conflict, .. }: &SuggestionReview,
) -> String {
    let clash = if *conflict {
        "You have changed the same lines since. To accept it, give your own text with --file.\n"
    } else {
        ""
    };
    format!(
        "{}\n{}{}{clash}",
        one_line(&format!("{id}  {name}  from {from}  {note}")),
        risks_text(risks),
        diff_text(diff)
    )
}

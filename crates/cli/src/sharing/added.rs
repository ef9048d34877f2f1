//! Added playbooks, their updates, and copies of them.

use playbook_app::{App, Caller, Code, Error, FileDiff, Playbook, Proposal, Result, Risks, Side};
use serde::Serialize;
use serde_json::json;

use super::review::{diff_text, full_name, risks_text};
use super::{Keep, Playbooks, wait};
use crate::check::warn_of_rivals;
use crate::eval::warn_of_tests;
use crate::library::Entry;
use crate::output::{Outcome, Output};

#[derive(clap::Args)]
pub struct UpdateArgs {
    /// A playbook that you added from your team, or your copy of one [default: all that you added]
    name: Option<String>,
    /// Show the changes, and accept nothing
    #[arg(long)]
    dry_run: bool,
    /// For a copy: whose lines win where you and the original have both changed them
    #[arg(long, requires = "name")]
    keep: Option<Keep>,
}

#[derive(Serialize)]
struct Item {
    name: String,
    status: Status,
    risks: Risks,
    diff: Vec<FileDiff>,
    error: Option<Error>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Status {
    Updated,
    Waiting,
    Failed,
}

pub fn update(app: &App, output: Output, args: &UpdateArgs) -> Result<Outcome> {
    let mut items = Vec::new();
    match args.name.as_deref().map(|name| app.library().playbook_named(Caller::User, name)).transpose()? {
        Some(copy) if app.sharing().origin_of(Caller::User, &copy.id)?.is_some() => {
            items.extend(merge(app, output, &copy, args)?)
        }
        Some(added) => items.extend(accept(app, output, &added, args.dry_run)?),
        None => {
            let playbooks = Playbooks::load(app)?;
            for added in app.sharing().list_added(Caller::User)?.iter().filter(|added| added.update) {
                let playbook = playbooks.get(&added.playbook)?;
                let failed = |error| Some(item(playbook, Risks::default(), Vec::new(), Some(Err(error))));
                items.extend(accept(app, output, playbook, args.dry_run).unwrap_or_else(failed));
            }
        }
    }
    output.result(&json!({ "items": items }), || match &items[..] {
        [] => "No update is waiting. `playbook sync` looks for new ones.".into(),
        items => items.iter().map(describe).collect(),
    })?;
    Ok(if items.iter().any(|item| item.status == Status::Failed) { Outcome::Failed } else { Outcome::Done })
}

fn accept(app: &App, output: Output, added: &Playbook, dry_run: bool) -> Result<Option<Item>> {
    let Some(update) = app.sharing().review_update(Caller::User, &added.id)? else { return Ok(None) };
    warn_of_rivals(app, output, &full_name(added), &Proposal::Revision { revision: update.revision.clone() });
    warn_of_tests(app, output, added, Some(&update.revision));
    let outcome = (!dry_run).then(|| app.sharing().accept_update(Caller::User, &added.id, &update.revision));
    Ok(Some(item(added, update.risks, update.diff, outcome)))
}

fn merge(app: &App, output: Output, copy: &Playbook, args: &UpdateArgs) -> Result<Option<Item>> {
    let Some(update) = wait(app.sharing().check_origin(Caller::User, &copy.id))? else { return Ok(None) };
    warn_of_tests(app, output, copy, None);
    let outcome = (!args.dry_run).then(|| match args.keep.map(Side::from) {
        None if update.conflict => {
            let message = "You and the original have changed the same lines. Add --keep mine or --keep theirs.";
            Err(Error::new(Code::Conflict, message))
        }
        keep => wait(app.sharing().merge_origin(Caller::User, &copy.id, update.release.as_str(), keep)),
    });
    Ok(Some(item(copy, update.risks, update.diff, outcome)))
}

/// Without an `outcome`, nothing was tried.
fn item(playbook: &Playbook, risks: Risks, diff: Vec<FileDiff>, outcome: Option<Result<Playbook>>) -> Item {
    let (name, status, error) = match outcome {
        None => (full_name(playbook), Status::Waiting, None),
        Some(Ok(updated)) => (full_name(&updated), Status::Updated, None),
        Some(Err(error)) => (full_name(playbook), Status::Failed, Some(error)),
    };
    Item { name, status, risks, diff, error }
}

fn describe(Item { name, status, risks, diff, error }: &Item) -> String {
    match (error, status) {
        (Some(error), _) => format!("{name} was not updated. {error}\n"),
        (None, Status::Updated) => format!("Updated {name}.\n{}", risks_text(risks)),
        _ => format!("{name} has an update waiting.\n{}{}", risks_text(risks), diff_text(diff)),
    }
}

pub fn remove(app: &App, output: Output, name: &str) -> Result<Outcome> {
    let playbook = app.library().playbook_named(Caller::User, name)?;
    app.sharing().remove_added(Caller::User, &playbook.id)?;
    output.result(&Entry::from(&playbook), || format!("Removed {}.", full_name(&playbook)))
}

pub fn follow(app: &App, output: Output, name: &str, follows: bool) -> Result<Outcome> {
    let playbook = app.library().playbook_named(Caller::User, name)?;
    app.sharing().set_follow(Caller::User, &playbook.id, follows)?;
    let name = full_name(&playbook);
    output.result(&json!({ "name": name, "follows": follows }), || match follows {
        true => format!("{name} now updates by itself. You still review changes to its scripts or tools."),
        false => format!("You will review each update of {name} before it is used."),
    })
}

pub fn copy(app: &App, output: Output, name: &str) -> Result<Outcome> {
    let original = app.library().playbook_named(Caller::User, name)?;
    let copy = app.library().duplicate_playbook(Caller::User, &original.id)?;
    output.result(&Entry::from(&copy), || format!("Copied {} to {}.", full_name(&original), copy.name))
}

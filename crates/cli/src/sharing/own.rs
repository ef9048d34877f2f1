//! The user's word on their own playbooks. None of it waits for a server.

use playbook_app::{App, Caller, Code, Error, Playbook, PublishReview, Result, ShareState, Side, one_line};
use serde_json::json;

use super::Playbooks;
use super::review::diff_text;
use crate::output::{Outcome, Output};

const CODE_CHARS: usize = 12;

pub fn publish(app: &App, output: Output, name: &str, allow_secrets: bool, accept: Option<&str>) -> Result<Outcome> {
    let playbook = app.library().playbook_named(Caller::User, name)?;
    let review = app.sharing().review_publish(Caller::User, &playbook.id)?;
    crate::eval::warn_of_tests(app, output, &playbook, Some(&review.revision));
    if review.reason.is_some() && accept != Some(code(&review)) {
        return show_held(output, &playbook, &review, accept.is_some());
    }
    if !output.json && !review.diff.is_empty() {
        let paths: Vec<_> = review.diff.iter().map(|file| file.path.as_str()).collect();
        output.note(&format!("Files that your team gets: {}", paths.join(", ")));
    }
    for secret in review.secrets.iter().filter(|_| allow_secrets) {
        output.note(&format!("warning: {}:{} looks like {}, and is sent.", secret.path, secret.line, secret.kind));
    }
    let shared = app.sharing().publish(Caller::User, &playbook.id, &review.revision, allow_secrets)?;
    let (name, secrets) = (&playbook.name, if allow_secrets { &[][..] } else { &review.secrets[..] });
    let reason = shared.reason.as_deref().map(one_line);
    let value =
        json!({ "name": name, "visibility": "public", "state": shared.state, "reason": reason, "secrets": secrets });
    output.result(&value, || match shared.state {
        ShareState::Held => {
            let lines = secrets.iter().map(|secret| {
                format!(
                    "  {}:{} looks like {}:\n    {}\n",
                    secret.path,
                    secret.line,
                    secret.kind,
                    one_line(&secret.text)
                )
            });
            let advice = format!("Take it out, or share it anyway with: playbook publish {name} --allow-secrets");
            format!(
                "{name} is not shared yet. Nothing of this version is sent, because:\n{}{advice}",
                lines.collect::<String>()
            )
        }
        ShareState::Synced => format!("{name} is already shared with your team."),
        _ => format!(
            "{name} is set to be shared with your team. {}",
            reason.as_deref().unwrap_or("`playbook sync` sends it.")
        ),
    })?;
    Ok(if matches!(shared.state, ShareState::Held | ShareState::Conflict) { Outcome::Failed } else { Outcome::Done })
}

/// The end of the revision's id, so that it stops working when the playbook changes again.
fn code(review: &PublishReview) -> &str {
    let id = review.revision.as_str();
    &id[id.len().saturating_sub(CODE_CHARS)..]
}

fn show_held(output: Output, playbook: &Playbook, review: &PublishReview, is_outdated: bool) -> Result<Outcome> {
    let (name, code, PublishReview { reason, secrets, diff, .. }) = (&playbook.name, code(review), review);
    if is_outdated {
        output.note("That code is not for the latest version. Review the change again.");
    }
    let value = json!({
        "name": name, "visibility": "public", "state": ShareState::Held, "reason": reason, "secrets": secrets,
        "diff": diff, "code": code,
    });
    output.result(&value, || {
        let (reason, diff) = (reason.as_deref().unwrap_or_default(), diff_text(diff));
        format!(
            "The change to {name} is not shared yet. {reason}\n{diff}To share it: playbook publish {name} \
         --accept {code}"
        )
    })?;
    Ok(Outcome::Failed)
}

pub fn unpublish(app: &App, output: Output, name: &str, purge: bool) -> Result<Outcome> {
    // One that was deleted can still have releases to purge.
    let in_trash = |error| app.library().trashed_playbook_named(Caller::User, name).map_err(|_| error);
    let playbook = app.library().playbook_named(Caller::User, name).or_else(in_trash)?;
    let is_co_owned = !app.sharing().owners(Caller::User, &playbook.id)?.is_mine;
    if purge {
        app.sharing().purge_releases(Caller::User, &playbook.id)
    } else {
        app.sharing().unpublish(Caller::User, &playbook.id)
    }?;
    let shared = app.sharing().list_shared(Caller::User)?.into_iter().find(|shared| shared.playbook == playbook.id);
    let (name, state) = (&playbook.name, shared.as_ref().map(|shared| shared.state));
    output.result(&json!({ "name": name, "visibility": "private", "state": state }), || {
        let next = match (shared.and_then(|shared| shared.reason), state) {
            (Some(reason), _) => one_line(&reason),
            (_, None) => String::new(),
            (_, Some(ShareState::Private)) => {
                "Its shared versions are still on the server. To erase them, add --purge.".into()
            }
            _ if is_co_owned => "After `playbook sync` you are no longer a co-owner of it. Your team keeps it.".into(),
            _ if purge => "Run `playbook sync` to erase its shared versions from the server.".into(),
            _ => "Run `playbook sync` to stop sharing it with your team.".into(),
        };
        format!("{name} is private. {next}").trim_end().into()
    })
}

pub fn resolve(app: &App, output: Output, name: &str, keep: Option<Side>) -> Result<Outcome> {
    let playbook = app.library().playbook_named(Caller::User, name)?;
    if let Some(outcome) = crate::link::resolve(app, output, &playbook, keep)? {
        return Ok(outcome);
    }
    let name = &playbook.name;
    let none =
        || Error::new(Code::NoConflict, format!("\"{name}\" has no conflict with a linked folder or another device."));
    let conflict = app.sharing().sync_conflict(Caller::User, &playbook.id)?.ok_or_else(none)?;
    let Some(keep) = keep else {
        output.note(&format!("To choose a version: playbook resolve {name} --keep mine, or --keep theirs"));
        return output.result(&conflict, || {
            format!(
                "- theirs, named {}\n+ mine, named {name}\n{}",
                one_line(&conflict.their_name),
                diff_text(&conflict.diff)
            )
        });
    };
    app.sharing().resolve_sync_conflict(Caller::User, &playbook.id, &conflict.theirs, keep)?;
    let playbooks = Playbooks::load(app)?;
    let playbook = playbooks.get(&playbook.id)?;
    output.result(&crate::library::Entry::from(playbook), || match keep {
        Side::Mine => format!("Kept your version of {}. `playbook sync` sends it.", playbook.name),
        Side::Theirs => format!("Took the other version of {}. Yours is in its history.", playbook.name),
    })
}

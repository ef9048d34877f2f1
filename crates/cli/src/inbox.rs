//! `playbook inbox`: what has finished by itself, and what waits for the user.

use playbook_app::Caller::User;
use playbook_app::{
    App, Approval, Code, Decision, Error, FiringId, InboxItem, InboxStatus, InboxSubject, Result, local_time,
};
use serde_json::{Value, json};

use crate::approve::{Asker, described, visible};
use crate::output::{Outcome, Output, word};

const ID: &str = "An id from `playbook inbox`, or a playbook's name for its first entry there";

#[derive(clap::Subcommand, Default)]
pub enum Command {
    /// List what waits for you, and the latest results
    #[default]
    List,
    /// Print a result, or what is being asked
    Show {
        #[arg(help = ID)]
        id: String,
    },
    /// Allow what is being asked, and let the work go on
    Allow {
        #[arg(help = ID)]
        id: String,
        /// Save the permission, so that the playbook need not ask for this again
        #[arg(long)]
        always: bool,
    },
    /// Deny what is being asked. The work goes on without it
    Deny {
        #[arg(help = ID)]
        id: String,
    },
    /// Run a schedule again, on the same file if the result was for one
    Retry {
        #[arg(help = ID)]
        id: String,
    },
    /// Take results out of the inbox. Their conversations stay
    Clear {
        /// Ids from `playbook inbox`. Leave them out to clear all results
        ids: Vec<String>,
    },
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    match command {
        Command::List => {
            let mut items = app.inbox().list(User)?;
            for running in items.extract_if(.., |item| item.status == InboxStatus::Running) {
                output.note(&format!("{} has started and not ended yet.", visible(&running.playbook)));
            }
            output.note_if_empty(&items, "Nothing is waiting for you, and there are no results.");
            let all = items.iter().map(|item| as_json(app, item)).collect::<Result<Vec<_>>>()?;
            output.result(&all, || items.iter().map(line).collect())
        }
        Command::Show { id } => show(app, output, &find(app, &id)?).map(|_| Outcome::Done),
        Command::Allow { id, always } => {
            answer(app, output, &id, if always { Decision::Playbook } else { Decision::Once })
        }
        Command::Deny { id } => answer(app, output, &id, Decision::Deny),
        Command::Retry { id } => {
            let not_one = || Error::new(Code::NotFound, format!("{id} is not the result of a schedule."));
            follow(app, output, &app.firings().try_again(User, firing_of(&find(app, &id)?).ok_or_else(not_one)?)?)
        }
        Command::Clear { ids } => {
            let named = ids.iter().map(|id| find(app, id)).collect::<Result<Vec<_>>>()?;
            let is_open = |item: &InboxItem| matches!(item.status, InboxStatus::Waiting | InboxStatus::Running);
            if let Some(open) = named.iter().find(|item| is_open(item)) {
                return Err(Error::new(
                    Code::Unfinished,
                    format!("{} has not ended, so nothing was cleared.", open.id),
                ));
            }
            let items = if ids.is_empty() { app.inbox().list(User)? } else { named };
            let cleared: Vec<_> = items.iter().filter(|item| !is_open(item)).filter_map(firing_of).cloned().collect();
            app.inbox().clear(User, &cleared, true)?;
            output.result(&json!({"cleared": cleared}), || format!("Cleared {}.", cleared.len()))
        }
    }
}

/// Takes a firing as far as it goes, putting its approvals to whoever is at the terminal.
pub fn follow(app: &App, output: Output, id: &FiringId) -> Result<Outcome> {
    let asker = Asker::on_terminal(app, output);
    let item = crate::block_on(async |cancel| {
        let mut asked = None;
        loop {
            app.firings().go_on(User, &cancel).await?;
            let item = find(app, id.as_str())?;
            match approval_of(&item).zip(asker.as_ref()) {
                _ if cancel.is_cancelled() => return Ok(item),
                Some((approval, asker)) if asked.replace(approval.id.clone()).as_ref() != Some(&approval.id) => {
                    asker.ask(Some(approval.clone()));
                }
                // Else the app has taken it up.
                None if item.status != InboxStatus::Running => return Ok(item),
                _ => {}
            }
            tokio::time::sleep(std::time::Duration::from_millis(200)).await;
        }
    })?;
    show(app, output, &item)
}

fn answer(app: &App, output: Output, id: &str, decision: Decision) -> Result<Outcome> {
    let item = find(app, id)?;
    let not_asked = || Error::new(Code::NotWaiting, format!("{id} is not waiting for an approval. {}", item.note));
    app.engine().answer_approval(User, &approval_of(&item).ok_or_else(not_asked)?.id, decision)?;
    match firing_of(&item) {
        Some(firing) => follow(app, output, firing),
        None => output.result(&json!({"id": id}), || "Answered. The reply goes on where it was started.".to_owned()),
    }
}

fn show(app: &App, output: Output, item: &InboxItem) -> Result<Outcome> {
    let (json, id) = (as_json(app, item)?, &item.id);
    app.inbox().mark_seen(User, firing_of(item).cloned().as_slice())?;
    let next = match (&item.about, approval_of(item)) {
        (_, Some(approval)) => {
            format!(
                "{}\nAnswer with `playbook inbox allow {id}`, adding --always to save the permission, or `playbook inbox deny {id}`.",
                described(approval)
            )
        }
        (InboxSubject::Firing { firing, .. }, _) => {
            match firing.run.as_ref().filter(|_| item.status == InboxStatus::Waiting) {
                Some(run) => format!("Go on with `playbook runs resume {run}`."),
                None => String::new(),
            }
        }
        (InboxSubject::Run { id }, _) => format!("Go on with `playbook runs resume {id}`."),
        (InboxSubject::Card { .. }, _) => "See it with `playbook cards`.".to_owned(),
        (InboxSubject::Schedule { .. }, _) => "See `playbook schedule list`.".to_owned(),
        (InboxSubject::Mirror, _) => "See it with `playbook mirror-review`.".to_owned(),
        (InboxSubject::Suggestion { .. } | InboxSubject::Answered { .. }, _) => {
            "See it with `playbook suggestions`.".to_owned()
        }
        (InboxSubject::Invitation { .. }, _) => {
            format!("Answer with `playbook owners accept {0}` or `playbook owners decline {0}`.", item.playbook)
        }
        (InboxSubject::Devices, _) => "See `playbook devices`.".to_owned(),
        _ => "Open the playbook in the app to review it.".to_owned(),
    };
    [&item.note, &next].into_iter().filter(|text| !text.is_empty() && !output.json).for_each(|text| output.note(text));
    output.result(&json, || json["answer"].as_str().unwrap_or_default().to_owned())?;
    Ok(if item.status == InboxStatus::Failed { Outcome::Failed } else { Outcome::Done })
}

fn find(app: &App, id: &str) -> Result<InboxItem> {
    let unknown = || Error::new(Code::NotFound, format!("There is no \"{id}\" in the inbox. See `playbook inbox`."));
    let mut named = app.inbox().list(User)?;
    named.retain(|item| item.id == id || item.playbook == id);
    if named.iter().filter(|item| item.status == InboxStatus::Waiting).count() > 1 {
        return Err(Error::new(
            Code::Ambiguous,
            format!("{id} has several entries that wait. Give an id from `playbook inbox`."),
        ));
    }
    named.into_iter().next().ok_or_else(unknown)
}

fn firing_of(item: &InboxItem) -> Option<&FiringId> {
    if let InboxSubject::Firing { firing, .. } = &item.about { Some(&firing.id) } else { None }
}

fn approval_of(item: &InboxItem) -> Option<&Approval> {
    match &item.about {
        InboxSubject::Firing { approval, .. } => approval.as_ref(),
        InboxSubject::Approval { approval, .. } => Some(approval),
        _ => None,
    }
}

pub fn as_json(app: &App, item: &InboxItem) -> Result<Value> {
    let answer = match &item.about {
        InboxSubject::Firing { firing, .. } => app.firings().answer_of(User, firing)?,
        _ => String::new(),
    };
    let InboxItem { id, status, playbook, note, at, about, .. } = item;
    Ok(
        json!({"id": id, "playbook": playbook, "status": status, "answer": answer, "note": note, "at": at, "about": about}),
    )
}

pub fn line(InboxItem { id, status, playbook, title, note, at, about, .. }: &InboxItem) -> String {
    let name = if playbook.is_empty() { title } else { playbook };
    let file = if let InboxSubject::Firing { firing, .. } = about {
        firing.file().and_then(|file| file.file_name())
    } else {
        None
    };
    let words = [
        word(status),
        name.clone(),
        file.unwrap_or_default().to_string_lossy().into_owned(),
        at.map(local_time).unwrap_or_default(),
        note.clone(),
    ];
    format!("{id}  {}\n", visible(&words.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("  ")))
}

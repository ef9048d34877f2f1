use playbook_app::{App, Caller, Code, DevicesReport, Result, ServerStatus, SyncEvent, SyncItem, one_line};
use serde::Serialize;
use serde_json::json;

use super::review::full_name;
use super::{Playbooks, wait};
use crate::output::word;
use crate::output::{Outcome, Output};

pub fn sync(app: &App, output: Output) -> Result<Outcome> {
    let report = wait(sync_all(app))?;
    output.result(&report, || {
        let mut items: Vec<_> =
            report.items.iter().map(|item| line(&item.name, &word(item.event), &item.message)).collect();
        items.dedup();
        let text: String = report.devices.iter().filter_map(Moved::line).chain(items).collect();
        if text.is_empty() { "Nothing new.".into() } else { text }
    })?;
    for (event, advice) in [
        (SyncEvent::Held, "`playbook publish NAME` shows why it is not shared yet, and how to share it."),
        (SyncEvent::Conflict, "`playbook resolve NAME` shows both versions, so that you can choose one."),
        (
            SyncEvent::Suggestion,
            "`playbook suggestions` shows what colleagues suggest, and `playbook suggestions sent` your own.",
        ),
        (SyncEvent::Invitation, "`playbook owners accept NAME` accepts an invitation."),
        (
            SyncEvent::UpdateWaiting,
            "`playbook update --dry-run` shows the updates, and `playbook update` accepts them.",
        ),
    ] {
        if report.items.iter().any(|item| item.event == event) {
            output.note(advice);
        }
    }
    Ok(if report.items.iter().any(|item| item.event.is_problem()) { Outcome::Failed } else { Outcome::Done })
}

#[derive(Serialize)]
struct Report {
    items: Vec<SyncItem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    devices: Option<Moved>,
}

#[derive(Serialize)]
struct Moved {
    received: u32,
    sent: u32,
}

impl Moved {
    fn line(&self) -> Option<String> {
        let Self { received, sent } = self;
        (received + sent > 0)
            .then(|| format!("Playbooks that your other devices have changed: {received}. Sent to them: {sent}.\n"))
    }
}

/// The devices come first, so that a release which one of them made is known for what it is. One kind of sync goes on
/// though the other fails.
async fn sync_all(app: &App) -> Result<Report> {
    if app.devices().status(Caller::User)?.is_none() {
        return Ok(Report { items: app.sharing().sync(Caller::User).await?.items, devices: None });
    }
    let mut devices = app.devices().sync(Caller::User).await;
    let mut items = match app.sharing().sync(Caller::User).await {
        Ok(report) => report.items,
        Err(error) if error.code == Code::NoServer => Vec::new(),
        Err(error) => vec![SyncItem { name: "your team".into(), event: SyncEvent::Failed, message: error.message }],
    };
    if !items.is_empty()
        && let Ok(first) = &mut devices
    {
        let second = app.devices().sync(Caller::User).await?;
        let news = [std::mem::take(&mut first.news), second.news].concat();
        *first = DevicesReport {
            received: first.received + second.received,
            sent: first.sent + second.sent,
            news,
            ..second
        };
    }
    let DevicesReport { received, sent, mut problems, news } = devices?;
    problems.retain(|problem| !items.contains(problem));
    items.extend(news.into_iter().chain(problems));
    Ok(Report { items, devices: Some(Moved { received, sent }) })
}

#[derive(Serialize)]
struct Standing {
    name: String,
    state: String,
    reason: Option<String>,
}

/// As of the last sync. It asks the server nothing.
pub fn show(app: &App, output: Output, dismiss: bool) -> Result<Outcome> {
    let (server, notices) = (app.sharing().server_status(Caller::User)?, app.sharing().list_notices(Caller::User)?);
    let playbooks = Playbooks::load(app)?;
    let (mut own, mut added) = (Vec::new(), Vec::new());
    for shared in app.sharing().list_shared(Caller::User)? {
        own.push(Standing {
            name: full_name(playbooks.get(&shared.playbook)?),
            state: word(shared.state),
            reason: shared.reason,
        });
    }
    for one in app.sharing().list_added(Caller::User)? {
        let playbook = playbooks.get(&one.playbook)?;
        let state = match (playbook.withdrawn, one.update, one.follows) {
            _ if playbook.trashed_at.is_some() => continue,
            (true, ..) => "withdrawn",
            (_, true, _) => "update-waiting",
            (.., true) => "following",
            _ => "added",
        };
        added.push(Standing { name: full_name(playbook), state: state.into(), reason: one.problem });
    }
    for list in [&mut own, &mut added] {
        list.sort_by(|a, b| a.name.cmp(&b.name));
    }

    let devices = super::devices::standing(app)?;
    let messages: Vec<&str> = notices.iter().map(|notice| notice.message.as_str()).collect();
    output.result(
        &json!({ "server": server, "own": own, "added": added, "notices": messages, "devices": devices }),
        || {
            let head = server.url.iter().map(|_| format!("Sharing{}\n", account(&server)));
            let standings = own
                .iter()
                .chain(&added)
                .map(|one| line(&one.name, &one.state, one.reason.as_deref().unwrap_or_default()));
            let notices = messages.iter().map(|message| format!("Notice: {}\n", one_line(message)));
            head.chain([format!("{}\n", one_line(&server.message))])
                .chain(standings)
                .chain(devices.iter().map(|said| format!("Your devices: {said}\n")))
                .chain(notices)
                .collect()
        },
    )?;
    for notice in notices.iter().filter(|_| dismiss) {
        app.sharing().dismiss_notice(Caller::User, notice.id)?;
    }
    Ok(Outcome::Done)
}

/// Such as " at URL as HANDLE", as far as those are known.
pub fn account(status: &ServerStatus) -> String {
    let parts = [("at", &status.url), ("as", &status.handle)];
    parts.iter().filter_map(|(word, value)| Some(format!(" {word} {}", value.as_ref()?))).collect()
}

fn line(name: &str, state: &str, reason: &str) -> String {
    let stop = if reason.is_empty() { "" } else { "." };
    format!("{}\n", one_line(&format!("{name}: {}{stop} {reason}", plainly(state))))
}

/// A state or an event, from its name in JSON.
fn plainly(state: &str) -> &str {
    match state {
        "published" => "shared",
        "held" => "not shared yet",
        "late" => "waiting",
        "waiting" => "waiting to sync",
        "withdrawing" => "sharing will stop",
        "withdrawn" => "no longer shared",
        "purged" => "erased from the server",
        "elsewhere" => "shared elsewhere",
        "following" => "updates automatically",
        "update-waiting" => "update waiting",
        plain => plain,
    }
}

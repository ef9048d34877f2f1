//! Notifications about a turn, a run, a schedule or a proposal that the user is not looking at.
//!
//! They hold no text from a model or a request: they show on a locked screen, and some are markup.

use playbook_app::{
    App, Caller, CardId, InboxItem, InboxStatus, InboxSubject, RunStatus, RunSummary, Turn, TurnStatus,
};
use tauri::{AppHandle, Manager, WebviewWindow};
use tauri_plugin_notification::NotificationExt;

pub fn ended(origin: &WebviewWindow, turn: &Turn) {
    let subject = turn.playbooks.first().map_or("Your request", |used| used.name.as_str());
    match turn.status {
        // Its run says so.
        _ if turn.run.is_some() => {}
        TurnStatus::Done => send(origin, &format!("{subject} is done"), "The answer is in Playbooks."),
        TurnStatus::Stopped => {}
        _ => send(origin, &format!("{subject} did not finish"), "Open Playbooks to see why."),
    }
}

pub fn needs_approval(origin: &WebviewWindow) {
    send(origin, "The agent needs your approval", "Open Playbooks to allow or deny it.");
}

/// The proposals of MCP clients that the user knows of.
pub struct Proposals(Vec<CardId>);

impl Proposals {
    pub fn new(app: &App) -> Self {
        let cards = app.cards().list_proposals(Caller::User);
        let cards = cards.inspect_err(|error| tracing::warn!(%error, "the proposals could not be read"));
        Self(cards.into_iter().flatten().map(|card| card.id).collect())
    }

    /// The user is at work in the other agent, so a window that is merely open is not looked at.
    pub fn tell_of_new(&mut self, shell: &AppHandle, app: &App) {
        let known = std::mem::replace(self, Self::new(app));
        if self.0.iter().any(|id| !known.0.contains(id)) && !crate::windows::main_has_focus(shell) {
            show(shell, "Another agent proposes a change", "Open Playbooks to accept or discard it.");
        }
    }
}

/// How the current runs stood when they were last looked at. They may belong to any window or terminal.
pub struct Runs(Vec<RunSummary>);

impl Runs {
    pub fn new(app: &App) -> Self {
        let runs = app.runs().current_runs(Caller::User);
        Self(runs.inspect_err(|error| tracing::warn!(%error, "the runs could not be read")).unwrap_or_default())
    }

    pub fn tell_of_changes(&mut self, shell: &AppHandle, app: &App) {
        let known = std::mem::replace(self, Self::new(app));
        for run in self.0.iter().filter(|_| !crate::windows::main_has_focus(shell)) {
            let was = known.0.iter().find(|was| was.id == run.id);
            let state = |run: &RunSummary| (run.status, run.needs_you, run.steps_over, run.steps_failed);
            // A run that ended long ago comes into view when a later one is deleted.
            let is_old =
                was.is_none() && known.0.iter().any(|other| run.ended_at.is_some() && other.ended_at > run.ended_at);
            if is_old || was.is_some_and(|was| state(was) == state(run)) {
                continue;
            }
            let (what, body) = match run.status {
                RunStatus::Waiting if run.steps_failed > was.map_or(0, |was| was.steps_failed) => {
                    ("has a step that failed", "Open Playbooks to say what happens now.")
                }
                _ if run.needs_you => ("is waiting for you", "Open Playbooks to go on."),
                RunStatus::Ended if run.steps_failed > 0 => ("has failed", "Open Playbooks to see why."),
                RunStatus::Ended => ("has ended", "Its record is under Runs."),
                _ => continue,
            };
            show(shell, &format!("The run of {} {what}", run.name), body);
        }
    }
}

/// What schedules had put in the inbox when it was last looked at.
pub struct Results(Vec<InboxItem>);

impl Results {
    pub fn new(app: &App) -> Self {
        let items =
            app.inbox().list(Caller::User).inspect_err(|error| tracing::warn!(%error, "the inbox could not be read"));
        Self(items.into_iter().flatten().filter(|item| item.counts).collect())
    }

    pub fn tell_of_new(&mut self, shell: &AppHandle, app: &App) {
        let known = std::mem::replace(self, Self::new(app));
        let is_new = |item: &&InboxItem| !known.0.iter().any(|was| (&was.id, was.status) == (&item.id, item.status));
        for item in self.0.iter().filter(is_new).filter(|_| !crate::windows::main_has_focus(shell)) {
            let what = match (&item.about, item.status) {
                (InboxSubject::Schedule { .. }, _) => "is no longer running by itself",
                (InboxSubject::Firing { .. }, InboxStatus::Missed) => "was missed",
                // Its run says so.
                (InboxSubject::Firing { firing, .. }, _) if firing.run.is_some() => continue,
                (InboxSubject::Firing { .. }, InboxStatus::Done) => "is done",
                (InboxSubject::Firing { .. }, InboxStatus::Failed) => "has failed",
                (InboxSubject::Firing { .. }, _) => "needs your approval",
                _ => continue,
            };
            show(shell, &format!("{} {what}", item.playbook), "Open the inbox in Playbooks to see more.");
        }
    }
}

fn send(origin: &WebviewWindow, title: &str, body: &str) {
    if !crate::windows::is_watched(origin) {
        show(origin.app_handle(), title, body);
    }
}

fn show(shell: &AppHandle, title: &str, body: &str) {
    if let Err(error) = shell.notification().builder().title(title).body(body).show() {
        tracing::warn!(%error, "a notification was not shown");
    }
}

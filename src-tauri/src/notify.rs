//! Notifications about a turn, or a proposal, that the user is not looking at.
//!
//! They hold no text from a model or a request: they show on a locked screen, and some are markup.

use playbook_app::{App, Caller, CardId, Turn, TurnStatus};
use tauri::{AppHandle, Manager, WebviewWindow};
use tauri_plugin_notification::NotificationExt;

pub fn ended(origin: &WebviewWindow, turn: &Turn) {
    let subject = turn.playbooks.first().map_or("Your request", |used| used.name.as_str());
    match turn.status {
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

//! Notifications about a turn that the user is not looking at.
//!
//! They hold no text from a model or a request: they show on a locked screen, and some are markup.

use playbook_app::{Turn, TurnStatus};
use tauri::WebviewWindow;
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

fn send(origin: &WebviewWindow, title: &str, body: &str) {
    if !crate::windows::is_watched(origin)
        && let Err(error) = origin.notification().builder().title(title).body(body).show()
    {
        tracing::warn!(%error, "a notification was not shown");
    }
}

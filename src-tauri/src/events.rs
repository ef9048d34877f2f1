//! What the page is told without asking.

use playbook_app::{App, CancellationToken, Topic};
use serde::{Deserialize, Serialize};
use tauri::AppHandle;
use tauri_specta::Event;

/// Something was written, by this process or another.
#[derive(Clone, Serialize, Deserialize, specta::Type, Event)]
pub struct Changed {
    topic: Topic,
}

/// Follows the library and its linked folders for as long as the process lives.
pub fn follow(shell: AppHandle, app: App) {
    let links = app.clone();
    std::thread::spawn(move || {
        if let Err(error) = links.follow_links(&CancellationToken::new()) {
            tracing::error!(%error, "linked folders will not be followed");
        }
    });
    std::thread::spawn(move || {
        let announce = |topic| {
            if let Err(error) = (Changed { topic }).emit(&shell) {
                tracing::warn!(%error, "could not tell the window of a change");
            }
        };
        if let Err(error) = app.watch_changes(announce, &CancellationToken::new()) {
            tracing::error!(%error, "the window will not see changes to the library");
        }
    });
}

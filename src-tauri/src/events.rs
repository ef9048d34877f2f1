//! What the pages are told without asking.

use std::time::Duration;

use playbook_app::{App, CancellationToken, Topic};
use serde::{Deserialize, Serialize};
use tauri::AppHandle;
use tauri_specta::Event;

const BACKUP_FIRST: Duration = Duration::from_secs(30);
const BACKUP_LOOK: Duration = Duration::from_secs(10 * 60);

/// Something was written, by this process or another.
#[derive(Clone, Serialize, Deserialize, specta::Type, Event)]
pub struct Changed {
    topic: Topic,
}

/// The main window should call `take_places`.
#[derive(Clone, Serialize, Deserialize, specta::Type, Event)]
pub struct PlacesWaiting;

/// The quick window should call `take_quick`.
#[derive(Clone, Serialize, Deserialize, specta::Type, Event)]
pub struct QuickOpened;

/// The main window should store its drafts and call `quit`.
#[derive(Clone, Serialize, Deserialize, specta::Type, Event)]
pub struct Quitting;

pub fn emit<E: Event + Serialize + Clone>(shell: &AppHandle, event: E) {
    if let Err(error) = event.emit(shell) {
        tracing::warn!(%error, event = E::NAME, "the windows were not told");
    }
}

/// Follows the library, its linked folders, its mirrors and the server for as long as the process lives.
pub fn follow(shell: AppHandle, app: App) {
    let indexer = app.clone();
    std::thread::spawn(move || {
        if let Err(error) = indexer.keep_indexed(&CancellationToken::new()) {
            tracing::error!(%error, "new playbooks will not be embedded");
        }
    });
    let keeper = app.clone();
    std::thread::spawn(move || {
        // Nothing can be undone that an earlier start deleted.
        if let Err(error) = keeper.erase_leftovers(Duration::ZERO) {
            tracing::error!(%error, "what was deleted is not yet erased");
        }
        // Not at once, when the window needs the disk.
        for pause in [BACKUP_FIRST].into_iter().chain(std::iter::repeat(BACKUP_LOOK)) {
            std::thread::sleep(pause);
            if let Err(error) = keeper.back_up_if_due() {
                tracing::error!(%error, "no automatic backup was made");
            }
        }
    });
    let sharing = app.clone();
    tauri::async_runtime::spawn(async move {
        if let Err(error) = sharing.keep_in_sync(&CancellationToken::new()).await {
            tracing::error!(%error, "playbooks will sync only when asked to");
        }
    });
    let links = app.clone();
    std::thread::spawn(move || {
        if let Err(error) = links.follow_links(&CancellationToken::new()) {
            tracing::error!(%error, "linked folders will not be followed");
        }
    });
    let mirrors = app.clone();
    std::thread::spawn(move || {
        if let Err(error) = mirrors.follow_mirrors(&CancellationToken::new()) {
            tracing::error!(%error, "mirrors will not be kept written");
        }
    });
    std::thread::spawn(move || {
        let mut proposals = crate::notify::Proposals::new(&app);
        let announce = |topic| {
            emit(&shell, Changed { topic });
            if topic == Topic::Conversations {
                proposals.tell_of_new(&shell, &app);
            }
            if let Err(error) = crate::tray::refresh(&shell) {
                tracing::warn!(%error, "the tray's menu is out of date");
            }
        };
        if let Err(error) = app.watch_changes(announce, &CancellationToken::new()) {
            tracing::error!(%error, "the windows will not see changes to the library");
        }
    });
}

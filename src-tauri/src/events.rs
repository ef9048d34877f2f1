//! What the pages are told without asking.

use playbook_app::{App, Service, Services, Topic};
use serde::{Deserialize, Serialize};
use tauri::AppHandle;
use tauri_specta::Event;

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

/// Starts all that the window keeps up in the background. They stop in the opposite order, so that what sync has
/// brought still reaches the folders.
pub fn start_services(shell: AppHandle, app: App) -> Services {
    let troubled = shell.clone();
    let mut services = app.services(move || emit(&troubled, Changed { topic: Topic::Settings }));
    let mut proposals = crate::notify::Proposals::new(&app);
    let mut runs = crate::notify::Runs::new(&app);
    let mut results = crate::notify::Results::new(&app);
    let announce = move |topic| {
        emit(&shell, Changed { topic });
        if topic == Topic::Schedules {
            results.tell_of_new(&shell, &app);
        }
        if topic == Topic::Conversations {
            proposals.tell_of_new(&shell, &app);
        }
        // An approval is its turn's, so only that topic says that one has come.
        if matches!(topic, Topic::Runs | Topic::Conversations) {
            runs.tell_of_changes(&shell, &app);
        }
        if let Err(error) = crate::tray::refresh(&shell) {
            tracing::warn!(%error, "the tray's menu is out of date");
        }
    };
    let runtime = tauri::async_runtime::handle().inner().clone();
    let (sources, sync) = (Service::Sources(runtime.clone()), Service::Sync(runtime.clone()));
    for service in [
        Service::Changes(Box::new(announce)),
        Service::Backups,
        Service::Index,
        Service::Mirrors,
        Service::Links,
        sources,
        sync,
        Service::Devices(runtime.clone()),
        Service::Schedules(runtime),
    ] {
        services.start(service);
    }
    services
}

//! The About pane, and the way out of a damaged library. These also work when the library does not open.

use playbook_app::Caller::User;
use playbook_app::{Error, Finding, Replacement, Timestamp};
use serde::Serialize;
use tauri::{AppHandle, State};

use crate::host::Host;

#[derive(Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct About {
    version: &'static str,
    backed_up_at: Option<Timestamp>,
}

#[tauri::command]
#[specta::specta]
pub async fn about(host: State<'_, Host>) -> Result<About, Error> {
    Ok(About { version: env!("CARGO_PKG_VERSION"), backed_up_at: host.options()?.backed_up_at() })
}

#[tauri::command]
#[specta::specta]
pub async fn diagnose(host: State<'_, Host>) -> Result<Vec<Finding>, Error> {
    host.options()?.diagnose(User, host.app()).await
}

#[tauri::command]
#[specta::specta]
pub fn failing_services(host: State<Host>) -> Vec<Error> {
    host.failing_services()
}

/// Starts the app again, since nothing that it remembers is of the new library.
#[tauri::command]
#[specta::specta]
pub async fn recover_library(shell: AppHandle, host: State<'_, Host>, replacement: Replacement) -> Result<(), Error> {
    let options = host.options()?;
    tokio::task::spawn_blocking(move || options.recover(User, &replacement)).await??;
    host.stop().await;
    shell.request_restart();
    Ok(())
}

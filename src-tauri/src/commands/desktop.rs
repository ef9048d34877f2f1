//! The quick window, and the app's place on the desktop.

use playbook_app::Caller::User;
use playbook_app::{Code, Error, Hit, Playbook};
use serde::Serialize;
use tauri::{AppHandle, Manager, State};
use tauri_plugin_autostart::ManagerExt;

use crate::host::Host;
use crate::hotkey;
use crate::windows::{self, FirstPaint, Place, Requests};

#[derive(Serialize, specta::Type)]
pub struct QuickStart {
    playbook: Option<Playbook>,
}

#[derive(Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct DesktopSettings {
    shortcut: String,
    shortcut_problem: Option<String>,
    start_at_login: bool,
    has_tray: bool,
}

blocking_commands! {
    fn find(app, text: String, conversations: bool) -> Vec<Hit> { app.routing().find(User, &text, conversations) }
    fn find_for_request(app, request: String) -> Vec<Playbook> { app.routing().find_for_request(User, &request) }
    fn render_playbook(app, name: String, args: String) -> String { app.library().render(User, &name, &args) }
}

/// The main window's page is on the screen.
#[tauri::command]
#[specta::specta]
pub fn painted(first_paint: State<FirstPaint>) {
    first_paint.announce();
}

/// `None` unless the quick window has just been opened. Fails if that was on a name that cannot be run.
#[tauri::command]
#[specta::specta]
pub async fn take_quick(host: State<'_, Host>, requests: State<'_, Requests>) -> Result<Option<QuickStart>, Error> {
    let Some(name) = requests.take_quick() else { return Ok(None) };
    let playbook = host.blocking(|app| name.map(|name| app.library().runnable_named(User, &name)).transpose()).await?;
    Ok(Some(QuickStart { playbook }))
}

#[tauri::command]
#[specta::specta]
pub fn take_places(requests: State<Requests>) -> Vec<Place> {
    requests.take_places()
}

#[tauri::command]
#[specta::specta]
pub fn hide_quick(shell: AppHandle) {
    windows::hide_quick(&shell);
}

#[tauri::command]
#[specta::specta]
pub fn open_main(shell: AppHandle, place: Option<Place>) {
    windows::show_main(&shell, place);
}

#[tauri::command]
#[specta::specta]
pub async fn close_main(shell: AppHandle) -> Result<(), Error> {
    Ok(tokio::task::spawn_blocking(move || windows::close_main(&shell)).await?)
}

#[tauri::command]
#[specta::specta]
pub fn quit(shell: AppHandle) {
    windows::quit(&shell);
}

#[tauri::command]
#[specta::specta]
pub async fn desktop_settings(shell: AppHandle) -> Result<DesktopSettings, Error> {
    settings_after(shell, |_| Ok(())).await
}

#[tauri::command]
#[specta::specta]
pub async fn set_shortcut(shell: AppHandle, shortcut: String) -> Result<DesktopSettings, Error> {
    settings_after(shell, move |shell| {
        hotkey::change(shell, &shortcut)?;
        shell.state::<Host>().app()?.library().save_shortcut(User, &shortcut)
    })
    .await
}

#[tauri::command]
#[specta::specta]
pub async fn set_start_at_login(shell: AppHandle, on: bool) -> Result<DesktopSettings, Error> {
    settings_after(shell, move |shell| {
        if on { shell.autolaunch().enable() } else { shell.autolaunch().disable() }.map_err(login_error)
    })
    .await
}

async fn settings_after(
    shell: AppHandle,
    change: impl FnOnce(&AppHandle) -> Result<(), Error> + Send + 'static,
) -> Result<DesktopSettings, Error> {
    let work = move || {
        change(&shell)?;
        Ok(DesktopSettings {
            shortcut: shell.state::<Host>().app()?.library().shortcut(User)?,
            shortcut_problem: hotkey::problem(&shell),
            start_at_login: shell.autolaunch().is_enabled().map_err(login_error)?,
            has_tray: playbook_app::has_tray_host(),
        })
    };
    tokio::task::spawn_blocking(work).await?
}

fn login_error(error: tauri_plugin_autostart::Error) -> Error {
    Error::new(Code::Io, format!("Could not read or change which apps start at login: {error}."))
}

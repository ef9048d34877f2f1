//! The desktop shell: windows, tray and hotkey, and commands that pass straight on to `playbook_app`.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod events;
mod host;
mod hotkey;
mod launch;
mod log;
mod notify;
mod tray;
#[cfg(target_os = "linux")]
mod webkit;
mod windows;

use clap::Parser;
use tauri::{AppHandle, Manager, RunEvent};

use crate::host::Host;
use crate::launch::Launch;

fn main() -> tauri::Result<()> {
    #[cfg(target_os = "linux")]
    webkit::tune();
    let launch = Launch::parse();
    let (api, host) = (commands::api(), Host::open());
    // After the library, which creates its folder for this account alone.
    log::start(host.options().ok().map(|options| options.log_file()).as_deref());
    let home = host.app().inspect_err(|error| tracing::error!(%error, "the library did not open"));
    let home = home.ok().map(|app| app.home().to_owned());
    tauri::Builder::default()
        // First, so that a second launch ends before it has done anything else.
        .plugin(launch::single_instance(home.as_deref()))
        .plugin(tauri_plugin_autostart::Builder::new().arg("--hidden").build())
        .plugin(tauri_plugin_clipboard_manager::init())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_global_shortcut::Builder::new().build())
        .plugin(tauri_plugin_notification::init())
        .plugin(windows::remembered())
        .manage(host)
        .manage(hotkey::Held::default())
        .manage(windows::FirstPaint::default())
        .manage(windows::Requests::default())
        .invoke_handler(api.invoke_handler())
        .setup(move |shell| {
            api.mount_events(shell);
            let shell = shell.handle();
            windows::create_main(shell)?;
            if let Err(error) = tray::create(shell) {
                tracing::warn!(%error, "there is no tray icon");
            }
            if let Ok(app) = shell.state::<Host>().app() {
                shell.state::<Host>().keep(events::start_services(shell.clone(), app));
            }
            tauri::async_runtime::spawn(offer_quick(shell.clone(), launch.wants_main_window()));
            launch.carry_out(shell, &std::env::current_dir().unwrap_or_default());
            Ok(())
        })
        .build(tauri::generate_context!())?
        .run(on_system_event);
    Ok(())
}

/// The hotkey and its window both take the main thread for a while, so the main window goes first.
/// Then the hotkey, since a press that comes before it is lost, and one that comes before its window is not.
async fn offer_quick(shell: AppHandle, main_shows: bool) {
    if main_shows {
        shell.state::<windows::FirstPaint>().wait().await;
    }
    let handle = shell.clone();
    if let Err(error) = tauri::async_runtime::spawn_blocking(move || hotkey::start(&handle)).await {
        tracing::error!(%error, "there is no global shortcut");
    }
    windows::prepare_quick(&shell).await;
    // So that the first turn need not wait for the login shell.
    if let Ok(app) = shell.state::<Host>().app() {
        tauri::async_runtime::spawn_blocking(move || drop(app.tools().environment()));
    }
}

/// macOS sends events where other systems launch the app again.
#[cfg(target_os = "macos")]
fn on_system_event(shell: &AppHandle, event: RunEvent) {
    match event {
        RunEvent::Opened { urls } => {
            let given: Vec<_> = urls.iter().map(|url| url.as_str().into()).collect();
            windows::show_main(shell, launch::place_of(&given, "/".as_ref()));
        }
        RunEvent::Reopen { .. } => windows::show_main(shell, None),
        _ => {}
    }
}

#[cfg(not(target_os = "macos"))]
fn on_system_event(_: &AppHandle, _: RunEvent) {}

//! The desktop shell: a window, and commands that pass straight on to `playbook_app`.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod events;
mod host;
mod window;

use tauri::Manager;
use tracing_subscriber::EnvFilter;

use crate::host::Host;

fn main() -> tauri::Result<()> {
    let filter = EnvFilter::try_from_env("PLAYBOOK_LOG").unwrap_or_else(|_| EnvFilter::new("warn"));
    tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).init();

    let api = commands::api();
    tauri::Builder::default()
        .plugin(tauri_plugin_clipboard_manager::init())
        .plugin(tauri_plugin_dialog::init())
        .manage(Host::open())
        .invoke_handler(api.invoke_handler())
        .setup(move |shell| {
            api.mount_events(shell);
            let app = shell.state::<Host>().app().ok();
            window::open_main(shell.handle(), app.as_ref().map(playbook_app::App::home))?;
            if let Some(app) = app {
                events::follow(shell.handle().clone(), app);
            }
            Ok(())
        })
        .run(tauri::generate_context!())
}

//! The two windows. Once made they are only hidden, since making one is slow.

mod centre;
mod first_paint;
mod paste;
mod quick;
mod raise;
mod requests;

use std::time::Duration;

use tauri::{AppHandle, Manager, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder, WindowEvent, Wry};
use tauri_plugin_window_state::StateFlags;

pub use self::first_paint::FirstPaint;
pub use self::paste::{NotPasted, paste_into_other_app};
pub use self::quick::{hide_quick, prepare_quick, show_quick};
use self::raise::raise;
pub use self::requests::{Place, Requests};
use crate::events::{self, PlacesWaiting, Quitting};
use crate::host::Host;

const MAIN: &str = "main";
const QUICK: &str = "quick";
/// How long the page gets to store its drafts before the app quits regardless.
const QUIT_GRACE: Duration = Duration::from_secs(5);

/// Makes the main window, hidden.
pub fn create_main(shell: &AppHandle) -> tauri::Result<()> {
    let main = window(shell, MAIN, "index.html").title("Playbooks").center();
    let handle = shell.clone();
    main.inner_size(1180.0, 780.0).min_inner_size(640.0, 480.0).build()?.on_window_event(move |event| {
        // The page asks for `close_main` instead, so this happens only if it never loaded.
        if let WindowEvent::Destroyed = event {
            quit(&handle);
        }
    });
    Ok(())
}

/// The pages' own storage lies in the library's folder, so that two libraries share nothing.
fn window<'a>(shell: &'a AppHandle, label: &str, page: &str) -> WebviewWindowBuilder<'a, Wry, AppHandle> {
    let window = WebviewWindowBuilder::new(shell, label, WebviewUrl::App(page.into()));
    let window = window.on_navigation(is_our_page).visible(false);
    match shell.state::<Host>().app() {
        Ok(app) => window.data_directory(app.home().join("webview")),
        Err(_) => window,
    }
}

/// Remembers the main window's size and place. Whether it shows is up to the launch.
pub fn remembered() -> tauri::plugin::TauriPlugin<Wry> {
    let flags = StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED;
    tauri_plugin_window_state::Builder::new().with_state_flags(flags).with_denylist(&[QUICK]).build()
}

pub fn show_main(shell: &AppHandle, place: Option<Place>) {
    if let Some(place) = place {
        shell.state::<Requests>().add_place(place);
        events::emit(shell, PlacesWaiting);
    }
    hide_quick(shell);
    with(shell, MAIN, |window| window.unminimize().and(raise(window)));
}

/// Without a tray, a hidden window would be an app that cannot be seen or ended.
pub fn close_main(shell: &AppHandle) {
    if playbook_app::has_tray_host() { with(shell, MAIN, WebviewWindow::hide) } else { quit(shell) }
}

/// Whether the user can be taken to see what a turn begun in `origin` does.
pub fn is_watched(origin: &WebviewWindow) -> bool {
    main_has_focus(origin.app_handle())
        || (origin.is_visible().unwrap_or(false) && !origin.is_minimized().unwrap_or(false))
}

pub fn main_has_focus(shell: &AppHandle) -> bool {
    shell.get_webview_window(MAIN).is_some_and(|main| main.is_focused().unwrap_or(false))
}

pub fn on_wayland() -> bool {
    cfg!(target_os = "linux") && std::env::var_os("WAYLAND_DISPLAY").is_some()
}

/// Lets the page store its drafts, after which it calls [`quit`].
pub fn ask_to_quit(shell: &AppHandle) {
    events::emit(shell, Quitting);
    let shell = shell.clone();
    tauri::async_runtime::spawn(async move {
        tokio::time::sleep(QUIT_GRACE).await;
        quit(&shell);
    });
}

/// Stops running turns first, so that they are stored and their commands end.
pub fn quit(shell: &AppHandle) {
    let shell = shell.clone();
    tauri::async_runtime::spawn(async move {
        shell.state::<Host>().stop().await;
        shell.exit(0);
    });
}

fn with(shell: &AppHandle, label: &str, action: impl FnOnce(&WebviewWindow) -> tauri::Result<()>) {
    if let Some(Err(error)) = shell.get_webview_window(label).as_ref().map(action) {
        tracing::warn!(%error, label, "the window did not respond");
    }
}

/// No link, form or dropped URL may put another page where our commands can be called.
fn is_our_page(url: &Url) -> bool {
    match (url.scheme(), url.host_str()) {
        ("tauri", _) | ("about", None) | ("http", Some("tauri.localhost")) => true,
        ("http", Some("localhost")) => tauri::is_dev(),
        _ => false,
    }
}

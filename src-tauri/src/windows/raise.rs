//! Showing a window so that it also gets the keyboard.

use tauri::WebviewWindow;

#[cfg(not(target_os = "linux"))]
pub fn raise(window: &WebviewWindow) -> tauri::Result<()> {
    window.show().and(window.set_focus())
}

/// An X11 window manager gives the focus only to a request that is newer than the user's last key.
/// The hotkey, the tray and a second launch all go past GTK, whose own time would be too old.
#[cfg(target_os = "linux")]
pub fn raise(window: &WebviewWindow) -> tauri::Result<()> {
    use gtk::prelude::{Cast, GtkWindowExt, WidgetExt};

    let raised = window.clone();
    window.run_on_main_thread(move || match raised.gtk_window() {
        Ok(window) => {
            window.show_all();
            match window.window().and_then(|surface| surface.downcast::<gdkx11::X11Window>().ok()) {
                Some(surface) => window.present_with_time(gdkx11::x11_get_server_time(&surface)),
                None => window.present(),
            }
        }
        Err(error) => tracing::warn!(%error, "the window was not shown"),
    })
}

use std::sync::atomic::{AtomicBool, Ordering};

use playbook_app::Caller::User;
use playbook_app::{Appearance, Error, Theme};
use tauri::{State, WebviewWindow};

use crate::host::Host;

/// The quick window has a fixed size, which more than this would leave too little of.
const MOST_ZOOM_IF_FIXED: u8 = 150;

static CHOSEN: AtomicBool = AtomicBool::new(false);

blocking_commands! {
    fn save_appearance(app, appearance: Appearance) -> () { app.library().save_appearance(User, appearance) }
}

/// Gives the calling window the saved zoom, and its frame the saved theme. The page colours itself.
#[tauri::command]
#[specta::specta]
pub async fn apply_appearance(host: State<'_, Host>, window: WebviewWindow) -> Result<Appearance, Error> {
    let appearance = host.blocking(|app| app.library().appearance(User)).await?;
    let most = if window.is_resizable().unwrap_or(true) { u8::MAX } else { MOST_ZOOM_IF_FIXED };
    let frame = match appearance.theme {
        Theme::System => None,
        Theme::Light => Some(tauri::Theme::Light),
        Theme::Dark => Some(tauri::Theme::Dark),
    };
    // Unless the user has chosen one, the frame is left alone: on GTK, setting none also drops the desktop's own choice.
    let was_chosen = CHOSEN.swap(frame.is_some(), Ordering::Relaxed);
    let framed = if was_chosen || frame.is_some() { window.set_theme(frame) } else { Ok(()) };
    if let Err(error) = window.set_zoom(f64::from(appearance.zoom.min(most)) / 100.0).and(framed) {
        tracing::warn!(%error, "the window did not take its zoom or its theme");
    }
    Ok(appearance)
}

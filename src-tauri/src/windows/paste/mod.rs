//! Pasting into the app that had the keyboard when the quick window opened.

#[cfg_attr(target_os = "linux", path = "x11.rs")]
#[cfg_attr(not(target_os = "linux"), path = "native.rs")]
mod system;

use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use tauri::{Manager, WebviewWindow};

use self::system::OtherApp;
use super::{QUICK, raise, with};

/// Why the user has to paste by hand.
#[derive(Clone, Copy, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum NotPasted {
    /// The user came from no other app, or it has gone.
    NoApp,
    /// The desktop does not let us press keys in another app.
    NotAllowed,
}

static CAME_FROM: Mutex<Result<OtherApp, NotPasted>> = Mutex::new(Err(NotPasted::NoApp));

/// Call it just before the quick window shows.
pub(super) fn note_app_in_use(quick: &WebviewWindow) {
    let app = OtherApp::in_use(quick.app_handle());
    *CAME_FROM.lock().unwrap_or_else(PoisonError::into_inner) = app;
}

/// Hides the quick window, and presses the keys for Paste in the other app. If it cannot, the window stays. Blocks.
pub fn paste_into_other_app(asker: &WebviewWindow) -> Result<(), NotPasted> {
    // A user who has gone elsewhere meanwhile is typing there.
    if asker.label() != QUICK || !asker.is_visible().unwrap_or(false) {
        return Err(NotPasted::NoApp);
    }
    let app = (*CAME_FROM.lock().unwrap_or_else(PoisonError::into_inner))?;
    app.paste(asker.app_handle()).inspect_err(|_| with(asker.app_handle(), QUICK, raise))
}

fn refused(error: impl std::fmt::Display) -> NotPasted {
    tracing::info!(%error, "the desktop does not let us paste");
    NotPasted::NotAllowed
}

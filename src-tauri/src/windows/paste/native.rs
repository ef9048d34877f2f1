//! Windows and macOS hand the keyboard back to the other app by themselves, once we step aside.

use std::time::Duration;

use enigo::{Direction, Enigo, Key, Keyboard, Settings};
use tauri::{AppHandle, Manager};

use super::{NotPasted, refused};
use crate::windows::{hide_quick, main_has_focus};

/// V by its code, since a Cyrillic or Greek layout has no such letter.
const PASTE: (Key, Key) =
    if cfg!(target_os = "macos") { (Key::Meta, Key::Other(0x09)) } else { (Key::Control, Key::Other(0x56)) };
const HANDOVER: Duration = Duration::from_millis(200);

#[derive(Clone, Copy)]
pub struct OtherApp;

impl OtherApp {
    pub fn in_use(shell: &AppHandle) -> Result<Self, NotPasted> {
        if main_has_focus(shell) { Err(NotPasted::NoApp) } else { Ok(Self) }
    }

    pub fn paste(self, shell: &AppHandle) -> Result<(), NotPasted> {
        // On macOS this asks for the Accessibility permission, and fails until that is given.
        let mut keyboard = Enigo::new(&Settings::default()).map_err(refused)?;
        hide_quick(shell);
        #[cfg(target_os = "macos")]
        shell.hide().map_err(refused)?;
        std::thread::sleep(HANDOVER);
        if shell.webview_windows().values().any(|window| window.is_focused().unwrap_or(true)) {
            return Err(NotPasted::NoApp);
        }
        let (modifier, key) = PASTE;
        // If a step fails, dropping the keyboard lets go of what it holds.
        [(modifier, Direction::Press), (key, Direction::Click), (modifier, Direction::Release)]
            .into_iter()
            .try_for_each(|(key, direction)| keyboard.key(key, direction))
            .map_err(refused)
    }
}

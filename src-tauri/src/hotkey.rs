//! The global shortcut that opens the quick window.

use std::sync::{Mutex, MutexGuard, PoisonError};

use playbook_app::{Caller, Code, Error, Result};
use tauri::{AppHandle, Manager};
use tauri_plugin_global_shortcut::{GlobalShortcutExt, Modifiers, Shortcut, ShortcutState};

use crate::host::Host;
use crate::windows;

const WAYLAND: &str = "Your desktop uses Wayland, which does not let an app set its own shortcut. In your desktop's \
                       keyboard settings, add a shortcut that runs: playbook-desktop --quick";

/// The shortcut that we hold, or why we hold none. Empty until we have tried.
#[derive(Default)]
pub struct Held(Mutex<Option<Result<Shortcut>>>);

/// A clash does not stop the app: it is shown in Settings.
pub fn start(shell: &AppHandle) {
    held(shell).get_or_insert_with(|| {
        let text = shell.state::<Host>().app().and_then(|app| app.library().shortcut(Caller::User));
        let taken = text.and_then(|text| register(shell, parse(&text)?));
        taken.inspect_err(|error| tracing::warn!(%error, "there is no global shortcut"))
    });
}

/// Takes the new shortcut before letting go of the old, which therefore stays if there is a clash.
pub fn change(shell: &AppHandle, text: &str) -> Result<()> {
    let wanted = parse(text)?;
    let old = held(shell).clone().and_then(Result::ok);
    if old != Some(wanted) {
        let taken = register(shell, wanted)?;
        *held(shell) = Some(Ok(taken));
        if let Some(Err(error)) = old.map(|old| shell.global_shortcut().unregister(old)) {
            tracing::warn!(%error, "the old shortcut stays taken until the app quits");
        }
    }
    Ok(())
}

pub fn problem(shell: &AppHandle) -> Option<String> {
    if windows::on_wayland() { Some(WAYLAND.to_owned()) } else { held(shell).clone()?.err().map(|error| error.message) }
}

fn parse(text: &str) -> Result<Shortcut> {
    let invalid = |reason: &str| Error::new(Code::InvalidShortcut, format!("{text} cannot be the shortcut: {reason}."));
    let shortcut: Shortcut = text.parse().map_err(|_| invalid("one of its keys cannot be used in a shortcut"))?;
    if shortcut.mods.difference(Modifiers::SHIFT).is_empty() {
        return Err(invalid("it needs Ctrl, Alt or Cmd, or that key would stop working in every other app"));
    }
    Ok(shortcut)
}

fn register(shell: &AppHandle, shortcut: Shortcut) -> Result<Shortcut> {
    let registered = shell.global_shortcut().on_shortcut(shortcut, |shell, _, event| {
        if event.state() == ShortcutState::Pressed {
            windows::show_quick(shell, None);
        }
    });
    registered.map(|()| shortcut).map_err(|error| {
        tracing::debug!(%error, "the shortcut was refused");
        Error::new(Code::ShortcutTaken, "Another app or the desktop already uses that shortcut. Choose another.")
    })
}

fn held(shell: &AppHandle) -> MutexGuard<'_, Option<Result<Shortcut>>> {
    shell.state::<Held>().inner().0.lock().unwrap_or_else(PoisonError::into_inner)
}

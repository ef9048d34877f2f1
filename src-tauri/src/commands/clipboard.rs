//! The clipboard, to which the page has no direct access.

use playbook_app::{Code, Error};
use tauri::{AppHandle, Manager, WebviewWindow};
use tauri_plugin_clipboard_manager::ClipboardExt;

use crate::windows::{self, NotPasted};

#[tauri::command]
#[specta::specta]
pub async fn copy_text(shell: AppHandle, text: String) -> Result<(), Error> {
    shell.clipboard().write_text(text).map_err(not_copied)
}

/// The page calls this only on the user's key.
#[tauri::command]
#[specta::specta]
pub async fn read_clipboard(shell: AppHandle) -> Result<String, Error> {
    tokio::task::spawn_blocking(move || shell.clipboard().read_text()).await?.map_err(|error| {
        tracing::debug!(%error, "the clipboard gave no text");
        Error::new(Code::Clipboard, "The clipboard holds no text. Copy some, then try again.")
    })
}

/// Mail and documents take `html`, and plain fields take `text`.
#[tauri::command]
#[specta::specta]
pub async fn copy_formatted(shell: AppHandle, text: String, html: String) -> Result<(), Error> {
    shell.clipboard().write_html(html, Some(text)).map_err(not_copied)
}

/// Copies, and then pastes into the app that the quick window was opened from. Says why, if it only copied.
#[tauri::command]
#[specta::specta]
pub async fn paste_answer(window: WebviewWindow, text: String, html: String) -> Result<Option<NotPasted>, Error> {
    copy_formatted(window.app_handle().clone(), text, html).await?;
    Ok(tokio::task::spawn_blocking(move || windows::paste_into_other_app(&window).err()).await?)
}

fn not_copied(error: tauri_plugin_clipboard_manager::Error) -> Error {
    Error::new(Code::Clipboard, format!("Could not copy: {error}."))
}

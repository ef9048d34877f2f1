//! The desktop's own services. The page has no direct access to any of them.

use std::path::PathBuf;

use playbook_app::{Code, Error};
use serde::Deserialize;
use tauri::{State, Url, Window};
use tauri_plugin_dialog::{DialogExt, FilePath};

use crate::host::Host;

#[derive(Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Pick {
    Files,
    Folder,
}

/// Fails if the library could not be opened.
#[tauri::command]
#[specta::specta]
pub fn startup(host: State<Host>) -> Result<(), Error> {
    host.app().map(drop)
}

#[tauri::command]
#[specta::specta]
pub fn cancel(host: State<Host>, job: String) {
    host.cancel(job);
}

#[tauri::command]
#[specta::specta]
pub async fn open_url(url: String) -> Result<(), Error> {
    open(&url)
}

/// Links come from models, servers and other people's playbooks, so only the web and mail are opened.
pub fn open(url: &str) -> Result<(), Error> {
    let refused = || Error::new(Code::InvalidUrl, format!("{url} is not a web or mail address, so it was not opened."));
    let parsed = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"));
    tauri_plugin_opener::open_url(parsed.ok_or_else(refused)?, None::<&str>)
        .map_err(|error| Error::new(Code::Io, format!("Could not open {url}: {error}.")))
}

/// Empty if the user cancels.
#[tauri::command]
#[specta::specta]
pub async fn pick_paths(window: Window, kind: Pick) -> Result<Vec<PathBuf>, Error> {
    let dialog = window.dialog().file().set_parent(&window);
    let picked = tokio::task::spawn_blocking(move || match kind {
        Pick::Files => dialog.blocking_pick_files(),
        Pick::Folder => dialog.blocking_pick_folder().map(|folder| vec![folder]),
    });
    picked.await?.unwrap_or_default().into_iter().map(local_path).collect()
}

#[tauri::command]
#[specta::specta]
pub async fn pick_save_path(window: Window, file_name: String) -> Result<Option<PathBuf>, Error> {
    let dialog = window.dialog().file().set_parent(&window).set_file_name(file_name);
    tokio::task::spawn_blocking(move || dialog.blocking_save_file()).await?.map(local_path).transpose()
}

fn local_path(picked: FilePath) -> Result<PathBuf, Error> {
    picked.into_path().map_err(|error| Error::new(Code::InvalidPath, format!("That is not a local file: {error}.")))
}

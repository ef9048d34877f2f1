//! What a launch asks for. A second launch hands its arguments to the first, which does the same with them.

use std::path::{Path, PathBuf};

use clap::Parser;
use playbook_app::SharedLink;
use tauri::{AppHandle, Url};

use crate::windows::{self, Place};

/// Save a procedure once, and your AI agent follows it from then on.
#[derive(Parser)]
#[command(name = "playbook-desktop", version)]
pub struct Launch {
    /// Open the quick window, on this playbook if one is named
    #[arg(long, value_name = "NAME", num_args = 0..=1, default_missing_value = "")]
    quick: Option<String>,
    /// Start in the tray, without opening a window
    #[arg(long)]
    hidden: bool,
    /// Files or folders to import, or a link to a shared playbook. You see a preview before anything is added
    files: Vec<PathBuf>,
}

impl Launch {
    pub fn wants_main_window(&self) -> bool {
        !self.files.is_empty() || (self.quick.is_none() && !self.hidden)
    }

    /// `folder` is where the launch happened, against which its paths are resolved.
    pub fn carry_out(self, shell: &AppHandle, folder: &Path) {
        if self.wants_main_window() {
            windows::show_main(shell, place_of(&self.files, folder));
        }
        match self.quick {
            Some(name) => windows::show_quick(shell, Some(name).filter(|name| !name.is_empty())),
            None if self.hidden => crate::tray::show_main_unless_host_appears(shell.clone()),
            None => {}
        }
    }
}

/// The system gives files as paths or as URLs, and links as they are.
pub fn place_of(given: &[PathBuf], folder: &Path) -> Option<Place> {
    if let Some(link) = given.iter().filter_map(|one| one.to_str()).find(|one| SharedLink::new(one).is_some()) {
        return Some(Place::Link { link: link.to_owned() });
    }
    let as_url =
        |one: &Path| Url::parse(one.to_str().filter(|one| one.starts_with("file://"))?).ok()?.to_file_path().ok();
    let paths: Vec<_> = given.iter().map(|one| as_url(one).unwrap_or_else(|| folder.join(one))).collect();
    (!paths.is_empty()).then_some(Place::Import { paths })
}

/// Lets one instance run for each library.
pub fn single_instance(home: Option<&Path>) -> tauri::plugin::TauriPlugin<tauri::Wry> {
    let library = home.map_or(0, |home| {
        use std::hash::BuildHasher;
        std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default().hash_one(home)
    });
    tauri_plugin_single_instance::Builder::new()
        .dbus_id(format!("app.playbooks.desktop.library{library:x}"))
        .callback(|shell, arguments, folder| match Launch::try_parse_from(arguments) {
            Ok(launch) => launch.carry_out(shell, Path::new(&folder)),
            Err(error) => tracing::warn!(%error, "a second launch asked for something unknown"),
        })
        .build()
}

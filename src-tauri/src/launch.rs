//! What a launch asks for. A second launch hands its arguments to the first, which does the same with them.

use std::path::{Path, PathBuf};

use clap::Parser;
use tauri::AppHandle;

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
    /// Files or folders to import. You see a preview before anything is added
    files: Vec<PathBuf>,
}

impl Launch {
    pub fn wants_main_window(&self) -> bool {
        !self.files.is_empty() || (self.quick.is_none() && !self.hidden)
    }

    /// `folder` is where the launch happened, against which its paths are resolved.
    pub fn carry_out(self, shell: &AppHandle, folder: &Path) {
        if self.wants_main_window() {
            let paths: Vec<PathBuf> = self.files.iter().map(|file| folder.join(file)).collect();
            windows::show_main(shell, (!paths.is_empty()).then_some(Place::Import { paths }));
        }
        match self.quick {
            Some(name) => windows::show_quick(shell, Some(name).filter(|name| !name.is_empty())),
            None if self.hidden => crate::tray::show_main_unless_host_appears(shell.clone()),
            None => {}
        }
    }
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

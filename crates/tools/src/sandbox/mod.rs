//! Holds a program to what it was approved for: bubblewrap with a seccomp filter on Linux, Seatbelt on macOS.

#[cfg(target_os = "linux")]
mod bubblewrap;
mod cause;
#[cfg(any(target_os = "macos", test))]
mod seatbelt;
mod view;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{fs, io};

use tempfile::TempDir;
use tokio::process::Command;

#[cfg(target_os = "linux")]
use self::bubblewrap as system;
pub(crate) use self::cause::cause;
#[cfg(target_os = "macos")]
use self::seatbelt as system;
pub use self::view::check_folder;
pub(crate) use self::view::{View, is_own, usual_words};
use crate::{Environment, Places};

/// A scratch folder of this age belongs to a process that was killed.
const LEFT_BEHIND: Duration = Duration::from_secs(7 * 24 * 3600);

/// They lead to the user's session, and so out of the sandbox.
const SESSION_VARIABLES: [&str; 5] =
    ["DBUS_SESSION_BUS_ADDRESS", "SSH_AUTH_SOCK", "DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"];

/// The system's sandbox, or why it has none. Clones share what has been found out.
#[derive(Clone, Default)]
pub struct Sandbox(Arc<OnceLock<Result<PathBuf, String>>>);

impl Sandbox {
    /// The first call tries it, and blocks meanwhile.
    pub fn program(&self, environment: &Environment, places: &Places) -> Result<&Path, &str> {
        self.0.get_or_init(|| system::find(environment, places)).as_deref().map_err(String::as_str)
    }
}

/// The sandbox of one turn, whose programs share a scratch folder.
#[derive(Clone)]
pub struct Confiner {
    pub(crate) sandbox: Sandbox,
    scratch: Arc<OnceLock<TempDir>>,
}

impl Confiner {
    pub fn new(sandbox: Sandbox) -> Self {
        Self { sandbox, scratch: Arc::default() }
    }

    /// The words that go before a program's own, to start it in `view`.
    pub(crate) fn prefix(&self, program: &Path, places: &Places, view: &View) -> io::Result<Vec<OsString>> {
        let scratch = match self.scratch.get() {
            Some(scratch) => scratch,
            None => {
                let made = new_scratch(places)?;
                self.scratch.get_or_init(|| made)
            }
        };
        system::prefix(program, view, &crate::real_path(scratch.path())?)
    }
}

/// In the library's folder, where no program in a sandbox can change what the next one is given.
fn new_scratch(places: &Places) -> io::Result<TempDir> {
    let all = places.library.join("scratch");
    fs::create_dir_all(&all)?;
    for entry in fs::read_dir(&all)?.flatten() {
        let age = entry.metadata().and_then(|it| it.modified()).ok().and_then(|made| made.elapsed().ok());
        if age.is_some_and(|age| age > LEFT_BEHIND) {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
    tempfile::tempdir_in(all)
}

pub(crate) fn leave_session(command: &mut Command) {
    for name in SESSION_VARIABLES {
        command.env_remove(name);
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
mod system {
    use super::{Environment, OsString, Path, PathBuf, Places, View, io};

    pub(super) fn find(_: &Environment, _: &Places) -> Result<PathBuf, String> {
        Err("Playbooks has no sandbox for this system.".to_owned())
    }

    pub(super) fn prefix(_: &Path, _: &View, _: &Path) -> io::Result<Vec<OsString>> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

//! Holds a program to what it was approved for: bubblewrap with a seccomp filter on Linux, Seatbelt on macOS.

#[cfg(target_os = "linux")]
mod bubblewrap;
mod cause;
mod git;
mod known;
#[cfg(any(target_os = "macos", test))]
mod seatbelt;
mod view;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use playbook_disk::Scratch;
use tokio::process::Command;

#[cfg(target_os = "linux")]
use self::bubblewrap as system;
pub(crate) use self::cause::{Cause, cause};
#[cfg(target_os = "macos")]
use self::seatbelt as system;
pub use self::view::check_folder;
pub(crate) use self::view::{View, is_own, usual_words};
use crate::{Environment, Places};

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
    /// In the library's folder, where no program in a sandbox can change what the next one is given.
    scratch: Arc<OnceLock<Scratch>>,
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
                let made = Scratch::new(&places.library)?;
                self.scratch.get_or_init(|| made)
            }
        };
        system::prefix(program, view, &crate::real_path(scratch.path())?)
    }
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

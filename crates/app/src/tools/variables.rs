//! The environment in which programs are found and run.

use std::ffi::OsString;
use std::sync::OnceLock;

use super::ToolOptions;

type All = Vec<(OsString, OsString)>;

pub(super) struct Variables {
    own: All,
    /// `None` if the login shell is not asked.
    with_shells: Option<OnceLock<All>>,
}

impl Variables {
    pub(super) fn new(options: &ToolOptions) -> Self {
        Self { own: options.variables.clone(), with_shells: options.login_shell.then(OnceLock::new) }
    }

    /// The first call may block.
    pub(super) fn all(&self) -> &All {
        // On a thread of its own, since the caller may be on one that runs futures already.
        let ask = || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().ok()?;
            Some(runtime.block_on(playbook_tools::login_environment(self.own.clone())))
        };
        let asked =
            || std::thread::scope(|scope| scope.spawn(ask).join().ok().flatten()).unwrap_or_else(|| self.own.clone());
        self.with_shells.as_ref().map_or(&self.own, |all| all.get_or_init(asked))
    }

    pub(super) fn get(&self, variable: &str) -> Option<String> {
        let found = self.all().iter().find(|(name, _)| playbook_tools::is_named(name, variable));
        found.map(|(_, value)| value.to_string_lossy().into_owned())
    }
}

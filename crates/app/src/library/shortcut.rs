//! The global shortcut that the user chose. The shell registers it.

use playbook_store::Topic;

use super::Library;
use crate::base::{Caller, Result};

const KEY: &str = "shortcut";
const DEFAULT: &str = "CommandOrControl+Shift+Space";

impl Library {
    pub fn shortcut(&self, caller: Caller) -> Result<String> {
        caller.require_user("read settings")?;
        Ok(self.home.read(|db| Ok(db.setting(KEY)?))?.unwrap_or_else(|| DEFAULT.to_owned()))
    }

    pub fn save_shortcut(&self, caller: Caller, shortcut: &str) -> Result<()> {
        caller.require_user("change settings")?;
        self.home.write(Topic::Settings, |db| Ok(db.set_setting(KEY, &shortcut)?))
    }
}

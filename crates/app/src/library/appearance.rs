//! How the user wants the windows to look. The shell and the pages apply it.

use std::ops::RangeInclusive;

use playbook_store::Topic;
use serde::{Deserialize, Serialize};

use super::Library;
use crate::base::{Caller, Result};

const KEY: &str = "appearance";
const ZOOM: RangeInclusive<u8> = 70..=200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Appearance {
    pub theme: Theme,
    /// In percent.
    pub zoom: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Theme {
    System,
    Light,
    Dark,
}

impl Library {
    pub fn appearance(&self, caller: Caller) -> Result<Appearance> {
        caller.require_user("read settings")?;
        Ok(self.home.read(|db| Ok(db.setting(KEY)?))?.unwrap_or(Appearance { theme: Theme::System, zoom: 100 }))
    }

    pub fn save_appearance(&self, caller: Caller, appearance: Appearance) -> Result<()> {
        caller.require_user("change settings")?;
        let zoom = appearance.zoom.clamp(*ZOOM.start(), *ZOOM.end());
        self.home.write(Topic::Settings, |db| Ok(db.set_setting(KEY, &Appearance { zoom, ..appearance })?))
    }
}

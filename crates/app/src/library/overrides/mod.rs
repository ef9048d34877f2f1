//! The user's overrides, and what all layers make of a playbook. The rules are the pack crate's.

mod config;
mod view;

use playbook_pack::{Change, Layer, Setting, Surface};
use playbook_store::{Playbook, PlaybookId, Topic};

pub(crate) use self::config::take_up;
pub use self::config::{ConfigFile, ConfigProblem};
pub use self::view::{IgnoredValue, InForce, InputInForce, Overrides};
use crate::base::{Caller, Code, Error, Result};
use crate::library::Library;

impl Library {
    /// Each value in force, and the layer that it came from.
    pub fn overrides(&self, caller: Caller, id: &PlaybookId) -> Result<Overrides> {
        caller.require_user("look at overrides")?;
        self.take_up_config()?;
        self.home.read(|db| Overrides::of(db, &db.playbook(id)?))
    }

    /// Clears, then sets, in the user's layer. If one change is forbidden, nothing is written.
    pub fn change_overrides(&self, caller: Caller, id: &PlaybookId, clear: &[Setting], set: &[Change]) -> Result<()> {
        caller.require_user("override a playbook")?;
        self.take_up_config()?;
        self.home.write(Topic::Library, |db| Ok(db.change_override(id, clear, set)?))
    }

    pub fn clear_overrides(&self, caller: Caller, id: &PlaybookId) -> Result<()> {
        caller.require_user("override a playbook")?;
        self.home
            .write(Topic::Library, |db| Ok(db.put_override(id, Layer::User, &playbook_pack::Override::default())?))
    }

    pub(crate) fn is_for_this_surface(&self, playbook: &Playbook) -> bool {
        self.home.surface.is_none_or(|here| playbook.surfaces.contains(&here))
    }

    /// Refuses a playbook that is not for this process's surface.
    pub(crate) fn require_surface(&self, playbook: &Playbook) -> Result<()> {
        let Some(here) = self.home.surface.filter(|here| !playbook.surfaces.contains(here)) else { return Ok(()) };
        let by = self.home.read(|db| Ok(db.resolved_below(playbook, Layer::Run)?.ruled_out_by(here)))?;
        let place = |surface| match surface {
            Surface::Desktop => "in the desktop app",
            Surface::Headless => "at the command line",
        };
        let advice = playbook.surfaces.first().map(|other| format!(" Use it {}.", place(*other))).unwrap_or_default();
        let (name, here) = (&playbook.call_name, place(here));
        let cause = match by {
            Layer::Author => "its playbook.yaml rules that out, by `surfaces` or by having a `confirm` step".to_owned(),
            by => format!("that is switched off by {by}"),
        };
        Err(Error::new(Code::WrongSurface, format!("\"{name}\" cannot be used {here}: {cause}.{advice}")))
    }
}

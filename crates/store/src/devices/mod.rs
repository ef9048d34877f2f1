//! What a library keeps in order to sync with its user's other devices. The rules are in the sync crate.

mod erased;
mod kin;
mod lineage;
mod marks;
mod outbox;

pub use lineage::{Node, Tip, TravellingFile};
pub use marks::{Mark, Marks};
pub use outbox::{Carried, Sent, Touched};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Db, PlaybookId, Result};

/// While it is set, triggers note what changes. Others that start like it go and stay with it.
const SETTING: &str = "devices";
const RESTORED: &str = "devices.restored";

impl Db<'_> {
    pub fn syncs_devices(&self) -> Result<bool> {
        Ok(self.optional("SELECT 1 FROM settings WHERE key = ?", [SETTING], |_| Ok(()))?.is_some())
    }

    pub fn membership<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        self.setting(SETTING)
    }

    pub fn set_membership(&self, membership: &impl Serialize) -> Result<()> {
        if !self.syncs_devices()? {
            self.put_names_in_history()?;
        }
        self.set_setting(SETTING, membership)
    }

    /// The playbooks stay as they are.
    pub fn end_membership(&self) -> Result<()> {
        self.execute("DELETE FROM settings WHERE key GLOB ?1 || '*'", [SETTING])?;
        for sql in ["DELETE FROM sent", "DELETE FROM carried", "DELETE FROM touched"] {
            self.execute(sql, [])?;
        }
        Ok(())
    }

    /// Whether a backup has been restored since [`Db::forget_restore`].
    pub fn is_just_restored(&self) -> Result<bool> {
        Ok(self.setting(RESTORED)?.unwrap_or(false))
    }

    pub fn forget_restore(&self) -> Result<()> {
        self.execute("DELETE FROM settings WHERE key = ?", [RESTORED]).map(drop)
    }

    /// A backup syncs as the `current` library does, or not at all. What it holds outlives earlier purges.
    pub(crate) fn take_devices_of(&self, current: Option<&Db>) -> Result<()> {
        self.end_membership()?;
        let Some(current) = current else { return Ok(()) };
        self.learn_erased(&current.all("SELECT id FROM erased", [], |row| row.get(0))?)?;
        for playbook in self.all("SELECT id FROM playbooks WHERE owner IS NULL", [], |row| row.get(0))? {
            if self.witness(&playbook)?.is_none() {
                self.put_name_in_history(&playbook)?;
                let name = self.playbook(&playbook)?.name;
                let message = format!(
                    "\"{name}\" had been erased, and has come back with the backup. Devices that sync with this one get it again."
                );
                self.add_notice(&playbook, &message)?;
            }
        }
        if current.syncs_devices()? {
            self.put_names_in_history()?;
            let sql = "SELECT key, value FROM settings WHERE key GLOB ?1 || '*'";
            for setting in current.all::<(String, String)>(sql, [SETTING], |row| row.try_into())? {
                self.execute("INSERT INTO settings VALUES (?, ?)", setting)?;
            }
            self.set_setting(RESTORED, &true)?;
        }
        Ok(())
    }

    fn put_names_in_history(&self) -> Result<()> {
        self.misnamed()?.iter().try_for_each(|playbook: &PlaybookId| self.put_name_in_history(playbook))
    }
}

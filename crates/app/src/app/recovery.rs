//! The way out of a damaged library.

use std::fs;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use playbook_store::{Store, Timestamp};

use super::Options;
use crate::base::{Caller, Code, DATABASE, Error, Result};
use crate::upkeep::backup::{narrow_settings, place_aside};

/// What is to take a damaged library's place.
#[derive(Debug, Clone, serde::Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Replacement {
    AutomaticBackup,
    Backup { path: PathBuf },
    Empty,
}

/// A library that is damaged may not open, so these need no [`App`].
impl Options {
    /// When the automatic backup was made, if there is one.
    pub fn backed_up_at(&self) -> Option<Timestamp> {
        let made = Store::automatic_backup(&self.home.join(DATABASE)).metadata().ok()?.modified().ok()?;
        Some(Timestamp(made.duration_since(UNIX_EPOCH).ok()?.as_millis().try_into().ok()?))
    }

    /// Replaces a damaged library, and returns where its bytes have been kept. It refuses any other.
    pub fn recover(&self, caller: Caller, replacement: &Replacement) -> Result<PathBuf> {
        caller.require_user("recover the library")?;
        let database = self.home.join(DATABASE);
        match Store::open(&database).and_then(|store| store.check()) {
            Err(playbook_store::Error::Damaged(_)) => {}
            Err(other) => return Err(other.into()),
            Ok(()) => return Err(Error::new(Code::NotDamaged, "The library is not damaged, so it was left as it is.")),
        }
        let automatic = Store::automatic_backup(&database);
        let from = match replacement {
            Replacement::AutomaticBackup if !automatic.exists() => {
                return Err(Error::new(
                    Code::NoBackup,
                    "There is no automatic backup. Choose a backup file, or start with an empty library.",
                ));
            }
            Replacement::AutomaticBackup => Some(&automatic),
            Replacement::Backup { path } => Some(path),
            Replacement::Empty => None,
        };
        let kept = place_aside(&self.home, "damaged")?;
        Store::recover(&database, from.map(PathBuf::as_path), &kept, narrow_settings)?;
        // The next one would be of another library.
        if from != Some(&automatic) && automatic.exists() {
            fs::rename(&automatic, place_aside(&self.home, "automatic")?).map_err(Error::io("move", &automatic))?;
        }
        Ok(kept)
    }
}

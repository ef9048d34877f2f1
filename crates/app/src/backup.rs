//! The whole library, history and conversations included, as one file.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use playbook_store::{Db, Store, Timestamp};

use crate::app::DATABASE;
use crate::{App, Caller, Code, Error, Options, Result};

const AUTOMATIC_EVERY: Duration = Duration::from_secs(60 * 60);

impl App {
    pub fn back_up(&self, caller: Caller, to: &Path) -> Result<()> {
        caller.require_user("back up the library")?;
        self.require_outside_libraries(to)?;
        Ok(self.store.back_up(to)?)
    }

    /// Replaces the library with a backup, and returns where the library as it was has been kept.
    pub fn restore_backup(&self, caller: Caller, from: &Path) -> Result<PathBuf> {
        caller.require_user("restore a backup")?;
        let kept = place_aside(self.home(), "library")?;
        let turn = self.take_folder_turn()?;
        self.store.restore(from, &kept, narrow_settings)?;
        drop(turn);
        self.remove_stale_pack_folders()?;
        Ok(kept)
    }

    /// Renews the automatic backup, if that is an hour old and the library has changed.
    pub fn back_up_if_due(&self) -> Result<()> {
        // Else a new library would have a backup of nothing for its first hour.
        if self.read(|db| Ok(db.is_empty()?))? { Ok(()) } else { Ok(self.store.back_up_if_due(AUTOMATIC_EVERY)?) }
    }
}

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
            Ok(()) => return Err(Error::new(Code::NotDamaged, "The library is sound, so it was left as it is.")),
        }
        let automatic = Store::automatic_backup(&database);
        let from = match replacement {
            Replacement::AutomaticBackup if !automatic.exists() => {
                return Err(Error::new(Code::NoBackup, "There is no automatic backup. Name another, or start empty."));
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

fn narrow_settings(backup: &Db, current: Option<&Db>) -> playbook_store::Result<()> {
    crate::tools::narrow_folders(backup, current)?;
    crate::tools::narrow_mcp_servers(backup, current)?;
    crate::sharing::stay_signed_out(backup, current)
}

fn place_aside(home: &Path, kind: &str) -> Result<PathBuf> {
    let folder = home.join("replaced");
    fs::create_dir_all(&folder).map_err(Error::io("create", &folder))?;
    Ok(folder.join(format!("{kind}-{}.db", Timestamp::now().0)))
}

//! Starting, joining and leaving the sync, and shutting a device out of it.

use std::path::{Path, PathBuf};

use playbook_protocol::DeviceId;
use playbook_store::{Db, PlaybookId, Timestamp, Topic};
use playbook_sync::Effort;
use playbook_sync::devices::{self, Carrier, Folder, Key};
use serde::Serialize;

use super::{Devices, Place, SETTING, Saved, words};
use crate::base::{Caller, Code, Error, KeyPlace, Result};

#[derive(Clone, Serialize, specta::Type)]
pub struct RecoveryWords {
    pub words: String,
    /// Where this device keeps them.
    pub kept: KeyPlace,
}

impl Devices {
    /// Through `folder`, or else the team's server. Nothing is sent until the next sync.
    pub async fn start(&self, caller: Caller, folder: Option<PathBuf>, replace: bool) -> Result<RecoveryWords> {
        caller.require_user("sync with other devices")?;
        self.blocking(move |devices| {
            let (_turn, place) = (devices.sharing.take_turn()?, devices.place(folder.as_deref())?);
            if devices.home.read(|db| Ok(db.syncs_devices()?))? {
                return Err(Error::new(
                    Code::AlreadySyncing,
                    "This library syncs with your devices already. To start anew, leave first.",
                ));
            }
            if let Place::Folder(folder) = &place
                && !folder.exists()
            {
                std::fs::create_dir(folder).map_err(Error::io("create", folder))?;
            }
            let (store, saved) = (&devices.home.store, saved_at(&place));
            let key =
                devices.with_carrier(&place, |carrier| Ok(devices::start(store, carrier, &name(), replace, saved)?))?;
            devices.recovery(&key)
        })
        .await
    }

    /// With no `words`, those of `PLAYBOOK_SYNC_WORDS`. A library that syncs already stays where it does, unless a
    /// folder is given. The library is merged at the next sync.
    pub async fn join(&self, caller: Caller, folder: Option<PathBuf>, words: Option<String>) -> Result<KeyPlace> {
        caller.require_user("sync with other devices")?;
        self.blocking(move |devices| {
            let key = words::read(words.as_deref().or(devices.words.given()).unwrap_or_default())?;
            let _turn = devices.sharing.take_turn()?;
            let before = devices.home.read(|db| Ok(db.setting::<Saved>(SETTING)?))?;
            let place = match (&before, &folder) {
                (Some(before), None) => before.place.clone(),
                _ => devices.place(folder.as_deref())?,
            };
            let (store, has_moved) = (&devices.home.store, before.as_ref().is_some_and(|before| before.place != place));
            let is_member = before.is_some() && devices.home.read(|db| Ok(devices::opens(db, &key)?))?;
            let goes_on = |carrier: &dyn Carrier| {
                let followed = devices::Session::open(store, carrier, &key, Timestamp::now())
                    .and_then(|mut session| session.follow_keys());
                Ok(!followed.is_err_and(|error| error.code() == Code::WordsNeeded)
                    && (!has_moved || devices::is_on(carrier, &key)?))
            };
            match before {
                Some(before) if is_member && devices.with_carrier(&place, goes_on)? => {
                    devices
                        .home
                        .write(Topic::Sharing, |db| Ok(db.set_setting(SETTING, &Saved { place, ..before })?))?;
                }
                before => {
                    let saved = saved_at(&place);
                    devices.with_carrier(&place, |carrier| Ok(devices::join(store, carrier, &name(), &key, saved)?))?;
                    before.iter().for_each(|before| devices.forget_words(before));
                }
            }
            devices.keep_key(&key)
        })
        .await
    }

    /// Replaces the key, and shuts out the device `without`. The other devices take the new key by themselves.
    pub async fn replace_words(&self, caller: Caller, without: Option<String>) -> Result<RecoveryWords> {
        caller.require_user("remove a device")?;
        let without = without.map(|id| DeviceId::parse(id.trim())).transpose()?;
        self.blocking(move |devices| {
            let (key, _) =
                devices.in_session(|session| session.replace_key(without.as_ref()).map(|()| session.key().clone()))?;
            devices.recovery(&key)
        })
        .await
    }

    pub async fn recovery_words(&self, caller: Caller) -> Result<RecoveryWords> {
        caller.require_user("see the recovery words")?;
        self.blocking(|devices| {
            let saved = devices.home.read(Saved::of)?;
            let held = devices.key(&saved)?;
            let words = devices.home.read(|db| Ok(devices::current_key(db, &held)?))?.words();
            Ok(RecoveryWords { words, kept: devices.words.place(&saved) })
        })
        .await
    }

    /// The library stays as it is. With `erase`, this device's copy on the carrier is deleted now. Gives why the other
    /// devices could not be told, if they could not.
    pub async fn leave(&self, caller: Caller, erase: bool) -> Result<Option<Error>> {
        caller.require_user("stop syncing")?;
        self.blocking(move |devices| {
            let saved = devices.home.read(Saved::of)?;
            let ended =
                |session: &mut devices::Session| session.sync(Effort::Thorough).and_then(|()| session.leave(erase));
            let untold = devices.in_session(ended).err();
            if let Some(error) = untold.clone().filter(|_| erase) {
                return Err(error);
            }
            let _turn = devices.sharing.take_turn()?;
            devices.home.write(Topic::Sharing, |db| Ok(db.end_membership()?))?;
            devices.forget_words(&saved);
            Ok(untold)
        })
        .await
    }

    fn place(&self, folder: Option<&Path>) -> Result<Place> {
        let Some(folder) = folder else {
            return self.sharing.signed_in().map(|(_, audience)| Place::Server(audience)).map_err(|error| match error
                .code
            {
                Code::NoServer => Error::new(
                    error.code,
                    "Choose a folder that your devices share, or sign in to a team server first.",
                ),
                _ => error,
            });
        };
        let in_home = folder.strip_prefix("~").ok().and_then(|rest| Some(dirs::home_dir()?.join(rest)));
        let folder = std::path::absolute(in_home.as_deref().unwrap_or(folder)).map_err(Error::io("find", folder))?;
        self.home.require_outside_libraries(&folder.join(Folder::OURS))?;
        // People choose the folder that they see the files in.
        Ok(Place::Folder(folder.parent().filter(|_| folder.ends_with(Folder::OURS)).unwrap_or(&folder).to_owned()))
    }

    fn recovery(&self, key: &Key) -> Result<RecoveryWords> {
        Ok(RecoveryWords { words: key.words(), kept: self.keep_key(key)? })
    }

    fn forget_words(&self, saved: &Saved) {
        if let Err(error) = self.words.kept.remove(&saved.slot, saved.in_keyring) {
            tracing::warn!(%error, "recovery words that are no longer in use stay in the keyring");
        }
    }
}

fn saved_at(place: &Place) -> impl FnOnce(&Db) -> playbook_sync::Result<()> + use<> {
    let saved = Saved { place: place.clone(), slot: PlaybookId::generate().to_string(), in_keyring: false };
    move |db| Ok(db.set_setting(SETTING, &saved)?)
}

fn name() -> String {
    whoami::devicename().or_else(|_| whoami::hostname()).unwrap_or_else(|_| "A device".into())
}

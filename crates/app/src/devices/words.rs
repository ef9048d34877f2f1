//! Where the recovery words are kept: in the keyring, or else in `PLAYBOOK_SYNC_WORDS` or in memory.

use std::collections::HashMap;

use playbook_store::Topic;
use playbook_sync::devices::Key;

use super::{Devices, SETTING, Saved};
use crate::base::keys::{KeyKind, KeyPlace, Keys};
use crate::base::{Code, Error, Result};

const WORDS: KeyKind =
    KeyKind { service: "playbooks-devices", noun: "recovery words", variable: "PLAYBOOK_SYNC_WORDS" };

pub(crate) struct Words {
    given: Option<String>,
    pub(super) kept: Keys,
}

impl Words {
    pub(crate) fn new(variables: &HashMap<String, String>, keyring: bool) -> Self {
        Self {
            given: variables.get(WORDS.variable).filter(|words| !words.trim().is_empty()).cloned(),
            kept: Keys::new(&WORDS, keyring),
        }
    }

    pub(super) fn given(&self) -> Option<&str> {
        self.given.as_deref()
    }

    pub(super) fn place(&self, saved: &Saved) -> KeyPlace {
        match self.kept.place(&saved.slot, saved.in_keyring) {
            KeyPlace::None | KeyPlace::Memory if self.given.is_some() => KeyPlace::Environment,
            place => place,
        }
    }
}

impl Devices {
    /// May wait for the user to unlock the keyring.
    pub(super) fn key(&self, saved: &Saved) -> Result<Key> {
        let missing = || {
            let message = "This device has no keyring that holds your recovery words. Enter them in Settings, or for the command line set PLAYBOOK_SYNC_WORDS.";
            Error::new(Code::WordsNeeded, message)
        };
        match (self.words.kept.get(&saved.slot, saved.in_keyring), self.words.given()) {
            (Ok(Some(words)), _) => read(&words),
            (_, Some(words)) => {
                read(words).map_err(|error| Error::new(error.code, format!("{}: {error}", WORDS.variable)))
            }
            (kept, None) => Err(kept.err().unwrap_or_else(missing)),
        }
    }

    pub(super) fn keep_key(&self, key: &Key) -> Result<KeyPlace> {
        let saved = self.home.read(Saved::of)?;
        let in_keyring = self.words.kept.keep(&saved.slot, key.words()) == KeyPlace::Keyring;
        // Words that a locked keyring still holds go on working.
        let saved = Saved { in_keyring: in_keyring || saved.in_keyring, ..saved };
        self.home.write(Topic::Sharing, |db| Ok(db.set_setting(SETTING, &saved)?))?;
        Ok(self.words.place(&saved))
    }
}

pub(super) fn read(words: &str) -> Result<Key> {
    Ok(Key::from_words(words).map_err(playbook_sync::Error::from)?)
}

//! API keys. Each is filed under the base URL that it was given for, and so can reach no other.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use keyring::Entry;
use serde::Serialize;

use crate::{App, Error, Result};

const SERVICE: &str = "playbooks";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum KeyPlace {
    None,
    Keyring,
    /// Until this process ends.
    Memory,
    Environment,
}

pub(super) struct Keys {
    keyring: bool,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    keys: HashMap<String, String>,
    /// Why the keyring refused the last key.
    refusal: Option<String>,
}

impl Keys {
    pub fn new(keyring: bool) -> Self {
        Self { keyring, memory: Mutex::default() }
    }

    /// Why keys cannot go in the keyring, as far as is known without writing one.
    pub fn problem(&self) -> Option<String> {
        if !self.keyring || Entry::store_status().is_err() {
            return Some("This system has no keyring.".into());
        }
        self.memory().refusal.clone()
    }

    /// Keeps the key in the keyring, or failing that in memory, and says which.
    pub fn keep(&self, base_url: &str, key: String) -> KeyPlace {
        let written = self.entry(base_url).and_then(|entry| entry.set_password(&key));
        let mut memory = self.memory();
        memory.refusal = written.as_ref().err().map(|error| format!("The keyring refused the key ({error})."));
        if written.is_ok() {
            memory.keys.remove(base_url);
            return KeyPlace::Keyring;
        }
        memory.keys.insert(base_url.to_owned(), key);
        KeyPlace::Memory
    }

    pub fn remove(&self, base_url: &str, in_keyring: bool) -> Result<()> {
        self.memory().keys.remove(base_url);
        match in_keyring.then(|| self.entry(base_url)?.delete_credential()) {
            None | Some(Ok(()) | Err(keyring::Error::NoEntry)) => Ok(()),
            Some(Err(error)) => Err(keyring_failed("removed from", &error)),
        }
    }

    fn entry(&self, base_url: &str) -> keyring::Result<Entry> {
        if self.keyring { Entry::new(SERVICE, base_url) } else { Err(keyring::Error::NoDefaultStore) }
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl App {
    /// Does not open the keyring, which might ask the user to unlock it.
    pub(super) fn key_place(&self, base_url: &str) -> Result<KeyPlace> {
        Ok(if self.environment_key(base_url)?.is_some() {
            KeyPlace::Environment
        } else if self.models.keys.memory().keys.contains_key(base_url) {
            KeyPlace::Memory
        } else if self.saved_models()?.in_keyring.contains(base_url) {
            KeyPlace::Keyring
        } else {
            KeyPlace::None
        })
    }

    pub(super) fn key(&self, base_url: &str) -> Result<Option<String>> {
        let keys = &self.models.keys;
        match self.key_place(base_url)? {
            KeyPlace::None => Ok(None),
            KeyPlace::Environment => clean(self.environment_key(base_url)?.unwrap_or_default()),
            KeyPlace::Memory => Ok(keys.memory().keys.get(base_url).cloned()),
            KeyPlace::Keyring => match keys.entry(base_url).and_then(|entry| entry.get_password()) {
                Ok(key) => Ok(Some(key)),
                Err(keyring::Error::NoEntry) => Ok(None),
                Err(error) => Err(keyring_failed("read from", &error)),
            },
        }
    }
}

/// A pasted key without the white space around it. `None` if that is all there is.
pub(super) fn clean(key: &str) -> Result<Option<String>> {
    let key = key.trim();
    if !key.chars().all(|c| c.is_ascii_graphic()) {
        return Err(Error::new("invalid-key", "The API key holds a space or a stray character. Copy it again."));
    }
    Ok((!key.is_empty()).then(|| key.to_owned()))
}

fn keyring_failed(action: &str, error: &keyring::Error) -> Error {
    let cause =
        if matches!(error, keyring::Error::NoDefaultStore) { "none is running".into() } else { error.to_string() };
    let advice = "Unlock the keyring, enter the key again, or set PLAYBOOK_API_KEY.";
    Error::new("keyring", format!("The API key could not be {action} the keyring ({cause}). {advice}"))
}

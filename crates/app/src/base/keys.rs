//! Keys and tokens, by the address that they are for: in the OS keyring, or failing that in memory.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use keyring::Entry;
use serde::Serialize;

use super::{Code, Error, Result};

pub(crate) struct KeyKind {
    /// What the keyring files it under.
    pub service: &'static str,
    /// What messages call it.
    pub noun: &'static str,
    /// The environment variable that can stand in for it.
    pub variable: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum KeyPlace {
    None,
    Keyring,
    /// Until this process ends.
    Memory,
    Environment,
}

pub(crate) struct Keys {
    kind: &'static KeyKind,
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
    pub fn new(kind: &'static KeyKind, keyring: bool) -> Self {
        Self { kind, keyring, memory: Mutex::default() }
    }

    /// Why keys cannot go in the keyring, as far as is known without writing one.
    pub fn problem(&self) -> Option<String> {
        if !self.keyring || !has_keyring() {
            return Some("This system has no keyring.".into());
        }
        self.memory().refusal.clone()
    }

    /// Keeps the key in the keyring, or failing that in memory, and says which.
    pub fn keep(&self, address: &str, key: String) -> KeyPlace {
        let written = self.entry(address).and_then(|entry| entry.set_password(&key));
        let mut memory = self.memory();
        memory.refusal = written.as_ref().err().map(|error| format!("The keyring refused the key ({error})."));
        if written.is_ok() {
            memory.keys.remove(address);
            return KeyPlace::Keyring;
        }
        memory.keys.insert(address.to_owned(), key);
        KeyPlace::Memory
    }

    /// Does not open the keyring, which might ask the user to unlock it.
    pub fn place(&self, address: &str, in_keyring: bool) -> KeyPlace {
        match (self.memory().keys.contains_key(address), in_keyring) {
            (true, _) => KeyPlace::Memory,
            (false, true) => KeyPlace::Keyring,
            (false, false) => KeyPlace::None,
        }
    }

    pub fn get(&self, address: &str, in_keyring: bool) -> Result<Option<String>> {
        if let Some(key) = self.memory().keys.get(address) {
            return Ok(Some(key.clone()));
        }
        match in_keyring.then(|| self.entry(address)?.get_password()) {
            None | Some(Err(keyring::Error::NoEntry)) => Ok(None),
            Some(Ok(key)) => Ok(Some(key)),
            Some(Err(error)) => Err(self.kind.keyring_failed("read from", &error)),
        }
    }

    pub fn remove(&self, address: &str, in_keyring: bool) -> Result<()> {
        self.memory().keys.remove(address);
        match in_keyring.then(|| self.entry(address)?.delete_credential()) {
            None | Some(Ok(()) | Err(keyring::Error::NoEntry)) => Ok(()),
            Some(Err(error)) => Err(self.kind.keyring_failed("removed from", &error)),
        }
    }

    fn entry(&self, address: &str) -> keyring::Result<Entry> {
        if self.keyring { Entry::new(self.kind.service, address) } else { Err(keyring::Error::NoDefaultStore) }
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn has_keyring() -> bool {
    Entry::store_status().is_ok()
}

impl KeyKind {
    /// A pasted key without the white space around it. `None` if that is all there is.
    pub fn clean(&self, key: &str) -> Result<Option<String>> {
        let key = key.trim();
        if !key.chars().all(|c| c.is_ascii_graphic()) {
            let message = format!("The {} holds a space or a stray character. Copy it again.", self.noun);
            return Err(Error::new(Code::InvalidKey, message));
        }
        Ok((!key.is_empty()).then(|| key.to_owned()))
    }

    fn keyring_failed(&self, action: &str, error: &keyring::Error) -> Error {
        let cause =
            if matches!(error, keyring::Error::NoDefaultStore) { "none is running".into() } else { error.to_string() };
        let advice = format!("Unlock the keyring, enter it again, or set {}.", self.variable);
        Error::new(Code::Keyring, format!("The {} could not be {action} the keyring ({cause}). {advice}", self.noun))
    }
}

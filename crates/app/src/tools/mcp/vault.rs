//! The secrets of MCP servers: in the keyring, one entry each, or failing that in memory.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use keyring::Entry;
use playbook_tools::SignInStore;

use super::saved::Saved;
use crate::base::keys::has_keyring;
use crate::base::{Code, Error, Result};

const SERVICE: &str = "playbooks-mcp";
const USE_A_VARIABLE: &str = "write each value as ${NAME}, to take it from the environment";
/// Windows keeps 2,560 bytes in an entry, as UTF-16, and tokens are often longer.
const MOST_ENTRY_BYTES: usize = if cfg!(windows) { 1200 } else { usize::MAX };

pub(in crate::tools) struct Vault {
    keyring: bool,
    /// Whether what no keyring takes may be held in memory.
    may_hold: bool,
    /// Taken while tokens are refreshed.
    lock: PathBuf,
    /// By the server's id.
    memory: Mutex<HashMap<String, Vec<String>>>,
}

impl Vault {
    pub(in crate::tools) fn new(keyring: bool, may_hold: bool, home: &Path) -> Self {
        Self { keyring, may_hold, lock: home.join("mcp-sign-in.lock"), memory: Mutex::default() }
    }

    pub(super) fn keep(&self, server: &Saved, secrets: Vec<String>) -> Result<()> {
        match self.keep_in_keyring(server, &secrets) {
            Err(_) if self.may_hold => drop(self.memory().insert(server.id.clone(), secrets)),
            outcome => outcome?,
        }
        Ok(())
    }

    pub(super) fn keep_in_keyring(&self, server: &Saved, secrets: &[String]) -> Result<()> {
        self.entries(server).zip(secrets).try_for_each(|(entry, secret)| entry?.set_password(secret)).map_err(|error| {
            let advice = format!("Unlock a keyring, or {USE_A_VARIABLE}.");
            Error::new(
                Code::Keyring,
                format!("The secrets of {} could not be saved in a keyring ({}). {advice}", server.name, cause(&error)),
            )
        })
    }

    pub(super) fn holds_in_memory(&self, server: &Saved) -> bool {
        [server.id.clone(), sign_in_key(server)].iter().any(|key| self.memory().contains_key(key))
    }

    /// May wait for the user to unlock the keyring.
    pub(super) fn read(&self, server: &Saved) -> Result<Vec<String>> {
        if let Some(held) = self.memory().get(&server.id) {
            return Ok(held.clone());
        }
        self.entries(server).map(|entry| entry?.get_password()).collect::<keyring::Result<_>>().map_err(|error| {
            let advice = format!("Unlock the keyring, or add the server again and {USE_A_VARIABLE}.");
            Error::new(
                Code::Keyring,
                format!("Its secrets could not be read from the keyring ({}). {advice}", cause(&error)),
            )
        })
    }

    pub(super) fn erase(&self, server: &Saved) -> Result<()> {
        let held = self.memory().remove(&server.id).is_some();
        for entry in self.entries(server) {
            match entry.and_then(|entry| entry.delete_credential()) {
                Ok(()) | Err(keyring::Error::NoEntry | keyring::Error::NoDefaultStore) => {}
                // The keyring refused them in the first place.
                Err(_) if held => {}
                Err(error) => {
                    let advice = format!("Erase the entries of {SERVICE} for {} there.", server.name);
                    let message =
                        format!("The server is removed, but its secrets are still in the keyring ({error}). {advice}");
                    return Err(Error::new(Code::Keyring, message));
                }
            }
        }
        self.erase_sign_in(server)
    }

    pub(super) fn sign_in(self: &Arc<Self>, server: &Saved) -> Arc<dyn SignInStore> {
        Arc::new(KeptSignIn { vault: self.clone(), key: sign_in_key(server) })
    }

    pub(super) fn require_place_for_sign_in(&self) -> Result<()> {
        let message = "This system has no keyring, so a sign-in could not be kept. Start one, or sign in from the app.";
        if self.may_hold || self.keyring && has_keyring() { Ok(()) } else { Err(Error::new(Code::Keyring, message)) }
    }

    pub(super) fn erase_sign_in(&self, server: &Saved) -> Result<()> {
        let key = sign_in_key(server);
        let is_in_keyring = self.memory().remove(&key).is_none() && server.signed_in.is_some();
        let erased = if is_in_keyring { self.erase_from(&key, 0) } else { Ok(()) };
        erased.map_err(|error| {
            let message = format!(
                "The sign-in of {} is still in the keyring ({error}). Erase it there, under {SERVICE}.",
                server.name
            );
            Error::new(Code::Keyring, message)
        })
    }

    fn erase_from(&self, key: &str, first: usize) -> keyring::Result<()> {
        match (first..).try_for_each(|index| self.entry(key, index)?.delete_credential()) {
            Err(keyring::Error::NoEntry | keyring::Error::NoDefaultStore) => Ok(()),
            other => other,
        }
    }

    fn entries(&self, server: &Saved) -> impl Iterator<Item = keyring::Result<Entry>> {
        (0..server.secrets).map(move |index| self.entry(&server.id, index))
    }

    fn entry(&self, key: &str, index: usize) -> keyring::Result<Entry> {
        if self.keyring { Entry::new(SERVICE, &format!("{key}/{index}")) } else { Err(keyring::Error::NoDefaultStore) }
    }

    fn memory(&self) -> MutexGuard<'_, HashMap<String, Vec<String>>> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct KeptSignIn {
    vault: Arc<Vault>,
    key: String,
}

impl SignInStore for KeptSignIn {
    fn load(&self) -> io::Result<Option<String>> {
        let held = self.vault.memory().get(&self.key).cloned();
        let mut parts = Vec::new();
        while held.is_none() {
            match self.vault.entry(&self.key, parts.len()).and_then(|entry| entry.get_password()) {
                Ok(part) => parts.push(part),
                Err(keyring::Error::NoEntry | keyring::Error::NoDefaultStore) => break,
                Err(error) => return Err(io::Error::other(cause(&error))),
            }
        }
        Ok(Some(held.unwrap_or(parts).concat()).filter(|text| !text.is_empty()))
    }

    fn save(&self, text: Option<&str>) -> io::Result<()> {
        let (mut rest, mut parts) = (text.unwrap_or_default(), Vec::new());
        while !rest.is_empty() {
            let (part, after) = rest.split_at(rest.floor_char_boundary(MOST_ENTRY_BYTES));
            parts.push(part.to_owned());
            rest = after;
        }
        let written =
            parts.iter().enumerate().try_for_each(|(at, part)| self.vault.entry(&self.key, at)?.set_password(part));
        match written.and_then(|()| self.vault.erase_from(&self.key, parts.len())) {
            Ok(()) => drop(self.vault.memory().remove(&self.key)),
            Err(_) if self.vault.may_hold => drop(self.vault.memory().insert(self.key.clone(), parts)),
            Err(error) => return Err(io::Error::other(cause(&error))),
        }
        Ok(())
    }

    fn lock(&self) -> io::Result<Box<dyn Send>> {
        let file = File::create(&self.vault.lock)?;
        file.lock()?;
        Ok(Box::new(file))
    }
}

fn sign_in_key(server: &Saved) -> String {
    format!("{}/sign-in", server.id)
}

fn cause(error: &keyring::Error) -> String {
    if matches!(error, keyring::Error::NoDefaultStore) { "none is running".into() } else { error.to_string() }
}

//! The secrets of MCP servers: in the keyring, one entry each, or failing that in memory.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use keyring::Entry;

use super::saved::Saved;
use crate::base::{Code, Error, Result};

const SERVICE: &str = "playbooks-mcp";
const USE_A_VARIABLE: &str = "write each value as ${NAME}, to take it from the environment";

pub(in crate::tools) struct Vault {
    keyring: bool,
    /// By the server's id.
    memory: Mutex<HashMap<String, Vec<String>>>,
}

impl Vault {
    pub(in crate::tools) fn new(keyring: bool) -> Self {
        Self { keyring, memory: Mutex::default() }
    }

    pub(super) fn keep(&self, server: &Saved, secrets: Vec<String>, may_hold: bool) -> Result<()> {
        let written = self.entries(server).zip(&secrets).try_for_each(|(entry, secret)| entry?.set_password(secret));
        match written {
            Ok(()) => {}
            Err(_) if may_hold => drop(self.memory().insert(server.id.clone(), secrets)),
            Err(error) => {
                let advice = format!("Unlock a keyring, or {USE_A_VARIABLE}.");
                let message = format!("No keyring took the secrets of {} ({}). {advice}", server.name, cause(&error));
                return Err(Error::new(Code::Keyring, message));
            }
        }
        Ok(())
    }

    pub(super) fn holds_in_memory(&self, server: &Saved) -> bool {
        self.memory().contains_key(&server.id)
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
        Ok(())
    }

    fn entries(&self, server: &Saved) -> impl Iterator<Item = keyring::Result<Entry>> {
        (0..server.secrets).map(move |index| {
            if self.keyring {
                Entry::new(SERVICE, &format!("{}/{index}", server.id))
            } else {
                Err(keyring::Error::NoDefaultStore)
            }
        })
    }

    fn memory(&self) -> MutexGuard<'_, HashMap<String, Vec<String>>> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn cause(error: &keyring::Error) -> String {
    if matches!(error, keyring::Error::NoDefaultStore) { "none is running".into() } else { error.to_string() }
}

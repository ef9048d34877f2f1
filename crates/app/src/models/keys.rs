//! API keys. Each is filed under the base URL that it was given for, and so can reach no other.

use super::Models;
use crate::base::Result;
use crate::base::keys::{KeyKind, KeyPlace};

pub(super) const API_KEY: KeyKind = KeyKind { service: "playbooks", noun: "API key", variable: "PLAYBOOK_API_KEY" };

impl Models {
    /// Does not open the keyring, which might ask the user to unlock it.
    pub(super) fn key_place(&self, base_url: &str) -> Result<KeyPlace> {
        Ok(if self.environment_key(base_url)?.is_some() {
            KeyPlace::Environment
        } else {
            self.state.keys.place(base_url, self.saved_models()?.in_keyring.contains(base_url))
        })
    }

    pub(super) fn key(&self, base_url: &str) -> Result<Option<String>> {
        match self.environment_key(base_url)? {
            Some(key) => API_KEY.clean(key),
            None => self.state.keys.get(base_url, self.saved_models()?.in_keyring.contains(base_url)),
        }
    }
}

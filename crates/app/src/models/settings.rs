use std::collections::BTreeSet;

use playbook_store::{Db, Topic};
use serde::{Deserialize, Serialize};

use super::{API_KEY, BuiltInModel, ModelChoice, Models, Preset, Provider};
use crate::base::{Caller, Code, Error, KeyPlace, Result};

const SETTING: &str = "models";

#[derive(Debug, Clone, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ModelSettings {
    /// The choice in effect, overrides included.
    pub choice: Option<ModelChoice>,
    pub key: KeyPlace,
    pub keyring_problem: Option<String>,
    /// Whether `PLAYBOOK_*` variables go before what is saved.
    pub overridden: bool,
    /// Whether the user has chosen a model, or chosen to have none.
    pub welcomed: bool,
    pub presets: Vec<Preset>,
    pub built_in: Vec<BuiltInModel>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct SavedModels {
    pub choice: Option<ModelChoice>,
    welcomed: bool,
    /// The base URLs that have a key in the keyring, so that it is never opened for a server that needs none.
    pub in_keyring: BTreeSet<String>,
}

impl SavedModels {
    fn read(db: &Db) -> Result<Self> {
        Ok(db.setting(SETTING)?.unwrap_or_default())
    }
}

impl Models {
    pub fn model_settings(&self, caller: Caller) -> Result<ModelSettings> {
        caller.require_user("see the model settings")?;
        let choice = self.choice_in_effect()?;
        let overridden = self.state.options.overrides();
        Ok(ModelSettings {
            key: choice.as_ref().map_or(Ok(KeyPlace::None), |choice| self.key_place(&choice.base_url))?,
            choice,
            keyring_problem: self.state.keys.problem(),
            overridden,
            welcomed: overridden || self.saved_models()?.welcomed,
            presets: self.state.presets(),
            built_in: self.state.built_in_models(),
        })
    }

    /// No `choice` goes on without a model. No `key` keeps the one that the base URL has; an empty one removes it.
    pub fn save_model(
        &self,
        caller: Caller,
        choice: Option<ModelChoice>,
        key: Option<String>,
    ) -> Result<ModelSettings> {
        caller.require_user("change the model")?;
        let choice = choice.map(|choice| self.state.settle(choice)).transpose()?;
        // Ties PLAYBOOK_API_KEY to the choice that it was set for, before that choice is replaced.
        self.choice_in_effect()?;
        let mut key_moved = None;
        match &choice {
            Some(choice) if choice.provider == Provider::BuiltIn => drop(self.state.files(&choice.model)?),
            Some(choice) if choice.model.is_empty() => {
                return Err(Error::new(Code::InvalidModel, "Name a model, or choose one from the server's list."));
            }
            Some(ModelChoice { base_url, .. }) => {
                key_moved = key.map(|key| self.replace_key(base_url, &key)).transpose()?.map(|to| (base_url, to));
            }
            None => {}
        }
        self.home.write(Topic::Settings, |db| {
            let mut saved = SavedModels { choice: choice.clone(), welcomed: true, ..SavedModels::read(db)? };
            match key_moved {
                Some((base_url, KeyPlace::Keyring)) => saved.in_keyring.insert(base_url.clone()),
                Some((base_url, _)) => saved.in_keyring.remove(base_url),
                None => false,
            };
            Ok(db.set_setting(SETTING, &saved)?)
        })?;
        self.model_settings(caller)
    }

    pub(super) fn saved_models(&self) -> Result<SavedModels> {
        self.home.read(SavedModels::read)
    }

    fn replace_key(&self, base_url: &str, key: &str) -> Result<KeyPlace> {
        if let Some(key) = API_KEY.clean(key)? {
            return Ok(self.state.keys.keep(base_url, key));
        }
        self.state.keys.remove(base_url, self.saved_models()?.in_keyring.contains(base_url))?;
        Ok(KeyPlace::None)
    }
}

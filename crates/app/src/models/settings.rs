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
    /// Those that a conversation can choose among. The one in effect is first.
    pub saved: Vec<ModelChoice>,
    /// The base URLs among them that have a key.
    pub keyed: Vec<String>,
    /// Of the one in effect.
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
    /// The other saved ones, the latest first.
    #[serde(default)]
    others: Vec<ModelChoice>,
    welcomed: bool,
    /// The base URLs that have a key in the keyring, so that it is never opened for a server that needs none.
    pub in_keyring: BTreeSet<String>,
}

impl SavedModels {
    fn read(db: &Db) -> Result<Self> {
        Ok(db.setting(SETTING)?.unwrap_or_default())
    }

    /// The one that was the default stays among the others.
    fn make_default(&mut self, choice: Option<ModelChoice>) {
        self.others.splice(..0, std::mem::replace(&mut self.choice, choice));
        self.others.retain(|other| self.choice.as_ref().is_none_or(|choice| !choice.is(other)));
    }
}

impl Models {
    pub fn model_settings(&self, caller: Caller) -> Result<ModelSettings> {
        caller.require_user("see the model settings")?;
        let choice = self.choice_in_effect()?;
        let overridden = self.state.options.overrides();
        let (saved, mut keyed) = (self.choosable()?, Vec::new());
        for ModelChoice { base_url, .. } in &saved {
            keyed.extend((self.key_place(base_url)? != KeyPlace::None).then(|| base_url.clone()));
        }
        Ok(ModelSettings {
            key: choice.as_ref().map_or(Ok(KeyPlace::None), |choice| self.key_place(&choice.base_url))?,
            choice,
            saved,
            keyed,
            keyring_problem: self.state.keys.problem(),
            overridden,
            welcomed: overridden || self.saved_models()?.welcomed,
            presets: self.state.presets(),
            built_in: self.state.built_in_models(),
        })
    }

    /// Saves a model and makes it the default. No `choice` goes on without a default. No `key` keeps the one that the base URL has; an empty one removes it.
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
            let mut saved = SavedModels { welcomed: true, ..SavedModels::read(db)? };
            saved.make_default(choice.clone());
            match key_moved {
                Some((base_url, KeyPlace::Keyring)) => saved.in_keyring.insert(base_url.clone()),
                Some((base_url, _)) => saved.in_keyring.remove(base_url),
                None => false,
            };
            Ok(db.set_setting(SETTING, &saved)?)
        })?;
        self.model_settings(caller)
    }

    /// Its key goes too, unless another saved model is at the same server. If it was the default, there is then none:
    /// another would be sent conversations that the user never gave it.
    pub fn forget_model(&self, caller: Caller, gone: &ModelChoice) -> Result<ModelSettings> {
        caller.require_user("change the model")?;
        self.choice_in_effect()?;
        let without = |mut saved: SavedModels| {
            saved.choice.take_if(|choice| choice.is(gone));
            saved.others.retain(|other| !other.is(gone));
            saved
        };
        let left = without(self.saved_models()?);
        let is_last_there = left.choice.iter().chain(&left.others).all(|other| other.base_url != gone.base_url);
        if is_last_there {
            self.replace_key(&gone.base_url, "")?;
        }
        self.home.write(Topic::Settings, |db| {
            let mut saved = without(SavedModels::read(db)?);
            saved.in_keyring.retain(|base_url| !is_last_there || *base_url != gone.base_url);
            Ok(db.set_setting(SETTING, &saved)?)
        })?;
        self.model_settings(caller)
    }

    /// The model for a conversation or a run: the one `chosen` for it as that is saved now, or else the default.
    /// `--provider` goes before both.
    pub(crate) fn choice_for(&self, chosen: Option<&ModelChoice>) -> Result<Option<ModelChoice>> {
        let Some(chosen) = chosen.filter(|_| self.state.options.provider.is_none()) else {
            return self.choice_in_effect();
        };
        // Falling back on the default could send a conversation that was kept on this device to a hosted model.
        let found = self.choosable()?.into_iter().find(|saved| saved.is(chosen)).ok_or_else(|| {
            let message =
                format!("{} was chosen for this, and is no longer saved. Choose another model.", chosen.model);
            Error::new(Code::NoModel, message)
        });
        found.map(Some)
    }

    /// The saved model of that name, or else the one of that name on the default's server.
    pub fn choice_named(&self, caller: Caller, name: &str) -> Result<ModelChoice> {
        caller.require_user("choose a model")?;
        if let Some(saved) = self.choosable()?.into_iter().find(|saved| saved.model == name) {
            return Ok(saved);
        }
        let ModelChoice { provider, base_url, .. } = self.choice_or_current(None)?;
        self.state.settle(ModelChoice { base_url, model: name.to_owned(), ..ModelChoice::new(provider) })
    }

    fn choosable(&self) -> Result<Vec<ModelChoice>> {
        let SavedModels { choice, others, .. } = self.saved_models()?;
        let mut all = Vec::from_iter(self.choice_in_effect()?);
        for saved in choice.into_iter().chain(others) {
            if all.iter().all(|known| !known.is(&saved)) {
                all.push(saved);
            }
        }
        Ok(all)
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

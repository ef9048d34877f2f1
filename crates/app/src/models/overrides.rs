//! `--provider` and the `PLAYBOOK_*` variables, laid over the saved choice.

use super::{ModelChoice, ModelOptions, Models, Provider};
use crate::base::{Code, Error, Result};

impl Models {
    pub(crate) fn choice_in_effect(&self) -> Result<Option<ModelChoice>> {
        let saved = self.saved_models()?.choice;
        let choice = self.state.options.apply(saved)?.map(|choice| self.state.settle(choice)).transpose()?;
        if let Some(choice) = choice.as_ref().filter(|choice| choice.provider != Provider::BuiltIn) {
            self.state.environment_key_url.get_or_init(|| choice.base_url.clone());
        }
        Ok(choice)
    }

    /// `PLAYBOOK_API_KEY`, if it was meant for this URL.
    pub(super) fn environment_key(&self, base_url: &str) -> Result<Option<&str>> {
        let Some(key) = self.state.options.setting("PLAYBOOK_API_KEY") else { return Ok(None) };
        self.choice_in_effect()?;
        Ok(self.state.environment_key_url.get().is_some_and(|url| url == base_url).then_some(key))
    }
}

impl ModelOptions {
    pub(super) fn named_provider(&self) -> Result<Option<Provider>> {
        if self.provider.is_some() {
            return Ok(self.provider);
        }
        let named = self.variable("PLAYBOOK_PROVIDER").map(str::parse).transpose();
        named.map_err(|error: Error| Error::new(error.code, format!("PLAYBOOK_PROVIDER: {error}")))
    }

    pub(super) fn overrides(&self) -> bool {
        let names = ["PLAYBOOK_PROVIDER", "PLAYBOOK_BASE_URL", "PLAYBOOK_MODEL"];
        self.provider.is_some() || names.iter().any(|name| self.variable(name).is_some())
    }

    /// A variable that describes the model, unless `--provider` sets aside the provider that it describes.
    fn setting(&self, name: &str) -> Option<&str> {
        match (self.provider, self.variable("PLAYBOOK_PROVIDER")) {
            (Some(flag), Some(variable)) if variable.parse() != Ok(flag) => None,
            _ => self.variable(name),
        }
    }

    fn apply(&self, saved: Option<ModelChoice>) -> Result<Option<ModelChoice>> {
        let (base_url, model) = (self.setting("PLAYBOOK_BASE_URL"), self.setting("PLAYBOOK_MODEL"));
        let provider = match (self.named_provider()?, saved.as_ref().map(|saved| saved.provider)) {
            (Some(named), _) => named,
            (None, None | Some(Provider::BuiltIn)) if base_url.is_some() => Provider::OpenAi,
            (None, Some(saved)) => saved,
            (None, None) if model.is_some() => {
                return Err(Error::new(Code::UnknownProvider, "PLAYBOOK_MODEL is set. Set PLAYBOOK_PROVIDER as well."));
            }
            (None, None) => return Ok(None),
        };
        let mut choice = saved.filter(|saved| saved.provider == provider).unwrap_or(ModelChoice::new(provider));
        if let Some(model) = model.filter(|model| *model != choice.model) {
            // What was saved about tools and context was about another model.
            choice = ModelChoice { base_url: choice.base_url, model: model.to_owned(), ..ModelChoice::new(provider) };
        }
        if let Some(base_url) = base_url {
            base_url.clone_into(&mut choice.base_url);
        }
        Ok(Some(choice))
    }
}

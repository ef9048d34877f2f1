//! Choosing a model, keeping its key, and getting it ready for a turn.

mod built_in;
mod choice;
mod downloads;
mod keys;
mod offers;
mod overrides;
mod prices;
mod probe;
mod render;
mod runner;
mod settings;
mod test;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;
use std::{env, fmt};

pub use choice::{ModelChoice, Provider};
pub use downloads::{DownloadEvent, DownloadStage};
pub use offers::BuiltInModel;
use playbook_agent::{Endpoint, Model, ModelError, Profile, Protocol, Tooling};
use playbook_local::Hub;
pub use prices::{MOST_PRICE_LIST_BYTES, PriceList};
pub use probe::{FoundServer, Preset};
pub use settings::ModelSettings;
pub use test::{ModelTest, Verdict};
use tokio_util::sync::CancellationToken;

use self::built_in::BuiltIn;
use self::keys::API_KEY;
use self::prices::Facts;
use self::runner::Runner;
use crate::base::keys::Keys;
use crate::base::{Code, Error, Home, Result};

/// What the process says about models, apart from what the library has saved. The default says nothing.
#[derive(Clone)]
pub struct ModelOptions {
    /// `--provider`, which goes before `PLAYBOOK_PROVIDER`.
    pub provider: Option<Provider>,
    /// The environment: `PLAYBOOK_*`, `HF_*` and `OLLAMA_HOST` are looked up here.
    pub variables: HashMap<String, String>,
    /// Without the OS keyring, keys are held in memory.
    pub keyring: bool,
    /// How long the built-in model and the embedding model stay in memory after their last use.
    pub keep_loaded: Duration,
    /// The bytes of memory that this device has, if that is known.
    pub memory: Option<u64>,
}

impl Default for ModelOptions {
    fn default() -> Self {
        Self {
            provider: None,
            variables: HashMap::new(),
            keyring: false,
            keep_loaded: Duration::from_secs(5 * 60),
            memory: None,
        }
    }
}

impl ModelOptions {
    pub(crate) fn from_env() -> Self {
        let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        };
        Self {
            variables: env::vars_os().filter_map(text).collect(),
            keyring: true,
            memory: playbook_local::device_memory(),
            ..Self::default()
        }
    }

    /// An empty variable counts as unset.
    fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }
}

/// Leaves out the variables, which hold secrets.
impl fmt::Debug for ModelOptions {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("ModelOptions").field("provider", &self.provider).finish_non_exhaustive()
    }
}

/// What the app remembers of models while it runs.
pub(crate) struct State {
    options: ModelOptions,
    pub hub: Hub,
    keys: Keys,
    /// The base URL in effect when `PLAYBOOK_API_KEY` was first seen. Choosing another does not take that key along.
    environment_key_url: OnceLock<String>,
    runner: Arc<Runner>,
    /// The next turn takes it again, and with it a connection that is still open.
    last_used: Mutex<Option<(Endpoint, Arc<dyn Model>)>>,
}

impl State {
    /// `home` is the library's folder.
    pub(crate) fn new(options: ModelOptions, home: &Path) -> Self {
        Self {
            hub: Hub::from_variables(|name| options.variables.get(name).cloned()),
            keys: Keys::new(&API_KEY, options.keyring),
            environment_key_url: OnceLock::new(),
            runner: Arc::new(Runner::new(options.keep_loaded, home.join("prompt-cache"))),
            last_used: Mutex::default(),
            options,
        }
    }

    pub(crate) fn keep_loaded(&self) -> Duration {
        self.options.keep_loaded
    }
}

/// The models that the user can choose, and their keys.
#[derive(Clone)]
pub struct Models {
    pub(crate) home: Arc<Home>,
    pub(crate) state: Arc<State>,
}

impl Models {
    /// Downloads a built-in model only if `--provider` or the environment names that provider, which is consent.
    /// Returns whether it had that.
    pub(crate) async fn download_if_named(
        &self,
        choice: &ModelChoice,
        on_download: &(dyn Fn(DownloadEvent) + Send + Sync),
        cancel: &CancellationToken,
    ) -> Result<bool> {
        let is_named = choice.provider == Provider::BuiltIn && self.state.options.named_provider()?.is_some();
        if is_named {
            self.state.download(&choice.model, on_download, cancel).await?;
        }
        Ok(is_named)
    }

    /// The context of the model in effect, if that model is shown a listing. The settings report a fault in them.
    pub(crate) fn listing_context(&self) -> Option<usize> {
        let choice = self.choice_in_effect().ok().flatten()?;
        let listed = self.facts(&choice).ok()?.context_tokens;
        (choice.tooling() == Tooling::All).then(|| choice.context(listed) as usize)
    }

    /// Any model, with the key that its server has, or else the one in effect. Nothing is downloaded.
    pub(crate) async fn model_or_current(&self, choice: Option<ModelChoice>) -> Result<(ModelChoice, Arc<dyn Model>)> {
        let choice = self.choice_or_current(choice)?;
        Ok((choice.clone(), self.connect(choice, None).await?))
    }

    pub(crate) fn choice_or_current(&self, choice: Option<ModelChoice>) -> Result<ModelChoice> {
        let choice = choice.map_or_else(|| self.choice_in_effect(), |choice| self.state.settle(choice).map(Some))?;
        choice.ok_or_else(|| Error::new(Code::NoModel, "No model is set up. Set one up in Settings."))
    }

    /// `key` is one that the user has typed and not yet saved.
    pub(crate) async fn connect(&self, mut choice: ModelChoice, key: Option<String>) -> Result<Arc<dyn Model>> {
        let Some(protocol) = choice.provider.protocol() else {
            let (models, model) = (self.state.clone(), choice.model.clone());
            let files = tokio::task::spawn_blocking(move || models.files(&model)).await??;
            return Ok(Arc::new(BuiltIn::new(&choice, files, self.state.runner.clone())));
        };
        let endpoint = self.endpoint(protocol, &choice.base_url, key).await?;
        if choice.model.is_empty() {
            choice.model = probe::only_model(&endpoint).await?;
        }
        let Facts { context_tokens, reply_tokens, thinks, .. } = self.facts(&choice)?;
        let (context_tokens, tooling) = (choice.context(context_tokens), choice.tooling());
        let profile = Profile { name: choice.model, context_tokens, reply_tokens, thinks, tooling };
        let mut last = self.state.last_used.lock().unwrap_or_else(PoisonError::into_inner);
        let same = last.take().filter(|(known, model)| *known == endpoint && model.profile() == profile);
        let model = same.map_or_else(|| playbook_agent::connect(endpoint.clone(), profile), |(_, model)| Ok(model))?;
        *last = Some((endpoint, model.clone()));
        Ok(model)
    }

    async fn endpoint(&self, protocol: Protocol, base_url: &str, key: Option<String>) -> Result<Endpoint> {
        let (models, url) = (self.clone(), base_url.to_owned());
        let api_key = match key {
            Some(typed) => API_KEY.clean(&typed)?,
            // The keyring may wait for the user to unlock it.
            None => tokio::task::spawn_blocking(move || models.key(&url)).await??,
        };
        Ok(Endpoint { protocol, base_url: base_url.to_owned(), api_key })
    }
}

impl From<ModelError> for Error {
    fn from(error: ModelError) -> Self {
        Self::new(error.code(), error.to_string())
    }
}

impl From<playbook_local::Error> for Error {
    fn from(error: playbook_local::Error) -> Self {
        Self::new(error.code(), error.to_string())
    }
}

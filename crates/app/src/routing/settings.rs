//! Whether to search by meaning, with which model, and how far that has come.

use playbook_local::EncoderFolder;
use playbook_store::{Db, Topic};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use super::{Routing, lock};
use crate::base::{Caller, Code, Error, Result};
use crate::models::DownloadEvent;

/// Holds an `Option<SearchModel>`. It is absent until the user has answered the offer.
const KEY: &str = "search-model";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum SearchModel {
    #[default]
    English,
    Multilingual,
    /// Faster than the English one, and less often right. Settings offers it only to a library that has it.
    Minilm,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct SearchOffer {
    pub model: SearchModel,
    /// Its name on Hugging Face.
    pub repo: String,
    /// The size of the download.
    pub megabytes: u32,
    pub downloaded: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct SearchStatus {
    /// `None` while words rank alone.
    pub model: Option<SearchModel>,
    pub offers: Vec<SearchOffer>,
    /// The usable ones.
    pub playbooks: u32,
    /// How many of them have their description embedded, and how many their body too.
    pub described: u32,
    pub embedded: u32,
    /// Why the model cannot be used.
    pub problem: Option<String>,
    /// Whether the model is in this process's memory.
    pub loaded: bool,
    /// The user has not yet been asked about the model, and search has a say in which playbook is used.
    pub suggested: bool,
}

impl SearchModel {
    pub(super) fn repo(self) -> &'static str {
        match self {
            Self::English => "ibm-granite/granite-embedding-small-english-r2",
            Self::Minilm => "sentence-transformers/all-MiniLM-L6-v2",
            Self::Multilingual => "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        }
    }

    fn megabytes(self) -> u32 {
        match self {
            Self::English => 99,
            Self::Minilm => 91,
            Self::Multilingual => 480,
        }
    }

    /// The cosine that counts as no likeness at all. Granite's vectors all point much the same way.
    pub(super) fn floor(self) -> f32 {
        match self {
            Self::English => 0.72,
            Self::Minilm | Self::Multilingual => 0.0,
        }
    }
}

pub(super) fn model(db: &Db) -> Result<Option<SearchModel>> {
    Ok(db.setting(KEY)?.flatten())
}

impl Routing {
    pub fn search_status(&self, caller: Caller) -> Result<SearchStatus> {
        caller.require_user("see the search settings")?;
        let answer: Option<Option<SearchModel>> = self.home.read(|db| Ok(db.setting(KEY)?))?;
        let snapshot = self.snapshot()?;
        let (model, meanings) = (snapshot.index.model, &snapshot.index.meanings);
        let offer = |model: SearchModel| SearchOffer {
            model,
            repo: model.repo().to_owned(),
            megabytes: model.megabytes(),
            downloaded: self.encoder_folder(model).is_ok(),
        };
        let problem = |model| self.encoder_folder(model).err().or_else(|| lock(&self.router.embedder.problem).clone());
        let offered = [SearchModel::English, SearchModel::Multilingual];
        let lists_all = |context| playbook_agent::listing_fits(snapshot.entries(), context);
        Ok(SearchStatus {
            model,
            offers: offered.into_iter().chain(model.filter(|model| !offered.contains(model))).map(offer).collect(),
            playbooks: meanings.len() as u32,
            described: meanings.iter().flatten().count() as u32,
            embedded: meanings.iter().flatten().filter(|meaning| meaning.whole).count() as u32,
            problem: model.and_then(problem).map(|error| error.message),
            loaded: self.router.embedder.is_loaded(),
            suggested: answer.is_none() && !self.models.listing_context().is_some_and(lists_all),
        })
    }

    /// Downloads the model if need be, for which this call is the consent, and then ranks with it.
    /// With `None`, words rank alone. If the download fails, the choice stays as it was.
    pub async fn choose_search_model(
        &self,
        caller: Caller,
        model: Option<SearchModel>,
        on_event: impl Fn(DownloadEvent) + Send + Sync,
        cancel: CancellationToken,
    ) -> Result<()> {
        caller.require_user("choose the search model")?;
        if let Some(repo) = model.map(SearchModel::repo) {
            let report = |progress| on_event(DownloadEvent::new(repo, progress));
            self.models.state.hub.download_encoder(&repo.parse()?, &report, &cancel).await?;
        }
        *lock(&self.router.embedder.problem) = None;
        let routing = self.clone();
        spawn_blocking(move || routing.home.write(Topic::Search, |db| Ok(db.set_setting(KEY, &model)?))).await?
    }

    /// Switches search by meaning on, unless the user has answered the offer, and embeds a small library at once.
    /// Without `may_download`, only if its model is on this device.
    async fn start_search(
        &self,
        may_download: bool,
        on_event: impl Fn(DownloadEvent) + Send + Sync,
        cancel: &CancellationToken,
    ) -> Result<()> {
        let (model, answer) =
            (SearchModel::default(), self.home.read(|db| Ok(db.setting::<Option<SearchModel>>(KEY)?))?);
        if answer.is_some() || (!may_download && self.encoder_folder(model).is_err()) {
            return Ok(());
        }
        self.choose_search_model(Caller::User, Some(model), on_event, cancel.clone()).await?;
        let routing = self.clone();
        if spawn_blocking(move || routing.catch_up_index(Caller::User)).await?? {
            return Ok(());
        }
        Err(Error::new(Code::NotIndexed, "The library is not indexed yet. Run: playbook index"))
    }

    /// Gets search by meaning ready for a built-in model, which picks among what search finds. Asking for a model by
    /// its name is the consent to this download too; choosing a file of one's own is none.
    ///
    /// Words rank alone if it fails, so the result is a warning.
    pub async fn prepare_search_for(
        &self,
        model: &str,
        on_event: impl Fn(DownloadEvent) + Send + Sync,
        cancel: &CancellationToken,
    ) -> Option<String> {
        let failure = self.start_search(!std::path::Path::new(model).is_absolute(), on_event, cancel).await.err();
        let warning =
            |error| format!("Search by meaning is not working, so playbooks are found by their words alone. {error}");
        failure.filter(|_| !cancel.is_cancelled()).map(warning)
    }

    pub(super) fn encoder_folder(&self, model: SearchModel) -> Result<EncoderFolder> {
        self.models.state.hub.cached_encoder(&model.repo().parse()?).ok_or_else(|| {
            let advice = "Download it again in Settings, or run: playbook index";
            Error::new(Code::ModelNotDownloaded, format!("{} is not on this device. {advice}", model.repo()))
        })
    }
}

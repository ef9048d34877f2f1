//! Whether to search by meaning, with which model, and how far that has come.

use playbook_local::{EncoderFolder, Progress};
use playbook_store::{Db, Topic};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use super::lock;
use crate::{App, Caller, DownloadEvent, Error, Result};

/// Holds an `Option<SearchModel>`. It is absent until the user has answered the offer.
const KEY: &str = "search-model";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum SearchModel {
    #[default]
    English,
    Multilingual,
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
    /// The listing no longer fits, and the user has not yet been asked about the model.
    pub suggested: bool,
}

impl SearchModel {
    pub(super) fn repo(self) -> &'static str {
        match self {
            Self::English => "sentence-transformers/all-MiniLM-L6-v2",
            Self::Multilingual => "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        }
    }

    fn megabytes(self) -> u32 {
        match self {
            Self::English => 91,
            Self::Multilingual => 480,
        }
    }
}

pub(super) fn model(db: &Db) -> Result<Option<SearchModel>> {
    Ok(db.setting(KEY)?.flatten())
}

impl App {
    pub fn search_status(&self, caller: Caller) -> Result<SearchStatus> {
        caller.require_user("see the search settings")?;
        let answer: Option<Option<SearchModel>> = self.read(|db| Ok(db.setting(KEY)?))?;
        let snapshot = self.snapshot()?;
        let (model, meanings) = (snapshot.index.model, &snapshot.index.meanings);
        let offer = |model: SearchModel| SearchOffer {
            model,
            repo: model.repo().to_owned(),
            megabytes: model.megabytes(),
            downloaded: self.encoder_folder(model).is_ok(),
        };
        let problem = |model| self.encoder_folder(model).err().or_else(|| lock(&self.router.embedder.problem).clone());
        Ok(SearchStatus {
            model,
            offers: [SearchModel::English, SearchModel::Multilingual].map(offer).into(),
            playbooks: meanings.len() as u32,
            described: meanings.iter().flatten().count() as u32,
            embedded: meanings.iter().flatten().filter(|meaning| meaning.whole).count() as u32,
            problem: model.and_then(problem).map(|error| error.message),
            loaded: self.router.embedder.is_loaded(),
            suggested: answer.is_none() && !playbook_agent::listing_fits(snapshot.entries(), self.context_tokens()),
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
            let report =
                |Progress { done, total }| on_event(DownloadEvent::Progress { model: repo.into(), done, total });
            self.models.hub.download_encoder(&repo.parse()?, &report, &cancel).await?;
        }
        *lock(&self.router.embedder.problem) = None;
        let app = self.clone();
        spawn_blocking(move || app.write(Topic::Search, |db| Ok(db.set_setting(KEY, &model)?))).await?
    }

    pub(super) fn encoder_folder(&self, model: SearchModel) -> Result<EncoderFolder> {
        self.models.hub.cached_encoder(&model.repo().parse()?).ok_or_else(|| {
            let advice = "Download it again in Settings, or run: playbook index";
            Error::new("model-not-downloaded", format!("{} is not on this device. {advice}", model.repo()))
        })
    }
}

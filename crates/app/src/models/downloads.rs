//! Finding a built-in model on this device, and getting it here.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use playbook_local::{self as local, ModelFiles, size};
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::offers::Offer;
use super::{Models, State};
use crate::base::{Caller, Code, Error, Result};

/// How far a model has come: in bytes, or in a conversion in weights.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct DownloadEvent {
    pub model: String,
    pub stage: DownloadStage,
    pub done: u64,
    /// Zero while it is not known.
    pub total: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum DownloadStage {
    Download,
    /// The hub serves no ready file, so the larger ones that it is made from are fetched.
    DownloadOriginals,
    Convert,
}

type OnEvent<'a> = &'a (dyn Fn(DownloadEvent) + Send + Sync);

impl DownloadEvent {
    pub(crate) fn new(model: &str, local::Progress { stage, done, total }: local::Progress) -> Self {
        let stage = match stage {
            local::Stage::Download => DownloadStage::Download,
            local::Stage::DownloadOriginals => DownloadStage::DownloadOriginals,
            local::Stage::Convert => DownloadStage::Convert,
        };
        Self { model: model.to_owned(), stage, done, total }
    }

    /// Has `say` report a download in words, at every tenth of the way.
    pub fn in_words(say: impl Fn(String) + Send + Sync) -> impl Fn(Self) + Send + Sync {
        let last = Mutex::new(String::new());
        move |Self { model, stage, done, total }| {
            let percent = done.saturating_mul(10).checked_div(total).unwrap_or_default() * 10;
            let words = match stage {
                DownloadStage::Download => format!("Downloading {model}: {percent}% of {}", size(total)),
                DownloadStage::DownloadOriginals => {
                    format!("Downloading {model} at full size, to shrink it here: {percent}% of {}", size(total))
                }
                DownloadStage::Convert => format!("Shrinking {model}, which is done once: {percent}%"),
            };
            if std::mem::replace(&mut *last.lock().unwrap_or_else(PoisonError::into_inner), words.clone()) != words {
                say(words);
            }
        }
    }
}

impl Models {
    /// Downloads a built-in model, the usual one if `id` is empty. Returns its id.
    pub async fn download_model(
        &self,
        caller: Caller,
        id: &str,
        on_event: impl Fn(DownloadEvent) + Send + Sync,
        cancel: CancellationToken,
    ) -> Result<String> {
        caller.require_user("download a model")?;
        let id = self.state.built_in_name(id.trim())?;
        self.state.download(&id, &on_event, &cancel).await.map(|()| id)
    }

    /// Where a downloaded model's files are.
    pub fn model_folder(&self, caller: Caller, id: &str) -> Result<PathBuf> {
        caller.require_user("see the model settings")?;
        Ok(self.state.files(id)?.folder().to_owned())
    }
}

impl State {
    /// A Hugging Face name, or the absolute path of a folder or a GGUF file.
    pub(super) fn built_in_name(&self, model: &str) -> Result<String> {
        let path = Path::new(model);
        if let Some(offer) = Offer::named(model).or_else(|| model.is_empty().then(|| self.usual_offer())) {
            Ok(offer.id.into())
        } else if path.exists() || path.extension().is_some_and(|ending| ending == "gguf") {
            Ok(std::path::absolute(path).map_err(Error::io("find", path))?.to_string_lossy().into_owned())
        } else {
            Ok(model.into())
        }
    }

    /// Where the cache has a model. Safetensors that are yet to be converted run too, in more memory.
    pub(super) fn cached(&self, model: &str) -> Option<PathBuf> {
        let compact = Offer::named(model).and_then(Offer::compact).and_then(|it| self.hub.cached_compact(&it));
        compact.or_else(|| Some(self.hub.cached(&model.parse().ok()?)?.path().to_owned()))
    }

    /// A model that needs no download.
    pub(crate) fn files(&self, model: &str) -> Result<ModelFiles> {
        if Path::new(model).is_absolute() {
            return Ok(ModelFiles::open(Path::new(model))?);
        }
        let repo: local::RepoId = model.parse()?;
        let path = self.cached(model).ok_or_else(|| {
            let advice = format!("Download it in Settings, or run: playbook model download {repo}");
            Error::new(Code::ModelNotDownloaded, format!("{repo} is not on this device. {advice}"))
        })?;
        Ok(ModelFiles::open(&path)?)
    }

    pub(super) async fn download(&self, model: &str, on_event: OnEvent<'_>, cancel: &CancellationToken) -> Result<()> {
        if Path::new(model).is_absolute() {
            return self.files(model).map(drop);
        }
        let (offer, report) = (Offer::named(model), |progress| on_event(DownloadEvent::new(model, progress)));
        offer.map_or(Ok(()), |offer| self.require_memory(offer))?;
        match offer.and_then(Offer::compact) {
            Some(compact) if self.hub.cached_compact(&compact).is_some() => {}
            Some(compact) => drop(self.hub.download_compact(&compact, &report, cancel).await?),
            None => drop(self.hub.download(&model.parse()?, &report, cancel).await?),
        }
        Ok(())
    }
}
